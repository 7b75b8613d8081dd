"""Turns mangled C++ names into declarations."""

from __future__ import annotations

import sys

# A name may refer to its own earlier parts, so 250 bytes can spell terabytes. The first library
# bounds that, and does not install on Python 3.10. Both spell a name as LLVM does.
if sys.version_info >= (3, 11):
    from demangle import demangle as _demangle
else:
    from pydemumble import demangle as _demangle

# A demangler recurses, and a much longer name could overflow the stack.
MAX_MANGLED_CHARS = 8192


def demangle(name: str) -> str:
    """The declaration of a mangled name. Any other name, or one past a limit, stays as it is."""
    if not name.startswith("_Z") or len(name) > MAX_MANGLED_CHARS or "\0" in name:
        return name
    return _demangle(name) or name
