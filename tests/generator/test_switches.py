"""Each switch changes the rc file, the repository environment or the BUILD file as it must."""

import random
import shlex
from pathlib import Path

import pytest

from tests.generator.support import (
    build_flags,
    calls,
    environment,
    plan_for,
    rc_flags,
    repository,
    values_of,
    workspace_calls,
)
from tflibs.releases import load_releases
from tflibs.support.errors import InputError
from tflibs.workspace.render import render_machine_rc, render_plan

ABI = "--cxxopt=-D_GLIBCXX_USE_CXX11_ABI"
CUDA = "--@local_config_cuda//"
HERMETIC_CC = "--@rules_ml_toolchain//{}:enable_hermetic_cc=False"


def all_flags(flags):
    """Those of the shared rc file, then this machine's."""
    machine_rc = render_machine_rc(Path("/c"), None, plan_for(flags))
    return build_flags(flags) + rc_flags(machine_rc)


def libraries(flags):
    (call,) = calls(render_plan(plan_for(flags)).folder_files["BUILD.bazel"])
    return call


@pytest.mark.parametrize(
    ("base", "switch", "added"),
    [
        ("1.14", "--xla", ["--define=with_xla_support=true"]),
        ("2.15", "--no-nccl", ["--define=no_nccl_support=true"]),
        ("1.8", "--onednn", ["--define=using_mkl=true"]),
        ("1.14", "--onednn", ["--define=build_with_mkl=true", "--define=enable_mkl=true"]),
        ("2.15", "--onednn", ["--define=build_with_openmp=true"]),
        ("2.15", "--cxx11-abi 0", [f"{ABI}=0", "--host_cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0"]),
        ("2.8", "--cxx11-abi wheel", [f"{ABI}=0"]),
        ("2.9", "--cxx11-abi wheel", [f"{ABI}=1"]),
        ("1.14", "--std c++14", ["--cxxopt=-std=c++14", "--host_cxxopt=-std=c++14"]),
        ("1.14", "--copt=-O3 '--copt=-DA=\"b c\"'", ["--copt=-O3", '--copt=-DA="b c"']),
        ("1.14", "--march haswell", ["--copt=-march=haswell"]),
        ("1.14", "--label //tensorflow/cc:grad_ops", ["--nocheck_visibility"]),
        ("1.14", "--cuda-compiler clang", ["--define=using_cuda_clang=true"]),
        ("2.14", "--cuda-compiler clang", [f"{CUDA}:cuda_compiler=clang"]),
        ("1.14 --cpu", "--os macos", ["--apple_platform_type=macos"]),
        ("2.10", "--os windows", ["--cxxopt=/std:c++17", "--copt=-DNOGDI"]),
        ("2.20", "--host-compiler clang-18", [HERMETIC_CC.format("cc_toolchain/config")]),
        ("2.21", "--host-compiler clang-18", [HERMETIC_CC.format("common")]),
        ("2.14 --cpu --lean", "--copt=-g", ["--copt=-g"]),
    ],
)
def test_flags(base, switch, added):
    before, after = build_flags(f"--tf {base}"), build_flags(f"--tf {base} {switch}")
    assert set(added) <= set(after) - set(before)


@pytest.mark.parametrize(
    ("base", "switch", "changed"),
    [
        ("2.0", "--cuda 10.1", {"TF_CUDA_VERSION": "10.1"}),
        ("2.3 --compute 7.0", "--cuda 11.0", {"TF_CUDA_VERSION": "11.0", "TF_CUDNN_VERSION": "8"}),
        ("2.0", "--cudnn 7.6", {"TF_CUDNN_VERSION": "7.6"}),
        ("1.14", "--compute T4", {"TF_CUDA_COMPUTE_CAPABILITIES": "7.5"}),
        ("1.13", "--cuda-path /c", {"CUDA_TOOLKIT_PATH": "/c", "CUDNN_INSTALL_PATH": "/c"}),
        (
            "2.0",
            "--cuda-path /c --cudnn-path '/my d'",
            {
                "CUDA_TOOLKIT_PATH": "/c",
                "CUDNN_INSTALL_PATH": "/my d",
                "TF_CUDA_PATHS": "/c,/my d,/usr",
            },
        ),
        ("2.18", "--cuda 12.6", {"HERMETIC_CUDA_VERSION": "12.6.1"}),
        ("2.19", "--cuda 12.6", {"HERMETIC_CUDA_VERSION": "12.6.3"}),
        ("2.18", "--cuda 12.3.1", {"HERMETIC_CUDA_VERSION": "12.3.1"}),
        ("2.18", "--cudnn 9.4", {"HERMETIC_CUDNN_VERSION": "9.4.0"}),
        ("2.18", "--cudnn 8.9", {"HERMETIC_CUDNN_VERSION": "8.9.7.29"}),
        (
            "2.20",
            "--cuda 12.8",
            {"HERMETIC_CUDA_VERSION": "12.8.1", "HERMETIC_CUDNN_VERSION": "9.8.0"},
        ),
        (
            "2.21 --cudnn 9.12 --compute 8.0",
            "--cuda 13.0",
            {"HERMETIC_CUDA_VERSION": "13.0.2", "HERMETIC_NVSHMEM_VERSION": "3.3.20"},
        ),
        (
            "2.21",
            "--cuda 11.8",
            {"HERMETIC_CUDA_VERSION": "11.8", "HERMETIC_NCCL_VERSION": "2.21.5"},
        ),
        ("2.18", "--compute 8.0", {"HERMETIC_CUDA_COMPUTE_CAPABILITIES": "compute_80"}),
        (
            "2.18",
            "--cuda-path /c --cudnn-path /d",
            {"LOCAL_CUDA_PATH": "/c", "LOCAL_CUDNN_PATH": "/d"},
        ),
        ("2.0", "--host-compiler gcc-7", {"CC": "gcc-7", "GCC_HOST_COMPILER_PATH": "gcc-7"}),
        ("2.0 --cpu", "--host-compiler /b/gcc-12", {"CC": "/b/gcc-12"}),
        (
            "2.16",
            "--host-compiler clang-17",
            {
                "CC": "clang-17",
                "CLANG_CUDA_COMPILER_PATH": "clang-17",
                "TF_NVCC_CLANG": "1",
                "TF_CUDA_CLANG": "1",
            },
        ),
        (
            "2.19",
            "--host-compiler gcc-13",
            {"CC": "gcc-13", "CUDA_NVCC": "1", "TF_NVCC_CLANG": None},
        ),
        ("2.14", "--cuda-compiler clang", {"TF_CUDA_CLANG": "1"}),
        ("2.21", "--cuda-compiler clang", {"TF_CUDA_CLANG": "1", "TF_NVCC_CLANG": None}),
        ("2.21 --cpu", "--host-compiler gcc", {"CC": "gcc", "USE_HERMETIC_CC_TOOLCHAIN": "0"}),
        ("2.0", "--tensorrt", {"TF_NEED_TENSORRT": "1"}),
        (
            "1.12",
            "--tensorrt-version 4 --tensorrt-path /t",
            {"TF_NEED_TENSORRT": "1", "TF_TENSORRT_VERSION": "4", "TENSORRT_INSTALL_PATH": "/t"},
        ),
        ("2.0", "--nccl", {"TF_NCCL_VERSION": ""}),
        ("2.13", "--python /b/python3", {"PYTHON_BIN_PATH": "/b/python3"}),
        ("2.14", "--python 3.9", {"TF_PYTHON_VERSION": "3.9"}),
        ("2.17", "--python 3.12", {"HERMETIC_PYTHON_VERSION": "3.12"}),
        (
            "2.14 --cpu --lean --from debian",
            "--debian-mirror http://example.org/debian",
            {"TFLIBS_DEBIAN_MIRROR": "http://example.org/debian"},
        ),
    ],
)
def test_environment(base, switch, changed):
    """No other variable changes. None means that it is no longer set."""
    old, new = (environment(all_flags(f"--tf {base} {flags}")) for flags in ("", switch))
    assert {key: new.get(key) for key in old | new if old.get(key) != new.get(key)} == changed


def test_nccl_is_no_longer_defined_away():
    assert "--define=no_nccl_support=true" in build_flags("--tf 1.14")
    assert "--define=no_nccl_support=true" not in build_flags("--tf 1.14 --nccl")


def test_the_build_file_gets_what_is_linked():
    call = libraries("--tf 2.15 --xla --label //tensorflow/a:b --label @x//:y --op-library //o:p")
    assert call.arguments == {
        "name": "tflibs",
        "version": "2.15.1",
        "cuda": True,
        "origin": "upstream",
        "toolkit": {
            "capabilities": ["sm_60", "sm_70", "sm_75", "sm_80", "compute_90"],
            "cudnn": "8.9",
            "version": "12.2",
        },
        "xla": True,
        "labels": ["@org_tensorflow//tensorflow/a:b", "@x//:y"],
        "op_libraries": ["//o:p"],
    }
    assert libraries("--tf 2.15 --cpu --os macos").arguments["os"] == "macos"
    assert [libraries(f"--tf {tf}").file for tf in ("1.13", "1.14")] == [":legacy.bzl", ":full.bzl"]


@pytest.mark.parametrize(
    ("tf", "some"),
    [
        ("1.14", ["--action_env=TF_NEED_CUDA=1", "--define=using_cuda_nvcc=true"]),
        ("2.5", ["--repo_env=TF_NEED_CUDA=1", f"{CUDA}:enable_cuda"]),
        ("2.18", ["--repo_env=HERMETIC_CUDA_VERSION=12.5.1", "--repo_env=TF_NVCC_CLANG=1"]),
        ("2.21", ["--noenable_bzlmod", "--repo_env=USE_HERMETIC_CC_TOOLCHAIN=1"]),
    ],
)
def test_cuda_is_on_without_a_config(tf, some):
    crosstool = "--crosstool_top=@local_config_cuda//crosstool:toolchain"
    assert {crosstool, *some} <= set(build_flags(f"--tf {tf}"))
    on_cpu = build_flags(f"--tf {tf} --cpu")
    assert [flag for flag in on_cpu if "cuda" in flag] == []
    assert environment(on_cpu)["TF_NEED_CUDA"] == "0"


def test_only_the_pip_config_splits_the_framework_off():
    for release in load_releases():
        plain, pip = (build_flags(f"--tf {release.version}", config) for config in (None, "pip"))
        assert values_of(["--define"], plain)["framework_shared_object"] == "false"
        assert values_of(["--define"], pip)["framework_shared_object"] == "true"
        assert not environment(plain).get("USE_PYWRAP_RULES")
        assert pip[: len(plain)] == plain, "the wheel shares source, ABI and CUDA"


def test_windows_gets_no_flag_of_gcc():
    flags = build_flags("--tf 1.14 --os windows", "pip")
    assert [flag for flag in flags if "-std=" in flag or "pic" in flag or "-include" in flag] == []
    assert values_of(["--define"], flags)["framework_shared_object"] == "false"


def test_paths_go_only_into_the_file_that_git_ignores():
    flags = "--tf 1.14 --cuda-path /my/c --host-compiler /my/gcc --python /my/python"
    assert "/my/" not in str(render_plan(plan_for(flags)))
    assert "--python_path=/my/python" in all_flags(flags)


def test_a_bazel_without_try_import_still_gets_the_paths():
    rc = render_plan(plan_for("--tf 1.8 --cuda-path /my/c")).rc_block
    assert "try-import" not in rc
    assert environment(rc_flags(rc))["CUDA_TOOLKIT_PATH"] == "/my/c"


@pytest.mark.parametrize(
    ("flags", "limits"),
    [
        (
            "2.15",
            {
                "cuda": "12.2",
                "cudnn": "8.9",
                "max_gcc": "12",
                "max_clang": "16",
                "max_glibc": "2.40",
            },
        ),
        ("2.21", {"cuda": "12.5", "cudnn": "9.3", "hermetic": True}),
        ("1.14 --cpu --toolchain host", {"programs": ["python"]}),
        ("2.1 --cpu", {"programs": ["python", "git"], "python_modules": ["six", "numpy"]}),
        ("2.10 --cpu", {"python_modules": ["numpy", "distutils"]}),
    ],
)
def test_the_preflight_gets_the_limits(flags, limits):
    preflight = repository(workspace_calls(f"--tf {flags}"), "tflibs_preflight")
    preflight.arguments.pop("installer", None)
    assert preflight.arguments == {
        "name": "tflibs_preflight",
        "pinned": "--toolchain pinned",
        **limits,
    }
    assert environment(build_flags(f"--tf {flags}"))["TFLIBS_PREFLIGHT"] == "1"


def test_any_copt_and_path_stays_one_flag():
    rng = random.Random(3)
    pieces = [*" '\"\\#$%{}()=é", "{std}", "{{ x }}", "--config=pip", "a"]
    for _ in range(60):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        words = ["--tf", "2.15", f"--copt=-D{text}", "--cudnn-path", f"/{text}"]
        flags = all_flags(shlex.join(words))
        assert f"--copt=-D{text}" in flags
        assert environment(flags)["CUDNN_INSTALL_PATH"] == f"/{text}"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("2.11 --os windows", "no CUDA build for Windows itself. Fix: build in WSL2"),
        ("1.13 --os windows", "no DLL build. Fix: use --tf 1.14.0"),
        ("2.15 --os macos", "macOS has no CUDA. Fix: add --cpu"),
        ("2.15 --os macos --cpu --onednn", "--onednn needs a build for Linux"),
        ("2.15 --os windows --cpu --march haswell", "--march needs a build for Linux or macOS"),
        ("2.14 --os macos --lean", "lean build for macos. Fix: use `--os linux --cpu`"),
        ("2.14 --cpu --lean --xla", "--xla needs a full build. Fix: use --full"),
        ("1.14 --cpu --compute 7.5", "--compute needs a CUDA build"),
        ("2.18 --tensorrt", "cannot have --tensorrt. Fix: use --tf 2.17.1"),
        ("1.12 --tensorrt", "give both --tensorrt-version and --tensorrt-path"),
        ("1.12 --nccl", "cannot have --nccl. Fix: use --tf 1.13.1"),
        ("2.15 --std 14", "cannot be compiled as C++14. Fix: use --std 17"),
        ("2.15 --std 98", "unknown C++ standard"),
        ("2.15 --python 3.12", "one of 3.9, 3.10, 3.11"),
        ("1.14 --python 3.7", "give --python a program"),
        ("1.14 --copt=O3", "give a compiler flag"),
        ("1.14 --copt=-march=native", "use --march native"),
        ("1.14 '--copt=-a\nbuild -b'", "give a compiler flag"),
        ("1.14 --label tensorflow/cc", "give a label"),
        ("1.14 --op-library //ops/...", "give a label"),
        ("1.14 --cuda-path /a,b", "without a comma"),
        ("1.14 --docker --os windows", "--docker needs a build for Linux"),
        ("1.14 --docker-base 'a\nRUN b'", "give an image"),
    ],
)
def test_what_cannot_work_is_refused(flags, expected):
    with pytest.raises(InputError) as error:
        plan_for(f"--tf {flags}")
    assert expected in str(error.value)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("1.14 --cuda 10.1", "CUDA 10.1 is untested with TensorFlow 1.14.0; upstream tested 10.0"),
        ("2.17 --cudnn 9", "cuDNN 9 is untested"),
        ("1.14 --cuda-compiler clang", "Clang is untested"),
        ("2.15 --std 20", "C++20 is untested"),
        ("2.10 --os windows", "have never been run"),
        ("2.14 --cpu --lean --from upstream", "proven only with --from debian"),
        ("2.15 --docker --cuda-path /c", "the Docker build leaves them out"),
    ],
)
def test_what_is_untested_gets_a_warning(flags, expected):
    (warning,) = plan_for(f"--tf {flags}").warnings
    assert expected in warning
