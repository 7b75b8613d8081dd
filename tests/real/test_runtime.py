"""Our own C++, linked with the real lean build for the CPU."""

import shutil

import pytest

from tests.real.support import PROGRAMS
from tests.workspaces import run

pytestmark = pytest.mark.real

BUILD = """
cc_binary(
    name = "regions_test",
    srcs = ["float_formulas.h", "regions_test.cc"] + [
        "//tf_targets/private/runtime:%s.cc" % name
        for name in ["einsum", "form_regions", "fusion", "plan", "primitives", "region", "steps"]
    ],
    copts = ["-O0", "-w"],
    deps = ["//tf_targets:cc_api", "//tf_targets/private/runtime:headers"],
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
    (package / "BUILD.bazel").write_text(BUILD)
    built.bazel("build", "//runtime_tests:all")
    yield built.root / "bazel-bin/runtime_tests"
    shutil.rmtree(package)


def test_fused_regions_give_what_the_ops_give_and_see_a_changed_variable(programs):
    assert int(run(programs / "regions_test", 300)) > 150


def test_each_option_reaches_its_field(programs):
    plain, every, no_gpu, *errors = run(programs / "options_test").splitlines()
    assert plain == "gpu_options { }"
    assert every == (
        "intra_op_parallelism_threads: 300 inter_op_parallelism_threads: 2 gpu_options { "
        'per_process_gpu_memory_fraction: 0.25 allow_growth: true visible_device_list: "0,2" } '
        "allow_soft_placement: true log_device_placement: true "
        "graph_options { rewrite_options { remapping: OFF } }"
    )
    assert no_gpu == 'device_count { key: "GPU" value: 0 } gpu_options { }'
    for error, field in zip(errors, ["gpus", "memory_fraction", "threads"], strict=True):
        assert field in error.partition("Fix: ")[0]
