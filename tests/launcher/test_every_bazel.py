"""Each pinned Bazel builds and runs a C++ program."""

import subprocess

import pytest

from tests.generator.support import write_files
from tests.workspaces import Bazel, bazelisk, pinned
from tflibs.bazel import bazel_command
from tflibs.bazel.pinned import load_tools
from tflibs.support.versions import within

pytestmark = pytest.mark.long

# Bazel 9 compiles only with a rules_cc that no package registry has.
PINNED = [x.version for x in load_tools() if x.name == "bazel" and within(x.version, "..8")]
FILES = {
    "WORKSPACE": "",
    "BUILD": """
cc_library(name = "seven", srcs = ["seven.cc"])
cc_binary(name = "probe", srcs = ["probe.cc"], deps = [":seven"])
""",
    "seven.cc": "int seven() { return 7; }\n",
    "probe.cc": "int seven();\nint main() { return seven(); }\n",
}


def check_build(tmp_path, version, files=FILES, **options):
    workspace = tmp_path / "workspace"
    write_files(workspace, files)
    with Bazel(version, workspace, tmp_path / "output", **options) as bazel:
        bazel.run("build", "//:probe")
        assert f"Build label: {version}" in bazel.run("version").stdout
    assert subprocess.call([workspace / "bazel-bin/probe"]) == 7


@pytest.mark.parametrize("version", PINNED)
def test_with_a_workspace_file(tmp_path, version):
    check_build(tmp_path, version)


@pytest.mark.parametrize("version", ["6.5.0", "7.7.1", "8.7.0"])
def test_with_bzlmod(tmp_path, version):
    check_build(tmp_path, version, {**FILES, "MODULE.bazel": 'module(name = "probe")'}, bzlmod=True)


def test_through_bazelisk(tmp_path):
    check_build(tmp_path, "0.24.1", launcher=bazelisk)


def test_an_old_bazel_on_path_is_recognised(tmp_path, monkeypatch):
    (program, *_), _ = pinned("0.24.1")
    (tmp_path / "bazel").symlink_to(program)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    # Bazel unpacks itself below this folder.
    monkeypatch.setenv("TEST_TMPDIR", str(tmp_path))
    assert bazel_command("0.24.1")[0] == [str(tmp_path / "bazel")]
