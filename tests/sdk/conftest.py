"""SDKs of a few lines of C++ in the shape of TensorFlow, built by a real Bazel."""

from contextlib import contextmanager

import pytest

from tests.generator.support import write_files
from tests.sdk.consumers import moved_sdk
from tests.sdk.mock import FILES
from tests.workspaces import workspace_in


@contextmanager
def built_in(folder):
    with workspace_in(folder) as workspace:
        write_files(workspace.root, FILES)
        workspace.gen("--lean")
        # The mock has no settings of its own, as a lean build's targets have.
        workspace.flags += ["--compilation_mode=opt", "--cxxopt=-std=c++17", "--force_pic"]
        packages = ["//source:sdk_tar", "//source:sdk_deb"]
        workspace.bazel("build", "//source:sdk", "//source:tree", "//prebuilt:sdk", *packages)
        yield workspace


@pytest.fixture(scope="package")
def workspace(tmp_path_factory):
    with built_in(tmp_path_factory.mktemp("sdk")) as workspace:
        yield workspace


@pytest.fixture(scope="package")
def sdk(workspace, tmp_path_factory):
    """As from a source build for CUDA: archives and shared libraries."""
    return moved_sdk(workspace.root / "bazel-bin/source/sdk", tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="package")
def prebuilt(workspace, tmp_path_factory):
    """As from a wheel: two shared libraries, with another ABI and standard than the toolchain's."""
    return moved_sdk(workspace.root / "bazel-bin/prebuilt/sdk", tmp_path_factory.mktemp("prebuilt"))
