import os
import subprocess
from pathlib import Path

import pytest

from tests.generator.support import environment, plan_for, rc_flags, write_files
from tflibs.host.machine import cache_dir, memory_limit
from tflibs.support.resources import rules_dir
from tflibs.workspace.render import render_machine_rc

GIB = 1 << 30


@pytest.mark.parametrize(
    ("groups", "limits", "expected"),
    [
        ("0::/", {"memory.max": 4 * GIB}, 4 * GIB),
        ("0::/", {"memory.max": "max"}, None),
        ("0::/", {"memory.max": 32 * GIB}, None),
        ("0::/a/b", {"a/memory.max": 2 * GIB, "a/b/memory.max": 8 * GIB}, 2 * GIB),
        ("3:cpu:/\n4:memory:/host/path", {"memory/memory.limit_in_bytes": GIB}, GIB),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, None),
    ],
)
def test_memory_limit(tmp_path, groups, limits, expected):
    write_files(tmp_path / "proc", {"meminfo": "MemTotal: 16777216 kB\n", "self/cgroup": groups})
    write_files(tmp_path / "sys/fs/cgroup", {name: f"{size}\n" for name, size in limits.items()})
    assert memory_limit(tmp_path) == expected


def test_a_system_without_proc_has_no_limit(tmp_path):
    assert memory_limit(tmp_path) is None


def test_only_a_limit_bounds_bazel():
    def machine_rc(limit, tf):
        return render_machine_rc(Path("/c"), limit, plan_for(f"--tf {tf}"))

    assert "--local_ram_resources=2744\n" in machine_rc(4 * GIB, "2.14")
    assert "--local_ram_resources" not in machine_rc(None, "2.14")
    assert "--local_ram_resources" not in machine_rc(4 * GIB, "1.13"), "its Bazel lacks the flag"


@pytest.mark.parametrize(
    ("own", "xdg", "expected"),
    [("/own", "/xdg", "/own"), ("", "/xdg", "/xdg/tflibs"), ("", "relative", "/h/.cache/tflibs")],
)
def test_cache_dir(monkeypatch, own, xdg, expected):
    monkeypatch.setenv("TFLIBS_CACHE_DIR", own)
    monkeypatch.setenv("XDG_CACHE_HOME", xdg)
    monkeypatch.setenv("HOME", "/h")
    assert cache_dir() == Path(expected)


@pytest.mark.parametrize(("python3", "is_named"), [("exit 1", True), ("exit 0", False)])
def test_a_python3_without_pip_does_not_stop_a_download(
    gen, workspace, tmp_path, monkeypatch, python3, is_named
):
    write_files(tmp_path, {"bin/python3": f"#!/bin/sh\n{python3}\n"})
    (tmp_path / "bin/python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    gen("--tf", "1.14", "--cpu")
    variables = environment(rc_flags((workspace / "tf_targets/machine.bazelrc").read_text()))
    assert ("TFLIBS_PIP_PYTHON" in variables) == is_named
    assert "TFLIBS_PIP_PYTHON" not in (workspace / ".bazelrc").read_text()
    if is_named:
        script = rules_dir() / "private/fetch/download.sh"
        command = ["sh", script, "pip", "FILE", "HASH", "--help"]
        env = {**os.environ, "TFLIBS_PIP_PYTHON": variables["TFLIBS_PIP_PYTHON"]}
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        assert (result.returncode, "--python-version" in result.stderr) == (0, True)
