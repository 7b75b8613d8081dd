"""The rules load in Bazel 9, which has no built-in C++ symbols. Its rules_cc is a stand-in."""

import pytest

from tests.generator.support import CHECKOUT, write_files
from tests.wheel.support import generate, wheel_name
from tests.workspaces import Bazel

pytestmark = pytest.mark.real

OP = """
load("{rules}//tf_targets:defs.bzl", "static_archive", "tflibs_op_library")
filegroup(name = "nothing")
tflibs_op_library(name = "op", srcs = ["op.cc"], cuda_srcs = ["op.cu"])
static_archive(name = "product", deps = [":op"])
"""
MODULE = """
bazel_dep(name = "tflibs")
local_path_override(module_name = "tflibs", path = "{checkout}")
tflibs = use_extension("@tflibs//tf_targets:extensions.bzl", "tflibs")
tflibs.tensorflow(origin = "wheel", version = "2.20.1", path = "{wheel}")
use_repo(tflibs, "tflibs_nvcc", "tflibs_wheel")
"""
LIBRARIES = """
load("@tflibs//tf_targets:defs.bzl", "tflibs_wheel_libraries")
load("@tflibs_wheel//:wheel.bzl", "WHEEL")
tflibs_wheel_libraries(name = "tflibs", wheel = WHEEL)
"""


def loaded(root, patterns):
    with Bazel("9.0.0", root, root.parent / "output", bzlmod=True) as bazel:
        # Only a build reads all flags of the rc files, and loads the aspect that they name.
        bazel.run("build", "//:nothing")
        return bazel.bazel("query", patterns).split()


def test_as_a_module(miniature, tmp_path):
    root = tmp_path / "workspace"
    wheel = miniature.write(root / wheel_name())
    module = MODULE.format(checkout=CHECKOUT, wheel=wheel.name)
    files = {"BUILD": OP.format(rules="@tflibs"), "tf_targets/BUILD": LIBRARIES}
    write_files(root, {"MODULE.bazel": module, **files})
    labels = loaded(root, "//... + @tflibs//tf_targets/private/... + deps(//tf_targets:all, 1)")
    assert {"//:op.so", "//:product", "//tf_targets:cc_api"} <= set(labels)


@pytest.mark.parametrize("device", ["--cpu", "--cuda"])
def test_in_a_generated_lean_workspace(tmp_path, monkeypatch, device):
    monkeypatch.setattr("tflibs.workspace.generate.memory_limit", lambda: 4 << 30)
    root = tmp_path / "workspace"
    own = {".bazelversion": "9.0.0", "MODULE.bazel": 'module(name = "app")\n'}
    write_files(root, {**own, "BUILD": OP.format(rules=""), "ops.txt": "MatMul T=float\n"})
    choices = ("--ops", root / "ops.txt", "--api", "graph", device)
    generate(root, "--tf", "2.14", "--from", "debian", *choices)
    assert {"//:product", "//tf_targets:libtensorflow"} <= set(loaded(root, "//..."))
