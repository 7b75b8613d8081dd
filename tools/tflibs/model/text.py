"""The text form of protocol buffers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from tflibs.model import limits
from tflibs.model.limits import DamagedError
from tflibs.model.message import Buffer, Field, Message

_TOKEN = re.compile(rb"(?P<word>[\w.+-]{1,200})|(?P<comment>#[^\r\n]*)|\S")
# What follows the "[" of a field that is named by its type, as the content of an Any is.
_EXTENSION = re.compile(rb"[\w./\s-]{1,1000}\]")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|(.))", re.DOTALL)
_LETTER_ESCAPES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_CLOSERS = {b"{": b"}", b"<": b">"}
_QUOTES = (b'"', b"'")
_END = b""
_BACKSLASH = ord("\\")
_CHUNK = 1 << 20

# Where the pieces of a string lie in the file.
_Pieces = list[slice]


class TextMessage(Message):
    """The fields of a message that the parser was asked to keep."""

    __slots__ = ("_data", "_fields")

    def __init__(self, data: Buffer) -> None:
        self._data = data
        self._fields: dict[str, list[TextMessage | _Pieces | bytes]] = {}

    def add(self, name: str, value: TextMessage | _Pieces | bytes) -> None:
        values = self._fields.setdefault(name, [])
        values.append(value)
        limits.check_entries(len(values))

    def count(self, field: Field) -> int:
        return len(self._fields.get(field.name, ()))

    def messages(self, field: Field) -> Iterator[Message]:
        for value in self._fields.get(field.name, ()):
            if not isinstance(value, TextMessage):
                raise DamagedError(f"a field '{field.name}' holds no message")
            yield value

    def strings(self, field: Field) -> list[str]:
        values = []
        for pieces in self._fields.get(field.name, ()):
            if not isinstance(pieces, list):
                raise DamagedError(f"a field '{field.name}' holds no string")
            limits.check_name(sum(piece.stop - piece.start for piece in pieces))
            raw = b"".join(_ESCAPE.sub(_unescape, self._data[piece]) for piece in pieces)
            values.append(raw.decode(errors="replace"))
        return values

    def scalars(self, field: Field) -> list[int | str]:
        values: list[int | str] = []
        for word in self._fields.get(field.name, ()):
            if not isinstance(word, bytes):
                raise DamagedError(f"a field '{field.name}' holds no plain value")
            values.append(int(word) if word.isdigit() else word.decode())
        return values


def _unescape(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, other = escape.groups()
    if other:
        return bytes([_LETTER_ESCAPES.get(other[0], other[0])])
    return bytes([int(octal, 8) & 0xFF if octal else int(hexadecimal, 16)])


def parse_text(data: Buffer, start: int, keep: Collection[str]) -> Message:
    """Check the syntax of `data[start:]`, and keep the fields that have a name in `keep`."""
    message = TextMessage(data)
    _Parser(data, start, keep).read_fields(message, _END, depth=0)
    return message


class _Parser:
    """Recursive descent with one token of look-ahead. `None` as a message drops what is read."""

    def __init__(self, data: Buffer, start: int, keep: Collection[str]) -> None:
        self._data = data
        self._keep = {name.encode(): name for name in keep}
        self._position = start
        self._token = _END
        self._is_word = False
        self._advance()

    def read_fields(self, message: TextMessage | None, closer: bytes, depth: int) -> None:
        limits.check_depth(depth)
        while self._token != closer:
            name = self._keep.get(self._read_name(), "")
            owner = message if name else None
            self._accept(b":")
            if self._accept(b"["):
                while not self._accept(b"]"):
                    self._read_value(owner, name, depth)
                    self._accept(b",")
            else:
                self._read_value(owner, name, depth)
            if self._token in (b",", b";"):
                self._advance()
        self._advance()

    def _read_name(self) -> bytes:
        name = self._token
        if name == b"[" and (extension := _EXTENSION.match(self._data, self._position)):
            self._position = extension.end()
        elif not self._is_word:
            raise self._expected("a field's name")
        self._advance()
        return name

    def _read_value(self, owner: TextMessage | None, name: str, depth: int) -> None:
        token = self._token
        value: TextMessage | _Pieces | bytes | None
        if self._is_word:
            value = token
            self._advance()
        elif token in _CLOSERS:
            value = None if owner is None else TextMessage(self._data)
            self._advance()
            self.read_fields(value, _CLOSERS[token], depth + 1)
        elif token in _QUOTES:
            value = []
            while self._token in _QUOTES:
                value.append(self._read_string())
                limits.check_entries(len(value))
        else:
            raise self._expected("a value")
        if owner is not None and value is not None:
            owner.add(name, value)

    def _read_string(self) -> slice:
        # A pattern for the whole string would take memory for each escape in a tensor's bytes.
        start = position = self._position
        while (end := self._data.find(self._token, position)) >= 0:
            position = end + 1
            escapes_start = end
            while self._data[escapes_start - 1] == _BACKSLASH:
                escapes_start -= 1
            if (end - escapes_start) % 2 == 0:
                self._position = position
                self._advance()
                return slice(start, end)
        raise DamagedError(f"the string in line {self._line()} has no end")

    def _accept(self, token: bytes) -> bool:
        if self._token != token:
            return False
        self._advance()
        return True

    def _advance(self) -> None:
        while match := _TOKEN.search(self._data, self._position):
            self._position = match.end()
            if match.lastgroup != "comment":
                self._token, self._is_word = match[0], match.lastgroup == "word"
                return
        self._token, self._is_word = _END, False

    def _expected(self, what: str) -> DamagedError:
        if self._token == _END:
            return DamagedError(f"it ends in line {self._line()}, inside a field")
        return DamagedError(f"line {self._line()} lacks {what}")

    def _line(self) -> int:
        end = self._position
        chunks = (self._data[start : min(start + _CHUNK, end)] for start in range(0, end, _CHUNK))
        return 1 + sum(chunk.count(b"\n") for chunk in chunks)
