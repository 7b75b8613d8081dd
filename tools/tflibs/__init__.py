"""TensorFlow's C and C++ libraries from one plain `bazel build`."""

import sys

__version__ = "0.2.0"

# Any Python can run a checkout, so this file and tools/gen.py keep to syntax that all of them read.
if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit(
        "tflibs: " + sys.executable + " is older than Python 3.10. Fix: use a newer one, "
        "as in `python3.12 tools/gen.py`, or `PYTHON=python3.12 scripts/demo`."
    )
