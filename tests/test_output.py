"""What the command line does with output that cannot be written, and with secrets."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.generator.support import checkout_env
from tflibs.cli import main

FULL = Path("/dev/full")
pytestmark = pytest.mark.skipif(not FULL.exists(), reason="this system has no /dev/full")


def run(line, **streams):
    command = [sys.executable, *line.split()]
    return subprocess.run(command, env=checkout_env(), text=True, check=False, **streams)


@pytest.mark.parametrize(
    "line", ["-m tflibs releases --json", "-m tflibs cache --help", "-u -m tflibs --version"]
)
def test_a_full_disk_is_one_line(line):
    with FULL.open("w") as full:
        result = run(line, stdout=full, stderr=subprocess.PIPE)
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert message.startswith("tflibs: cannot write the output (No space left on device). Fix: ")


@pytest.mark.parametrize(
    "flag", ["--mirror", "--debian-mirror", "--remote-cache", "--from", "--rules", "--mirorr"]
)
@pytest.mark.parametrize("url", ["me:secret@m.example/a.zip", "m.example/a.zip?key=secret"])
def test_a_refused_url_is_neither_shown_nor_stored(flag, url, tmp_path, capsys):
    assert main(["gen", "--tf=2.14", f"--out={tmp_path}", f"{flag}=https://{url}"]) == 2
    assert "secret" not in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_message_that_cannot_be_written_keeps_its_exit_code():
    with FULL.open("w") as full:
        assert run("-m tflibs cach", stderr=full).returncode == 2
