"""`tflibs bazel` stands between Bazel and the user unnoticed. A script stands in for Bazel."""

import fcntl
import hashlib
import os
import signal
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from tests.generator.support import checkout_env

FAILURE = "echo 'ld: cannot find -ltensorflow' >&2"
EXPLAINED = "\ntflibs explain: library-not-found: "
# It ends a moment after the first signal, and says how many came.
COUNTS_SIGNALS = f"""exec {sys.executable} -S -c '
import signal, sys, time
seen = []
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, lambda number, _: seen.append(number))
print("ready", file=sys.stderr, flush=True)
while not seen:
    time.sleep(0.01)
time.sleep(0.3)
sys.exit(f"got {{seen}}")'"""


@pytest.fixture
def start(tmp_path):
    def start(script, *arguments, env=None, **options):
        bazel = tmp_path / "bazel"
        bazel.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo bazel 6.5.0\n{script}\n')
        bazel.chmod(0o755)
        return subprocess.Popen(
            [sys.executable, "-m", "tflibs", "bazel", *(arguments or ["build"])],
            cwd=tmp_path,
            env={**checkout_env(), "PATH": f"{tmp_path}:{os.environ['PATH']}", **(env or {})},
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options},
        )

    return start


@pytest.fixture
def run(start):
    def run(script, **options):
        process = start(script, stdin=subprocess.PIPE, **options)
        out, err = process.communicate("typed\n", timeout=60)
        return process.returncode, out, err

    return run


class Terminal:
    """The command in the foreground of a terminal."""

    def __init__(self, start, script, *arguments):
        self.screen, line = os.openpty()
        self.name, self.shown = os.ttyname(line), ""
        self.process = start(
            script,
            *arguments,
            **dict.fromkeys(("stdin", "stdout", "stderr"), line),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(line)

    def read_until(self, text):
        while text not in self.shown:
            self.shown += os.read(self.screen, 4096).decode()

    def finish(self):
        with suppress(OSError):
            self.read_until("\0")
        os.close(self.screen)
        return self.process.wait(), self.shown


def test_the_explanation_follows_and_all_else_is_bazels(run):
    code, out, err = run(f"cat; printf '\\033[31mred\\r' >&2; {FAILURE}; exit 37")
    assert (code, out) == (37, "typed\n")
    assert err.startswith(f"\x1b[31mred\nld: cannot find -ltensorflow\n{EXPLAINED}")


@pytest.mark.parametrize(("code", "env"), [(0, {}), (8, {}), (1, {"TFLIBS_EXPLAIN": "0"})])
def test_nothing_is_added_to_a_success_an_interruption_or_on_request(run, code, env):
    assert run(f"{FAILURE}; exit {code}", env=env) == (code, "", "ld: cannot find -ltensorflow\n")


def test_an_unknown_cause_is_said(run):
    assert run("exit 2") == (2, "", "\ntflibs explain: No known cause.\n")


def test_two_streams_into_one_keep_their_order_and_lose_nothing(run):
    script = "for n in $(seq 300); do echo out $n; echo err $n >&2; done; seq 300000 >&2"
    expected = "".join(f"out {n}\nerr {n}\n" for n in range(1, 301))
    expected += "".join(f"{n}\n" for n in range(1, 300001))
    assert run(script, stderr=subprocess.STDOUT) == (0, expected, None)


@pytest.mark.parametrize("number", [signal.SIGABRT, signal.SIGKILL])
def test_death_by_a_signal_gives_a_shells_exit_code(run, number):
    code, _, err = run(f"ulimit -c 0; {FAILURE}; kill -{number:d} $$")
    assert code == 128 + number
    assert EXPLAINED in err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_bazel_which_ends_in_its_own_time(start, number):
    process = start(COUNTS_SIGNALS)
    assert process.stderr.readline() == "ready\n"
    process.send_signal(number)
    assert process.communicate(timeout=60) == ("", f"got [{number:d}]\n")
    assert process.returncode == 1


def test_a_reader_that_leaves_is_noticed_by_bazel(start):
    process = start("exec yes >&2")
    process.stderr.read(10)
    process.stderr.close()
    assert process.wait(timeout=60) == 128 + signal.SIGPIPE
    process.stdout.close()


def test_a_program_left_running_is_not_waited_for_and_may_still_write(start):
    process = start("exec 3<&0; (read line <&3; echo $line >&2) & exit 0", stdin=subprocess.PIPE)
    assert process.wait(timeout=60) == 0
    assert process.communicate("later\n", timeout=60) == ("", "later\n")


@pytest.mark.parametrize("named_in", ["command line", ".bazelrc", "output root"])
def test_on_a_terminal_the_command_log_is_explained(start, tmp_path, named_in):
    base, arguments = tmp_path / "base", []
    if named_in == "command line":
        arguments = ["--output_base", str(base)]
    elif named_in == ".bazelrc":
        (tmp_path / ".bazelrc").write_text(f"startup --output_base={base}")
    else:
        arguments = [f"--output_user_root={base}"]
        base /= hashlib.md5(bytes(tmp_path)).hexdigest()
    base.mkdir(parents=True)
    script = f"tty <&2; ({FAILURE}) 2>{base}/command.log; exit 1"
    terminal = Terminal(start, script, *arguments, "build")
    code, shown = terminal.finish()
    assert code == 1
    assert shown.startswith(f"{terminal.name}\n{EXPLAINED}".replace("\n", "\r\n"))


def test_an_earlier_commands_log_is_not_explained(start, tmp_path):
    (tmp_path / "command.log").write_text("ld: cannot find -ltensorflow\n")
    os.utime(tmp_path / "command.log", (1e9, 1e9))
    code, shown = Terminal(start, "exit 2", f"--output_base={tmp_path}", "build").finish()
    assert code == 2
    assert "No known cause. Only Bazel's command log was read" in shown


def test_a_program_that_bazel_runs_has_the_users_own_terminal(start):
    terminal = Terminal(start, "tty; tty <&1", "run")
    assert terminal.finish() == (0, f"{terminal.name}\r\n" * 2)


def test_one_ctrl_c_arrives_once(start):
    terminal = Terminal(start, COUNTS_SIGNALS)
    terminal.read_until("ready\r\n")
    os.write(terminal.screen, b"\x03")
    assert terminal.finish() == (1, "ready\r\n^Cgot [2]\r\n")
