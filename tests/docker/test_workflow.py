"""The hosted workflow for full builds. It cannot run here, so its commands run on stand-ins."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.generator.support import plan_for, write_files
from tflibs.bazel.pinned import find_tool, install
from tflibs.releases import load_releases

CHECKOUT = Path(__file__).parents[2]
WORKFLOW = CHECKOUT / ".github/workflows/full-builds.yml"
JOBS = yaml.safe_load(WORKFLOW.read_text())["jobs"]
# It runs the command that follows the image's name, in the folder that precedes it.
DOCKER = 'while [ "$2" != tflibs-tools ]; do shift; done; cd "$1"; shift 2; exec "$@"'


def run_script(folder, bazel, *arguments, device="cpu", release="2.10"):
    """Runs in a checkout whose `tflibs bazel` is the stand-in too."""
    programs = {
        "bin/docker": f'echo "$@" >>{folder}/docker; [ "$1" = run ] || exit 0; {DOCKER}',
        "bin/bazel": f'echo "$@" >{folder}/arguments; {bazel}',
        "bin/python3": f'[ "$1" != -m ] || exit 0; exec {sys.executable} {CHECKOUT}/"$@"',
        ".venv/bin/tflibs": 'exec "$@"',
    }
    write_files(folder, {name: f"#!/bin/sh\n{text}\n" for name, text in programs.items()})
    for name in programs:
        (folder / name).chmod(0o755)
    write_files(folder, {"workspace/WORKSPACE": "", "output": ""})
    env = {
        "DEVICE": device,
        "GITHUB_OUTPUT": str(folder / "output"),
        "PATH": f"{folder}/bin:{os.defpath}",
        "RELEASE": release,
        "RUNNER_TEMP": str(folder),
        "TFLIBS_CACHE_DIR": str(folder / "cache"),
    }
    script = WORKFLOW.with_name("bazel.sh")
    status = subprocess.run([script, *arguments], env=env, cwd=folder).returncode
    return status, (folder / "output").read_text()


@pytest.mark.parametrize("workflow", sorted(WORKFLOW.parent.glob("*.yml")), ids=lambda x: x.name)
def test_actionlint_passes(workflow):
    actionlint = install(find_tool("actionlint")) / "bin/actionlint"
    result = subprocess.run([actionlint, workflow], capture_output=True, text=True, cwd=CHECKOUT)
    assert (result.returncode, result.stdout) == (0, "")


def test_each_era_is_analysed_on_upstreams_archive():
    matrix = JOBS["analyse"]["strategy"]["matrix"]
    for device in matrix["device"]:
        plans = [plan_for(f"--tf {release} --{device} --docker") for release in matrix["release"]]
        assert {plan.release.era for plan in plans} == {each.era for each in load_releases()}
        assert {(plan.build.kernels, plan.build.origin) for plan in plans} == {("full", "upstream")}


def test_its_gen_command_writes_the_stage_that_it_builds(tmp_path):
    assert run_script(tmp_path, "", "gen", device="cuda") == (0, "")
    build = (tmp_path / "docker").read_text().split()
    text = (tmp_path / "workspace" / build[build.index("-f") + 1]).read_text()
    assert "TensorFlow 2.10." in text
    assert f" AS {build[build.index('--target') + 1]}\n" in text


def test_by_default_it_builds_the_defining_archive_with_no_docker(tmp_path):
    inputs = yaml.safe_load(WORKFLOW.read_text())[True]["workflow_dispatch"]["inputs"]
    chosen = {name: inputs[name]["default"] for name in ("release", "device")}
    assert run_script(tmp_path, "", "gen", **chosen) == (0, "")
    assert "tflibs_cuda12(" in (tmp_path / "workspace/WORKSPACE").read_text()
    assert run_script(tmp_path, "exit 3", "build", "60s", **chosen) == (3, "")
    assert "//tf_targets:libtensorflow_gpu_static" in (tmp_path / "arguments").read_text().split()
    assert not (tmp_path / "docker").exists()


@pytest.mark.parametrize("status", [0, 1])
def test_an_analysis_compiles_nothing_and_keeps_its_status(tmp_path, status):
    assert run_script(tmp_path, f"exit {status}", "analyse", device="cuda") == (status, "")
    arguments = (tmp_path / "arguments").read_text().split()
    assert {"--nobuild", "//tf_targets:libtensorflow_gpu_static"} <= set(arguments)


@pytest.mark.parametrize(
    ("bazel", "duration", "status"), [("exec sleep 60", "0.1s", 0), ("exit 1", "60s", 1)]
)
def test_a_time_out_is_no_failure_and_neither_is_finished(tmp_path, bazel, duration, status):
    assert run_script(tmp_path, bazel, "build", duration) == (status, "")
    assert (tmp_path / "disk-cache").is_dir()


def test_a_finished_build_packs_its_libraries_with_their_links(tmp_path):
    built = tmp_path / "bazel/bin/tf_targets"
    names = ["libtensorflow.a", "libtensorflow.so.1", "libtensorflow.so.1-2.params", "include/c.h"]
    write_files(built, dict.fromkeys(names, ""))
    (built / "libtensorflow.so").symlink_to("libtensorflow.so.1")
    bazel = f"ln -s {built.parent} bazel-bin"
    assert run_script(tmp_path, bazel, "build", "60s") == (0, "finished=true\n")
    assert f"--disk_cache={tmp_path}/disk-cache" in (tmp_path / "arguments").read_text().split()
    with tarfile.open(tmp_path / "libtensorflow.tar.gz") as archive:
        assert {each.name: each.linkname for each in archive if not each.isdir()} == {
            "./include/c.h": "",
            "./lib/libtensorflow.a": "",
            "./lib/libtensorflow.so": "libtensorflow.so.1",
            "./lib/libtensorflow.so.1": "",
        }


def test_the_cache_is_saved_in_time_whatever_becomes_of_the_build():
    job = JOBS["build"]
    steps = {step.get("id"): step for step in job["steps"]}
    build, restore = steps["build"], steps["cache"]["with"]
    save = job["steps"][job["steps"].index(build) + 1]
    minutes = int(build["run"].split()[-1].removesuffix("m"))
    assert minutes < build["timeout-minutes"] <= job["timeout-minutes"] - 60
    assert (save["if"].startswith("always()"), save["with"]["path"]) == (True, restore["path"])
    # A cache cannot be replaced, so each part needs a key of its own.
    assert restore["key"].startswith(restore["restore-keys"])
    assert all(name in restore["key"] for name in ("run_id", "run_attempt", "matrix.part"))
    assert job["strategy"]["max-parallel"] == 1
