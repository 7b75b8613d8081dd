"""Where each section and symbol of an ELF file lies, and what each section refers to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from tflibs.binary import Elf
from tflibs.binary.blob import Blob
from tflibs.binary.elf import SHT_NOBITS, SHT_SYMTAB
from tflibs.errors import InputError

SHT_STRTAB, SHT_RELA, SHT_INIT_ARRAY, SHT_SYMTAB_SHNDX = 3, 4, 14, 18
SHF_ALLOC, SHF_EXECINSTR = 2, 4

_STB_LOCAL, _STB_GLOBAL = 0, 1
_STT_FILE = 4
_SHN_LORESERVE, _SHN_XINDEX = 0xFF00, 0xFFFF
_SECTIONS_AT, _NAMES_INDEX_AT = 40, 62
_R_X86_64_PC32 = 2


class Section(NamedTuple):
    name: bytes
    type: int
    flags: int
    address: int
    offset: int
    # In the file, so 0 for memory that starts out as zeros.
    size: int
    link: int
    info: int


class Symbol(NamedTuple):
    name: bytes
    # The source file of a local symbol; None for any other.
    file: bytes | None
    # Whether it can have no second definition, as an inline function can.
    strong: bool
    # 0 where it lies in none.
    section: int
    value: int
    size: int


class Layout:
    """The tables of a 64-bit file. Its methods read on, so they need the file open."""

    def __init__(self, elf: Elf) -> None:
        if not elf.is_64:
            raise InputError(f"{elf.name} is a 32-bit file", "name a file of a lean build")
        self._elf = elf
        self._is_x86 = elf.processor.startswith("x86")
        self.sections = self._read_sections()
        self.symbols = self._read_symbols()

    def references(self, section: int) -> Iterator[tuple[int, Symbol, int]]:
        """Each place in a section that uses a symbol, and the offset in the symbol's section."""
        table = self._relocations.get(section)
        for place, info, addend in self._records(table, "QQq") if table else ():
            if info >> 32 >= len(self.symbols):
                raise self._elf.blob.damaged("it refers to a symbol that it lacks")
            symbol = self.symbols[info >> 32]
            # Such an addend counts from the end of its instruction.
            skew = 4 if self._is_x86 and info & 0xFFFFFFFF == _R_X86_64_PC32 else 0
            yield place, symbol, symbol.value + addend + skew

    def x86_code(self, section: int) -> bytes:
        """A section's bytes, or none for another processor."""
        return _whole(self._content(self.sections[section])) if self._is_x86 else b""

    def text_at(self, section: int, offset: int, longest: int) -> bytes:
        """The constant C string there, if it has at most `longest` bytes."""
        found = self.sections[section]
        if not found.name.startswith(b".rodata") or not 0 <= offset < found.size:
            return b""
        size = min(longest + 1, found.size - offset)
        text, end, _ = self._elf.blob.read(found.offset + offset, size).partition(b"\0")
        return text if end else b""

    @cached_property
    def _relocations(self) -> dict[int, Section]:
        return {section.info: section for section in self.sections if section.type == SHT_RELA}

    def _content(self, section: Section) -> Blob:
        return self._elf.blob.part(section.offset, section.size)

    def _records(self, section: Section, layout: str) -> Iterator[tuple[Any, ...]]:
        return self._content(section).records(self._elf.order + layout)

    def _read_sections(self) -> list[Section]:
        elf = self._elf
        if not elf.sections:
            return []
        (start,) = elf.blob.unpack(f"{elf.order}Q", _SECTIONS_AT)
        (index,) = elf.blob.unpack(f"{elf.order}H", _NAMES_INDEX_AT)
        first = elf.sections[0]
        names = _whole(elf.linked(first if index == _SHN_XINDEX else first._replace(link=index)))
        rows = elf.blob.part(start, 64 * len(elf.sections)).records(f"{elf.order}IIQQQQII16x")
        return [
            Section(
                _name(names, name),
                kind,
                flags,
                address,
                offset,
                0 if kind in (0, SHT_NOBITS) else size,
                link,
                info,
            )
            for name, kind, flags, address, offset, size, link, info in rows
        ]

    def _read_symbols(self) -> list[Symbol]:
        by_type = {section.type: index for index, section in enumerate(self.sections)}
        if SHT_SYMTAB not in by_type:
            return []
        names = _whole(self._elf.linked(self._elf.sections[by_type[SHT_SYMTAB]]))
        far: list[tuple[int, ...]] = []
        if SHT_SYMTAB_SHNDX in by_type:
            far = list(self._records(self.sections[by_type[SHT_SYMTAB_SHNDX]], "I"))
        symbols: list[Symbol] = []
        file = b""
        rows = self._records(self.sections[by_type[SHT_SYMTAB]], "IBxHQQ")
        for index, (at, info, section, value, size) in enumerate(rows):
            name, binding = _name(names, at), info >> 4
            if info & 15 == _STT_FILE:
                file = name
            if section >= _SHN_LORESERVE:
                section = far[index][0] if section == _SHN_XINDEX and index < len(far) else 0
            if section >= len(self.sections):
                raise self._elf.blob.damaged("it refers to a section that it lacks")
            source = file if binding == _STB_LOCAL else None
            symbols.append(Symbol(name, source, binding == _STB_GLOBAL, section, value, size))
        return symbols


def _whole(blob: Blob) -> bytes:
    return blob.read(0, blob.size)


def _name(names: bytes, offset: int) -> bytes:
    return names[offset : names.find(b"\0", offset)]
