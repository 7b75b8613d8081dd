"""A whole lean build with the pinned toolchain of each platform, unoptimised to save time."""

import shlex

import pytest

from tests.real.platforms import (
    OWN_RUNTIME_LIBRARIES,
    Platform,
    assert_needs_only_glibc_2_17,
    exposed,
)
from tests.real.support import C_SOURCES, PROGRAMS, assert_matches_python
from tests.sdk.consumers import assert_manifest_is_true, manifest, moved_sdk, pkg_config
from tests.workspaces import LEAN_RELEASE, Bazel, run
from tflibs.cli import main
from tflibs.host.machine import cache_dir

pytestmark = pytest.mark.long
MODELS = ["channels_first", "lstm", "lookup"]


@pytest.fixture(scope="module", params=["x86_64", "aarch64"])
def built(request, models, tmp_path_factory):
    """The SDK and its platform. The runtime's compiles are those of test_bazels.py."""
    folder = tmp_path_factory.mktemp(request.param)
    root = folder / "workspace"
    root.mkdir()
    (root / "MODULE.bazel").write_text('module(name = "app")')
    (root / ".bazelversion").write_text("8.7.0")
    choices = ["--cpu", "--toolchain", "pinned", "--arch", request.param]
    choices += [f"--model={models / name}" for name in MODELS]
    assert main(["gen", "--out", str(root), *LEAN_RELEASE, *choices]) == 0
    with Bazel("8.7.0", root, folder / "output", bzlmod=True) as bazel:
        bazel.flags.append(f"--repository_cache={cache_dir() / 'test-downloads'}")
        bazel.run("build", "--copt=-O0", "//tf_targets:sdk")
        platform = Platform(bazel.bazel("info", "output_base").strip(), request.param)
        yield moved_sdk(root / "bazel-bin/tf_targets/sdk", folder), platform
        bazel.run("clean", "--expunge")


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
