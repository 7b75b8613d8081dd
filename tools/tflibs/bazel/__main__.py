"""`python -m tflibs.bazel` prints the path of the pinned buildifier, for the scripts."""

import sys

from tflibs.bazel import buildifier_path
from tflibs.support.errors import TflibsError

if __name__ == "__main__":
    try:
        print(buildifier_path())
    except TflibsError as error:
        sys.exit(f"tflibs: {error}")
