"""Our own C++, linked with the real lean build for the CPU."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.programs import TIMING, Case
from tests.engine.support import FIXED_ADDRESSES, RUNTIME, SANITIZERS, WARNINGS
from tests.generator.support import CHECKOUT
from tests.real.support import EXPORTED, PROGRAMS, link
from tests.workspaces import run
from tflibs.support.rule_data import evaluate

pytestmark = pytest.mark.real

VERBOSE = {**os.environ, "TF_CPP_VMODULE": "region_op=1"}
BUILD = """
cc_binary(
    name = "regions_test",
    srcs = [
        "float_formulas.h",
        "reference.h",
        "regions_test.cc",
        "//tf_targets/private/runtime:cuda/launches.cc",
        "//tf_targets/private/runtime:cuda/softmax_attention.cc",
    ],
    copts = ["-O0", "-w"],
    deps = ["//tf_targets:cc_api", "//tf_targets/private/runtime:headers"],
)

cc_binary(
    name = "engine_test",
    srcs = ["engine_test.cc", "random_network.h"],
    copts = ["-O0", "-w"],
    deps = ["//tf_targets:cc_api"],
)

cc_binary(
    name = "options_test",
    srcs = ["options_test.cc"],
    copts = ["-O0", "-w"],
    deps = ["//tf_targets:c_api", "//tf_targets:cc_api"],
)
"""


@pytest.fixture(scope="module")
def programs(built):
    package = built.root / "runtime_tests"
    shutil.copytree(PROGRAMS, package)
    for header in (CHECKOUT / "tests/engine").glob("*.h"):
        shutil.copy(header, package)
    (package / "BUILD.bazel").write_text(BUILD)
    built.bazel("build", "//runtime_tests:all")
    yield built.root / "bazel-bin/runtime_tests"
    shutil.rmtree(package)


def unit_of(files):
    return "".join(f'#include "{file}"\n' for file in files)


def test_the_code_that_needs_tensorflow_compiles_without_a_warning(built, programs):
    files = sorted(
        [*RUNTIME.glob("tf/*.cc"), RUNTIME / "cuda/launches.cc", RUNTIME / "cuda/ptx.cc"]
    )
    flags = [*WARNINGS, "-DIS_MOBILE_PLATFORM", "-isystem", built.outputs / "include_cc"]
    run("c++", "-std=c++17", "-fsyntax-only", *flags, "-xc++", "-", input=unit_of(files))


@pytest.mark.parametrize(
    ("sanitizer", "name", "feature"),
    [
        ("thread", "sse2", "sse2"),
        ("address", "avx2", "avx2"),
        ("address", "avx512", "avx512f"),
    ],
)
def test_the_cpus_back_end_is_clean_under_a_sanitizer(built, tmp_path, sanitizer, name, feature):
    if feature not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this CPU lacks {feature}")
    sets, row = RUNTIME / "cpu/instruction_sets.bzl", f'INSTRUCTION_SETS["{name}"]'
    macros = evaluate(f'definitions("{name}", {row}) + "\\n" + choices(["{name}"])', sets)
    xnnpack = built.output_base / "external/tflibs_xnnpack"
    flags = ["-O1", "-g1", *SANITIZERS[sanitizer]]
    for library, sources, copts in evaluate(f"xnnpack_compiles({row})", sets):
        objects = ["-r", "-o", tmp_path / f"{library}.o"]
        run("cc", *flags, *copts, "-Iinclude", "-Isrc", *sources, *objects, cwd=xnnpack)
    # GCC 12 warns of its own header for AVX-512.
    flags += [
        *evaluate(f'{row}["copts"]', sets),
        *["-Wno-maybe-uninitialized"] * (name == "avx512"),
    ]
    files = [x for x in RUNTIME.rglob("*.cc") if x.parent.name not in ("api", "cuda", "tf")]
    unit = macros + "\n" + unit_of([CHECKOUT / "tests/engine/cpu_backend_test.cc", *sorted(files)])
    compiler = ["c++", "-std=c++17", *flags, *WARNINGS, f"-I{CHECKOUT}", "-pthread"]
    run(*compiler, *tmp_path.glob("*.o"), "-xc++", "-", "-o", tmp_path / "test", input=unit)
    run(*FIXED_ADDRESSES, tmp_path / "test")


def test_fused_regions_give_what_the_ops_give_and_see_a_changed_variable(programs):
    assert int(run(programs / "regions_test", 300)) > 150


def test_the_engine_gives_what_the_ops_give(programs):
    assert int(run(programs / "engine_test", 0, 200)) > 190


def test_the_engine_runs_on_a_cpu_without_avx(programs):
    command = ["qemu-x86_64", "-cpu", "Nehalem", programs / "engine_test", 0, 8]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=VERBOSE)
    assert result.returncode == 0, result.stderr[-4000:]
    assert "steps with sse2" in result.stderr


@pytest.mark.parametrize("name", sorted(set(EXPORTED) - {"lookup"}))
def test_an_exported_model_is_one_plan_that_matches_python(built, models, tmp_path, name):
    cost, error = Case.of(models / name).run(
        [link(built, tmp_path / "timing", TIMING)], b"", 0.01, env=VERBOSE
    )
    assert error <= 1e-4
    [line] = [line for line in cost.stderr.splitlines() if "tflibs/region" in line]
    assert int(re.search(r"has a plan of (\d+) steps", line)[1]) > 1


def test_without_the_engine_no_step_has_a_region(built, models, tmp_path):
    built.gen("--no-engine")
    try:
        built.bazel("build", "//tf_targets:libtensorflow_static")
        program = link(built, tmp_path / "timing", TIMING)
    finally:
        built.gen("--unset", "engine")
        built.bazel("build", "//tf_targets:libtensorflow_static")
    cost, error = Case.of(models / "lstm").run([program], b"", 0.01, env=VERBOSE)
    assert error <= 1e-4
    assert "tflibs/region" not in cost.stderr
    assert "xnn_" not in run("nm", program)


def test_each_option_reaches_its_field(programs):
    plain, every, no_gpu, engine, *errors = run(programs / "options_test").splitlines()
    assert plain == "gpu_options { }"
    assert every == (
        "intra_op_parallelism_threads: 300 inter_op_parallelism_threads: 2 gpu_options { "
        'per_process_gpu_memory_fraction: 0.25 allow_growth: true visible_device_list: "0,2" } '
        "allow_soft_placement: true log_device_placement: true "
        "graph_options { rewrite_options { remapping: OFF } }"
    )
    assert no_gpu == 'device_count { key: "GPU" value: 0 } gpu_options { }'
    assert engine == (
        "gpu_options { } graph_options { rewrite_options { remapping: OFF custom_optimizers { "
        'name: "tflibs" parameter_map { key: "engine_memory" value { i: 1099511627776 } } '
        'parameter_map { key: "precision" value { s: "fast" } } } } }'
    )
    fields = ["gpus", "memory_fraction", "threads", "precision", "engine_memory"]
    for error, field in zip(errors, fields, strict=True):
        assert field in error.partition("Fix: ")[0]
