"""What the tests of `explain` share."""

import re
from pathlib import Path

from tflibs.diagnose.log.reader import explain


def findings(log):
    return explain([log if isinstance(log, bytes) else log.encode()]).findings


def kinds(log):
    return [finding.kind for finding in findings(log)]


def _listed(names):
    return [name for name in names.split() if name != "none"]


def composed_logs(file="logs.txt"):
    """From each title in the file to its kinds and its log."""
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    _, *parts = re.split(r"^=== ([^:]+): (.*)\n", text, flags=re.MULTILINE)
    cases = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return {f"{names}: {title}": (_listed(names), log) for names, title, log in cases}


def other_wordings():
    """The kinds and the log for each alternative line of wordings.txt."""
    for expected, log in composed_logs("wordings.txt").values():
        lines = log.splitlines(keepends=True)
        for chosen in [line for line in lines if line.startswith("| ")] or [None]:
            kept = (line for line in lines if line == chosen or not line.startswith("| "))
            yield expected, "".join(line.removeprefix("| ") for line in kept)
