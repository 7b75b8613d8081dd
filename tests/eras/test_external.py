"""The examples that use tflibs as an external repository, without the generator."""

import re
import shutil
from pathlib import Path

import pytest

from tests.eras.project import project_in, run
from tests.workspaces import Bazel
from tflibs.cli import main
from tflibs.host.machine import cache_dir

CHECKOUT = Path(__file__).parents[2]
EXAMPLES = CHECKOUT / "examples"
RC_FILES = CHECKOUT / "tf_targets/rc"
IMPORT = "import %workspace%/tflibs.bazelrc"
CHOICES = {
    "1.14-cpu": "--tf 1.14 --cpu --toolchain host",
    "1.14-cuda": "--tf 1.14 --cuda 10.0 --toolchain host",
}


def flags_in(path):
    return re.findall(r"^(?:build|common)\b.*", path.read_text(), re.MULTILINE)


def archives_in(path):
    return re.findall(
        r"^(?:http_archive|tflibs_source)\(\n.*?^\)", path.read_text(), re.MULTILINE | re.DOTALL
    )


def copy_example(name, root):
    shutil.copytree(
        EXAMPLES / name, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("bazel-*")
    )
    for file in (root / "WORKSPACE", root / "MODULE.bazel"):
        if file.exists():
            file.write_text(file.read_text().replace('"../.."', f'"{CHECKOUT}"'))


def assert_asks_for_the_rc_file(bazel, name):
    rc_file = bazel.root / ".bazelrc"
    rc_file.write_text(rc_file.read_text().replace(IMPORT, ""))
    error = bazel.run("build", "--nobuild", "//:version", check=False).stderr
    assert f"copy tf_targets/rc/{name}.bazelrc" in error
    assert f"add this line to .bazelrc: {IMPORT}" in error


@pytest.mark.parametrize("name", CHOICES)
def test_an_rc_file_has_the_generators_flags(name, tmp_path):
    assert main(["gen", "--out", str(tmp_path), *CHOICES[name].split()]) == 0
    assert flags_in(RC_FILES / f"{name}.bazelrc") == flags_in(tmp_path / ".bazelrc")


def test_the_full_example_has_a_true_copy_of_its_rc_file():
    copy = EXAMPLES / "workspace_full/tflibs.bazelrc"
    assert copy.read_text() == (RC_FILES / "1.14-cpu.bazelrc").read_text()


def test_the_full_example_has_the_generators_archives(tmp_path):
    assert main(["gen", "--out", str(tmp_path), *CHOICES["1.14-cpu"].split()]) == 0
    assert archives_in(EXAMPLES / "workspace_full/WORKSPACE") == archives_in(tmp_path / "WORKSPACE")


def test_the_full_example_builds_and_runs_over_the_miniature(tmp_path):
    with project_in(tmp_path, "0.24.1") as project:
        project.publish("1.14.0")
        copy_example("workspace_full", project.root)
        workspace = project.root / "WORKSPACE"
        pin = r"(tflibs_source\(\n.*?,\n).*?(    version)"
        local = rf'\1    path = "{project.source}",\n\2'
        workspace.write_text(re.sub(pin, local, workspace.read_text(), flags=re.DOTALL))
        project.build("//:version")
        assert run(project.root / "bazel-bin/version") == "TensorFlow 1.14.0-miniature\n"
        assert_asks_for_the_rc_file(project.bazel, "1.14-cpu")


@pytest.mark.long
@pytest.mark.parametrize("example", ["workspace", "bzlmod"])
def test_a_lean_example_passes_analysis_on_the_real_source(example, tmp_path):
    root = tmp_path / "example"
    copy_example(example, root)
    with Bazel("6.5.0", root, tmp_path / "output", bzlmod=example == "bzlmod") as bazel:
        bazel.flags.append(f"--repository_cache={cache_dir() / 'test-downloads'}")
        actions = bazel.run("aquery", "--noinclude_artifacts", "deps(//...)").stdout
        for text in ("matmul_op", "libtensorflow.o", "libtensorflow_cc.so.2.14.1", "-std=c++17"):
            assert text in actions
        bazel.run("clean", "--expunge")
