"""Finds every symbol that is related to the wanted ones."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from tflibs.binary import Binary, Symbol, demangle, symbol_tables
from tflibs.diagnose.symbols.declaration import Declaration, parse_declaration
from tflibs.diagnose.symbols.difference import stem
from tflibs.diagnose.symbols.wanted import Wanted


@dataclass(frozen=True)
class Relative:
    """A definition of, or a reference to, the same name with any parameters."""

    symbol: Symbol
    declaration: Declaration
    binary: Binary
    # The file, or the archive with its member.
    place: str
    architecture: str
    static: bool


@dataclass(frozen=True)
class Lookup:
    relatives: dict[Wanted, list[Relative]]
    # The files that have lost their local symbols.
    stripped: list[str]


def look_up(wanted: Collection[Wanted], binaries: Iterable[Binary]) -> Lookup:
    result = Lookup({each: [] for each in wanted}, [])
    queries = {query for each in wanted for query in each.queries}
    index = _Index(wanted)
    for binary in binaries:
        for elf in binary.elves():
            tables = symbol_tables(elf)
            if not elf.is_object and all(table.dynamic for table in tables):
                result.stripped.append(elf.name)
            # The full table repeats the dynamic one, which alone says what is exported.
            seen: set[str] = set()
            for symbol in (symbol for table in tables for symbol in table.search(queries)):
                if symbol.name in seen:
                    continue
                for each, declaration in index.related_to(symbol.name):
                    seen.add(symbol.name)
                    result.relatives[each].append(
                        Relative(
                            symbol, declaration, binary, elf.name, elf.architecture, elf.is_object
                        )
                    )
    return result


class _Index:
    """The wanted symbols, by the last part of their stems."""

    def __init__(self, wanted: Iterable[Wanted]) -> None:
        self._by_last: dict[str, list[tuple[Wanted, tuple[str, ...]]]] = {}
        for each in wanted:
            parts = stem(each.declaration)
            self._by_last.setdefault(parts[-1], []).append((each, parts))
        self._names = {each.name for each in wanted}

    def related_to(self, name: str) -> Iterator[tuple[Wanted, Declaration]]:
        # The compiler's copies of a function end in such as `.isra.0`.
        text = demangle(name if name in self._names else name.partition(".")[0])
        declaration = parse_declaration(text)
        theirs = stem(declaration)
        for each, ours in self._by_last.get(theirs[-1], ()):
            partial = each.typed and each.declaration.parameters is None
            same = ours == (theirs[-len(ours) :] if partial else theirs)
            if same and each.declaration.label == declaration.label:
                yield each, declaration
