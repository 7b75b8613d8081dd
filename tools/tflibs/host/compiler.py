"""Asks the C compiler about this CPU."""

from __future__ import annotations

import os
import re
import shutil

from tflibs.host.process import output_of
from tflibs.support.errors import InputError, TflibsError


def native_macros() -> frozenset[str]:
    """The macros defined under `-march=native` by the compiler that Bazel would choose."""
    compiler = os.environ.get("CC") or shutil.which("gcc") or "cc"
    try:
        output = output_of(
            [compiler, "-march=native", "-dM", "-E", "-x", "c", "-"],
            fix="set CC to GCC or Clang, or name the CPU, as in --march x86-64-v3",
        )
    except TflibsError as error:
        raise InputError(f"--march native needs the compiler: {error.cause}", error.fix) from None
    return frozenset(re.findall(r"^#define (\w+)", output, re.MULTILINE))
