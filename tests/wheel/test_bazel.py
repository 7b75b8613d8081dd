"""The wheel's rules under real Bazel, on miniature wheels."""

import hashlib
import os
import platform
import re
import shlex

import pytest

from tests.generator.support import CHECKOUT, write_files
from tests.wheel.support import (
    CC_LIBRARY,
    INCLUDE,
    WITH_CUDA,
    call,
    generate,
    machine,
    pins,
    wheel_name,
)
from tests.workspaces import Bazel, run, serve
from tflibs.oplist import catalog_versions

pytestmark = pytest.mark.real

NAME = wheel_name(cpu=platform.machine())
USERS_FILES = {
    "BUILD.bazel": """
load("//tf_targets:defs.bzl", "tflibs_op_library")
cc_binary(name = "c", srcs = ["main.c"], deps = ["//tf_targets:c_api"])
cc_binary(name = "with_op", srcs = ["main.c"], deps = [":op"])
tflibs_op_library(name = "op", srcs = ["op.cc"], cuda_srcs = ["op.cu"])
tflibs_op_library(name = "lacking", srcs = ["lacking.cc"], tags = ["manual"])
""",
    "main.c": """#include <stdio.h>
#include "tensorflow/c/c_api.h"
int main(void) { printf("%d", TF_Kernels()); }
""",
    "op.cc": """
#include "tensorflow/cc/saved_model/tag_constants.h"
extern "C" int kernels;
static int registered = kernels += sizeof tensorflow::kSavedModelTagServe;
""",
    "op.cu": "only nvcc reads this",
    "lacking.cc": "int NotExported();\nint value = NotExported();\n",
}


def assert_builds_and_runs(bazel):
    """The library registers 7 kernels, and the op 6."""
    bazel.run("build", "//...")
    outputs = bazel.root / "bazel-bin"
    assert (run(outputs / "c"), run(outputs / "with_op")) == ("7", "13")
    assert (outputs / "op.so").is_file()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    write_files(folder / "workspace", USERS_FILES)
    with Bazel("6.5.0", folder / "workspace", folder / "output") as bazel:
        bazel.flags.append("--disk_cache=")
        yield bazel


@pytest.fixture
def bazel(server, miniature):
    generate(server.root, "--cpu", "--from", miniature.write(server.root / NAME))
    return server


def error_of(bazel, *arguments):
    result = bazel.run("build", *arguments, check=False)
    assert result.returncode == 1, result.stderr
    return result.stderr


def sdk_error(bazel, *flags):
    """The error, after which there is no SDK, whole or half."""
    bazel.run("clean")
    error = error_of(bazel, *flags, "//tf_targets:sdk")
    assert not list(bazel.root.glob("bazel-bin/tf_targets/sdk*"))
    return error


def test_every_label_builds_and_the_outputs_link_outside_bazel(bazel, tmp_path):
    assert_builds_and_runs(bazel)
    outputs = bazel.root / "bazel-bin/tf_targets"
    for include, lib in (
        (outputs / "include", outputs),
        (outputs / "sdk/include", outputs / "sdk/lib"),
    ):
        libraries = ["-Wl,--no-as-needed", "-ltensorflow", "-ltensorflow_framework"]
        flags = [f"-I{include}", f"-L{lib}", f"-Wl,-rpath,{lib}", *libraries]
        run("cc", bazel.root / "main.c", *flags, "-o", tmp_path / "c")
        assert run(tmp_path / "c") == "7"


def test_an_op_that_needs_what_the_wheel_lacks_fails_to_link(bazel):
    assert re.search("undefined.*NotExported", error_of(bazel, "//:lacking.so"))


def test_flags_that_disagree_with_the_wheel_are_named(bazel):
    flag = "--cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0"
    assert "The wheel has the C++11 ABI" in error_of(bazel, flag, "//tf_targets:cc_api")


def test_cuda_files_need_an_nvcc_that_knows_the_gpus(bazel, miniature, tmp_path):
    wheel = miniature.write(bazel.root / NAME, WITH_CUDA)
    generate(bazel.root, "--from", wheel, "--cuda", "--cuda-path", tmp_path)
    assert "No nvcc is found. Fix: " in error_of(bazel, "//:op.so")
    bazel.run("build", "//:c")

    nvcc = """#!/bin/sh\n[ "$1" != --dryrun ] || echo '"-I%s"' >&2\necho compute_75\n"""
    files = {"bin/nvcc": nvcc % tmp_path, "cuda_runtime.h": "", "lib/libcudart_static.a": ""}
    write_files(tmp_path, files)
    (tmp_path / "bin/nvcc").chmod(0o755)
    generate(bazel.root, "--compute", "V100")
    assert "cannot compile for compute_70. Fix: give" in error_of(bazel, "//:op.so")


@pytest.mark.parametrize(
    ("label", "device"),
    [("libtensorflow_static", "--cpu"), ("libtensorflow_cc_gpu_static", "--cuda")],
)
def test_a_static_label_gives_a_command_that_works(bazel, tmp_path, label, device):
    for root in (bazel.root, tmp_path):
        generate(root, "--tf", "2.22", "--from", "wheel", "--cpu")
    # With no index and no cache, any download would fail first.
    error = error_of(bazel, "--repo_env=PIP_NO_INDEX=1", f"//tf_targets:{label}")
    command = re.search(r"only shared ones. Fix: .* run `tflibs gen (.*)`", error)[1]
    assert command == f"--tf 2.21.0 --from upstream {device}"
    generate(tmp_path, *shlex.split(command))
    build_file = (tmp_path / "tf_targets/BUILD.bazel").read_text()
    assert "tflibs_full_libraries" in build_file
    assert ("cuda = True" in build_file) == ("gpu" in label)


def test_pips_configuration_finds_the_file_and_a_wrong_hash_stops_it(bazel, miniature, tmp_path):
    name = call("choose_wheel", "2.22.1", False, machine(platform.machine()))
    generate(bazel.root, "--tf", "2.22", "--from", "wheel")
    pip = ["--repo_env=PIP_NO_INDEX=1", f"--repo_env=PIP_FIND_LINKS={tmp_path}"]
    assert f"Could not download {name}" in sdk_error(bazel, *pip)
    actual = hashlib.sha256(miniature.write(tmp_path / name).read_bytes()).hexdigest()
    assert f"has the sha256 {actual}, and {pins()[name]} is pinned. Fix" in sdk_error(bazel, *pip)


def test_a_path_that_leaves_its_folder(bazel, miniature, tmp_path):
    changes = {INCLUDE + "../" * 30 + str(tmp_path / "escaped.h").lstrip("/"): ""}
    generate(bazel.root, "--from", miniature.write(bazel.root / NAME, changes))
    assert "leaves its folder. Fix: " in sdk_error(bazel)
    assert not any(tmp_path.iterdir())


def test_no_wheel_for_this_platform(bazel, tmp_path):
    write_files(tmp_path, {"uname": "#!/bin/sh\necho Linux riscv64\n"})
    (tmp_path / "uname").chmod(0o755)
    generate(bazel.root, "--tf", "2.13", "--from", "wheel")
    error = sdk_error(bazel, f"--repo_env=PATH={tmp_path}:{os.environ['PATH']}")
    assert "2.13.1 has no CPU wheel for this platform (Linux on riscv64). Fix: " in error


def test_a_full_disk_while_unpacking_and_while_assembling(miniature, tmp_path, on_small_disk):
    root = tmp_path / "workspace"
    padded = {CC_LIBRARY: miniature.files[CC_LIBRARY] + bytes(40 << 20)}
    generate(root, "--cpu", "--from", miniature.write(root / NAME, padded))
    bazel = Bazel("6.5.0", root, tmp_path / "output")
    bazel.startup.append(f"--output_base={tmp_path}/disk/base")
    script = f"""
        for size in 30m 70m; do
          # The mount's present options name the owner's ID outside this namespace.
          mount --options-mode=ignore -o remount,size=$size "$DISK" || exit
          "$@" 2>&1 | grep Fix: | tail -n 1
          find "$DISK" -path '*/bin/tf_targets/sdk*'
        done
        {shlex.join(bazel.command("shutdown"))}
    """
    build = bazel.command("build", "--disk_cache=", "//tf_targets:sdk")
    result = on_small_disk(tmp_path / "disk", "30m", script, *build, cwd=root)
    unpacking, assembling = result.stdout.splitlines()
    assert re.search("No space left on device|The disk is full", unpacking)
    assert "the SDK was not written, and nothing of it is left" in assembling


@pytest.mark.parametrize(
    ("version", "bzlmod"),
    [
        ("6.5.0", True),
        pytest.param("7.7.1", False, marks=pytest.mark.long),
        pytest.param("7.7.1", True, marks=pytest.mark.long),
        pytest.param("8.7.0", True, marks=pytest.mark.long),
    ],
)
def test_the_rules_as_a_dependency_with_a_wheel_from_a_server(miniature, tmp_path, version, bzlmod):
    wheel = miniature.write(tmp_path / "served" / NAME)
    root = tmp_path / "workspace"
    with serve(wheel.parent) as url:
        sha256 = hashlib.sha256(wheel.read_bytes()).hexdigest()
        choice = (
            f'origin = "wheel", version = "2.20.1", urls = ["{url}/{NAME}"], sha256 = "{sha256}"'
        )
        module = f"""
bazel_dep(name = "tflibs")
local_path_override(module_name = "tflibs", path = "{CHECKOUT}")
tflibs = use_extension("@tflibs//tf_targets:extensions.bzl", "tflibs")
tflibs.tensorflow({choice})
use_repo(tflibs, "tflibs_nvcc", "tflibs_wheel")
"""
        workspace = f"""
local_repository(name = "tflibs", path = "{CHECKOUT}")
load("@tflibs//tf_targets:repositories.bzl", "tflibs_repositories")
tflibs_repositories({choice})
"""
        files = {
            **USERS_FILES,
            "BUILD.bazel": USERS_FILES["BUILD.bazel"].replace('load("', 'load("@tflibs'),
            "MODULE.bazel": module * bzlmod,
            "WORKSPACE": workspace * (not bzlmod),
            "tf_targets/BUILD.bazel": """
load("@tflibs//tf_targets:defs.bzl", "tflibs_wheel_libraries")
load("@tflibs_wheel//:wheel.bzl", "WHEEL")
tflibs_wheel_libraries(name = "tflibs", wheel = WHEEL)
""",
        }
        write_files(root, files)
        with Bazel(version, root, tmp_path / "output", bzlmod=bzlmod) as bazel:
            assert_builds_and_runs(bazel)
            error = error_of(bazel, "//tf_targets:libtensorflow_static")
    # Without the generator, the advice names a lean release that exists.
    advised = re.search(r'choose origin = "debian", version = "(.*?)"', error)[1]
    assert advised in catalog_versions() and "tflibs gen" not in error
