"""The one marked block that tflibs owns in a file of the user's. It works on bytes."""

from __future__ import annotations

import codecs
import re

from tflibs.errors import InputError

BEGIN = b"# BEGIN tflibs"
END = b"# END tflibs"

# Wider than the markers themselves, so that a damaged one is noticed.
_MARKER_LIKE = re.compile(rb"#\s*(BEGIN|END)\s+tflibs\b", re.IGNORECASE)


def merge_block(name: str, old: bytes, body: str, *, at_top: bool = False) -> bytes:
    """`old` with `body` between its markers. A first block goes at the end, or at the top."""
    if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in old:
        raise InputError(f"{name} is not UTF-8 text", "save it as UTF-8, which Bazel needs too")
    if found := _MARKER_LIKE.search(body.encode()):
        raise InputError(
            f"a choice holds `{found[0].decode()}`, which would end the block in {name}",
            "take that text out",
        )
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    text = old.removeprefix(mark)
    lines = text.splitlines(keepends=True)
    markers = _find_markers(name, lines)
    newline = b"\r\n" if lines and lines[markers[0] if markers else 0].endswith(b"\r\n") else b"\n"
    inside = body.encode().replace(b"\n", newline)
    if markers:
        return b"".join([mark, *lines[: markers[0] + 1], inside, *lines[markers[1] :]])

    _refuse_unmarked_block(name, lines, body)
    block = BEGIN + newline + inside + END + newline
    if not text:
        return mark + block
    if at_top:
        return mark + block + newline + text
    if not text.endswith(b"\n"):
        text += newline
    return mark + text + (newline if lines[-1].strip() else b"") + block


def split_block(name: str, content: bytes) -> tuple[bytes | None, bytes]:
    """What lies between the markers, if there are any, and the user's text around them."""
    lines = content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    if not (markers := _find_markers(name, lines)):
        return None, content
    begin, end = markers
    return b"".join(lines[begin + 1 : end]), b"".join([*lines[:begin], *lines[end + 1 :]])


def _find_markers(name: str, lines: list[bytes]) -> tuple[int, int] | None:
    found = [index for index, line in enumerate(lines) if _MARKER_LIKE.search(line)]
    if not found:
        return None
    if [lines[index].strip() for index in found] != [BEGIN, END]:
        raise _damaged(name, found[-1])
    return found[0], found[1]


def _refuse_unmarked_block(name: str, lines: list[bytes], body: str) -> None:
    """A block that lost both markers would otherwise be added a second time."""
    telltales = {line.encode() for line in body.splitlines() if "tf_targets" in line}
    for index, line in enumerate(lines):
        if line.strip() in telltales:
            raise _damaged(name, index)


def _damaged(name: str, index: int) -> InputError:
    return InputError(
        f"{name}:{index + 1}: the markers of the tflibs block are damaged",
        f"keep one `{BEGIN.decode()}` line before the block and one `{END.decode()}` line after "
        "it, or delete the whole block",
    )
