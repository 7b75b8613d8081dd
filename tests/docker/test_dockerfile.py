"""The generated Dockerfiles. No Docker engine runs: they are linted, and their last step is run."""

import os
import random
import re
import subprocess
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from tests.generator.support import write_files
from tflibs.cli import main
from tflibs.config import Choices, Kernels
from tflibs.docker import render_dockerfile
from tflibs.docker.image import select_image
from tflibs.errors import InputError
from tflibs.plan import load_releases, make_plan

LEAN = Choices(tf="2.14", origin="debian", device="cpu", kernels=Kernels(portable=True))


def dockerfile(choices, base=None):
    return render_dockerfile(make_plan(choices), base)["Dockerfile"]


def image(base=None, **choices):
    return select_image(make_plan(Choices(**choices)), base)


def instructions(text):
    lines = (line for line in text.replace("\\\n", " ").splitlines() if line)
    return [line for line in lines if not line.startswith("#")]


def test_every_release_and_device_passes_hadolint(tmp_path):
    every = [
        Choices(tf=release.version, device=device)
        for release in load_releases()
        for device in ("cpu", "cuda")
    ]
    # The header's comment is all that names the release.
    texts = {re.sub(r"Builds TensorFlow \S+", "", dockerfile(each)) for each in [*every, LEAN]}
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
    assert "ARG BASE_IMAGE=nvidia/cuda:10.0-cudnn7-devel-ubuntu16.04" in steps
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
        (
            {"tf": "1.14", "host_compiler": "gcc-7"},
            "nvidia/cuda:10.0-cudnn7-devel-ubuntu18.04",
            "g++-7",
        ),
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
        ({"tf": "2.15", "cuda_compiler": "clang", "host_compiler": "clang-16"}, "clang-16"),
    ],
)
def test_what_no_default_image_has_needs_a_base(choices, need):
    with pytest.raises(InputError, match=f"{need}.*--docker-base"):
        image(**choices)
    assert image("mine:1", **choices).base == "mine:1"


def test_a_source_outside_the_context_is_refused():
    with pytest.raises(InputError, match="lies outside"):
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
    (step,) = (line for line in instructions(dockerfile(LEAN)) if "bazel --batch" in line)
    script = re.sub(r"/(cache|out)\b", rf"{tmp_path}/\1", step.split(maxsplit=2)[2])
    wanted = ["libtensorflow.a", "libtensorflow.so.2.14.1", "libtensorflow_cc.flags"]
    others = ["libtensorflow.so.2.14.1-2.params", "libtflibs_runtime.a", "_objs/libtensorflow.a"]
    built = tmp_path / "execroot/tf_targets"
    write_files(built, dict.fromkeys([*wanted, *others, "include/c_api.h"], ""))
    (built / "libtensorflow.so.2").symlink_to("libtensorflow.so.2.14.1")
    tools = {"bazel": 'ln -s execroot bazel-bin; echo "$@" >arguments', "dpkg-query": "echo g++"}
    write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{text}\n" for name, text in tools.items()})
    for tool in (tmp_path / "bin").iterdir():
        tool.chmod(0o755)

    env = {"PATH": f"{tmp_path}/bin:{os.defpath}", "TARGETS": "//:a //:b", "BAZEL_FLAGS": "-j 2"}
    subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=tmp_path, env=env, check=True)
    out = tmp_path / "out"
    assert (tmp_path / "arguments").read_text().endswith(" -j 2 //:a //:b\n")
    assert {path.name for path in (out / "lib").iterdir()} == {*wanted, "libtensorflow.so.2"}
    assert (out / "lib/libtensorflow.so.2").readlink() == Path("libtensorflow.so.2.14.1")
    assert (out / "include/c_api.h").is_file()
