"""What a machine lacks is a warning, and changes no generated file."""

import pytest

from tests.generator.support import snapshot, write_files

pytestmark = pytest.mark.usefixtures("rules")

UPSTREAMS_OWN = ("--tf", "1.14", "--cuda", "10.0", "--toolchain", "host")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Makes this machine one with only the given GCC, toolkit and programs."""

    def install(gcc=None, cuda=None, programs=()):
        root = tmp_path / f"machine-{gcc}-{cuda}"
        files = {f"bin/{name}": f"#!/bin/sh\necho {gcc}\n" for name in programs}
        write_files(root, {**files, "include/cuda.h": f"#define CUDA_VERSION {cuda}\n"})
        for name in files:
            (root / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(root / "bin"))
        monkeypatch.setenv("CUDA_TOOLKIT_PATH", str(root))
        return root

    return install


def test_the_files_are_the_same_on_a_fit_and_an_unfit_machine(gen, workspace, machine):
    machine("7.5.0", 10000, ["gcc", "python"])
    assert gen(*UPSTREAMS_OWN, "--out", "fit").err == ""
    machine("12", None, ["gcc"])
    toolkit, compiler, python = gen(*UPSTREAMS_OWN, "--out", "unfit").err.splitlines()
    assert "this machine has no CUDA 10.0, so a build here would stop" in toolkit
    assert "GCC 12, too new for the nvcc of CUDA 10.0; run `tflibs gen --toolchain" in compiler
    assert "cuda_10.0.130_410.48_linux" in toolkit
    assert "--silent --override --toolkit --toolkitpath=" in toolkit
    assert "this machine has no python" in python
    assert snapshot(workspace / "fit") == snapshot(workspace / "unfit")


def test_another_toolkit_is_named(gen, machine):
    root = machine("11", 11080, ["gcc"])
    assert f"{root} has no CUDA 12.2 (only 11.8)" in gen("--tf", "2.15", "--cuda-path", root).err


def test_what_the_build_downloads_is_not_looked_for(gen, machine):
    machine()
    assert gen("--tf", "2.21").err == ""
    (warning,) = gen("--tf", "2.19").err.splitlines()
    assert "this machine has no clang" in warning


def test_another_system(gen, monkeypatch):
    monkeypatch.setattr("tflibs.checks.platform.this_system", lambda: "macos")
    assert "to build on this machine, give --os macos" in gen("--tf", "2.15", "--cpu").err
