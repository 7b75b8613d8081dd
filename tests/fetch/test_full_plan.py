"""`tflibs fetch` in a generated full workspace, over a miniature TensorFlow on loopback."""

import json
import os
import subprocess

import pytest

from tests.eras.project import project_in
from tflibs.cli import main


@pytest.mark.long
def test_the_headline_release_builds_once_its_server_is_gone(tmp_path, monkeypatch, capfd):
    folder = tmp_path / "downloads"
    with project_in(tmp_path, "0.24.1") as project:
        project.publish("1.14.0")
        project.gen("--cpu")
        flags = project.bazel.flags
        monkeypatch.setenv("PATH", project.bazel.env["PATH"])
        monkeypatch.chdir(project.root)
        capfd.readouterr()
        build = [f"--build={flag}" for flag in (*flags, f"--repository_cache={tmp_path}/cache")]
        assert main(["fetch", str(folder), "--json", *build]) == 0
    (download,) = json.loads(capfd.readouterr().out)["downloads"]
    assert download["hash"] in project.origin

    startup = ["--batch", f"--output_user_root={tmp_path}/offline"]
    subprocess.run(
        [folder / "bazel", *startup, "build", *flags, "//tf_targets:libtensorflow_static"],
        env={**os.environ, "TFLIBS_CACHE_DIR": str(tmp_path / "other")},
        check=True,
    )
    assert (project.outputs / "libtensorflow.a").read_bytes().startswith(b"!<arch>\n")
