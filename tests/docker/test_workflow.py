"""The hosted workflow that builds three releases in full. It cannot run here."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from tflibs.bazel.pinned import find_tool, install

WORKFLOW = Path(__file__).parents[2] / ".github/workflows/full-builds.yml"
JOB = yaml.safe_load(WORKFLOW.read_text())["jobs"]["build"]


def test_actionlint_passes():
    actionlint = install(find_tool("actionlint")) / "bin/actionlint"
    result = subprocess.run([actionlint, WORKFLOW], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("release", JOB["strategy"]["matrix"]["release"])
def test_its_gen_command_writes_the_file_that_it_builds(release, tmp_path):
    lines = (line for step in JOB["steps"] for line in step.get("run", "").splitlines())
    (command,) = (line for line in lines if line.startswith("tflibs "))
    env = {
        **os.environ,
        "DEVICE": "cpu",
        "PYTHONPATH": str(WORKFLOW.parents[2] / "tools"),
        "PATH": f"{sysconfig.get_path('scripts')}:{os.defpath}",
        "RELEASE": release,
        "RUNNER_TEMP": str(tmp_path),
    }
    subprocess.run(["sh", "-c", f"python -m {command}"], env=env, check=True)
    assert f"TensorFlow {release}." in (tmp_path / "workspace/tf_targets/Dockerfile").read_text()
