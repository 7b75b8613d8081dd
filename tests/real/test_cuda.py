"""Larger lean CUDA builds than that of test_cuda_small.py. The last tests need a GPU."""

import json
import re

import pytest

from benchmarks.gpu.proof import prove
from benchmarks.programs import TIMING, Case
from tests.generator.support import CHECKOUT
from tests.real.cuda_support import (
    ARCHIVE,
    NO_GPU,
    STATIC,
    capabilities_in,
    falls_back,
    has_gpu,
    needs_gpu,
)
from tests.real.platforms import OWN_RUNTIME_LIBRARIES, Platform, assert_needs_only_glibc_2_17
from tests.real.support import (
    PROGRAMS,
    compiled_in,
    export_models,
    link,
    python_with,
)
from tests.workspaces import run, workspace_in

pytestmark = pytest.mark.long

MODELS = ("arithmetic", "convolutional", "lstm", "gru")
FUSED = ("rows", "rows_half")


@pytest.fixture(scope="module")
def gpu_models(tmp_path_factory):
    return export_models(tmp_path_factory.mktemp("models"), *MODELS, *FUSED)


@pytest.fixture(scope="module")
def cuda(tmp_path_factory, gpu_models):
    with workspace_in(tmp_path_factory.mktemp("cuda")) as workspace:
        models = [word for name in MODELS + FUSED for word in ("--model", gpu_models / name)]
        workspace.gen(*models, "--compute", "9.0", device="--cuda")
        workspace.bazel("build", STATIC)
        yield workspace


@pytest.fixture(scope="module")
def timing(cuda, tmp_path_factory):
    return link(cuda, tmp_path_factory.mktemp("program") / "timing", TIMING, archive=ARCHIVE)


@pytest.mark.parametrize("name", MODELS)
def test_without_a_gpu_the_model_runs_on_the_cpu_after_one_line(timing, gpu_models, name):
    assert "tflibs: running on the CPU, since " in falls_back(timing, gpu_models / name)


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


def test_each_capability_gets_its_code_and_the_newest_gets_ptx(tmp_path):
    with workspace_in(tmp_path) as workspace:
        (tmp_path / "ops.txt").write_text("Tanh T=float")
        workspace.gen("--ops", tmp_path / "ops.txt", "--compute", "7.5,9.0", device="--cuda")
        workspace.bazel("build", "//tf_targets:tflibs_device/element_wise_0")
        [compiled] = compiled_in(workspace).glob("_units/tflibs_device/*/*.o")
        assert capabilities_in(compiled) == {"sm_75", "sm_90", "compute_90"}


@pytest.mark.parametrize("toolkit", ["12.8", "12.9"])
def test_later_toolkits_build_for_blackwell(tmp_path, gpu_models, toolkit):
    model = gpu_models / "convolutional"
    with workspace_in(tmp_path) as workspace:
        workspace.gen("--model", model, "--compute", "12.0", device=f"--cuda={toolkit}")
        workspace.bazel("build", STATIC, "//tf_targets:sdk")
        assert capabilities_in(workspace.outputs / ARCHIVE) == {"sm_120", "compute_120"}
        manifest = json.loads((workspace.outputs / "sdk/manifest.json").read_text())
        assert manifest["cuda"]["version"] == toolkit
        program = link(workspace, tmp_path / "timing", TIMING, archive=ARCHIVE)
        assert "running on the CPU" in falls_back(program, model)


def test_the_pinned_toolchain_needs_only_glibc_2_17(tmp_path, gpu_models):
    model = gpu_models / "convolutional"
    with workspace_in(tmp_path) as workspace:
        choices = ["--model", model, "--compute", "9.0", "--toolchain", "pinned"]
        workspace.gen(*choices, device="--cuda")
        workspace.bazel("build", STATIC, "//tf_targets:libtensorflow")
        outputs = workspace.outputs
        assert capabilities_in(outputs / ARCHIVE) == {"sm_90", "compute_90"}
        assert_needs_only_glibc_2_17(outputs / "libtensorflow.so")
        inputs = [TIMING, f"-I{outputs}/include", outputs / ARCHIVE, *OWN_RUNTIME_LIBRARIES]
        old = Platform(workspace.output_base, "x86_64").c_program(tmp_path / "old", *inputs)
        assert "running on the CPU" in falls_back(old, model)
        run("cc", *inputs, "-o", tmp_path / "timing")
    if has_gpu():
        assert "Conv2D" in prove(tmp_path / "timing", model)[0]


def test_the_demo_runs():
    expected = (CHECKOUT / "examples/saved_model/expected.txt").read_text().splitlines()[1]
    output = run(CHECKOUT / "scripts/demo", "--cuda")
    assert re.search(rf"predicted by the C program: +{expected}\n", output)


@needs_gpu
@pytest.mark.parametrize("name", MODELS)
def test_on_a_gpu_every_op_runs_there_and_matches_python(timing, gpu_models, name):
    ops, _ = prove(timing, gpu_models / name)
    assert {"MatMul", "BiasAdd", "ReadVariableOp"} <= set(ops)
    assert ("CudnnRNN" in ops) == (name in ("lstm", "gru"))


@needs_gpu
@pytest.mark.parametrize("name", FUSED)
def test_on_a_gpu_the_fused_kernels_match_python(timing, gpu_models, name):
    assert "Softmax" in prove(timing, gpu_models / name)[0]


@needs_gpu
def test_on_a_gpu_threads_share_a_session(cuda, gpu_models, tmp_path):
    program = link(
        cuda, tmp_path / "threads", PROGRAMS / "threads.c", f"-I{CHECKOUT}", archive=ARCHIVE
    )
    _, error = Case.of(gpu_models / "convolutional").with_batch(8).run([program], b"")
    assert error <= 1e-4


@needs_gpu
def test_on_a_gpu_each_family_of_ops_matches_the_cpu(tmp_path):
    graphs = tmp_path / "graphs"
    run(python_with(), PROGRAMS.with_name("op_families.py"), graphs)
    with workspace_in(tmp_path) as workspace:
        models = [word for graph in graphs.glob("*/*.pb") for word in ("--model", graph)]
        workspace.gen(*models, "--compute", "9.0", device="--cuda")
        workspace.bazel("build", STATIC)
        program = link(workspace, tmp_path / "run", PROGRAMS / "run_graphs.c", archive=ARCHIVE)
    run(python_with(), "-m", "benchmarks.gpu.families", program, graphs, cwd=CHECKOUT)
