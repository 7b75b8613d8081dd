"""One view of a protocol buffer message, whether it was saved as binary or as text."""

from __future__ import annotations

import mmap
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

Buffer = bytes | mmap.mmap


class Field(NamedTuple):
    """A field's number in the binary form, and its name in the text form."""

    number: int
    name: str


class Message(ABC):
    """Decodes a field only when it is asked for, so weights are stepped over and never copied."""

    __slots__ = ()

    @abstractmethod
    def count(self, field: Field) -> int:
        """How often the field occurs."""

    @abstractmethod
    def messages(self, field: Field) -> Iterator[Message]:
        """The values of a field that holds messages."""

    @abstractmethod
    def strings(self, field: Field) -> list[str]:
        """The values of a field that holds names."""

    @abstractmethod
    def scalars(self, field: Field) -> list[int | str]:
        """The values of an enum or boolean field: numbers, or the words of the text form."""

    def string(self, field: Field) -> str:
        """The value of a field that holds one name."""
        values = self.strings(field)
        return values[-1] if values else ""

    def descend(self, *path: Field) -> Iterator[Message]:
        """Every message at the end of a path of fields."""
        for child in self.messages(path[0]):
            if len(path) == 1:
                yield child
            else:
                yield from child.descend(*path[1:])
