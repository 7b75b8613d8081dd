"""The miniature fails where TensorFlow does. Otherwise its passing builds would prove nothing."""

import re

import pytest

from tests.eras.project import project_in, run

RECIPE = "//user:libtensorflow_gpu.a"
ARCHIVE = "//tf_targets:libtensorflow_static"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with project_in(tmp_path_factory.mktemp("mistakes"), "0.24.1") as project:
        project.publish("1.14.0")
        project.add_user_package()
        yield project


@pytest.fixture
def project(server):
    server.gen("--cpu")
    return server


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.DOTALL)
    assert count == 1
    path.write_text(text)


def test_the_old_recipe_fails_with_configures_flags_and_ours_links(project):
    error = project.error("--define=framework_shared_object=true", RECIPE)
    assert re.search(r"undefined reference to .tensorflow::strings::StrCat\[abi:cxx11\]", error)

    project.build(ARCHIVE)
    program = project.link("run_ops.c", project.outputs / "libtensorflow.a", "-lstdc++")
    assert "Square ok 49" in run(program, "Square")


def test_the_old_recipe_at_best_gives_a_program(project):
    project.build(RECIPE)
    assert (project.root / "bazel-bin/user/libtensorflow_gpu.a").read_bytes()[:4] == b"\x7fELF"


def test_an_archive_of_all_objects_loses_the_kernels(project, tmp_path):
    project.build(RECIPE)
    objects = (project.root / "bazel-bin/external").rglob("*.pic.o")
    run("ar", "qcs", tmp_path / "plain.a", *objects)
    program = project.link("run_ops.c", tmp_path / "plain.a", "-lstdc++")
    assert "Square not registered" in run(program, "Square")


def test_a_call_before_its_helper_fails(project):
    skylib = r'(http_archive\(\n    name = "bazel_skylib".*?\n\)\n)(.*\n\)\n)'
    edit(project.root / "WORKSPACE", skylib, r"\2\1")
    assert "tf_workspace needs bazel_skylib first" in project.error(ARCHIVE)


def test_cuda_without_its_variable_fails(project):
    error = project.error("--crosstool_top=@local_config_cuda//crosstool:toolchain", ARCHIVE)
    assert "not configured to build with GPU support" in error
