"""Runs a command in copies of a workspace, and kills run N just before its Nth change to the disk.

Usage: kill_driver.py RULES START RUNS COMMAND ARGUMENTS...

It stops at the first run that ends by itself. Each run is forked, which spares the imports; the
driver is a process of its own because a fork of pytest would inherit its threads.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import tflibs.workspace.generate
from tflibs.cli import main

CHANGING_EVENTS = ("os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rename", "os.rmdir")


def kill_before_change(number):
    changes = itertools.count()

    def hook(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in CHANGING_EVENTS) and next(changes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def drive(rules, start, runs, *arguments):
    sys.dont_write_bytecode = True
    tflibs.workspace.generate.rules_dir = lambda: Path(rules)
    main([*arguments, "--out", str(shutil.copytree(start, f"{runs}-warm"))])  # Fills the caches.
    for number in itertools.count():
        copy = shutil.copytree(start, Path(runs, str(number)))
        if os.fork() == 0:
            kill_before_change(number)
            os._exit(main([*arguments, "--out", str(copy)]))
        code = os.waitstatus_to_exitcode(os.wait()[1])
        if code != -signal.SIGKILL:
            return code


if __name__ == "__main__":
    sys.exit(drive(*sys.argv[1:]))
