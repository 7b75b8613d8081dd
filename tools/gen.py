#!/usr/bin/env python3
"""The same as `tflibs gen`, straight from a checkout."""

import sys

from tflibs.cli import main

if __name__ == "__main__":
    sys.exit(main(["gen", *sys.argv[1:]]))
