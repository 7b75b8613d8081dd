"""A whole lean build for Windows, under Wine."""

import json
import shlex
import shutil

import pytest

from tests.real.support import C_SOURCES, PROGRAMS, assert_matches_python
from tests.real.test_pinned_builds import MODELS
from tests.real.windows import windows_in
from tests.sdk.consumers import assert_manifest_is_true, moved_sdk, pkg_config
from tests.workspaces import run, workspace_in
from tflibs.cli import main

pytestmark = pytest.mark.long
LACKING = """
load("//tf_targets/private/lean/windows:dll.bzl", "dll")

dll(
    name = "lacking",
    hdrs = "//tf_targets:tflibs_c_headers",
    ops = ["MatMul T=float", "MatMul T=double", "Zeta"],
    stem = "lacking",
    deps = ["//tf_targets:tflibs_" + part for part in ["kernels", "runtime", "cpu_runtime"]],
)
"""


@pytest.fixture(scope="module")
def workspace(models, tmp_path_factory):
    with workspace_in(tmp_path_factory.mktemp("windows")) as workspace:
        workspace.gen("--os=windows", "--api=eager", *(f"--model={models / x}" for x in MODELS))
        workspace.bazel("build", "//tf_targets:sdk")
        yield workspace


@pytest.fixture(scope="module")
def sdk(workspace, tmp_path_factory):
    return moved_sdk(workspace.outputs / "sdk", tmp_path_factory.mktemp("sdk"))


@pytest.fixture(scope="module")
def windows(workspace, tmp_path_factory):
    with windows_in(workspace.output_base, tmp_path_factory.mktemp("wine")) as windows:
        yield windows


def flags(sdk):
    return shlex.split(pkg_config(sdk, "--cflags", "--libs", "tensorflow"))


def test_the_dll_exports_only_the_c_api_and_stands_alone(windows, sdk):
    assert_manifest_is_true(sdk)
    assert {name.partition("_")[0] for name in windows.exports(sdk)} == {"TF", "TFE"}
    windows.assert_needs_only_windows(sdk)


def test_lld_link_takes_the_import_library(windows, sdk, tmp_path):
    call = {"declaration": "const char* TF_Version(void)", "condition": "*TF_Version() == '2'"}
    windows.assert_lld_link_takes(sdk, tmp_path, **call)


def test_models_match_python_in_a_folder_with_a_space_and_an_accent(windows, sdk, models, tmp_path):
    program = windows.cmake_program(sdk, tmp_path, *C_SOURCES)
    folder = tmp_path / "mes modèles (1)"
    for name in MODELS:
        shutil.copytree(models / name, folder / name)
        shutil.copy(models / f"{name}.json", folder)
        assert_matches_python(program, folder, name)


def test_a_path_in_utf_8_needs_no_code_page(windows, sdk, models, tmp_path):
    folder = shutil.copytree(models / "lookup", tmp_path / "é モデル")
    text = C_SOURCES[0].read_text().replace("{ return", f'{{ argv[1] = "{folder}"; return')
    (tmp_path / "main.c").write_text(text)
    program = windows.program(sdk, tmp_path, tmp_path / "main.c", C_SOURCES[1], *flags(sdk))
    shutil.copy(models / "lookup.json", tmp_path)
    assert_matches_python(program, tmp_path, "lookup")


def test_a_cxx_program_opens_and_closes_a_model_often(windows, sdk, models, tmp_path):
    program = windows.program(sdk, tmp_path, PROGRAMS / "reopen.cc", *flags(sdk), compiler="g++")
    shape = json.loads((models / "channels_first.json").read_text())["cases"][0]["shape"]
    # As Windows spells it.
    path = "Z:" + str(models / "channels_first").replace("/", "\\")
    printed = run(program, path, *shape).split()
    assert len(printed) == 20 and len(set(printed)) == 1


def test_a_cxx_program_keeps_its_own_exceptions(windows, sdk, tmp_path):
    inputs = [PROGRAMS / "own_runtime.cc", *flags(sdk)]
    assert "Could not find" in run(windows.program(sdk, tmp_path, *inputs, compiler="g++"))


def test_the_eager_api(windows, sdk, tmp_path):
    program = windows.program(sdk, tmp_path, PROGRAMS / "eager.c", *flags(sdk))
    assert run(program, "AddV2").strip() == "14"


def test_doctor_reads_the_dll(sdk, models, capsys):
    arguments = ["doctor", str(sdk / "lib/tensorflow.dll"), "--model"]
    assert main([*arguments, str(models / "lstm")]) == 0
    assert main([*arguments, str(models / "attention")]) == 1
    assert "this lean build lacks" in capsys.readouterr().out


def test_the_link_names_each_kernel_that_is_lacking(workspace):
    (workspace.root / "BUILD").write_text(LACKING)
    error = workspace.bazel_error("build", "--nocheck_visibility", "//:lacking")
    assert "no CPU kernel for the op MatMul with T=double" in error
    assert "does not define the op Zeta" in error
    assert "T=float" not in error
