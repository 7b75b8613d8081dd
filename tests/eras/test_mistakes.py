"""The miniature fails where TensorFlow does. Otherwise its passing builds would prove nothing."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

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


def has_sysctl():
    return any(Path("/usr/include").glob("*-linux-gnu/sys/sysctl.h"))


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


@pytest.mark.skipif(has_sysctl(), reason="this glibc is older than 2.32")
def test_unedited_hwloc_does_not_compile(project):
    assert "sys/sysctl.h: No such file" in project.error(unedited(project), ARCHIVE)


def unedited(project):
    return f"--override_repository=org_tensorflow={project.source}"


def test_pasta_loads_from_the_users_repository_unless_edited(project):
    pasta = "@org_tensorflow//third_party/pasta"
    assert "//third_party/pasta:build_defs.bzl" in project.error(unedited(project), pasta)
    project.build(pasta)


def test_grpc_defines_gettid_again_unless_patched(project):
    assert "ambiguating new declaration" in project.error(unedited(project), "@grpc//:grpc")
    project.build("--config=dbg", "@grpc//:grpc")


@pytest.mark.parametrize(
    ("target", "flag", "symptom"),
    [
        ("rng", "rng[.]cc@-O2", "undefined reference to .RngSupport::kMinSeedBytes"),
        ("old_includes", "-includecstdint", "uint8_t. does not name a type"),
        ("old_includes", "-includelimits", "numeric_limits. is not a member of"),
        ("strict", "external/.*@-w", "Werror=unused-variable"),
    ],
)
def test_old_code_needs_its_flag(project, target, flag, symptom):
    arguments = ("--config=dbg", f"@org_tensorflow//tensorflow/stream_executor:{target}")
    project.build(*arguments)
    edit(project.root / ".bazelrc", rf"\n[^\n]*{re.escape(flag)}[^\n]*", "")
    assert re.search(symptom, project.error(*arguments))


@pytest.mark.real
def test_eigen_comes_from_the_wheel_since_its_urls_are_gone(project):
    target = "@org_tensorflow//tensorflow/stream_executor:over_eigen"
    assert "All mirrors are down" in project.error(unedited(project), target)
    project.build(target)


def test_the_cuda_wrapper_runs_without_pipes_only_if_edited(project, tmp_path):
    wrapper = "third_party/gpus/crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"
    project.gen()
    project.bazel.run("query", "@org_tensorflow//:all")
    (tmp_path / "pipes.py").write_text("raise ImportError('No module named pipes')\n")
    texts = [(project.source / wrapper).read_text(), project.external(f"org_tensorflow/{wrapper}")]
    scripts = [text.replace("%{compiler}", "true") for text in texts]
    codes = [subprocess.run([sys.executable, "-c", x], cwd=tmp_path).returncode for x in scripts]
    assert codes == [1, 0]


def test_a_checkout_is_edited_and_never_written(project, tmp_path):
    def use(name, change):
        checkout = shutil.copytree(project.source, tmp_path / name)
        table = checkout / "third_party/hwloc/BUILD.bazel"
        table.write_text(change(table.read_text()))
        project.origin = ["--tf", "1.14.0", "--from", str(checkout)]
        project.gen("--cpu")
        return checkout

    def contents(folder):
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    published, hwloc = project.origin, "@org_tensorflow//third_party/hwloc"
    try:
        before = contents(checkout := use("my tf", str))
        project.build(ARCHIVE)
        assert contents(checkout) == before
        use("fixed", lambda text: re.sub(".*SYSCTL.*", "", text))
        project.build(hwloc)
        use("respelt", lambda text: text.replace('SYSCTL_H": ', 'SYSCTL_H" : '))
        assert "does not hold" in project.error(hwloc)
    finally:
        project.origin = published
