"""`--all-ops`, really built for the CPU and with CUDA. Each build takes an hour or more."""

import json
import re
import subprocess
import sys

import pytest

from maintain.survey.workspace import QUICK_FLAGS
from tests.generator.support import CHECKOUT, checkout_env
from tests.lean_rules import data
from tests.real.all_ops.cases import cases_file
from tests.real.cuda_support import ARCHIVE, STATIC, capabilities_in, needs_gpu
from tests.real.front_ends import check_units
from tests.real.support import PROGRAMS, link
from tests.sdk.go_client import BINDING, go_environment
from tests.workspaces import run, workspace_in

pytestmark = pytest.mark.long

ACCEPTED = {op for op, entry in data("OPS").items() if "refused" not in entry}
ON_GPU = {op for op, entry in data("GPU_OPS").items() if entry.get("kernels")}
SHARED = "//tf_targets:libtensorflow"
SIX_TYPES = ' types = ["half"],'


def gen_with_six_types(workspace, *flags, device):
    workspace.gen("--all-ops", *flags, device=device)
    build = workspace.root / "tf_targets/BUILD.bazel"
    choice = "all_ops = True,"
    build.write_text(build.read_text().replace(choice, choice + SIX_TYPES))


def checked_ops(workspace):
    """Those whose kernels the build has found in TensorFlow's registries."""
    lines = (workspace.outputs / "tflibs_kernel_check.ops").read_text().splitlines()
    return {line.split()[0] for line in lines}


def replayed(workspace, device):
    library = workspace.outputs / "libtensorflow.so"
    command = [sys.executable, "-m", "tests.real.all_ops.replay", device, library, cases_file()]
    return json.loads(run(*command, cwd=CHECKOUT, env=checkout_env()))


@pytest.fixture(scope="module")
def cpu(tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("cpu")) as workspace:
        gen_with_six_types(workspace, device="--cpu")
        workspace.bazel("build", SHARED, "//tf_targets:libtensorflow_static")
        yield workspace


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("cuda")) as workspace:
        gen_with_six_types(workspace, "--compute", "sm_90", device="--cuda")
        workspace.bazel("build", SHARED, STATIC)
        yield workspace


def test_the_cpu_gives_the_wheels_results_for_nine_ops_in_ten(cpu):
    assert checked_ops(cpu) == ACCEPTED
    report = replayed(cpu, "CPU")
    assert report["breaches"] == {}
    assert len(ACCEPTED.intersection(report["ops"])) >= 0.9 * len(ACCEPTED)


def test_the_cpu_library_builds_a_loop_and_its_gradient(cpu, tmp_path):
    assert run(link(cpu, tmp_path / "gradients", PROGRAMS / "gradients.c")) == "192 64\n"


def test_the_cpu_library_passes_the_go_bindings_own_tests(cpu, tmp_path):
    cpu.bazel("build", "//tf_targets:sdk")
    source = cpu.output_base / "external/tflibs_lean"
    env = go_environment(source, cpu.outputs / "sdk", tmp_path)
    (tmp_path / "src" / BINDING).with_name("cc").symlink_to(source / "tensorflow/cc")
    command = ["go", "test", "-v", BINDING]
    output = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    assert output.count("--- PASS") > 40
    # One case negates a double, which this build leaves out.
    assert re.findall(r"--- FAIL: (\w+)", output) == ["TestSessionRunNeg"] * 2
    assert "Op 'Neg' used by {{node neg1}} with these attrs: [T=DT_DOUBLE]" in output


def test_the_cpu_links_with_every_type(tmp_path):
    """Unoptimised and with Clang, which is far quicker."""
    with workspace_in(tmp_path) as workspace:
        workspace.gen("--all-ops")
        workspace.bazel("build", *QUICK_FLAGS, SHARED)
        assert checked_ops(workspace) == ACCEPTED


def test_the_cuda_archive_has_every_gpu_op(cuda):
    assert checked_ops(cuda) >= ACCEPTED | {f"GPU:{op}" for op in ON_GPU}
    assert capabilities_in(cuda.outputs / ARCHIVE) == {"sm_90"}


def test_with_cuda_every_type_passes_the_front_ends_of_gcc_and_nvcc(cuda, tmp_path):
    build = cuda.root / "tf_targets/BUILD.bazel"
    with_six = build.read_text()
    build.write_text(with_six.replace(SIX_TYPES, ""))
    try:
        units = dict(check_units(cuda.bazel, tmp_path))
    finally:
        build.write_text(with_six)
    assert {name.partition("/")[0] for name in units} == {"tflibs", "tflibs_device", "tflibs_host"}
    assert {name: errors for name, errors in units.items() if errors is not None} == {}


@needs_gpu
def test_cuda_gives_the_wheels_results_for_nine_ops_in_ten(cuda):
    report = replayed(cuda, "GPU")
    assert report["breaches"] == {}
    assert len(ON_GPU.intersection(report["ops"])) >= 0.9 * len(ON_GPU)
