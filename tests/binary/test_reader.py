"""The reader agrees with binutils, and with what was put into the files."""

import io
import random
import shutil
import subprocess
import zipfile

import pytest

from tests.binary.support import (
    archive_of,
    compile_to,
    synthetic_fatbin,
    synthetic_object,
    without_sections,
)
from tflibs.binary.blob import Blob
from tflibs.binary.demangler import demangle
from tflibs.binary.elf import Elf
from tflibs.binary.fatbin import DeviceCode, device_code
from tflibs.binary.files import binaries_in
from tflibs.binary.linkage import Version, read_linkage
from tflibs.binary.symbols import symbol_tables


def elf_of(data):
    return Elf(Blob.of(io.BytesIO(data), "sample"))


def names_in(*paths):
    with binaries_in(paths) as binaries:
        return [elf.name for binary in binaries for elf in binary.elves()]


def test_the_symbols_of_the_cxx_runtime_are_those_that_nm_lists():
    path = subprocess.check_output(["g++", "-print-file-name=libstdc++.so.6"], text=True).strip()
    listed = subprocess.check_output(["nm", "-D", path], text=True).splitlines()
    expected = {(line.split()[-1].partition("@")[0], line[0] != " ") for line in listed}
    with open(path, "rb") as file:  # noqa: PTH123
        table = symbol_tables(Elf(Blob.of(file, path)))[0]
        assert {(symbol.name, symbol.defined) for symbol in table} == expected


def test_what_can_be_linked(samples):
    def linkable(name):
        tables = symbol_tables(elf_of((samples / name).read_bytes()))
        return {each.name for table in tables for each in table if each.defined and each.linkable}

    assert linkable("libsample.so") == {"run", "long_name_that_ends_in_run", "SAMPLE_1"}
    assert linkable("a_member_with_a_long_name.o") == {
        "run",
        "long_name_that_ends_in_run",
        "hidden",
    }


@pytest.mark.parametrize("change", [bytes, without_sections])
def test_linkage_and_versions(samples, change):
    elf = elf_of(change((samples / "libsample.so").read_bytes()))
    linkage, table = read_linkage(elf), symbol_tables(elf)[0]
    assert (linkage.soname, linkage.runpath) == ("libsample.so.1", ("$ORIGIN", "/opt/x"))
    assert "libc.so.6" in linkage.needed
    assert linkage.own_versions == {"SAMPLE_1"}
    undefined = {symbol.name: symbol for symbol in table.undefined()}
    assert undefined["puts"].version.library == "libc.so.6"
    assert undefined["optional"].weak and not undefined["puts"].weak
    # The linker stores `run` inside the longer name.
    assert [(s.name, s.version) for s in table.defined_among({b"run", b"puts"})] == [
        ("run", Version("SAMPLE_1"))
    ]
    assert {s.name for s in table.search([[b"run"]])} == {"run", "long_name_that_ends_in_run"}


def test_a_library_with_only_the_old_hash_table_and_no_sections(tmp_path):
    path = compile_to(tmp_path / "a.so", "int only;", "-Wl,--hash-style=sysv", language="c")
    (table,) = symbol_tables(elf_of(without_sections(path.read_bytes())))
    assert "only" in {symbol.name for symbol in table}


@pytest.mark.parametrize("is_64", [False, True])
@pytest.mark.parametrize("order", "<>")
def test_a_search_finds_what_a_scan_finds(is_64, order, monkeypatch):
    for module in ("blob", "symbols"):
        monkeypatch.setattr(f"tflibs.binary.{module}.CHUNK_BYTES", 300)
    rng = random.Random(7)

    def word(longest):
        return "".join(rng.choices("abc", k=rng.randint(1, longest)))

    names = [word(150) for _ in range(100)]
    (table,) = symbol_tables(elf_of(synthetic_object(names, is_64=is_64, order=order)))
    assert [symbol.name for symbol in table] == names
    for _ in range(30):
        queries = [[word(9), word(4)] for _ in range(2)]
        expected = [n for n in names if any(all(part in n for part in q) for q in queries)]
        found = table.search([[part.encode() for part in query] for query in queries])
        assert [symbol.name for symbol in found] == expected


def test_find_all_across_chunks(monkeypatch):
    monkeypatch.setattr("tflibs.binary.blob.CHUNK_BYTES", 7)
    data = bytes(random.Random(3).choices(b"ab", k=500))
    expected = [index for index in range(500) if data.startswith(b"aba", index)]
    assert list(Blob.of(io.BytesIO(data), "").find_all(b"aba")) == expected


def test_an_object_with_more_sections_than_its_header_can_count(tmp_path):
    source = "".join(f'.section .s{index},"a"\n' for index in range(65300))
    source += ".globl last\nlast: .byte 7\n"
    elf = elf_of(compile_to(tmp_path / "many.o", source, language="assembler").read_bytes())
    assert [symbol.defined for symbol in symbol_tables(elf)[0].search([[b"last"]])] == [True]
    assert [blob.head(9) for blob in elf.sections_named(".s65299")] == [b"\7"]


def test_gnu_thin_and_bsd_archives(samples, tmp_path):
    name = "a_member_with_a_long_name.o"
    gnu = samples / "libsample.a"
    assert names_in(gnu) == [f"{gnu}({name})", f"{gnu}(b.o)"]
    thin = archive_of(tmp_path / "thin.a", samples / name, flags="rcsT")
    assert names_in(thin) == [f"{thin}({samples / name})"]
    content = name.encode() + b"\0" + (samples / name).read_bytes()
    header = f"{f'#1/{len(name) + 1}':48}{len(content):<10}`\n".encode()
    (bsd := tmp_path / "bsd.a").write_bytes(b"!<arch>\n" + header + content)
    assert names_in(bsd) == [f"{bsd}({name})"]


def test_a_folder_gives_each_binary_once(samples, tmp_path):
    shutil.copy(samples / "libsample.so", tmp_path / "libsample.so.1")
    (tmp_path / "libsample.so").symlink_to("libsample.so.1")
    (tmp_path / "libgone.so").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "libscript.so").write_text("INPUT(libsample.so.1)")
    assert names_in(tmp_path, tmp_path / "libsample.so") == [f"{tmp_path}/libsample.so.1"]


def test_a_wheel_is_unpacked_inside_its_folder_and_removed(samples, tmp_path):
    wheel = tmp_path / "sample.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("sample/__init__.py", "")
        zipped.writestr("../up.so", (samples / "libsample.so").read_bytes())
    with binaries_in([wheel]) as (binary,):
        assert binary.name == f"{wheel}:up.so"
        assert binary.path.exists()
    assert not binary.path.exists()


def test_device_code():
    section = synthetic_fatbin("sm_75", "compute_80") + bytes(24) + synthetic_fatbin("sm_120")
    codes = device_code(elf_of(synthetic_object([], sections={".nv_fatbin": section})))
    assert list(map(str, sorted(codes))) == ["sm_75", "compute_80", "sm_120"]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc 12 or newer")
def test_device_code_from_nvcc(tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    targets = ["arch=compute_80,code=[sm_80,compute_80]", "arch=compute_90a,code=sm_90a"]
    flags = [f"-gencode={target}" for target in targets]
    subprocess.run(["nvcc", "-c", *flags, "k.cu"], cwd=tmp_path, check=True)
    codes = device_code(elf_of((tmp_path / "k.o").read_bytes()))
    assert set(map(str, codes)) == {"sm_80", "compute_80", "sm_90a"}


@pytest.mark.parametrize(
    ("code", "gpus"),
    [
        (DeviceCode((8, 0), ptx=False), [(8, 0), (8, 6)]),
        (DeviceCode((8, 6), ptx=True), [(8, 6), (9, 0), (12, 0)]),
        (DeviceCode((9, 0), ptx=True, exact=True), [(9, 0)]),
    ],
)
def test_which_gpus_run_which_code(code, gpus):
    assert list(filter(code.runs_on, [(7, 5), (8, 0), (8, 6), (9, 0), (12, 0)])) == gpus


def test_the_demangler():
    assert demangle("_ZN1a1bEi") == "a::b(int)"
    for name in ("i", "TF_Version", "_Znot", "_Z1f\0", "_Z1f\udcff", "_Z1f" + "P" * 10**5 + "i"):
        assert demangle(name) == name
    assert demangle("_Z1f" + "P" * 8000 + "i").endswith(("*)", "Pi"))
