"""A lean build under each Bazel and module system, unoptimised to save time."""

import shutil

import pytest

from tests.real.platforms import assert_needs_only_glibc_2_17
from tests.real.support import PROGRAMS
from tests.workspaces import LEAN_RELEASE, Bazel, run
from tflibs.cli import main
from tflibs.host.machine import cache_dir

pytestmark = pytest.mark.long
BUILD = 'cc_binary(name = "graph", srcs = ["client_session.cc"], deps = ["//tf_targets:cc_api"])'


@pytest.mark.parametrize(
    ("version", "system", "toolchain"),
    [
        ("8.7.0", "bzlmod", "pinned"),
        ("7.7.1", "workspace", "host"),
        ("7.7.1", "bzlmod", "host"),
        ("8.7.0", "workspace", "host"),
        ("6.5.0", "bzlmod", "host"),
    ],
)
def test_a_program_builds_and_runs(tmp_path, version, system, toolchain):
    root = tmp_path / "workspace"
    root.mkdir()
    shutil.copy(PROGRAMS / "client_session.cc", root)
    own = {"MODULE.bazel": 'module(name = "app")'} if system == "bzlmod" else {"WORKSPACE": ""}
    ops = "MatMul T=float\nAddV2 T=float\n"
    for name, text in {**own, ".bazelversion": version, "BUILD": BUILD, "ops.txt": ops}.items():
        (root / name).write_text(text)
    choices = ["--cpu", "--ops", str(root / "ops.txt"), "--api", "graph", "--toolchain", toolchain]
    assert main(["gen", "--out", str(root), *LEAN_RELEASE, *choices]) == 0
    with Bazel(version, root, tmp_path / "output", bzlmod=system == "bzlmod") as bazel:
        bazel.flags.append(f"--repository_cache={cache_dir() / 'test-downloads'}")
        bazel.run("build", "--copt=-O0", "//:graph", "//tf_targets:libtensorflow")
        assert run(root / "bazel-bin/graph") == "42\n"
        if toolchain == "pinned":
            assert_needs_only_glibc_2_17(root / "bazel-bin/tf_targets/libtensorflow.so")
        bazel.run("clean", "--expunge")
