"""The binary form of protocol buffers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tflibs.model import limits
from tflibs.model.limits import DamagedError
from tflibs.model.message import Buffer, Field, Message

_VARINT = 0
_SIZED = 2
_FIXED_WIDTHS = {1: 8, 5: 4}
_SHORT_SIZED_TAGS = frozenset(number << 3 | _SIZED for number in range(1, 16))
_LONGEST_VARINT = 10


def _varint(data: Buffer, start: int, end: int) -> tuple[int, int]:
    """The number at `start`, and the position after it."""
    if start < end and (value := data[start]) < 0x80:
        return value, start + 1
    value = 0
    for index, byte in enumerate(data[start : min(end, start + _LONGEST_VARINT)]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, start + index + 1
    raise DamagedError(f"the number at byte {start} has no end")


def _field_at(data: Buffer, start: int, end: int) -> tuple[int, int, int]:
    """The tag of the field at `start`, and where its value begins and stops."""
    tag, begin = _varint(data, start, end)
    number, wire_type = tag >> 3, tag & 7
    if number and wire_type == _SIZED:
        size, begin = _varint(data, begin, end)
        return tag, begin, begin + size
    if number and wire_type == _VARINT:
        return tag, begin, _varint(data, begin, end)[1]
    if number and wire_type in _FIXED_WIDTHS:
        return tag, begin, begin + _FIXED_WIDTHS[wire_type]
    raise DamagedError(f"byte {start} starts no field")


class BinaryMessage(Message):
    """An index of where the fields lie in `data[start:end]`."""

    __slots__ = ("_data", "_depth", "_spans")

    def __init__(self, data: Buffer, start: int, end: int, depth: int = 0) -> None:
        limits.check_depth(depth)
        self._data = data
        self._depth = depth
        self._spans: dict[int, list[tuple[int, int, int]]] = {}
        entries = 0
        while start < end:
            tag, begin = data[start], start + 2
            # Nearly every field has a tag and a size of one byte each.
            if tag in _SHORT_SIZED_TAGS and begin <= end and (size := data[start + 1]) < 0x80:
                stop = begin + size
            else:
                tag, begin, stop = _field_at(data, start, end)
            if stop > end:
                raise DamagedError(f"the field at byte {start} lacks {stop - end:,} bytes")
            self._spans.setdefault(tag >> 3, []).append((tag & 7, begin, stop))
            entries += 1
            if entries > limits.MAX_ENTRIES:
                limits.check_entries(entries)
            start = stop

    def holds_messages(self, field: Field) -> bool:
        """Whether the field occurs, and with the encoding that messages have."""
        return any(wire_type == _SIZED for wire_type, _, _ in self._spans.get(field.number, ()))

    def count(self, field: Field) -> int:
        return len(self._spans.get(field.number, ()))

    def messages(self, field: Field) -> Iterator[Message]:
        for _, start, end in self._sized(field):
            yield BinaryMessage(self._data, start, end, self._depth + 1)

    def strings(self, field: Field) -> list[str]:
        values = []
        for _, start, end in self._sized(field):
            limits.check_name(end - start)
            values.append(self._data[start:end].decode(errors="replace"))
        return values

    def scalars(self, field: Field) -> list[int | str]:
        values: list[int | str] = []
        # A packed list is a run of numbers, and a single number is a run of one.
        for wire_type, start, end in self._spans.get(field.number, ()):
            if wire_type in _FIXED_WIDTHS:
                raise DamagedError(f"byte {start} should start a whole number")
            while start < end:
                value, start = _varint(self._data, start, end)
                values.append(value)
                limits.check_entries(len(values))
        return values

    def _sized(self, field: Field) -> Sequence[tuple[int, int, int]]:
        spans = self._spans.get(field.number, ())
        for wire_type, start, _ in spans:
            if wire_type != _SIZED:
                raise DamagedError(f"the field '{field.name}' at byte {start} holds a number")
        return spans
