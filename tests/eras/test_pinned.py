"""The miniature of 1.14 with conda-forge's real GCC 7, Python and cuDNN, in its own Bazel."""

import re
import shutil

import pytest

from tests.eras.project import (
    PROGRAMS,
    hide_machine_tools,
    project_in,
    run,
    write_program,
    write_toolkit,
)

pytestmark = pytest.mark.real
ARCHIVE = "//tf_targets:libtensorflow_static"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pinned")
    with project_in(folder, "0.24.1") as project, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFLIBS_CACHE_DIR", str(folder / "cache"))
        hide_machine_tools(project)
        project.publish("1.14.0")
        project.add_user_package()
        yield project


def assert_old_enough(program):
    text = run("readelf", "-p.comment", "-V", program)
    assert re.search(r"GCC: .* 7\.5\.0", text)
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", text)) <= 17
    assert "PATH" not in run("readelf", "-d", program)


def test_the_cpu_build_takes_nothing_from_the_machine(project):
    project.gen("--cpu", "--toolchain", "pinned")
    project.build(ARCHIVE, "//user:over_c_api", "@local_config_python//:python.txt")
    program = project.root / "bazel-bin/user/over_c_api"
    assert "Square ok 49" in run(program, "Square")
    assert_old_enough(program)
    python = project.external("local_config_python/python.txt")
    modules = "import distutils.sysconfig, future, numpy, pipes, six, zipfile; print(six.PY3)"
    assert run(python, "-c", modules) == "True\n"
    assert str(project.folder) not in (project.root / ".bazelrc").read_text()


def test_a_deleted_toolchain_comes_back(project):
    project.gen("--cpu", "--toolchain", "pinned")
    project.build(ARCHIVE)
    shutil.rmtree(project.folder / "cache/toolchains")
    project.bazel.run("shutdown")
    project.build("--copt=-DAGAIN", ARCHIVE)


def test_a_clone_is_told_to_run_gen(project):
    project.gen("--cpu", "--toolchain", "pinned")
    (project.root / "tf_targets/machine.bazelrc").unlink()
    assert "Fix: run `tflibs gen`" in project.error(ARCHIVE)


@pytest.mark.long
def test_a_cuda_build_needs_only_the_toolkit(project):
    toolkit = project.folder / "cuda"
    write_program(toolkit / "bin/nvcc", "echo 'Cuda compilation tools, release 10.0, V10.0.130'")
    (toolkit / "lib64").mkdir()
    project.gen("--cuda-path", toolkit, "--toolchain", "pinned")
    tool = "@org_tensorflow//tensorflow/stream_executor:rng"
    project.build(tool, "//tf_targets/private/archive:archiver")
    assert_old_enough(project.root / "bazel-bin/tf_targets/private/archive/archiver")
    seen = dict(
        line.split("=") for line in project.external("local_config_cuda/environment.txt").split()
    )
    cudnn = seen["CUDNN_INSTALL_PATH"]
    assert "#define CUDNN_MAJOR 7" in run("cat", f"{cudnn}/include/cudnn.h")
    assert "[libcudnn.so.7]" in run("readelf", "-d", f"{cudnn}/lib64/libcudnn.so.7")


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
@pytest.mark.parametrize("flag", ["-O2", "-pipe", "-save-temps"])
def test_each_kind_of_constructor_runs_in_its_order(project, tmp_path, linker, flag):
    compiler = project.folder / "cache/toolchains/gcc-7.5/bin/g++"
    if not compiler.exists():
        project.gen("--cpu", "--toolchain", "pinned")
        project.build(ARCHIVE)
    run(compiler, flag, "-fPIC", "-c", PROGRAMS / "constructors.cc", cwd=tmp_path)
    assert not re.search(r"\.[cd]tors", run("readelf", "-SW", tmp_path / "constructors.o"))
    run("g++", f"-fuse-ld={linker}", "constructors.o", cwd=tmp_path)
    expected = "first second attribute again object main destructor last"
    assert run(tmp_path / "a.out").split() == expected.split()


def test_a_part_from_another_recipe_is_replaced(project):
    project.gen("--cpu", "--toolchain", "pinned")
    project.build(ARCHIVE)
    part = project.folder / "cache/toolchains/gcc-7.5"
    (part / "recipe").unlink()
    (part / "left-over").touch()
    project.bazel.run("shutdown")
    project.build(ARCHIVE)
    assert not (part / "left-over").exists()


def test_a_part_that_this_machine_names_is_not_downloaded(project, tmp_path):
    toolkit = write_toolkit(tmp_path / "cuda", "10.0", 7)
    project.gen("--toolchain", "pinned", "--cuda-path", toolkit, "--cudnn-path", toolkit)
    # Other machines need it.
    assert "cudnn-7.6-cuda-10.0" in (project.root / "WORKSPACE").read_text()
    project.build("@org_tensorflow//tensorflow/stream_executor:rng")
    assert not list(project.folder.glob("output/*/external/tflibs_toolchain_cudnn*/part"))
