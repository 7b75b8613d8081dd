"""Seeded properties of the name parser, with the C++ runtime's symbols as real names."""

import random
import subprocess
from contextlib import suppress

from tflibs.binary.demangler import demangle
from tflibs.binary.symbols import symbol_tables
from tflibs.diagnose.loader import Loader
from tflibs.diagnose.symbols.causes import is_exported
from tflibs.diagnose.symbols.declaration import Declaration, parse_declaration
from tflibs.diagnose.symbols.lookup import look_up
from tflibs.diagnose.symbols.wanted import Wanted
from tflibs.support.errors import InputError

PIECES = ["a", "B", "::", "<", ">", "(", ")", ", ", " ", "*", "&", "const", "operator", "[abi:x]"]
PIECES += ["~", "tsl::", "vtable for ", "_Z", "1", "\udcff", "\0", "'", "@", "é"]


def test_a_symbol_is_found_by_the_name_that_binutils_prints():
    runtime = Loader().find("libstdc++.so.6").binary
    names = sorted(
        symbol.name
        for elf in runtime.elves()
        for symbol in symbol_tables(elf)[0]
        if symbol.defined and demangle(symbol.name) != symbol.name
    )
    sample = random.Random(1).sample(names, 250)
    texts = subprocess.check_output(["c++filt", *sample], text=True).splitlines()
    # A linker prints the short names of the standard library's types.
    texts += subprocess.check_output(["c++filt", "--no-verbose", *sample], text=True).splitlines()
    wanted = [*map(Wanted.of_text, texts)]
    found = look_up(set(wanted), [runtime])
    assert [str(each.declaration) for each in wanted if not is_exported(each, found[each])] == []


def test_the_parts_of_a_hard_declaration():
    text = "p<int, int> const& a::B<void (*)(int, int)>::operator()<c>(d<e, f>, g (&)[2]) const"
    assert parse_declaration(text) == Declaration(
        "", ("a", "B<void(*)(int, int)>", "operator()<c>"), ("d<e, f>", "g(&)[2]"), " const"
    )


def test_any_text_is_a_name_or_bad_input():
    rng, accepted = random.Random(2), 0
    for _ in range(3000):
        with suppress(InputError):
            wanted = Wanted.of_text("".join(rng.choices(PIECES, k=rng.randint(0, 12))))
            assert all(part and b"\0" not in part for query in wanted.queries for part in query)
            accepted += 1
    assert accepted > 1000
