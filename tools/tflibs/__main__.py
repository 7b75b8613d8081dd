"""`python -m tflibs`."""

import sys

from tflibs.cli import main

if __name__ == "__main__":
    sys.exit(main())
