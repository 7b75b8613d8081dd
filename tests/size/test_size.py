"""`tflibs size`, on a miniature whose parts have known sizes."""

import io
import json
import random
import shutil
import sys

import pytest

from tests.size import miniature
from tests.size.miniature import EXPECTED, KIB
from tests.workspaces import run
from tflibs.cli import main
from tflibs.diagnose.size.build import objects_of
from tflibs.diagnose.size.chart import chart
from tflibs.diagnose.size.measure import measure
from tflibs.diagnose.size.owners import Owners
from tflibs.diagnose.size.parts import RUNTIME_CODE, Report, part_of_ops
from tflibs.support.errors import InputError

ARCHIVE = "bazel-bin/tf_targets/libtensorflow.a"
FOREIGN = ("unattributed", "code that is not from this build")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return miniature.build(tmp_path_factory.mktemp("optimised"), "-O2")


@pytest.fixture
def workspace(built, monkeypatch):
    monkeypatch.chdir(built)
    return built


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["size", "--json", *map(str, arguments)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def ballast(report):
    """The parts that have any, in KiB. All ballast comes in eights, and all else is less."""
    loaded = (part for part in report["parts"] if part["group"] != "not_loaded")
    sizes = {(part["group"], part["name"]): part["bytes"] // (8 * KIB) * 8 for part in loaded}
    return {key: size for key, size in sizes.items() if size}


def assert_whole(report, file):
    assert sum(part["bytes"] for part in report["parts"]) == report["bytes"] == file.stat().st_size
    assert min(part["bytes"] for part in report["parts"]) > 0


def test_the_archive_is_the_default_and_each_part_gets_its_own_bytes(workspace, report):
    found = report()
    assert found["file"] == ARCHIVE
    assert ballast(found) == EXPECTED
    assert FOREIGN not in {(part["group"], part["name"]) for part in found["parts"]}
    assert ["Add", "AddV2"] in [part["ops"] for part in found["parts"]]
    assert_whole(found, workspace / ARCHIVE)


def test_the_loaded_bytes_are_those_that_binutils_counts(workspace, report):
    text, data = run("size", ARCHIVE).splitlines()[1].split()[:2]
    assert report()["loaded_bytes"] == int(text) + int(data)


def test_a_debug_build_from_another_folder(tmp_path, report):
    workspace = miniature.build(tmp_path, "-O0", "-g")
    found = report(workspace / ARCHIVE)
    assert ballast(found) == EXPECTED
    assert "debug information" in [part["name"] for part in found["parts"]]
    assert_whole(found, workspace / ARCHIVE)


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_a_program_has_its_own_code_too(built, tmp_path, report, linker):
    if not shutil.which(f"ld.{linker}"):
        pytest.skip(f"ld.{linker} is not installed")
    program = miniature.link(built, tmp_path / "app", f"-fuse-ld={linker}", "-Wl,--gc-sections")
    found = report(program, "--workspace", built)
    assert ballast(found) == {**EXPECTED, FOREIGN: 96}
    assert_whole(found, program)


def test_a_shared_library_that_keeps_unused_code(workspace, report):
    library = workspace / "bazel-bin/tf_targets/libtensorflow.so.2.14.1"
    found = report(library)
    assert ballast(found).items() >= {**EXPECTED, ("dependencies", "zlib"): 160}.items()
    assert_whole(found, library)


def test_a_build_of_the_shared_library_alone(built, tmp_path, report):
    copy = shutil.copytree(built.parent / "execroot", tmp_path / "execroot") / miniature.BIN
    package = copy / "tf_targets"
    inputs = (package / "_archive/libtensorflow_static/check.job").read_text()
    shutil.rmtree(package / "_archive")
    library = package / "libtensorflow.so.2.14.1"
    assert main(["size", str(library)]) == 2
    (package / f"{library.name}-2.params").write_text(f"-shared\n{inputs}-lm\n")
    assert ballast(report(library))["ops", "Relu6"] == 32


def test_a_folder_inside_the_workspace_will_do(workspace, monkeypatch, report):
    (workspace / "app").mkdir()
    monkeypatch.chdir(workspace / "app")
    assert ballast(report()) == EXPECTED


@pytest.mark.parametrize(("encoding", "block"), [("utf-8", "█"), ("ascii", "#")])
def test_bars_are_as_long_as_their_parts(workspace, monkeypatch, encoding, block):
    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
    assert main(["size"]) == 0
    lines = sys.stdout.buffer.getvalue().decode(encoding).splitlines()
    bars = {line[:36].strip(): line.count(block) for line in lines}
    assert (bars["TensorFlow's core and APIs"], bars["Softmax"], bars["zlib"]) == pytest.approx(
        (52, 20, 18), abs=1
    )
    assert max(map(len, lines)) <= 110


def test_small_sets_of_ops_share_a_row_and_long_ones_are_cut():
    sets = {part_of_ops([f"Op{n}", *(f"Other{m}" for m in range(9))]): n for n in range(1, 31)}
    lines = list(chart(Report({RUNTIME_CODE: 535, **sets}), 80, blocks=False))
    rows = [(line[:36].strip(), int(line[36:].split()[0])) for line in lines[5:]]
    assert rows[:2] == [("Shared between ops", 465), ("Op30, Other0, Other1, Other2 +6", 30)]
    assert rows[-1] == ("21 smaller sets of ops", 231)
    assert sum(size for _, size in rows[1:]) == 465


@pytest.fixture
def refusal(capsys):
    def run(*arguments):
        assert main(["size", *map(str, arguments)]) == 2
        out, err = capsys.readouterr()
        assert (out, len(err.splitlines())) == ("", 1)
        return err

    return run


def test_files_that_cannot_be_divided(workspace, tmp_path, refusal):
    assert "before `strip`" in refusal(miniature.link(workspace, tmp_path / "stripped", "-s"))
    (tmp_path / "other.c").write_text("int main(void) { return 0; }")
    run("cc", "-c", "other.c", cwd=tmp_path)
    run("ar", "rcT", "thin.a", "other.o", cwd=tmp_path)
    (tmp_path / "cut.a").write_bytes((workspace / ARCHIVE).read_bytes()[:5000])
    for name, cause in {
        "other.o": "holds no lean build of TensorFlow",
        "thin.a": "thin archive",
        "cut.a": "truncated",
        "other.c": "other.c",
        "absent": "does not exist",
        "": "is a folder",
    }.items():
        assert cause in refusal(tmp_path / name)


def test_workspaces_that_lack_the_build(built, tmp_path, refusal):
    assert "does not exist" in refusal("--workspace", tmp_path / "absent")
    assert "nothing is built" in refusal("--workspace", tmp_path)
    package = tmp_path / "bazel-bin/tf_targets"
    package.mkdir(parents=True)
    assert "holds no library" in refusal("--workspace", tmp_path)
    shutil.copy(built / ARCHIVE, package)
    assert "holds no lean build" in refusal("--workspace", tmp_path)
    copy = shutil.copytree(built.parent / "execroot", tmp_path / "execroot") / miniature.BIN
    (copy / "tf_targets/libhelper.lo").unlink()
    assert "libhelper.lo is missing" in refusal(copy / "tf_targets/libtensorflow.a")


def test_a_damaged_file_is_refused_or_still_adds_up(built, tmp_path):
    owners = Owners(objects_of(built / ARCHIVE, built))
    good, file, chance = (built / ARCHIVE).read_bytes(), tmp_path / "damaged.a", random.Random(0)
    refused = 0
    for _ in range(200):
        content = bytearray(good)
        # The headers are at both ends.
        for _ in range(8):
            content[chance.randrange(-12000, 400)] = chance.choice([0, 1, 255])
        file.write_bytes(content)
        try:
            sizes = measure(file, owners)
        except InputError:
            refused += 1
        else:
            assert (sizes.total(), min(sizes.values()) >= 0) == (len(good), True)
    assert 0 < refused < 200
