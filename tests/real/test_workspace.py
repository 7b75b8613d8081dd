"""What the real workspace does when its choices change, or cannot be met."""

import json

import pytest

from maintain.survey.candidates import cpu_candidates
from maintain.survey.op_defs import type_attributes
from tests.lean_rules import RELEASE, data
from tests.real.support import compiled_in

pytestmark = pytest.mark.real

RUNTIME = 'mnemonic("TflibsCompile", deps(//tf_targets:tflibs_runtime))'
KERNELS = 'mnemonic("TflibsCompile", deps(//tf_targets:tflibs_kernel_objects, 1))'


@pytest.fixture
def regenerated(workspace, model_flags):
    """The workspace, which gets its own choices back afterwards."""
    yield workspace
    workspace.gen(*model_flags, "--march", "none")


def command_lines(workspace, query, *flags):
    graph = workspace.bazel("aquery", "--output=jsonproto", "--noinclude_artifacts", *flags, query)
    return sorted(action["arguments"] for action in json.loads(graph)["actions"])


def unit_texts(workspace):
    units = (compiled_in(workspace) / "_units").glob("tflibs_runtime_*/*.cc")
    return {path: path.read_text() for path in units}


def test_another_model_compiles_no_runtime_file(built, regenerated, models, tmp_path):
    before = command_lines(built, RUNTIME), unit_texts(built)
    many_kernels = command_lines(built, KERNELS)
    regenerated.gen("--model", models / "dense")
    log = tmp_path / "executed.json"
    # Without the disk cache, a changed action would have to run, and be logged.
    flags = ["--disk_cache=", f"--execution_log_json_file={log}"]
    regenerated.bazel("build", *flags, *(f"//tf_targets:tflibs_runtime_{i}" for i in range(3)))
    assert "TflibsCompile" not in log.read_text()
    assert (command_lines(built, RUNTIME), unit_texts(built)) == before
    assert 0 < len(command_lines(built, KERNELS)) < len(many_kernels) / 2


def test_a_missing_kernel_fails_the_build_and_is_named(built, regenerated):
    build_file = built.root / "tf_targets/BUILD.bazel"
    # `gen` refuses this line, but nothing stops an edit by hand.
    build_file.write_text(build_file.read_text().replace("ops = [", 'ops = ["IsNan T=string",'))
    error = built.bazel_error("build", "//tf_targets:libtensorflow_static")
    assert "has no CPU kernel for the op IsNan with T=string" in error


def test_a_cuda_label_says_what_to_do(built):
    error = built.bazel_error("build", "//tf_targets:libtensorflow_gpu_static")
    assert "generated for the CPU. Fix: build libtensorflow_static" in error


def test_optimisation_debugging_and_the_cpu_reach_every_compile(regenerated, models):
    regenerated.gen("--model", models / "dense", "--march", "x86-64-v3")
    optimised = command_lines(regenerated, KERNELS)
    assert optimised
    # The ops' definitions run once, so they are small and serve any CPU.
    quick = [line for line in optimised if "-Os" not in line]
    assert len(quick) == len(optimised) - 1
    assert all({"-O2", "-march=x86-64-v3"} <= set(line) for line in quick)
    debug = command_lines(regenerated, KERNELS, "--config=dbg")
    assert len(debug) == len(optimised)
    assert all("-g" in line and not {"-O2", "-Os"} & set(line) for line in debug)


def test_the_maps_agree_with_the_source(tensorflow_source):
    """What shows without compiling. test_long.py derives the maps again in full."""
    candidates = cpu_candidates(tensorflow_source, RELEASE)
    files, ops = data("FILES"), data("OPS")
    portable = {path for path, candidate in candidates.items() if candidate.portable}
    assert {path for path, entry in files.items() if entry.get("portable")} == portable
    for path, entry in files.items():
        assert entry.get("libraries", []) == list(candidates[path].libraries), path
    listed = (tensorflow_source / "tensorflow/core/ops/ops.pbtxt").read_text()
    for op, attrs in type_attributes(listed).items():
        assert attrs.items() <= ops[op]["attrs"].items(), op
