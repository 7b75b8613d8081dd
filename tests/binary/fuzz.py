"""Coverage-guided fuzzing of the binary parsers, and of the parser of symbols' names.

    pip install atheris
    python -m tests.binary.fuzz -max_total_time=30

Any outcome but an answer or an `InputError` is a fault. The flags are libFuzzer's.
"""

import io
import sys
import tempfile
import zipfile
from contextlib import nullcontext, suppress
from pathlib import Path

from tests.binary import support

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(include=["tflibs"]) if __name__ == "__main__" else nullcontext():
    from tflibs.binary.fatbin import device_code
    from tflibs.binary.files import binaries_in
    from tflibs.binary.linkage import read_linkage
    from tflibs.binary.symbols import symbol_tables
    from tflibs.diagnose.doctor.ops import embedded_ops
    from tflibs.diagnose.symbols.causes import SearchedFiles, why_undefined
    from tflibs.diagnose.symbols.lookup import look_up
    from tflibs.diagnose.symbols.wanted import Wanted
    from tflibs.support.errors import InputError

NAMES = ["_ZN10tensorflow3RunERKSsi", "_ZN10tensorflow3RunB5cxx11IiEEvT_", "run"]
WANTED = [Wanted.of_text(text) for text in ("tensorflow::Run(long)", "run")]


def seeds(folder):
    """Small files of each kind that is parsed."""
    (folder / "versions").write_text("V1 { global: *; };")
    flags = f"-Wl,-z,noseparate-code,-z,norelro,-rpath,$ORIGIN,--version-script={folder}/versions"
    source = (
        'int puts(const char*); int run(void) { return puts("tflibs-ops:1\\nAbs T=float\\n"); }'
    )
    linked = support.compile_to(folder / "a.so", source, flags, "-nostartfiles", language="c")
    sections = {".nv_fatbin": support.synthetic_fatbin("sm_75", "compute_80")}
    member = folder / "a_member_with_a_long_name.o"
    member.write_bytes(support.synthetic_object(NAMES, sections=sections))
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(zipfile.ZipInfo("a/a.o"), member.read_bytes(), zipfile.ZIP_DEFLATED)
    return [
        linked.read_bytes(),
        support.without_sections(linked.read_bytes()),
        member.read_bytes(),
        support.synthetic_object(NAMES, is_64=False, order=">"),
        support.archive_of(folder / "a.a", member).read_bytes(),
        wheel.getvalue(),
    ]


def exercise(data, path):
    """Whether the bytes were read to the end as a binary."""
    # A thin archive names other files, and random names are not to be opened.
    if data.startswith(b"!<thin>"):
        return False
    with suppress(InputError):
        assert Wanted.of_text(data[:200].decode(errors="surrogateescape")).queries
    path.write_bytes(data)
    with suppress(InputError), binaries_in([path]) as binaries:
        for binary in binaries:
            for elf in binary.elves():
                read_linkage(elf)
                device_code(elf)
                for table in symbol_tables(elf):
                    list(table.undefined())
                    list(table.defined_among({b"run"}))
            embedded_ops(binary)
        for wanted, relatives in look_up(WANTED, binaries).items():
            assert why_undefined(wanted, relatives, SearchedFiles((), ()))
        return True
    return False


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (corpus := folder / "corpus").mkdir()
        for index, seed in enumerate([*seeds(folder), b"void a::B<c>::operator<(const d&) const"]):
            (corpus / str(index)).write_bytes(seed)
        arguments = [*sys.argv, "-timeout=5", str(corpus)]
        atheris.Setup(arguments, lambda data: exercise(data, folder / "input"))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
