"""`--api eager` and `--api graph`, on the kernels that the one real build has."""

import re
import subprocess

import pytest

from tests.real.support import PROGRAMS, SYSTEM_LIBRARIES, link
from tests.workspaces import run

pytestmark = pytest.mark.real
TARGETS = ["//tf_targets:libtensorflow_static", "//tf_targets:libtensorflow_cc_static"]


def cc_flags(workspace):
    outputs = workspace.outputs
    return [f"@{outputs}/libtensorflow_cc.flags", "-isystem", outputs / "include_cc"]


def test_without_them_each_header_names_its_flag(built):
    built.bazel("build", *TARGETS)
    commands = {
        "--api eager": ["cc", PROGRAMS / "eager.c", f"-I{built.outputs}/include"],
        "--api graph": ["c++", PROGRAMS / "client_session.cc", *cc_flags(built)],
    }
    for flag, command in commands.items():
        assert flag in subprocess.run([*command, "-E"], capture_output=True, text=True).stderr
    symbols = run("nm", "--defined-only", built.outputs / "libtensorflow_cc.a")
    assert "EagerContext" not in symbols
    assert "ClientSession" not in symbols


def test_with_them_both_kinds_of_program_run(built, tmp_path):
    built.gen("--api", "eager", "--api", "graph")
    try:
        built.bazel("build", *TARGETS, "//tf_targets:sdk")
        eager = link(built, tmp_path / "eager", PROGRAMS / "eager.c")
        assert run(eager, "RealDiv") == "2.5\n"
        assert "'Zeta' is neither" in run(eager, "Zeta")
        header = (built.outputs / "include/tensorflow/c/eager/c_api.h").read_text()
        declared = set(re.findall(r"^TF_CAPI_EXPORT[^(;]*\b(TFE_\w+)\(", header, re.MULTILINE))
        assert len(declared) > 50
        assert declared <= set(
            run("nm", "-g", "--defined-only", built.outputs / "libtensorflow.a").split()
        )
        sdk = built.outputs / "sdk"
        sources = [PROGRAMS / "client_session.cc", sdk / "lib/libtensorflow_cc.a"]
        flags = [cc_flags(built)[0], "-isystem", sdk / "include"]
        run("c++", *flags, *sources, *SYSTEM_LIBRARIES, "-o", tmp_path / "graph")
        assert run(tmp_path / "graph") == "42\n"
    finally:
        built.gen("--unset", "apis")
        built.bazel("build", *TARGETS)
