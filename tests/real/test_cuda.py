"""The lean CUDA build. Only the last two tests need a GPU."""

import os
import re
import shutil
import subprocess

import pytest

from benchmarks.gpu.proof import prove
from benchmarks.programs import TIMING, Case, config
from tests.generator.support import CHECKOUT
from tests.lean_rules import data, with_cuda
from tests.real.support import PROGRAMS, SYSTEM, custom_op_in, export_models, link, needed_libraries
from tests.wheel.support import SHRUNK
from tests.workspaces import run, workspace_in
from tflibs.binary.fatbin import device_code
from tflibs.binary.files import Binary
from tflibs.model import read_model
from tflibs.oplist import format_op_list, load_catalog, merge
from tflibs.survey.objects import read_symbols

pytestmark = pytest.mark.long

MODELS = ("arithmetic", "convolutional")
STATIC = "//tf_targets:libtensorflow_gpu_static"
ARCHIVE = "libtensorflow_gpu.a"
SOFT_PLACEMENT = config({7: 1})
NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": "", "TF_CPP_MIN_LOG_LEVEL": "1"}
ON_GPU = {"OP_DEVICE": "/GPU:0"}


@pytest.fixture(scope="module")
def gpu_models(tmp_path_factory):
    return export_models(tmp_path_factory.mktemp("models"), *MODELS)


@pytest.fixture(scope="module")
def cuda(tmp_path_factory, gpu_models):
    with workspace_in(tmp_path_factory.mktemp("cuda")) as workspace:
        models = [word for name in MODELS for word in ("--model", gpu_models / name)]
        workspace.gen(*models, "--compute", "9.0", device="--cuda")
        workspace.bazel("build", STATIC)
        yield workspace


@pytest.fixture(scope="module")
def timing(cuda, tmp_path_factory):
    return link(cuda, tmp_path_factory.mktemp("program") / "timing", TIMING, archive=ARCHIVE)


@pytest.fixture(scope="module")
def with_op(cuda, tmp_path_factory):
    """A C program on one archive that has TensorFlow and examples/custom_op."""
    program = tmp_path_factory.mktemp("op") / "run_op"
    with custom_op_in(cuda) as outputs:
        assert run(outputs / "run_linked") == SHRUNK
        source = cuda.root / "custom_op/run_op.c"
        return link(cuda, program, source, archive=outputs / "libproduct.a")


def capabilities_in(path):
    return {str(code) for elf in Binary(path, path.name).elves() for code in device_code(elf)}


def files_for(line):
    return {path for part in with_cuda([line])[1:] for u in part.values() for path in u["paths"]}


def falls_back(program, model, **variables):
    """The one line that a run on the CPU logs."""
    cost, error = Case.of(model).run([program], SOFT_PLACEMENT, env={**NO_GPU, **variables})
    assert error <= 1e-4
    [line] = cost.stderr.splitlines()
    return line


def test_the_models_use_every_op_that_has_device_code(gpu_models):
    catalog = load_catalog("2.14.1")
    used = {op for name in MODELS for op in read_model(gpu_models / name, catalog)}
    assert {op for op, files in data("GPU_OPS").items() if files} <= used


def test_the_program_needs_no_library_of_nvidias(timing):
    assert needed_libraries(timing) <= SYSTEM


@pytest.mark.parametrize("name", MODELS)
def test_without_a_gpu_the_model_runs_on_the_cpu_after_one_line(timing, gpu_models, name):
    assert "tflibs: running on the CPU, since " in falls_back(timing, gpu_models / name)


@pytest.mark.parametrize(
    ("version", "status", "message"),
    [
        (11080, 0, r"serves CUDA 11\.8 and this build has CUDA 12\.2 .*`tflibs gen --cuda 11\.8`"),
        (12020, 100, "the NVIDIA driver shows no GPU"),
    ],
)
def test_an_unfit_driver_is_named(timing, gpu_models, tmp_path, version, status, message):
    defines = [f"-DVERSION={version}", f"-DSTATUS={status}"]
    run("cc", "-shared", *defines, PROGRAMS / "fake_driver.c", "-o", tmp_path / "libcuda.so.1")
    line = falls_back(timing, gpu_models / "convolutional", LD_LIBRARY_PATH=str(tmp_path))
    assert re.search(message, line)


def test_a_model_that_asks_for_the_gpu_fails_without_one(timing, gpu_models):
    with pytest.raises(SystemExit, match="GPU:0"):
        Case.of(gpu_models / "arithmetic").run([timing], b"", env=NO_GPU)


def test_the_other_labels_work_with_cuda(cuda, gpu_models, tmp_path):
    cuda.bazel("build", "//tf_targets:all")
    outputs = cuda.outputs
    for name in ("libtensorflow.so", "libtensorflow_cc.so", "libtensorflow_cc_gpu.a"):
        inputs = [TIMING, f"-I{outputs}/include", outputs / name, f"-Wl,-rpath,{outputs}"]
        run("c++", "-x", "c", inputs[0], "-x", "none", *inputs[1:], "-o", tmp_path / "program")
        assert "running on the CPU" in falls_back(tmp_path / "program", gpu_models / MODELS[1])
    assert (outputs / "sdk/lib/pkgconfig/tensorflow_gpu.pc").exists()
    error = cuda.bazel_error("build", "//tf_targets:libtensorflow_static")
    assert "generated for CUDA. Fix: build libtensorflow_gpu_static" in error


def test_a_card_without_code_is_named_with_the_flag_for_it(cuda, tmp_path):
    cuda.bazel("build", "//tf_targets:libtensorflow_cc_gpu_static")
    archive = cuda.outputs / "libtensorflow_cc_gpu.a"
    run("c++", PROGRAMS / "ask_for_cards.cc", archive, "-fuse-ld=lld", "-o", tmp_path / "ask")
    result = subprocess.run([tmp_path / "ask"], capture_output=True, text=True)
    assert result.stdout.split() == ["0", "1", "1"]
    [line] = result.stderr.splitlines()
    assert re.search(r"T4.* capability 7\.5 .* code for 9\.0\. .*gen --compute 7\.5", line)


def test_each_op_alone_has_all_the_files_that_it_needs(cuda, gpu_models):
    """Built together, one op's files could make up for another's."""
    catalog = load_catalog("2.14.1")
    lines = format_op_list(merge(*(read_model(gpu_models / name, catalog) for name in MODELS)))
    symbols, alone = {}, set()
    for folder, found in zip(("", "_host", "_device"), with_cuda(lines)[1:], strict=True):
        for name, unit in found.items():
            [compiled] = (cuda.outputs / f"_units/tflibs{folder}" / name).glob("*.o")
            symbols.update(dict.fromkeys(unit["paths"], read_symbols(compiled)))
            if len(unit["paths"]) == 1 or name.startswith(("autotuning", "cublas")):
                alone.update(unit["paths"])
    in_some_file = frozenset().union(*(each.defined for each in symbols.values()))
    runtime = [read_symbols(path).defined for path in cuda.outputs.glob("libtflibs*_runtime*.lo")]
    # A file of every build, such as the one with Const, may hold another op's kernel too.
    alone -= files_for("NoOp")
    for line in lines:
        own = files_for(line)
        used = frozenset().union(*(symbols[path].undefined for path in own & alone))
        defined = (symbols[path].defined for path in own & symbols.keys())
        assert not (used & in_some_file).difference(*runtime, *defined), line


def test_the_archive_has_device_code_and_ptx(cuda):
    assert capabilities_in(cuda.outputs / ARCHIVE) == {"sm_90", "compute_90"}


def test_a_custom_ops_cuda_kernel_is_built_with_the_builds_own_toolkit(cuda, with_op):
    [compiled] = cuda.root.glob("bazel-bin/custom_op/_cuda/*/*/*.o")
    assert capabilities_in(compiled) == {"sm_90", "compute_90"}
    assert "SoftShrinkKernel" in run("nm", "--demangle", with_op)
    assert needed_libraries(with_op) <= SYSTEM
    assert run(with_op, env=NO_GPU) == SHRUNK
    insisting = subprocess.run([with_op], env=NO_GPU | ON_GPU, capture_output=True, text=True)
    assert insisting.returncode == 1 and "GPU:0" in insisting.stderr


def test_each_capability_gets_its_code_and_the_newest_gets_ptx(tmp_path):
    with workspace_in(tmp_path) as workspace:
        (tmp_path / "ops.txt").write_text("Tanh T=float")
        workspace.gen("--ops", tmp_path / "ops.txt", "--compute", "7.5,9.0", device="--cuda")
        workspace.bazel("build", "//tf_targets:tflibs_device/element_wise_0")
        [compiled] = workspace.outputs.glob("_units/tflibs_device/*/*.o")
        assert capabilities_in(compiled) == {"sm_75", "sm_90", "compute_90"}


def test_what_the_machine_lacks_stops_the_build_before_any_compile(cuda, tmp_path):
    toolkit = f"--repo_env=TFLIBS_CUDA_PATH={tmp_path / 'toolkit'}"
    cuda.bazel("build", "--nobuild", STATIC)
    shutil.copytree(cuda.output_base / "external/tflibs_cuda/download", tmp_path / "toolkit", True)
    compiler = tmp_path / "gcc"
    compiler.write_text('#!/bin/sh\nexec gcc -U__GNUC__ -D__GNUC__=14 "$@"\n')
    compiler.chmod(0o755)
    cudnn = f"--repo_env=TFLIBS_CUDNN_PATH={tmp_path / 'toolkit/cudnn'}"
    cuda.bazel("build", "--nobuild", toolkit, cudnn, STATIC)
    for flag, message in {
        f"--repo_env=TFLIBS_CUDNN_PATH={tmp_path}": "There is no cuDNN in",
        f"--repo_env=TFLIBS_CUDA_PATH={tmp_path}": "has no bin/cudafe++",
        "--repo_env=TFLIBS_CUDA_VERSION=12.4": "holds CUDA 12.2, and this workspace is for 12.4",
        f"--repo_env=CC={compiler}": "is gcc 14, and the nvcc of CUDA 12.2 takes 12 at most",
    }.items():
        assert message in cuda.bazel_error("build", "--nobuild", toolkit, cudnn, flag, STATIC)


def test_the_demo_runs():
    expected = (CHECKOUT / "examples/saved_model/expected.txt").read_text().splitlines()[1]
    output = run(CHECKOUT / "scripts/demo", "--cuda")
    assert re.search(rf"predicted by the C program: +{expected}\n", output)


def has_gpu():
    found = shutil.which("nvidia-smi")
    return found and subprocess.run([found, "-L"], capture_output=True).returncode == 0


needs_gpu = pytest.mark.skipif(not has_gpu(), reason="needs a GPU of capability 9.0 or later")


@needs_gpu
def test_on_a_gpu_the_custom_op_runs_there(with_op):
    assert run(with_op, env=os.environ | ON_GPU) == SHRUNK


@needs_gpu
@pytest.mark.parametrize("name", MODELS)
def test_on_a_gpu_every_op_runs_there_and_matches_python(timing, gpu_models, name):
    ops, _ = prove(timing, gpu_models / name)
    assert {"MatMul", "BiasAdd", "Mean", "ReadVariableOp"} <= set(ops)
