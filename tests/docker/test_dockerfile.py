"""The generated Dockerfiles. No Docker engine runs: they are linted, and their steps are run."""

import hashlib
import os
import random
import re
import shutil
import subprocess
import sysconfig
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.generator.support import write_files
from tflibs.cli import main
from tflibs.config import Choices, Kernels
from tflibs.releases import load_releases
from tflibs.routes import make_plan
from tflibs.support.errors import InputError
from tflibs.support.tables import load_table
from tflibs.support.versions import within
from tflibs.workspace.docker import render_dockerfile
from tflibs.workspace.docker.image import select_image

LEAN = Choices(tf="2.14", origin="debian", device="cpu", kernels=Kernels(portable=True))


def dockerfile(choices, base=None):
    return render_dockerfile(make_plan(replace(choices, docker=True)), base)["Dockerfile"]


def image(base=None, **choices):
    return select_image(make_plan(Choices(**{"docker": True, **choices})), base)


def instructions(text):
    lines = (line for line in text.replace("\\\n", " ").splitlines() if line)
    return [line for line in lines if not line.startswith("#")]


def run_step(text, word, folder, programs, **env):
    """Runs the step with that word, with its paths below `folder` and with stand-in programs."""
    (step,) = (line for line in instructions(text) if line.startswith("RUN") and word in line)
    script = re.sub(r"^RUN (--mount\S+)?", "", step)
    script = re.sub(r"(?<![\w/.])/(cache|out|etc|var|usr/local)\b", rf"{folder}/\1", script)
    for name in ("work", "etc/ld.so.conf.d"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    write_files(folder / "bin", {name: f"#!/bin/sh\n{body}\n" for name, body in programs.items()})
    for program in (folder / "bin").iterdir():
        program.chmod(0o755)
    return subprocess.run(
        [shutil.which("bash"), "-o", "pipefail", "-c", script],
        cwd=folder / "work",
        env={"PATH": f"{folder}/bin:{os.defpath}", **env},
        capture_output=True,
        text=True,
    )


def test_every_release_and_device_passes_hadolint(tmp_path):
    every = [
        Choices(tf=release.version, device=device)
        for release in load_releases()
        for device in ("cpu", "cuda")
    ]
    # The header's comment is all that names the release.
    texts = {re.sub(r"Builds TensorFlow \S+", "", dockerfile(each)) for each in [*every, LEAN]}
    texts |= {dockerfile(Choices(tf="2.18"), base) for base in ("rockylinux:8", "mine:1")}
    files = {f"{index}.Dockerfile": text for index, text in enumerate(sorted(texts))}
    write_files(tmp_path, files)
    hadolint = Path(sysconfig.get_path("scripts"), "hadolint")
    result = subprocess.run(
        [hadolint, "--failure-threshold=style", *files],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_gen_writes_the_headline_build(tmp_path):
    assert main(["gen", "--tf", "1.14", "--docker", "--out", str(tmp_path)]) == 0
    steps = instructions((tmp_path / "tf_targets/Dockerfile").read_text())
    assert "ARG BASE_IMAGE=ubuntu:16.04" in steps
    assert [step for step in steps if step.endswith("/cuda_10.0.130_410.48_linux")]
    assert "ARG BAZEL_VERSION=0.24.1" in steps
    assert 'ARG TARGETS="//tf_targets:libtensorflow_gpu_static //tf_targets:libtensorflow"' in steps
    (install,) = (step.split() for step in steps if "apt-get install" in step)
    assert {"python3-future", "python3-numpy"} <= set(install)
    assert steps[-2:] == ["FROM scratch AS outputs", "COPY --from=build /out/ /"]
    ignored = (tmp_path / "tf_targets/Dockerfile.dockerignore").read_text().splitlines()
    assert "tf_targets/machine.bazelrc" in ignored


@pytest.mark.parametrize(
    ("choices", "base", "package"),
    [
        ({"tf": "1.14", "device": "cpu"}, "ubuntu:16.04", "python3-numpy"),
        ({"tf": "1.14", "host_compiler": "gcc-7"}, "ubuntu:18.04", "g++-7"),
        ({"tf": "2.10"}, "ubuntu:20.04", "libxml2"),
        ({"tf": "2.15"}, "nvidia/cuda:12.2.2-cudnn8-devel-ubuntu22.04", "g++"),
        (
            {"tf": "2.16"},
            "nvidia/cuda:12.3.2-devel-ubuntu22.04",
            "libcudnn8-dev=8.9.7.29-1+cuda12.2",
        ),
        ({"tf": "2.18"}, "ubuntu:24.04", "clang-17"),
        ({"tf": "2.19"}, "ubuntu:24.04", "clang-18"),
        ({"tf": "2.21"}, "ubuntu:24.04", "g++"),
        (vars(LEAN), "debian:12", "python3-pip"),
        (vars(replace(LEAN, host_compiler="clang-16")), "debian:12", "clang-16"),
        (vars(replace(LEAN, host_compiler="gcc-13")), "ubuntu:24.04", "python-apt-common"),
        (
            vars(replace(LEAN, device="cuda", kernels=Kernels(op_lists=("ops.txt",)))),
            "nvidia/cuda:12.2.2-cudnn8-devel-ubuntu22.04",
            "python-apt-common",
        ),
    ],
)
def test_the_image_fits_the_plan(choices, base, package):
    chosen = image(**choices)
    assert (chosen.base, package in chosen.packages) == (base, True)


@pytest.mark.parametrize(
    ("choices", "need"),
    [
        ({"tf": "2.15", "tensorrt": True}, "TensorRT"),
        ({"tf": "1.14", "cudnn": "7.4"}, "cuDNN 7.4"),
        ({"tf": "2.15", "cuda_compiler": "clang", "host_compiler": "clang-16"}, "clang-16"),
    ],
)
def test_what_no_default_image_has_needs_a_base(choices, need):
    with pytest.raises(InputError, match=f"{need}.*--docker-base"):
        image(**choices)
    assert image("mine:1", **choices).base == "mine:1"


def test_no_image_is_one_that_nvidia_deletes():
    for release in load_releases():
        chosen, old = image(tf=release.version), within(release.cuda, "..11")
        assert bool(chosen.runfile) == old
        assert not (old and "nvidia" in chosen.base)
    for version, row in load_table("images")["cuda"].items():
        assert ("runfile" in row) == within(version, "..11")
        if "runfile" in row:
            assert f"/cuda_{version}." in row["runfile"]["url"]
            for major, cudnn in row["cudnn"].items():
                assert within(cudnn["version"], major)
                assert cudnn["version"] in cudnn["url"]
                assert re.fullmatch("[0-9a-f]{128}", row["runfile"]["sha256"] + cudnn["sha256"])


@pytest.mark.parametrize(
    ("tf", "folder", "option", "libraries", "damaged"),
    [
        ("1.14", "cuda-10.0", "--toolkitpath", "lib64", False),
        ("2.14", "cuda-11.8", "--installpath", "lib", False),
        ("1.14", "cuda-10.0", "--toolkitpath", "lib64", True),
    ],
)
def test_the_runfile_step_installs_what_has_its_hash(
    tmp_path, tf, folder, option, libraries, damaged
):
    toolkit, served = tmp_path / "usr/local" / folder, tmp_path / "served"
    installer = f'mkdir -p {toolkit}/include {toolkit}/lib64; echo "$@" >{tmp_path}/arguments'
    cudnn = {"top/include/cudnn.h": "", f"top/{libraries}/libcudnn.so.8": ""}
    write_files(served, {"cuda": installer, **cudnn})
    (served / "top" / libraries / "libcudnn.so").symlink_to("libcudnn.so.8")
    with tarfile.open(served / "cudnn", "w:gz") as archive:
        archive.add(served / "top", "top")
    text, runfile = dockerfile(Choices(tf=tf)), image(tf=tf).runfile
    for pin, name in [(runfile["toolkit"], "cuda"), (runfile["cudnn"], "cudnn")]:
        text = text.replace(pin["sha256"], hashlib.sha256((served / name).read_bytes()).hexdigest())
    (served / "cuda").write_text(installer + "\n" * damaged)

    programs = {"curl": f'shift $(($# - 2)); cp "{served}/$2" "$1"', "ldconfig": ""}
    result = run_step(text, "cuda.run", tmp_path, programs, CUDA_URL="cuda", CUDNN_URL="cudnn")
    assert (result.returncode != 0, toolkit.exists()) == (damaged, not damaged), result.stderr
    if not damaged:
        arguments = (tmp_path / "arguments").read_text().split()
        assert arguments == ["--silent", "--override", "--toolkit", f"{option}={toolkit}"]
        assert (tmp_path / "usr/local/cuda/include/cudnn.h").is_file()
        assert (toolkit / "lib64/libcudnn.so").readlink() == Path("libcudnn.so.8")
        assert list((tmp_path / "work").iterdir()) == []


@pytest.mark.parametrize(
    ("base", "programs"),
    [
        ("rockylinux:8", ["dnf"]),
        ("quay.io/centos/centos:stream9", ["dnf"]),
        ("nvidia/cuda:12.2.2-cudnn8-devel-ubi9", ["dnf"]),
        ("amazonlinux:2023", ["dnf"]),
        ("ubuntu.example.org:5000/fedora:40", ["dnf"]),
        ("my-images/cuda:10.0-cudnn7-devel-ubuntu16.04", ["apt-get"]),
        ("python:3.11-bookworm", ["apt-get"]),
        ("example.org/cuda:10.0", ["apt-get", "dnf"]),
        ("fedora-team/ubuntu:22.04", ["apt-get", "dnf"]),
    ],
)
def test_a_base_gets_its_own_package_manager(base, programs):
    text = dockerfile(Choices(tf="2.15", host_compiler="gcc-11"), base)
    assert [each for each in ("apt-get", "dnf") if each in text] == programs
    assert ("g++-11" in text, "gcc-c++" in text) == ("apt-get" in programs, "dnf" in programs)
    assert ("dpkg" in text) == ("apt-get" in programs)


@pytest.mark.parametrize(
    "base", ["alpine:3", "python:3.11-alpine", "centos:7", "amazonlinux:2", "rockylinux:9-minimal"]
)
def test_a_base_with_neither_is_refused(base):
    with pytest.raises(InputError, match=r"neither apt-get nor dnf.*--docker-base"):
        dockerfile(LEAN, base)


@pytest.mark.parametrize(
    ("program", "compiler"), [("apt-get", "g++"), ("dnf", "gcc-c++"), ("", "")]
)
def test_an_unknown_base_is_asked_for_its_package_manager(tmp_path, program, compiler):
    programs = dict.fromkeys(["dpkg-query", "rpm", "rm"], "echo installed")
    programs["sort"] = f"exec {shutil.which('sort')}"
    programs[program or "pacman"] = 'echo "$@"'
    text = dockerfile(LEAN, "mine:1")
    result = run_step(text, "dnf install", tmp_path, programs, PATH=str(tmp_path / "bin"))
    if program:
        assert (result.returncode, compiler in result.stdout.split()) == (0, True)
        assert (tmp_path / "etc/installed-packages").read_text() == "installed\n"
    else:
        assert (result.returncode, "Fix: give --docker-base" in result.stderr) == (1, True)


def test_a_source_outside_the_context_is_refused():
    with pytest.raises(InputError, match="is outside"):
        dockerfile(Choices(tf="1.14", origin="../tensorflow"))


def test_a_base_image_stays_one_word():
    rng, plan = random.Random(7), make_plan(Choices(tf="2.21"))
    usual = render_dockerfile(plan, "BASE")["Dockerfile"]
    accepted = 0
    for _ in range(200):
        base = "".join(rng.choices("abc123:/.@-_" * 2 + "\n\r\\ $\"'#é", k=rng.randrange(7)))
        try:
            text = render_dockerfile(plan, base)["Dockerfile"]
        except InputError:
            continue
        accepted += 1
        assert not set(base) & set("\n\r\\ $\"'#é")
        assert text == usual.replace("IMAGE=BASE", f"IMAGE={base}")
    assert 20 < accepted < 180


def test_the_build_step_keeps_only_the_outputs_and_their_links(tmp_path):
    wanted = ["libtensorflow.a", "libtensorflow.so.2.14.1", "libtensorflow_cc.flags"]
    others = ["libtensorflow.so.2.14.1-2.params", "libtflibs_runtime.a", "_objs/libtensorflow.a"]
    built = tmp_path / "work/execroot/tf_targets"
    write_files(built, dict.fromkeys([*wanted, *others, "include/c_api.h"], ""))
    (built / "libtensorflow.so.2").symlink_to("libtensorflow.so.2.14.1")
    write_files(tmp_path, {"etc/installed-packages": "g++"})

    programs = {"bazel": 'ln -s execroot bazel-bin; echo "$@" >../arguments'}
    env = {"TARGETS": "//:a //:b", "BAZEL_FLAGS": "-j 2"}
    assert run_step(dockerfile(LEAN), "bazel --batch", tmp_path, programs, **env).returncode == 0
    out = tmp_path / "out"
    assert (tmp_path / "arguments").read_text().endswith(" -j 2 //:a //:b\n")
    assert {path.name for path in (out / "lib").iterdir()} == {*wanted, "libtensorflow.so.2"}
    assert (out / "lib/libtensorflow.so.2").readlink() == Path("libtensorflow.so.2.14.1")
    assert (out / "include/c_api.h").is_file()
