"""A symbol to look for, and the bytes that its mangled relatives must hold."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from tflibs.binary.demangler import demangle
from tflibs.diagnose.symbols.declaration import Declaration, bare, parse_declaration
from tflibs.diagnose.symbols.difference import moved_paths
from tflibs.support.errors import InputError

MAX_NAME_CHARS = 100_000

_PREAMBLE = re.compile(r".*?undefined (?:reference to|symbol:?) ", re.IGNORECASE)
_QUOTES = "`'\"\u2018\u2019\u201c\u201d "
# Mangling abbreviates these, or they differ between the builds that are compared.
_UNSTABLE = re.compile(
    r"std|absl|lts_\w+|__\w*\d|(basic_)?(string|string_view|[io]+stream)|allocator|char_traits"
    r"|optional|variant|any|nullptr_t"
    r"|void|bool|char|w?char\d*_t|short|int|long|(un)?signed|float|double|half|decimal\d+"
)
# Words that demanglers add inside template arguments.
_NOT_SPELT = re.compile(
    r"const|volatile|true|false|_\w+|abi|cxx11|lambda\d*|unnamed\d*|decltype|noexcept|operator"
)
_LABELS = {"vtable for ": "_ZTV", "typeinfo for ": "_ZTI", "typeinfo name for ": "_ZTS"}
_OPERATORS = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        "new:nw new[]:na delete:dl delete[]:da <<:ls >>:rs ==:eq !=:ne <:lt >:gt <=:le >=:ge =:aS "
        "():cl []:ix ->:pt +=:pL -=:mI /:dv !:nt ++:pp --:mm",
    )
)


@dataclass(frozen=True)
class Wanted:
    # As it is in a symbol table; empty where only the declaration is known.
    name: str
    declaration: Declaration
    # Whether a person may have left out scopes and parameters.
    typed: bool = False

    @classmethod
    def of_symbol(cls, name: str) -> Wanted:
        return cls(name, parse_declaration(demangle(name)))

    @classmethod
    def of_text(cls, text: str) -> Wanted:
        """From the command line, perhaps with a linker's words and quotes around it."""
        if len(text) > MAX_NAME_CHARS:
            raise InputError(
                f"the symbol is over {MAX_NAME_CHARS} characters long, the limit",
                "give one name; `tflibs explain` reads whole logs",
            )
        text = " ".join(text.encode(errors="replace").decode().split())
        if text.strip(_QUOTES).startswith("?"):
            raise InputError("that is a name of MSVC's", "look for it with `dumpbin /exports`")
        text = text[match.end() if (match := _PREAMBLE.match(text)) else 0 :]
        text = text.partition("@")[0].partition(", version ")[0].strip(_QUOTES)
        # Apple's tools add an underscore.
        text = text.removeprefix("_") if text.startswith("__Z") else text
        if text.startswith("_Z") and text.isprintable():
            return cls.of_symbol(text)
        declaration = parse_declaration(text)
        if not re.search(r"\w", declaration.path[-1]) or not text.isprintable():
            raise InputError(
                f"{text[:60]!r} is no symbol", "give a mangled or demangled name, in quotes"
            )
        return cls(text if re.fullmatch(r"[\w.$]+", text) else "", declaration, typed=True)

    @cached_property
    def queries(self) -> tuple[tuple[bytes, ...], ...]:
        """For `SymbolTable.search`. A C name and a global C++ one are each other's relatives."""
        path, label = self.declaration.path, _LABELS.get(self.declaration.label)
        queries = [parts for each in moved_paths(path) if (parts := _mangled_parts(each))]
        if len(path) == 1 and not label and re.fullmatch(r"[\w.$]+", path[0]):
            queries = [[path[0]]]
        if label:
            queries = [[label, *parts] for parts in queries or [[]]]
        if self.name and not any(all(part in self.name for part in parts) for parts in queries):
            queries.append([self.name])
        return tuple(tuple(part.encode() for part in parts) for parts in queries or [["_Z"]])


def _mangled_parts(path: tuple[str, ...]) -> list[str]:
    """The name's own part, then its scopes, then the names in its template arguments."""
    *scopes, last = path
    runs = [""]
    for scope in scopes:
        runs[-1] += _spelt(bare(scope))
        if not _spelt(scope):
            runs.append("")
    name = bare(last)
    if scopes and name.lstrip("~") == bare(scopes[-1]):
        own = runs[-1] and runs[-1] + ("D" if name.startswith("~") else "C")
    elif name.startswith("operator") and (code := _OPERATORS.get(name[len("operator") :].strip())):
        own = (runs[-1] if scopes else "_Z") + code
    else:
        own = _spelt(name)
    arguments = " ".join(part.partition("<")[2] for part in path)
    words = re.findall(r"\b[A-Za-z_]\w*", arguments)
    inner = [_spelt(word) for word in words if not _NOT_SPELT.fullmatch(word)]
    return list(dict.fromkeys(filter(None, [own, *reversed(runs), *inner])))


def _spelt(name: str) -> str:
    """An identifier as mangling spells it; nothing for other text."""
    plain = name.isidentifier() and not _UNSTABLE.fullmatch(name)
    return f"{len(name.encode())}{name}" if plain else ""
