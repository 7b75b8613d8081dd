"""`tflibs explain` as a user runs it."""

import gzip
import io
import json
import os
import random
import subprocess
import sys
import threading
import tracemalloc

import pytest

from tests.generator.support import checkout_env
from tflibs.cli import main
from tflibs.diagnose.log import reader, text

LOG = b"cc main.c\n/usr/bin/ld: cannot find -ltensorflow\n"


@pytest.fixture
def explain(tmp_path, capsys):
    def run(content, *flags):
        (tmp_path / "log").write_bytes(content)
        return (main(["explain", str(tmp_path / "log"), *flags]), *capsys.readouterr())

    return run


def test_text_and_json(explain):
    code, out, _ = explain(LOG)
    cause, evidence, fix = out.splitlines()
    assert code == 0
    assert cause.startswith("library-not-found: The linker cannot find")
    assert evidence == "    line 2: /usr/bin/ld: cannot find -ltensorflow"
    assert fix.startswith("  Fix: Add its folder with `-L`.")
    (finding,) = json.loads(explain(LOG, "--json")[1])["findings"]
    assert list(finding) == ["kind", "cause", "fix", "evidence"]
    assert finding["evidence"] == [evidence.strip()]


@pytest.mark.parametrize(
    "url",
    [
        "https://me:QQQQQQQQQQ@mirror.example/a.zip",
        "https://QQQQ:QQ/QQ@QQ@mirror.example/a.zip",
        "https://mirror.example/t/QQQQQQQQQQ/a.zip",
        "https://mirror.example/a.zip?token=QQQQQQQQQQ",
    ],
)
@pytest.mark.parametrize(
    "message",
    [
        "ERROR: java.io.IOException: Error downloading [{}] to /x/a.zip: Unknown host",
        "Error in fail: Could not download a.zip from {} here. Fix: run `tflibs gen`.",
    ],
)
def test_no_secret_of_a_url_is_quoted_however_it_is_wrapped(explain, message, url):
    line = message.format(url)
    assert "mirror.example" in explain(line.encode())[1]
    for width in range(40, len(line) + 1):
        log = "\n".join(line[at : at + width] for at in range(0, len(line), width))
        out = explain(log.encode(), "--json")[1]
        assert json.loads(out)["findings"], width
        assert "Q" not in out, width


def test_no_known_cause_is_an_answer(explain):
    assert explain(b"all is well\n") == (0, "No known cause.\n", "")
    assert json.loads(explain(b"all is well\n", "--json")[1]) == {"findings": []}
    assert "`tflibs why" in explain(b"a.c:(.text+0x1): undefined reference to `floor'\n")[1]


def test_standard_input_and_a_terminal_without_unicode():
    result = subprocess.run(
        [sys.executable, "-m", "tflibs", "explain"],
        input="ld: 找不到 -ltensorflow\n".encode("utf-16"),
        env={**checkout_env(), "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert rb"line 1: ld: \u627e\u4e0d\u5230 -ltensorflow" in result.stdout


def test_a_named_pipe(tmp_path, capsys):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[LOG], daemon=True).start()
    assert main(["explain", str(pipe)]) == 0
    assert capsys.readouterr().out.startswith("library-not-found")


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_control_characters_never_reach_the_terminal(explain, flags):
    noise = "\x1b]0;title\x07\x1b[2J\x1bc\x07\x08\x7f\x9b31m\u202e"
    log = f"tflibs: a {noise} b. Fix: c {noise} d.\nld: {noise} cannot find -ltensorflow {noise}\n"
    _, out, _ = explain(log.encode(), *flags)
    shown = json.dumps(json.loads(out), ensure_ascii=False) if flags else out
    assert "library-not-found" in shown
    assert "tflibs-check" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "is empty"),
        (b" \r\n\n", "is empty"),
        ("\r\n".encode("utf-16"), "is empty"),
        (gzip.compress(LOG, mtime=0), "is compressed"),
        (b"\x7fELF\x02\x01" + LOG, "is a program or a library"),
        (b"!<arch>\n" + LOG, "is a program or a library"),
        (random.Random(1).randbytes(3000), "is a binary file"),
        (bytes(3000), "is a binary file"),
    ],
    ids=range(8),
)
def test_what_is_no_log(explain, content, expected):
    code, out, err = explain(content)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert f"log {expected}" in err


def test_zeros_that_a_crash_left_do_not_hide_a_log(explain):
    assert explain(bytes(20000) + LOG + bytes(500))[1].startswith("library-not-found")


def test_paths_and_streams_that_hold_no_log(tmp_path, capsys, monkeypatch):
    def refusal(*arguments):
        assert main(["explain", *map(str, arguments)]) == 2
        return capsys.readouterr().err

    assert "is a folder, not a log" in refusal(tmp_path)
    assert "does not exist" in refusal(tmp_path / "none")
    assert "is a binary file" in refusal("/dev/zero")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    assert "standard input is empty" in refusal("-")
    controller, terminal = os.openpty()
    with os.fdopen(controller), os.fdopen(terminal) as keyboard:
        monkeypatch.setattr(sys, "stdin", keyboard)
        assert "no log is given" in refusal()


@pytest.mark.parametrize("line_end", ["\n", "\r", " "])
def test_memory_does_not_grow_with_the_log(monkeypatch, line_end):
    monkeypatch.setattr(text, "BLOCK_CHARS", 20_000)

    def log_of(parts):
        for part in range(parts):
            lines = (f"[{part} / {n}] Compiling tensorflow/{n}.cc{line_end}" for n in range(99))
            yield "".join(lines).encode()
        yield b"\n" + LOG

    def peak(parts):
        tracemalloc.start()
        assert reader.explain(log_of(parts)).findings
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(150) < 1.5 * peak(15)


def test_it_runs_in_a_gigabyte_of_address_space():
    # Starlark's Go runtime reserves four, and complains if it cannot.
    result = subprocess.run(
        ["sh", "-c", 'ulimit -v 1000000; exec "$0" -m tflibs explain', sys.executable],
        input=LOG,
        env=checkout_env(),
        capture_output=True,
        check=True,
    )
    assert (result.stdout.partition(b":")[0], result.stderr) == (b"library-not-found", b"")
