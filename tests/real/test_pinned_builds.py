"""A whole lean build with the pinned toolchain of each platform, unoptimised to save time."""

import shlex
from contextlib import contextmanager

import pytest

from tests.real.platforms import (
    OWN_RUNTIME_LIBRARIES,
    Platform,
    assert_needs_only_glibc_2_17,
    exposed,
)
from tests.real.support import C_SOURCES, PROGRAMS, assert_matches_python
from tests.sdk.consumers import assert_manifest_is_true, manifest, moved_sdk, pkg_config
from tests.workspaces import LEAN_RELEASE, Bazel, run, workspace_in
from tflibs.cli import main
from tflibs.host.machine import cache_dir

pytestmark = pytest.mark.long
MODELS = ["channels_first", "lstm", "lookup"]
OLD_GCC = """
load("//tf_targets/private/toolchain:repository.bzl", "pinned_toolchains")
pinned_toolchains("old", "gcc-7.5")
"""


@contextmanager
def building(folder, models, arch, *flags):
    """Gives the SDK and its platform. The runtime's compiles are those of test_bazels.py."""
    root = folder / "workspace"
    root.mkdir()
    (root / "MODULE.bazel").write_text('module(name = "app")')
    (root / ".bazelversion").write_text("8.7.0")
    choices = ["--cpu", "--toolchain", "pinned", "--arch", arch]
    choices += [f"--model={models / name}" for name in MODELS]
    assert main(["gen", "--out", str(root), *LEAN_RELEASE, *choices]) == 0
    with Bazel("8.7.0", root, folder / "output", bzlmod=True) as bazel:
        bazel.flags.append(f"--repository_cache={cache_dir() / 'test-downloads'}")
        bazel.run("build", "--copt=-O0", *flags, "//tf_targets:sdk")
        platform = Platform(bazel.bazel("info", "output_base").strip(), arch)
        yield moved_sdk(root / "bazel-bin/tf_targets/sdk", folder), platform
        bazel.run("clean", "--expunge")


@pytest.fixture(scope="module", params=["x86_64", "aarch64"])
def built(request, models, tmp_path_factory):
    with building(tmp_path_factory.mktemp(request.param), models, request.param) as result:
        yield result


only_on_x86 = pytest.mark.parametrize("built", ["x86_64"], indirect=True)


def test_the_c_libraries_stand_alone(built):
    sdk, _ = built
    assert_manifest_is_true(sdk)
    assert manifest(sdk)["oldest_system"] == "glibc 2.17"
    assert_needs_only_glibc_2_17(sdk / "lib/libtensorflow.so")
    for library in ("libtensorflow.a", "libtensorflow.so"):
        assert {name[:3] for name in exposed(sdk / "lib" / library)} == {"TF_"}


@pytest.mark.parametrize("package", ["tensorflow", "tensorflow_static"])
def test_a_c_program_matches_python_on_glibc_2_17(built, models, tmp_path, package):
    sdk, platform = built
    flags = shlex.split(pkg_config(sdk, "--cflags", "--libs", package))
    program = platform.c_program(tmp_path / "program", *C_SOURCES, *flags)
    for name in MODELS:
        assert_matches_python(program, models, name)


def test_a_cxx_program_keeps_its_own_exceptions(built, tmp_path):
    sdk, platform = built
    inputs = [PROGRAMS / "own_runtime.cc", f"-I{sdk}/include", sdk / "lib/libtensorflow.a"]
    program = platform.cxx_program(tmp_path / "program", *inputs, *OWN_RUNTIME_LIBRARIES)
    assert "Could not find SavedModel" in run(program)


@only_on_x86
def test_gcc_7_links_the_archive(built, models, tmp_path):
    sdk, platform = built
    with workspace_in(tmp_path) as other:
        other.gen("--lean", "--toolchain", "pinned")
        with (other.root / "WORKSPACE.bazel").open("a") as file:
            file.write(OLD_GCC)
        other.bazel("query", "@old//:programs")
        gcc = other.output_base / "external/old/gcc/bin/gcc"
        assert run(gcc, "-dumpversion").startswith("7.")
        inputs = [*C_SOURCES, f"-I{sdk}/include", sdk / "lib/libtensorflow.a"]
        program = platform.c_program(
            tmp_path / "program", *inputs, *OWN_RUNTIME_LIBRARIES, compiler=gcc
        )
    assert_matches_python(program, models, "lstm")


@only_on_x86
def test_a_build_in_another_folder_gives_the_same_bytes(built, models, tmp_path):
    with building(tmp_path, models, "x86_64", "--disk_cache=") as (other, _):
        assert manifest(other) == manifest(built[0])
