"""Fuzzes one parser with Atheris, guided by coverage.

    pip install atheris
    python -m tests.fuzz NAME [-max_total_time=20] [other flags of libFuzzer]

An input that fails is saved as crash-HASH or timeout-HASH. Once the parser is fixed, add it to
FOUND in test_properties.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tflibs", "yaml"]):
    from tests.fuzz.targets import TARGETS, run


def main(name="", *flags):
    if name not in TARGETS:
        sys.exit(f"Name one of: {', '.join(TARGETS)}")
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(TARGETS[name].seeds):
            Path(corpus, str(number)).write_bytes(seed)
        defaults = ["-max_total_time=20", "-timeout=10", "-max_len=8192"]
        atheris.Setup([sys.argv[0], corpus, *defaults, *flags], lambda data: run(name, data))
        atheris.Fuzz()


main(*sys.argv[1:])
