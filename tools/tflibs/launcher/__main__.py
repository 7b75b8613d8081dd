"""`python -m tflibs.launcher` prints the path of the pinned buildifier, for the scripts."""

import sys

from tflibs.errors import TflibsError
from tflibs.launcher import buildifier_path

if __name__ == "__main__":
    try:
        print(buildifier_path())
    except TflibsError as error:
        sys.exit(f"tflibs: {error}")
