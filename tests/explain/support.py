"""What the tests of `explain` share."""

import json
import re
from pathlib import Path

from tflibs.diagnose.log.reader import explain

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "logs"
CASES = SAMPLES.with_name("cases")


def findings(log):
    return explain([log if isinstance(log, bytes) else log.encode()]).findings


def kinds(log):
    return [finding.kind for finding in findings(log)]


def _listed(names):
    return [name for name in names.split() if name != "none"]


def composed_logs():
    """From each title in logs.txt to its kinds and its log."""
    text = Path(__file__).with_name("logs.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"^=== ([^:]+): (.*)\n", text, flags=re.MULTILINE)
    cases = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return {f"{names}: {title}": (_listed(names), log) for names, title, log in cases}


def sample_logs():
    """The same for the samples beside the checkout, if there are any."""
    return {
        case.parent.name: (
            _listed(json.loads(case.read_bytes())["kind"]),
            case.with_name("log.txt").read_bytes().decode(),
        )
        for case in sorted(SAMPLES.glob("*/case.json"))
    }
