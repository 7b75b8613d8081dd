"""A machine that cannot build the plan is told so before TensorFlow is even downloaded."""

import shlex
import subprocess
import sys

import pytest

from tests.eras.project import (
    project_in,
    write_compiler,
    write_program,
    write_python,
    write_toolkit,
)
from tflibs.diagnose.log.reader import explain

GPU = "//tf_targets:libtensorflow_gpu_static"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with project_in(tmp_path_factory.mktemp("preflight"), "0.24.1") as project:
        project.publish("1.14.0")
        (project.folder / "served/1.14.0.tar.gz").unlink()
        yield project


@pytest.fixture
def problems(project, tmp_path):
    """What the check reports of a fit machine, but for the given differences."""

    def check(cuda="10.0", cudnn=7, gcc=7, modules=(), flags=()):
        toolkit = write_toolkit(tmp_path / "cuda", cuda, cudnn) if cuda else tmp_path
        compiler = write_compiler(tmp_path / "cc/gcc", gcc)
        python = write_python(tmp_path / "python", modules)
        project.gen("--cuda-path", toolkit, "--host-compiler", compiler, "--python", python)
        error = project.error(*flags, GPU)
        report = error.partition("This machine cannot build this TensorFlow:\n")[2]
        assert report or "404" in error, error
        return [line.strip() for line in report.partition("To build all")[0].splitlines()]

    return check


def test_a_fit_machine_goes_on_to_the_download(problems):
    assert problems() == []


@pytest.mark.parametrize(
    ("machine", "cause", "fix"),
    [
        ({"cuda": "13.0"}, "/bin/nvcc is CUDA 13.0", "--cuda-path"),
        ({"cudnn": 9}, "cudnn.h is cuDNN 9", "--cudnn-path"),
        ({"gcc": 12}, "is GCC 12.0, and the nvcc of CUDA 10.0 takes GCC 7 at most", "--docker"),
        ({"gcc": 8}, "is GCC 8.0", "`tflibs gen --toolchain pinned`"),
        ({"cuda": "13.0"}, "/bin/nvcc is CUDA 13.0", "cuda_10.0.130_410.48_linux, unpack it"),
    ],
)
def test_each_lack_has_its_cause_and_fix(problems, machine, cause, fix):
    (problem,) = problems(**machine)
    assert cause in problem
    assert fix in problem


def test_no_cuda_and_a_new_gcc_are_reported_together(problems):
    found = problems(cuda=None, gcc=12)
    assert found[0].startswith("CUDA 10.0 is not installed: there is no nvcc under")
    assert "is GCC 12.0" in found[-1]


@pytest.mark.real
def test_2_1_needs_six_and_numpy(tmp_path):
    with project_in(tmp_path, "0.29.0") as project:
        project.publish("2.1.0")
        project.gen("--cpu", "--python", write_python(tmp_path / "bare", ["numpy"]))
        python = "@local_config_python//:python.txt"
        assert "No module named 'six'" in project.error("--action_env=TFLIBS_PREFLIGHT=0", python)
        assert "cannot import six. Fix: run `tflibs gen --toolchain" in project.error(python)


def test_the_check_can_be_switched_off(problems):
    assert problems(gcc=12, flags=["--action_env=TFLIBS_PREFLIGHT=0"]) == []


def test_a_fix_is_printed_once(project, problems, tmp_path):
    (problem,) = problems(gcc=12)
    fix = problem.partition("Fix: ")[2]
    assert project.error(GPU).count(fix) == 1

    start = shlex.join(project.bazel.command("build", GPU))
    bazel = write_program(
        tmp_path / "bin/bazel", f'[ "$1" != --version ] || exec echo bazel 0.24.1\nexec {start}'
    )
    env = project.bazel.env | {"PATH": f"{bazel.parent}:{project.bazel.env['PATH']}"}
    command = [sys.executable, "-m", "tflibs", "bazel", "build"]
    log = subprocess.run(command, cwd=project.root, env=env, capture_output=True).stderr
    assert log.decode().count(fix) == 1
    assert explain([log]).as_text().count(fix) == 1
