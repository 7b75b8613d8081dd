"""A stretch of an open file, in which every read is checked."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from tflibs.support.errors import InputError

CHUNK_BYTES = 4 << 20
MAX_STRING_BYTES = 1 << 20


@dataclass(frozen=True)
class Blob:
    """`size` bytes of `file` from `start`. Files are not mapped, so memory stays flat."""

    file: IO[bytes]
    # For messages, such as `libtensorflow.a(session.o)`.
    name: str
    start: int
    size: int

    @classmethod
    def of(cls, file: IO[bytes], name: str) -> Blob:
        return cls(file, name, 0, file.seek(0, 2))

    def damaged(self, what: str) -> InputError:
        return InputError(
            f"{self.name} is truncated or damaged ({what})", "copy, download or build it again"
        )

    def part(self, offset: int, size: int, name: str | None = None) -> Blob:
        self._require(offset, size)
        return Blob(self.file, name or self.name, self.start + offset, size)

    def read(self, offset: int, size: int) -> bytes:
        self._require(offset, size)
        self.file.seek(self.start + offset)
        data = self.file.read(size)
        if len(data) < size:
            raise self.damaged("it shrank while it was read")
        return data

    def whole(self) -> bytes:
        return self.read(0, self.size)

    def head(self, size: int) -> bytes:
        return self.read(0, min(size, self.size))

    def unpack(self, layout: str, offset: int) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout)))

    def records(self, layout: str) -> Iterator[tuple[Any, ...]]:
        """The whole blob as a table."""
        size = struct.calcsize(layout)
        if self.size % size:
            raise self.damaged("a table ends inside an entry")
        step = CHUNK_BYTES // size * size
        for offset in range(0, self.size, step):
            yield from struct.iter_unpack(layout, self.read(offset, min(step, self.size - offset)))

    def string(self, offset: int) -> bytes:
        """The bytes from `offset` to the next NUL."""
        for size in (256, 16 << 10, MAX_STRING_BYTES):
            text, nul, _ = self.read(offset, min(size, self.size - offset)).partition(b"\0")
            if nul:
                return text
        raise self.damaged("a name has no end, or is over 1 MiB long")

    def find_all(self, needle: bytes) -> Iterator[int]:
        for offset in range(0, self.size, CHUNK_BYTES):
            chunk = self.read(offset, min(CHUNK_BYTES + len(needle) - 1, self.size - offset))
            index = -1
            while (index := chunk.find(needle, index + 1)) >= 0:
                yield offset + index

    def holds(self, needle: bytes) -> bool:
        return next(self.find_all(needle), None) is not None

    def _require(self, offset: int, size: int) -> None:
        if offset < 0 or size < 0 or offset + size > self.size:
            raise self.damaged("a part of it is past the end")


def text_of(name: bytes) -> str:
    return name.decode(errors="backslashreplace")
