"""The miniature of 1.14 on the real CUDA 12.2, with its own Bazel and nothing of the machine's."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.eras.project import PROGRAMS, hide_machine_tools, project_in, run, write_program
from tests.generator.support import CHECKOUT, write_files
from tests.real.cuda_support import STATIC, capabilities_in, driver_in, needs_gpu
from tests.real.support import SYSTEM, needed_libraries
from tests.sdk.consumers import manifest
from tflibs.host.machine import cache_dir

pytestmark = pytest.mark.real

FLAGS = ("-lstdc++", "-lm", "-ldl", "-lpthread", "-lrt")
NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
CUDA = "@org_tensorflow//tensorflow/stream_executor/cuda"
SUM = "@org_tensorflow//tensorflow/core:reduction_ops_gpu"
# The digits that each op must get right on a GPU. With TF32, a product has 3 or 4.
PRODUCTS = ["MatMul", "MatMulEx", "BatchMatMul", "StridedMatMul", "Conv2DTuned"]
DIGITS = {
    **dict.fromkeys(PRODUCTS, 5),
    **dict.fromkeys(["Conv2D", "Conv2DNoWorkspace", "Conv2DBackpropInput"], 5),
    **dict.fromkeys(["TridiagonalSolve", "TridiagonalSolveNoPivot", "TridiagonalSolveBatch"], 5),
    **dict.fromkeys(["Conv2DBackpropFilter", "Sum", "FFT", "RandomNormal", "Cholesky"], 5),
    "Conv2DHalf": 2,
    "Pointer": 7,
}
TENSOR_CORES, PLAIN_FLOAT = 1, 3  # Values of cudnnMathType_t.


@contextlib.contextmanager
def ported(folder, release, bazel):
    with project_in(folder, bazel) as project, pytest.MonkeyPatch.context() as patch:
        project.wheels = cache_dir() / "test-downloads/wheels"
        patch.setenv("TFLIBS_CACHE_DIR", str(folder / "cache"))
        hide_machine_tools(project)
        project.publish(release)
        project.add_user_package()
        yield project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with ported(tmp_path_factory.mktemp("cuda12"), "1.14.0", "0.24.1") as project:
        yield project


def build_and_link(project, folder):
    project.build(STATIC)
    program = project.link("run_ops.c", project.outputs / "libtensorflow_gpu.a", *FLAGS)
    return shutil.move(program, folder / "program")


@pytest.fixture(scope="module")
def program(project, tmp_path_factory):
    """What the two commands give, with no flag."""
    project.gen_with_defaults()
    return build_and_link(project, tmp_path_factory.mktemp("program"))


@pytest.fixture
def default(project, program):
    project.gen_with_defaults()
    return project


def outcome(program, *ops, env=NO_GPU, **variables):
    """Each op's result, all that was printed, and the lines of the log."""
    done = subprocess.run([program, *ops], env=env | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    results = {op: int(value) for op, value in re.findall(r"(\w+) ok (\S+)", done.stdout)}
    return results, done.stdout, done.stderr.splitlines()


def with_cudnn(folder, major):
    library = folder / f"libcudnn.so.{major}"
    run(
        "cc", "-w", "-shared", "-fPIC", f"-DMAJOR={major}", PROGRAMS / "fake_cudnn.c", "-o", library
    )
    return driver_in(folder, 12020)


def test_the_archive_has_code_for_todays_gpus_and_needs_nothing_of_nvidias(program):
    assert {f"sm_{each}" for each in (60, 70, 75, 80, 90)} <= capabilities_in(program)
    assert needed_libraries(program) <= SYSTEM
    assert not re.search(r" cu(blas|dnn|da)\w+", run("nm", "--dynamic", program))


def test_without_a_gpu_it_runs_on_the_cpu_after_one_line(program):
    results, _, [line] = outcome(program, "Square", "GpuCount", *DIGITS)
    assert results == {"Square": 49, "GpuCount": 0, **dict.fromkeys(DIGITS, 0)}
    assert line.startswith("tflibs: running on the CPU, since ")
    assert outcome(program, "GpuCount", TF_CPP_MIN_LOG_LEVEL="2")[2] == []


def test_a_driver_that_is_too_old_is_named_and_not_used(program, tmp_path):
    results, _, [line] = outcome(program, "GpuCount", **driver_in(tmp_path, 11080))
    assert results == {"GpuCount": 0}
    assert "serves CUDA 11.8 and this build has CUDA 12.2" in line


@pytest.mark.parametrize(
    ("op", "names", "code"),
    [
        ("MatMul", "libcublas.so.12 or .so.13", 1),
        ("Conv2D", "libcudnn.so.8 or .so.9", 1),
        ("FFT", "libcufft.so.11 or .so.12", 7),
        ("RandomNormal", "libcurand.so.10 or .so.11", 101),
        ("Cholesky", "libcusolver.so.11 or .so.12", 1),
        ("TridiagonalSolve", "libcusparse.so.12 or .so.13", 1),
    ],
)
def test_a_library_that_does_not_load_gives_its_own_error(program, tmp_path, op, names, code):
    # A damaged file ends the loader's search, so the machine's own libraries stay out.
    stem, major = names.split()[0].rsplit(".", 1)
    write_files(tmp_path, {f"{stem}.{int(major) + each}": "damaged" for each in range(-3, 5)})
    results, _, [advice, error, again] = outcome(program, op, op, **driver_in(tmp_path, 12020))
    assert results == {op: -1}
    assert f"needs {names} on the GPU, and the loader finds none. Fix: install" in advice
    assert error == again and error.endswith(f": {code}")


@pytest.mark.parametrize("major", [8, 9])
@pytest.mark.parametrize(
    ("op", "switch", "math", "algorithm"),
    [
        ("Conv2D", "", PLAIN_FLOAT, 6),
        ("Conv2D", "0", PLAIN_FLOAT, 6),
        ("Conv2D", "1", TENSOR_CORES, 6),
        ("Conv2DHalf", "", TENSOR_CORES, 6),
        ("Conv2DNoWorkspace", "", PLAIN_FLOAT, 1),
        # The third of the ranking is one on which TensorFlow aborts.
        ("Conv2DBackpropFilter", "", PLAIN_FLOAT, 1),
    ],
)
def test_what_cudnn_is_asked_for(program, tmp_path, major, op, switch, math, algorithm):
    _, printed, log = outcome(program, op, TFLIBS_TF32=switch, **with_cudnn(tmp_path, major))
    assert f"math {math} algorithm {algorithm}\n" in printed
    assert not [line for line in log if "Mismatch" in line]


def test_a_recurrent_network_takes_cudnn_8_and_names_it_as_the_fix(program, tmp_path):
    results, _, [line] = outcome(program, "CudnnRNN", **with_cudnn(tmp_path, 9))
    assert results == {"CudnnRNN": -1}
    assert "cuDNN 9 has dropped. Fix: install cuDNN 8.9" in line
    results, printed, _ = outcome(program, "CudnnRNN", **with_cudnn(tmp_path, 8))
    assert results == {"CudnnRNN": 7} and f"math {PLAIN_FLOAT}\n" in printed


def test_a_function_that_the_library_lacks_is_named(program, tmp_path):
    _, _, [advice, _] = outcome(program, "Conv2DBackpropInput", **with_cudnn(tmp_path, 9))
    assert "libcudnn has no cudnnGetConvolutionBackwardDataAlgorithm_v7. Fix: install" in advice


@needs_gpu
def test_on_a_gpu_each_op_is_right_and_tf32_needs_its_switch(program):
    results, _, _ = outcome(program, "GpuSquare", *DIGITS, env=os.environ)
    assert results.pop("GpuSquare") == 49
    assert {op: digits for op, digits in results.items() if digits < DIGITS[op]} == {}
    rounded, _, _ = outcome(program, *PRODUCTS, env=os.environ, TFLIBS_TF32="1")
    assert set(rounded.values()) <= {3, 4}


def test_the_other_libraries_and_the_sdk_need_nothing_of_nvidias(default, tmp_path):
    default.build("//...", "//user:over_shared")
    programs = [default.root / "bazel-bin/user" / name for name in ("over_c_api", "over_shared")]
    for tool, static in [("make", True), ("cmake", False)]:
        (tmp_path / tool).mkdir()
        programs.append(default.sdk_programs(tool, tmp_path / tool, static=static)[0])
    for program in programs:
        assert outcome(program, "Square", "Sum")[0] == {"Square": 49, "Sum": 0}
        assert needed_libraries(program) <= SYSTEM | {
            "libtensorflow",
            "libdl",
            "libpthread",
            "librt",
        }
    cuda = manifest(default.outputs / "sdk")["cuda"]
    assert (cuda["version"], cuda["cudnn"]) == ("12.2", "8.9.7")
    assert "`tflibs gen --cuda 10.0`" in default.error("--config=pip", "//tf_targets:pip_package")


@pytest.mark.parametrize(
    ("header", "target", "symptom"),
    [
        ("driver.h", f"{CUDA}:cuda_driver", "has no member named 'memoryType'"),
        ("driver_stub.h", f"{CUDA}:cuda_stub", "conflicting declaration"),
        ("blas.h", f"{CUDA}:cublas_plugin", "unresolved overloaded function type"),
        ("dnn.h", f"{CUDA}:cudnn_plugin", "cudnnConvolutionFwdPreference_t"),
        ("sparse.h", "@org_tensorflow//tensorflow/core:cuda_sparse", "'cusparseSgtsv' was not"),
    ],
)
def test_each_forced_header_is_needed(default, header, target, symptom):
    rc_file = default.root / ".bazelrc"
    before = rc_file.read_text()
    try:
        rc_file.write_text(re.sub(rf".*/tflibs/{header}.*", "", before))
        assert symptom in default.error(target)
    finally:
        rc_file.write_text(before)


def test_each_edit_of_the_port_is_needed(default):
    files = {path: path.read_text() for path in default.root.glob("WORKSPACE*")}
    try:
        for path, text in files.items():
            path.write_text(text.replace("cuda12 = True,", ""))
        assert '"cub::DeviceReduce" is ambiguous' in default.error(SUM)
        assert "libcublas.so.12" in default.actions("//user:over_c_api")
    finally:
        for path, text in files.items():
            path.write_text(text)


@needs_gpu
def test_on_a_gpu_a_kernel_over_the_real_wheels_headers_is_right(default):
    program = real_headers_program(default, "1.14.0", "manylinux1")
    assert run(program).split() == [*["85344000"] * 3, "1000"]


def test_a_kernel_compiles_against_the_headers_of_the_real_wheel(default):
    program = real_headers_program(default, "1.14.0", "manylinux1")
    assert run(program, env=NO_GPU) == "no GPU\n"


def real_headers_program(project, release, platform):
    wheels = project.wheels
    if not list(wheels.glob(f"tensorflow_gpu-{release}-*")):
        tags = ["--python-version=37", "--abi=cp37m", f"--platform={platform}_x86_64"]
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        run(*pip, *tags, "--dest", wheels, f"tensorflow-gpu=={release}")
    package = project.root / "wheel"
    with zipfile.ZipFile(next(wheels.glob(f"tensorflow_gpu-{release}-*"))) as wheel:
        headers = {name.partition("/include/")[2]: name for name in wheel.namelist()}
        skipped = ("external/", "third_party/gpus/")
        for path in (each for each in headers if each and not each.startswith(skipped)):
            (package / "include" / path).parent.mkdir(parents=True, exist_ok=True)
            (package / "include" / path).write_bytes(wheel.read(headers[path]))
    shutil.copy(PROGRAMS / "real_headers.cu.cc", package)
    (package / "BUILD").write_text("""
cc_library(name = "headers", textual_hdrs = glob(["include/**"]), includes = ["include"])
cc_binary(
    name = "kernels",
    srcs = ["real_headers.cu.cc"],
    copts = ["-x cuda", "-DGOOGLE_CUDA=1"],
    tags = ["manual"],
    deps = [":headers", "@cub_archive//:cub", "@local_config_cuda//cuda:cudart"],
)
""")
    project.build("--action_env=TF_CUDA_COMPUTE_CAPABILITIES=9.0", "//wheel:kernels")
    return project.root / "bazel-bin/wheel/kernels"


def test_device_code_stays_optimised_in_a_debug_build(project, program):
    project.gen_with_defaults("--compute", "9.0")
    project.build("--config=dbg", SUM)
    (compiled,) = project.root.glob("bazel-bin/external/*/tensorflow/core/_objs/reduction*/*.o")
    assert ".debug_info" in run("readelf", "-SW", compiled)


def test_an_installed_toolkit_serves_and_a_failure_of_its_nvcc_is_not_cached(
    project, program, tmp_path
):
    downloaded, toolkit = project.folder / "cache/toolchains/cuda-12.2", tmp_path / "cuda"
    shutil.copytree(downloaded, toolkit, symlinks=True, copy_function=os.link)
    (toolkit / "bin/nvcc").unlink()
    fail = f'[ -e {tmp_path}/fail ] && case "$*" in *" -c "*) echo Killed >&2; exit 137 ;; esac'
    write_program(toolkit / "bin/nvcc", f'{fail}\nexec {downloaded}/bin/nvcc "$@"')
    project.gen_with_defaults("--compute", "9.0", "--cuda-path", toolkit)
    (tmp_path / "fail").touch()
    cache = f"--disk_cache={tmp_path / 'disk'}"
    assert re.search(r"\(Exit 1\).*Killed", project.error(cache, SUM), re.DOTALL)
    (tmp_path / "fail").unlink()
    project.build(cache, SUM)


@pytest.mark.long
def test_the_machines_own_compiler_serves(tmp_path):
    with project_in(tmp_path, "0.24.1") as project:
        project.publish("1.14.0")
        project.gen_with_defaults("--toolchain", "host", "--compute", "9.0")
        assert outcome(build_and_link(project, tmp_path / "served"), "Square")[0] == {"Square": 49}


@pytest.mark.long
def test_1_15_builds_with_the_rules_as_an_external_repository(tmp_path):
    with ported(tmp_path, "1.15.5", "0.26.1") as project:
        project.gen_with_defaults("--rules", CHECKOUT, "--compute", "9.0")
        assert not (project.root / "tf_targets/private").exists()
        assert outcome(build_and_link(project, tmp_path / "served"), "Square")[0] == {"Square": 49}
        assert run(real_headers_program(project, "1.15.5", "manylinux2010"), env=NO_GPU)
