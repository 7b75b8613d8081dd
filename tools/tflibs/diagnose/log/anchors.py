"""Finds the lines that hold a plain text, fast enough to look for hundreds in a gigabyte."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from tflibs.diagnose.log.patterns import squeezed

if TYPE_CHECKING:
    from numpy import intp
    from numpy.typing import NDArray

_GRAM = 4
_HASH_BITS = 20
# A shorter text is searched for every anchor in less time than NumPy takes to load.
_MIN_FILTERED_BYTES = 1 << 18


class AnchorIndex:
    """A block's text with no spaces and no line breaks, so that wrapping hides nothing."""

    def __init__(self, text: str) -> None:
        lines = squeezed(text).split(b"\n")
        self._text = b"".join(lines)
        self._ends = list(accumulate(map(len, lines)))
        self._may_hold = _filter(self._text)
        self._first: dict[bytes, int] = {}

    def __contains__(self, anchor: bytes) -> bool:
        if anchor not in self._first:
            self._first[anchor] = self._text.find(anchor) if self._may_hold(anchor) else -1
        return self._first[anchor] >= 0

    def lines_with(self, anchor: bytes) -> Iterator[int]:
        """The lines in which it starts."""
        position = self._first[anchor] if anchor in self else -1
        while position >= 0:
            index = bisect_right(self._ends, position)
            yield index
            position = self._text.find(anchor, self._ends[index])


def _filter(text: bytes) -> Callable[[bytes], bool]:
    """One pass over the text rules out most anchors: they have four bytes that it lacks."""
    if len(text) < _MIN_FILTERED_BYTES:
        return lambda _: True
    import numpy

    seen = numpy.zeros(1 << _HASH_BITS, bool)
    seen[_hashes(text)] = True
    return lambda anchor: len(anchor) < _GRAM or bool(seen[_anchor_hashes(anchor)].all())


def _hashes(text: bytes) -> NDArray[intp]:
    """A multiplicative hash of the four bytes at each position."""
    import numpy

    grams = numpy.ndarray(len(text) - _GRAM + 1, numpy.uint32, text, strides=(1,))
    return numpy.asarray(grams * numpy.uint32(0x9E3779B1) >> (32 - _HASH_BITS), numpy.intp)


_anchor_hashes = cache(_hashes)
