"""A toolkit that is installed, and whose libraries a program links. Its parts are stand-ins."""

import os
import re
import shlex

import pytest

from tests.eras.project import PROGRAMS, project_in, run, write_compiler, write_program
from tests.generator.support import write_files
from tests.sdk.consumers import manifest, pkg_config

HEADERS = "@local_config_cuda//cuda:cuda-include", "@local_config_cuda//cuda:cudnn-include"
# It compiles an empty file, unless the file `fail` lies beside it.
NVCC = """
[ "$1" = --version ] && exec echo 'Cuda compilation tools, release {cuda}, V{cuda}.1'
[ -e "${{0%/*}}/fail" ] && case "$*" in *" -c "*) echo Killed >&2; exit 137 ;; esac
for output; do :; done
case "$*" in *" -M "*) echo "$output:" >"$output" ;; *) cc -c -x c /dev/null -o "$output" ;; esac
"""


def era(release, bazel, cuda, quick=False):
    return pytest.param((release, bazel, cuda), id=release, marks=() if quick else pytest.mark.long)


def write_library(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    run("cc", "-shared", "-x", "c", "/dev/null", f"-Wl,-soname,{path.name}", "-o", path)


@pytest.fixture(
    scope="module",
    params=[
        era("1.13.2", "0.19.1", "10.0"),
        era("1.14.0", "0.24.1", "10.0", quick=True),
        era("2.2.3", "2.1.0", "10.1"),
        era("2.8.4", "4.2.2", "11.2"),
        era("2.15.1", "6.5.0", "12.2"),
    ],
)
def project(request, tmp_path_factory):
    release, bazel, cuda = request.param
    with project_in(tmp_path_factory.mktemp("installed"), bazel) as project:
        toolkit, cudnn = project.toolkit, project.cudnn = [project.folder / x for x in "ab"]
        project.cudnn_major = 7 if cuda < "11" else 8
        write_program(toolkit / "bin/nvcc", NVCC.format(cuda=cuda))
        write_files(toolkit, {"include/a.h": "", "nvvm/libdevice/libdevice.10.bc": ""})
        version = {"MAJOR": project.cudnn_major, "MINOR": 6, "PATCHLEVEL": 5}
        text = "".join(f"#define CUDNN_{name} {number}\n" for name, number in version.items())
        write_files(cudnn, {"include/cudnn.h": text})
        write_library(toolkit / f"lib64/libcublas.so.{cuda}")
        write_library(cudnn / f"lib64/libcudnn.so.{project.cudnn_major}")
        project.publish(release)
        project.add_user_package()
        compiler = write_compiler(project.folder / "bin/gcc", 7)
        project.gen("--cuda-path", toolkit, "--cudnn-path", cudnn, "--host-compiler", compiler)
        project.cache = f"--disk_cache={project.folder / 'disk'}"
        yield project


def copied(project, name):
    files = project.folder.glob(f"output/*/execroot/*/bazel-out/*/*/external/*cuda/cuda/**/{name}")
    return next(files).read_text()


@pytest.mark.parametrize("clean", [False, True], ids=["in_place", "after_clean"])
def test_an_upgrade_in_place_reaches_the_build(project, clean):
    project.build(project.cache, *HEADERS)
    before = copied(project, "tflibs_compiler.h")
    mark = f"\n# define UPGRADED_{clean}\n"
    for file in ("a/include/a.h", "b/include/cudnn.h", "a/bin/nvcc"):
        with (project.folder / file).open("a") as stream:
            stream.write(mark)
    if clean:
        project.bazel.run("clean")
    project.build(project.cache, *HEADERS)
    assert mark in copied(project, "a.h") and mark in copied(project, "cudnn.h")
    assert copied(project, "tflibs_compiler.h") != before


def search_path(file):
    found = re.search(r"R(?:UN)?PATH.*\[(.*)\]", run("readelf", "--dynamic", file))
    return found[1].split(":") if found else []


def test_nothing_is_searched_from_the_working_directory(project):
    project.build("//tf_targets:sdk", "//tf_targets:libtensorflow", "//user:over_c_api")
    for file in (project.outputs / "libtensorflow.so", project.root / "bazel-bin/user/over_c_api"):
        assert search_path(file)
        assert all(folder.startswith(("$ORIGIN", "/")) for folder in search_path(file))
    for name in ("libtensorflow.so", "libtensorflow_cc.so"):
        assert search_path(project.outputs / "sdk/lib" / name) == []


def test_the_manifest_has_the_cudnn_that_was_compiled_against(project):
    project.build("//tf_targets:sdk")
    assert manifest(project.outputs / "sdk")["cuda"]["cudnn"] == f"{project.cudnn_major}.6.5"


@pytest.mark.parametrize("package", ["tensorflow_gpu", "tensorflow_gpu_static"])
def test_the_sdk_links_with_cudnn_in_a_folder_of_its_own(project, tmp_path, package):
    project.build("//tf_targets:sdk")
    sdk, source = project.outputs / "sdk", PROGRAMS / "run_ops.c"
    folders = {"cuda": project.toolkit / "lib64", "cudnn": project.cudnn / "lib64"}
    variables = [f"--define-variable={name}libdir={path}" for name, path in folders.items()]
    flags = shlex.split(pkg_config(sdk, *variables, "--cflags", "--libs", package))
    run("cc", source, *flags, "-o", tmp_path / "by_pkg_config")

    lines = (
        "cmake_minimum_required(VERSION 3.8)\nproject(user C)\nfind_package(TensorFlow REQUIRED)\n"
        f"add_executable(by_cmake {source})\n"
        f"target_link_libraries(by_cmake TensorFlow::{package})\n"
    )
    write_files(tmp_path, {"CMakeLists.txt": lines})
    variables = [f"-DTensorFlow_{x.upper()}_LIBRARY_DIR={path}" for x, path in folders.items()]
    run("cmake", f"-DCMAKE_PREFIX_PATH={sdk}", *variables, ".", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    for program in ("by_pkg_config", "by_cmake"):
        assert "Square ok 49" in run(tmp_path / program, "Square")


def test_a_failure_of_nvcc_is_not_cached(project):
    if project.release not in ("1.14.0", "2.2.3"):
        pytest.skip("the miniature's own toolchain is written for these Bazels")
    rule = 'cc_library(name = "kernel", srcs = ["a.cc"], copts = ["-x cuda"], linkstatic = 1)'
    write_files(project.root / "kernel", {"a.cc": "", "BUILD": rule})
    prefix = os.path.dirname(run("which", "ar"))  # noqa: PTH120
    flags = (project.cache, f"--action_env=GCC_HOST_COMPILER_PREFIX={prefix}", "//kernel")
    (project.toolkit / "bin/fail").touch()
    assert re.search(r"\(Exit 1\).*Killed", project.error(*flags), re.DOTALL)
    (project.toolkit / "bin/fail").unlink()
    project.build(*flags)
