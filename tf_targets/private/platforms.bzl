"""The platforms that libraries can be built for. It loads nothing, so that the generator can read it.

`gcc`, `emulator` and `zip` are parts in toolchain/pins.bzl. `loader` starts that platform's programs.
"""

# The one that the pinned programs run on. Its GCC depends on the release.
BUILDER = "linux_x86_64"

PLATFORMS = {
    "linux_aarch64": {
        "cpu": "aarch64",
        "emulator": "qemu-10.2-aarch64",
        "gcc": "gcc-14.3-aarch64",
        "loader": "ld-linux-aarch64.so.1",
        "os": "linux",
        "triple": "aarch64-conda-linux-gnu",
    },
    BUILDER: {"cpu": "x86_64", "os": "linux", "triple": "x86_64-conda-linux-gnu"},
    "windows_x86_64": {"cpu": "x86_64", "gcc": "mingw-14.3", "os": "windows", "triple": "x86_64-w64-mingw32", "zip": "zip-3.0"},
}

def constraints(name):
    """By canonical labels, since a user's module need not depend on `platforms`."""
    return ["@@platforms//%s:%s" % (setting, PLATFORMS[name][setting]) for setting in ["cpu", "os"]]  # buildifier: disable=canonical-repository
