"""The pinned toolchains on a few lines of C++ in TensorFlow's place, and on its rules' analysis."""

import shlex

import pytest

from tests.generator.support import write_files
from tests.real.platforms import (
    OWN_RUNTIME_LIBRARIES,
    SMALL_FILES,
    Platform,
    assert_needs_only_glibc_2_17,
    exposed,
)
from tests.sdk.consumers import manifest, moved_sdk, pkg_config
from tests.workspaces import run, workspace_in

pytestmark = pytest.mark.real
FILES = {
    **SMALL_FILES,
    "small/BUILD": """
load("//tf_targets:defs.bzl", "static_archive")
load("//tf_targets/private:common.bzl", "OWN_RUNTIME")
load("//tf_targets/private:shared_library.bzl", "shared_library")
load("//tf_targets/private/lean:emulator.bzl", "runnable_binary")
load("//tf_targets/private/sdk:sdk.bzl", "sdk", "sdk_api")

HEADERS = glob(["**/*.h"])
cc_library(name = "code", srcs = ["api.cc"], hdrs = HEADERS, includes = ["."], alwayslink = True)
static_archive(name = "tensorflow", deps = ["code"], exports = ["TF_*"], features = [OWN_RUNTIME])
shared_library("libtensorflow", ["code"], "2.14.1", ["TF_*"], features = [OWN_RUNTIME])
API = sdk_api(["code"], ["libtensorflow.so"], "libtensorflow.a", ["code"], features = [OWN_RUNTIME])
sdk("small", "2.14.1", API, API, ["tensorflow", "libtensorflow"], {}, [])

cc_library(name = "main", srcs = ["main.c"], deps = ["code"])
runnable_binary(name = "program", deps = ["main"])
genrule(
    name = "answer",
    srcs = ["program"],
    outs = ["answer.txt"],
    cmd = "$(RULEDIR)/program.sh >$@",
)
""",
}

# Debian's cross compiler, as a repository would declare it.
OWN_TOOLCHAIN = """
load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

ARM = ["@platforms//cpu:aarch64", "@platforms//os:linux"]
TOOLS = ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
platform(name = "arm", constraint_values = ARM)
filegroup(name = "none")
cc_toolchain_config(
    name = "config", abi_libc_version = "", abi_version = "", compiler = "gcc", cpu = "aarch64",
    cxx_builtin_include_directories = ["/usr"], host_system_name = "",
    link_libs = ["-lstdc++", "-lm"], target_libc = "", target_system_name = "",
    tool_paths = {tool: "/usr/bin/aarch64-linux-gnu-" + tool for tool in TOOLS},
    toolchain_identifier = "own",
)
cc_toolchain(
    name = "gcc", all_files = "none", compiler_files = "none", dwp_files = "none",
    linker_files = "none", objcopy_files = "none", strip_files = "none",
    toolchain_config = "config",
)
toolchain(
    name = "toolchain", target_compatible_with = ARM, toolchain = "gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("platforms")) as workspace:
        write_files(workspace.root, {**FILES, "ops.txt": "MatMul T=float"})
        workspace.gen("--ops", workspace.root / "ops.txt", "--api", "graph")
        yield workspace


@pytest.fixture(scope="module", params=["x86_64", "aarch64"])
def arch(request, workspace):
    workspace.gen("--arch", request.param, "--toolchain", "pinned")
    workspace.bazel("build", "//small:sdk", "//small:answer")
    return request.param


@pytest.fixture(scope="module")
def sdk(arch, workspace, tmp_path_factory):
    return moved_sdk(workspace.root / "bazel-bin/small/sdk", tmp_path_factory.mktemp(arch))


@pytest.fixture(scope="module")
def platform(arch, workspace):
    return Platform(workspace.output_base, arch)


def test_the_libraries_expose_only_the_api(sdk):
    assert exposed(sdk / "lib/libtensorflow.a") == exposed(sdk / "lib/libtensorflow.so")
    assert exposed(sdk / "lib/libtensorflow.a") == {"TF_Answer"}
    assert_needs_only_glibc_2_17(sdk / "lib/libtensorflow.so")


def test_the_runtime_brings_no_debug_information(sdk):
    sections = run("readelf", "-W", "--sections", sdk / "lib/libtensorflow.a")
    assert ".text" in sections and ".debug_info" not in sections


def test_the_manifest_names_the_platform(arch, sdk):
    found = manifest(sdk)
    assert found["architecture"] == {"x86_64": "amd64", "aarch64": "arm64"}[arch]
    assert found["oldest_system"] == "glibc 2.17"


@pytest.mark.parametrize("package", ["tensorflow", "tensorflow_static"])
def test_a_c_compiler_links_a_program_for_glibc_2_17(workspace, platform, sdk, tmp_path, package):
    flags = shlex.split(pkg_config(sdk, "--cflags", "--libs", package))
    assert "-lstdc++" not in flags
    program = platform.c_program(tmp_path / "program", workspace.root / "small/main.c", *flags)
    assert run(program) == "42"


@pytest.mark.parametrize("library", ["libtensorflow.a", "libtensorflow.so"])
def test_a_cxx_program_keeps_its_own_runtime(workspace, platform, sdk, tmp_path, library):
    inputs = [workspace.root / "small/main.cc", sdk / "lib" / library, f"-Wl,-rpath,{sdk}/lib"]
    program = platform.cxx_program(tmp_path / "program", *inputs, *OWN_RUNTIME_LIBRARIES)
    assert run(program) == "42 caught 42"


def test_the_build_can_run_its_own_programs(arch, workspace):
    assert (workspace.root / "bazel-bin/small/answer.txt").read_text() == "42"


def test_tensorflows_targets_pass_analysis(arch, workspace):
    query = 'mnemonic("TflibsKernelCheck", deps(//tf_targets:sdk))'
    assert ("/bin/qemu-" in workspace.bazel("aquery", query)) == (arch == "aarch64")


@pytest.mark.long
def test_a_build_in_another_folder_gives_the_same_bytes(arch, workspace, sdk, tmp_path):
    with workspace_in(tmp_path) as other:
        write_files(other.root, FILES)
        other.gen("--lean", "--arch", arch, "--toolchain", "pinned")
        other.bazel("build", "--disk_cache=", "//small:sdk")
        assert manifest(other.root / "bazel-bin/small/sdk") == manifest(sdk)


@pytest.mark.long
def test_a_repositorys_own_cross_toolchain_serves_too(tmp_path):
    with workspace_in(tmp_path) as own:
        write_files(own.root, {**FILES, "own/BUILD": OWN_TOOLCHAIN})
        own.gen("--lean")
        own.flags += ["--platforms=//own:arm", "--extra_toolchains=//own:toolchain"]
        own.flags += ["--incompatible_enable_cc_toolchain_resolution"]
        own.bazel("build", "//small:sdk", "//small:answer")
        assert (own.root / "bazel-bin/small/answer.txt").read_text() == "42"
        assert manifest(own.root / "bazel-bin/small/sdk")["architecture"] == "arm64"
        actions = own.bazel("aquery", "deps(//tf_targets:libtensorflow_static)")
        assert "/bin/qemu-" in actions and "engine_neon" in actions
