"""Reads the text form of a protocol buffer, less its weights.

The library's `text_format` decodes every string that it skips: 60 MB of weights took it 11 s and
1.8 GB, against 0.04 s here. It also takes three times as long for a graph without weights.
"""

from __future__ import annotations

import re

from google.protobuf import text_format

from tflibs.model import limits
from tflibs.model.limits import DamagedError, UnknownTypeError
from tflibs.model.schema import Buffer, Proto, add_child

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


def merge_text(message: Proto, data: Buffer, start: int) -> None:
    _Parser(data, start).read_fields(message, _END, depth=0)


def _unescape(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, other = escape.groups()
    if other:
        return bytes([_LETTER_ESCAPES.get(other[0], other[0])])
    return bytes([int(octal, 8) & 0xFF if octal else int(hexadecimal, 16)])


def _scalar(field: Proto, word: str) -> object:
    if field.enum_type and word.startswith("DT_") and word not in field.enum_type.values_by_name:
        raise UnknownTypeError(repr(word))
    if field.enum_type:
        return text_format.ParseEnum(field, word)
    parsers = {field.TYPE_BOOL: text_format.ParseBool, field.TYPE_FLOAT: text_format.ParseFloat}
    return parsers.get(field.type, lambda text: int(text, 0))(word)


class _Parser:
    """Recursive descent with one token of look-ahead. `None` as a message drops what is read."""

    def __init__(self, data: Buffer, start: int) -> None:
        self._data = data
        self._position = start
        self._token = _END
        self._is_word = False
        self._advance()

    def read_fields(self, message: Proto, closer: bytes, depth: int) -> None:
        limits.check_depth(depth)
        known = {} if message is None else message.DESCRIPTOR.fields_by_name
        while self._token != closer:
            field = known.get(self._read_name().decode())
            self._accept(b":")
            if self._accept(b"["):
                while not self._accept(b"]"):
                    self._read_value(message, field, depth)
                    self._accept(b",")
            else:
                self._read_value(message, field, depth)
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

    def _read_value(self, message: Proto, field: Proto, depth: int) -> None:
        token = self._token
        if field and hasattr(items := getattr(message, field.name), "append"):
            limits.check_entries(len(items) + 1)
        if token in _CLOSERS:
            if field and not field.message_type:
                raise self._expected(f"a plain value for '{field.name}'")
            self._advance()
            self.read_fields(field and add_child(message, field.name), _CLOSERS[token], depth + 1)
            return
        if not self._is_word and token not in _QUOTES:
            raise self._expected("a value")
        if self._is_word:
            self._advance()
            text = token
        else:
            text = self._read_strings(keep=bool(field))
        if not field:
            return
        if self._token == _END:
            raise self._expected("the rest")
        try:
            if token in _QUOTES and field.type == field.TYPE_STRING:
                limits.check_name(len(text))
            value = (
                _ESCAPE.sub(_unescape, text) if token in _QUOTES else _scalar(field, text.decode())
            )
            if hasattr(items, "append"):
                items.append(value)
            else:
                setattr(message, field.name, value)
        except (AttributeError, TypeError, ValueError):
            raise self._expected(f"a value that suits '{field.name}'") from None

    def _read_strings(self, keep: bool) -> bytes:
        """Adjacent strings as one, cut just past the limit for a name."""
        text = b""
        while self._token in _QUOTES:
            start, end = self._position, self._closing_quote()
            room = limits.MAX_NAME_BYTES + 1 - len(text) if keep else 0
            text += self._data[start : min(end, start + room)]
            self._position = end + 1
            self._advance()
        return text

    def _closing_quote(self) -> int:
        # A pattern for the whole string would take memory for each escape in a tensor's bytes.
        end = self._position - 1
        while (end := self._data.find(self._token, end + 1)) >= 0:
            escapes_start = end
            while self._data[escapes_start - 1] == _BACKSLASH:
                escapes_start -= 1
            if (end - escapes_start) % 2 == 0:
                return end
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
