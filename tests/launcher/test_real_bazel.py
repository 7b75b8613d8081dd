"""Real Bazel, as the launcher starts it, in a generated workspace. TensorFlow is not fetched."""

import subprocess

import pytest

from tests.generator.support import LEAN, write_files
from tests.workspaces import pinned
from tflibs.bazel import bazel_command
from tflibs.bazel.on_path import name_on_path
from tflibs.cli import main

BUILD = """
cc_binary(name = "probe", srcs = ["probe.cc"])
genrule(name = "env", outs = ["env.txt"], cmd = "env > $@")
"""
PROBE = """
#ifndef CHOSEN
#error the generated rc file was not applied
#elif defined(__OPTIMIZE__)
#error a flag that the user did not choose reached their target
#endif
int main() { return 7; }
"""


def test_the_generated_rc_files_work_and_no_library_path_leaks(tmp_path, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    command, env = bazel_command("6.5.0")
    workspace, cache = tmp_path / "workspace", tmp_path / """it's a "#cache" $HOME"""
    write_files(workspace, {"BUILD.bazel": BUILD, "probe.cc": PROBE})
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(cache))
    assert main(["gen", *LEAN, "--copt=-DCHOSEN", "--out", str(workspace)]) == 0

    startup = ["--batch", "--nohome_rc", f"--output_user_root={tmp_path / 'output'}"]
    subprocess.run([*command, *startup, "build", ":all"], cwd=workspace, env=env, check=True)
    assert subprocess.call([workspace / "bazel-bin/probe"]) == 7
    assert "LD_LIBRARY_PATH" not in (workspace / "bazel-bin/env.txt").read_text()
    assert any((cache / "disk/ac").iterdir())


@pytest.mark.parametrize("version", ["0.24.1", "6.5.0"])
@pytest.mark.parametrize("name", ["bazel", "bazel-real"])
def test_its_version_is_read_from_its_file(tmp_path, monkeypatch, version, name):
    (program, *_), _ = pinned(version)
    (tmp_path / name).symlink_to(program)
    if name != "bazel":
        write_files(tmp_path, {"bazel": "#!/bin/sh\nexit 1\n"})
        (tmp_path / "bazel").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (name_on_path(version), name_on_path("5.4.1")) == ("bazel", None)
