"""Installed from a wheel or a git URL, with the source gone, tflibs writes the same workspace."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement

from tests.generator.support import BUILDABLE, CHECKOUT, snapshot, write_files

PIP = (sys.executable, "-m", "pip", "--quiet")
# The dependencies and the build backend are this environment's, so nothing is downloaded.
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index")


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def as_wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source)
    (wheel,) = (source / "dist").iterdir()
    return wheel


def as_git_url(source):
    git = ("git", "-C", source, "-c", "user.name=t", "-c", "user.email=t@example.org")
    run(*git, "init", "-q")
    run(*git, "add", ".")
    run(*git, "-c", "commit.gpgsign=false", "commit", "-qm", "Snapshot")
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_same_output_as_the_checkout(gen, workspace, tmp_path, package):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("tools", "tf_targets"):
        shutil.copytree(CHECKOUT / folder, source / folder)
    for file in ("pyproject.toml", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / file, source)
    write_files(source / "tf_targets", {"BUILD.bazel": "", "machine.bazelrc": "", ".gitignore": ""})
    run(*PIP, "install", *OFFLINE, "--target", site, package(source))
    shutil.rmtree(source)
    shipped = {path.name for path in (site / "tflibs/_rules").iterdir()}
    assert "repositories.bzl" in shipped
    assert not shipped & {"BUILD.bazel", "machine.bazelrc", ".gitignore"}

    write_files(workspace, {"ops.txt": "MatMul T=float\n"})
    arguments = (*BUILDABLE, "--ops", "ops.txt", "--out")
    run(site / "bin/tflibs", "gen", *arguments, "a", env={**os.environ, "PYTHONPATH": str(site)})
    gen(*arguments, "b")
    assert snapshot(workspace / "a") == snapshot(workspace / "b")


@pytest.mark.real
@pytest.mark.parametrize("python", ["3.10", "3.14"])
def test_the_oldest_and_the_newest_python_need_no_compiler(python, tmp_path):
    # pip would judge the markers by the Python that runs it.
    wanted = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, requires("tflibs"))
        if not each.marker or each.marker.evaluate({"python_version": python, "extra": ""})
    ]
    wheels = ("--only-binary=:all:", "--python-version", python, "--target", tmp_path)
    run(*PIP, "install", "--dry-run", *wheels, *wanted)
