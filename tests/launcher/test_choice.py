"""Which Bazel runs, with scripts standing in for the programs on PATH."""

import subprocess
import sys

import pytest

from tests.generator.support import LEAN, checkout_env
from tflibs.bazel import bazel_command
from tflibs.bazel.pinned import find_tool
from tflibs.cli import main
from tflibs.support.errors import TflibsError

BAZELISK = 'echo "bazel $USE_BAZEL_VERSION"'


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """Puts a script on an otherwise empty PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path / "cache"))

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return str(folder / name)

    return add


@pytest.mark.parametrize("answer", ["bazel 6.5.0", "bazel 6.5.0- (@non-git)"])
def test_a_fitting_bazel_comes_first(on_path, answer):
    bazel = on_path("bazel", f"echo '{answer}'")
    on_path("bazelisk", BAZELISK)
    assert bazel_command("6.5.0")[0] == [bazel]


@pytest.mark.parametrize("script", ["echo bazel 7.4.1", "echo bazel 16.5.0", "exit 1"])
def test_then_bazelisk(on_path, script):
    on_path("bazel", script)
    bazelisk = on_path("bazelisk", BAZELISK)
    command, env = bazel_command("6.5.0")
    assert (command, env["USE_BAZEL_VERSION"]) == ([bazelisk], "6.5.0")


def test_an_installed_pin_spares_bazelisk_its_download(on_path):
    on_path("bazelisk", BAZELISK)
    prefix = find_tool("bazel", "6.5.0").prefix
    (prefix / "share/bazel/install/key").mkdir(parents=True)
    assert bazel_command("6.5.0")[0][0] == str(prefix / "bin/bazel-real")


def test_a_version_that_nothing_provides(on_path):
    on_path("bazelisk", "exit 1")
    with pytest.raises(TflibsError, match=r"Bazel 1\.2\.3 is not on PATH"):
        bazel_command("1.2.3")


def test_arguments_and_exit_code_pass_through_from_a_subfolder(on_path, tmp_path):
    on_path(
        "bazel", '[ "$1" = --version ] && echo bazel 7.4.1 && exit; printf "%s\\n" "$@"; exit 37'
    )
    (tmp_path / ".bazelversion").write_bytes(b"\xef\xbb\xbf7.4.1\r\n")
    arguments = ["--help", "--json", "run", "--", "two words", ""]
    result = subprocess.run(
        [sys.executable, "-m", "tflibs", "bazel", *arguments],
        cwd=tmp_path / "bin",
        env=checkout_env(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout.splitlines()) == (37, arguments)


def test_an_arm_machine_gets_the_pinned_bazelisk(on_path, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    prefix = find_tool("bazelisk").prefix
    prefix.mkdir(parents=True)
    command, env = bazel_command("7.7.1")
    assert (command, env["USE_BAZEL_VERSION"]) == ([f"{prefix}/bin/bazelisk-linux_arm64"], "7.7.1")


@pytest.mark.parametrize(
    ("programs", "command"),
    [
        ({}, "tflibs bazel"),
        ({"bazel": "echo bazel 6.5.0"}, "bazel"),
        ({"bazel": "echo bazel 7.4.1"}, "tflibs bazel"),
        ({"bazel": "exit 1"}, "tflibs bazel"),
        # Bazelisk is not run, since it would download Bazel.
        ({"bazel": "exit 1 # bazelbuild/bazelisk/core"}, "bazel"),
        ({"bazel": "echo bazel 7.4.1", "bazelisk": "exit 1"}, "bazelisk"),
    ],
)
def test_gen_names_the_bazel_that_works(on_path, tmp_path, monkeypatch, capsys, programs, command):
    for name, script in programs.items():
        on_path(name, script)
    (tmp_path / "workspace").mkdir()
    monkeypatch.chdir(tmp_path / "workspace")
    for _ in ("written", "up to date"):
        assert main(["gen", *LEAN]) == 0
        last = capsys.readouterr().out.splitlines()[-1]
        assert last == f"Next: {command} build //tf_targets:libtensorflow_static"
