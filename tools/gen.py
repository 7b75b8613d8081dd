#!/usr/bin/env python3
"""The same as `tflibs gen`, straight from a checkout. If need be, it first sets up .venv."""

import sys

from tflibs.bootstrap import run

if __name__ == "__main__":
    sys.argv.insert(1, "gen")
    sys.exit(run())
