"""Toolkits, GPUs and compilers: what is understood, and what is refused."""

import random
import re

import pytest

from tests.generator.support import plan_for
from tflibs.releases import load_releases
from tflibs.support.errors import InputError
from tflibs.support.tables import load_table


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("1.8", "6.0 7.0"),
        ("1.14 --compute sm_75,6.1,compute_75", "6.1 7.5"),
        ("1.14 --compute 'Tesla V100-SXM2-16GB; geforce rtx 2080 ti'", "7.0 7.5"),
        ("2.2 --compute 70", "7.0"),
        ("2.3 --compute 7.5 --compute 6.0", "sm_60 compute_75"),
        ("2.15", "sm_60 sm_70 sm_75 sm_80 compute_90"),
        ("2.15 --compute 'compute_70, NVIDIA H100 80GB HBM3,a10g'", "compute_70 sm_86 compute_90"),
        ("2.20 --cuda 12.8 --compute sm_120,B200,9.0", "sm_90 sm_100 compute_120"),
        ("2.21 --cuda 13", "sm_75 sm_80 compute_90"),
    ],
)
def test_capabilities_are_spelt_for_the_release(flags, expected):
    assert plan_for(f"--tf {flags}").cuda.capabilities == tuple(expected.split())


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            "1.14 --cuda 10.0 --compute sm_90",
            "with CUDA 10.0 cannot compile for sm_90 (capability 9.0)",
        ),
        ("2.15 --compute K80", "cannot compile for K80 (capability 3.7)"),
        ("2.18 --compute sm_100", "Fix: use `--tf 2.20.0 --cuda 12.8`"),
        ("2.21 --cuda 12.8 --compute 10.3", "Fix: use `--cuda 12.9`"),
        ("2.15 --compute 7.7", "unknown compute capability or GPU '7.7'"),
        ("2.15 --compute 'RTX 4091'", "Fix: use RTX 4090"),
        ("1.14 --cuda 11.0", "cannot use CUDA '11.0'. Fix: use --cuda 10.0"),
        ("2.15 --cuda 10.2", "or another of 11.0 to"),
        ("2.15 --cuda 12.7", "cannot use CUDA '12.7'"),
        ("2.15 --cuda latest", "cannot use CUDA 'latest'"),
        ("2.18 --cuda 12.8", "cannot download CUDA '12.8'"),
        ("2.18 --cuda 12.3.0", "12.3.1, 12.3.2"),
        ("2.18 --cudnn 9.5", "cannot download cuDNN 9.5. Fix: use --cudnn 9.3"),
        ("2.20 --cuda 11.8 --cudnn 8.6", "cannot download cuDNN 8.6"),
        ("2.19 --cuda 12.8", "cannot download CUDA '12.8'"),
        ("2.15 --cuda 12.8", "cannot use CUDA '12.8'"),
        ("2.15 --cuda 13.0", "cannot use CUDA '13.0'"),
        ("2.15 --cudnn 9", "cuDNN 9 cannot serve"),
        ("1.13 --cuda 10.1", "cannot use CUDA '10.1'"),
        ("2.18 --host-compiler gcc-13", "cannot pair nvcc with GCC"),
        ("1.14 --cuda 10.0 --cudnn 8", "Fix: use --cudnn 7.4"),
        ("2.15 --cudnn 7.6", "Fix: use --cudnn 8.9"),
        ("1.14 --cuda 10.0 --std 17", "the nvcc of CUDA 10.0 does not know C++17"),
        ("1.14 --cuda 10.0 --host-compiler gcc-8", "GCC 8 is too new for the nvcc of CUDA 10.0"),
        (
            "1.14 --cuda 10.0 --host-compiler /usr/bin/x86_64-linux-gnu-gcc-12",
            "use --host-compiler gcc-7",
        ),
        (
            "1.14 --cuda 10.0 --host-compiler /opt/rh/devtoolset-9/root/usr/bin/gcc",
            "GCC 9 is too new",
        ),
        ("1.14 --cuda 10.0 --host-compiler g++-7", "use --host-compiler gcc-7"),
        ("2.16 --host-compiler /usr/lib/llvm-19/bin/clang", "Clang 19 is too new"),
        ("2.15 --host-compiler clang-16", "cannot pair nvcc with Clang"),
        ("2.15 --host-compiler gcc --cuda-compiler clang", "is no Clang"),
    ],
)
def test_what_cannot_work_is_refused(flags, expected):
    with pytest.raises(InputError) as error:
        plan_for(f"--tf {flags}")
    assert expected in str(error.value)


def test_the_way_out_of_a_refused_capability_works():
    rng = random.Random(4)
    refusals = 0
    for capability in load_table("cuda")["capabilities"]:
        for release in rng.sample(load_releases(), 4):
            flags = f"--tf {release.version} --compute {capability}"
            try:
                plan_for(flags)
            except InputError as error:
                refusals += 1
                (chosen,) = plan_for(f"{flags} {error.fix.split('`')[1]}").cuda.capabilities
                assert re.sub(r"\D", "", chosen) == capability.replace(".", "")
    assert refusals > 20


def test_every_gpu_has_one_capability():
    gpus = load_table("cuda")["capabilities"]
    for capability, row in gpus.items():
        for gpu in row.get("gpus", ()):
            try:
                found = plan_for(f"--tf 2.2 --compute '{gpu}'").cuda.capabilities[0]
            except InputError as error:
                found = re.search(r"capability ([\d.]+)", error.cause)[1]
            assert found == capability, gpu
