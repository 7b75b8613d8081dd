"""The one real build, which serves every model of these tests."""

import shutil

import pytest

from tests.real.support import (
    C_SOURCES,
    EXPORTED,
    HALF_PLUS_TWO,
    PROGRAMS,
    TESTDATA,
    export_models,
    link,
)
from tests.workspaces import workspace_in

UPSTREAM_MODELS = [
    *HALF_PLUS_TWO,
    "AssetModule",
    "SimpleV1Model",
    "StaticHashTableModule",
    "VarsAndArithmeticObjectGraph",
    "x_plus_y_v2_debuginfo",
]
USERS_FILES = {
    "WORKSPACE": 'workspace(name = "product")\n',
    ".bazelrc": "build --show_result=0\n",
    "BUILD.bazel": """
cc_binary(name = "with_c", srcs = ["main.c", "run_model.c"], deps = ["//tf_targets:c_api"])
cc_binary(name = "with_cc", srcs = ["half_plus_two.cc"], deps = ["//tf_targets:cc_api"])
cc_binary(
    name = "with_both",
    srcs = ["half_plus_two.cc", "run_model.c"],
    deps = ["//tf_targets:c_api", "//tf_targets:cc_api"],
)
""",
}


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """Models that Python's TensorFlow exported, each with its inputs and outputs."""
    return export_models(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """A user's repository, with its own WORKSPACE, .bazelrc and programs."""
    with workspace_in(tmp_path_factory.mktemp("product")) as workspace:
        shutil.copytree(PROGRAMS, workspace.root)
        for name, text in USERS_FILES.items():
            (workspace.root / name).write_text(text)
        workspace.gen("--lean")
        yield workspace


@pytest.fixture(scope="session")
def tensorflow_source(workspace):
    """The folder that holds tensorflow/, as the build fetched it."""
    workspace.bazel("query", "@tflibs_lean//:headers")
    return workspace.output_base / "external/tflibs_lean"


@pytest.fixture(scope="session")
def testdata(tensorflow_source):
    return tensorflow_source / TESTDATA


@pytest.fixture(scope="session")
def model_flags(models, testdata):
    folders = [*(models / name for name in EXPORTED), *(testdata / n for n in UPSTREAM_MODELS)]
    ops = ["--ops", PROGRAMS.with_name("further_ops.txt")]
    return [word for folder in folders for word in ("--model", folder)] + ops


@pytest.fixture(scope="session")
def built(workspace, model_flags):
    workspace.gen(*model_flags)
    workspace.bazel("build", "//tf_targets:libtensorflow_static")
    return workspace


@pytest.fixture(scope="session")
def program(built, tmp_path_factory):
    return link(built, tmp_path_factory.mktemp("program") / "run_model", *C_SOURCES)
