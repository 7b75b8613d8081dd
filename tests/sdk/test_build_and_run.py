"""The parts of `tflibs build` and `tflibs run` that need no TensorFlow."""

import hashlib
import json

import numpy as np
import pytest

from tests.generator.support import CHECKOUT, snapshot, write_files
from tflibs.cli import main
from tflibs.sdk.arrays import compare
from tflibs.sdk.folder import install
from tflibs.sdk.progress import Progress, first_error
from tflibs.support.errors import InputError

MODEL = str(CHECKOUT / "examples/saved_model/model")
ROW = np.ones((1, 4))


@pytest.fixture
def failure(tmp_path, monkeypatch, capsys):
    """Runs a command that must give one line, and change nothing. `sdk` has a broken library."""

    def run(*arguments, code=2):
        before = snapshot(tmp_path / "here")
        assert main(list(arguments)) == code
        out, err = capsys.readouterr()
        assert not out and err.count("\n") == 1 and snapshot(tmp_path / "here") == before
        return err

    write_files(tmp_path / "here", {"sdk/lib/libtensorflow.so": "text"})
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path / "cache"))
    return run


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--sdk sdk", "is not empty"),
        ("--sdk .", "the current folder"),
        ("--sdk sdk/lib/libtensorflow.so/x", "is not a folder"),
        ("--sdk new --docker", "use `tflibs gen`"),
        ("--sdk new --tf 2.20", "--full --from wheel"),
        ("--sdk new --ops no.txt", "/here/no.txt does not exist"),
    ],
)
def test_build_refuses_before_bazel_starts(failure, flags, words):
    assert words in failure("build", MODEL, *flags.split())


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"arr_0": ROW}, "use the keys x"),
        ({}, "lacks x"),
        ({"x": ROW[0]}, "cannot be float64 [4]. Fix: give float [?, 4]"),
        ({"x": ROW.astype("S")}, "Fix: give float [?, 4]"),
        ({"x": ROW * 1e300}, "out of range"),
        ({"x": ROW.astype(object)}, "no .npz file of plain arrays"),
    ],
)
def test_run_names_what_is_wrong_with_the_inputs(failure, arrays, words):
    np.savez("in.npz", **arrays)
    assert words in failure("run", MODEL, "--sdk", "sdk", "--inputs", "in.npz")


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        ("--sdk .", 2, "is no SDK"),
        ("--sdk sdk --signature x", 2, "serving_default"),
        ("--sdk sdk --inputs sdk/lib/libtensorflow.so", 2, "no .npz file"),
        ("--sdk sdk --inputs a.npz --outputs ./a.npz", 2, "is also read"),
        ("--sdk sdk --outputs out.npz", 1, "the library cannot run"),
    ],
)
def test_run_fails_in_one_line(failure, flags, code, words):
    assert words in failure("run", MODEL, *flags.split(), code=code)


def test_run_names_an_sdk_for_another_architecture(failure, tmp_path):
    manifest = {"architecture": "s390x", "files": {}, "links": {}, "plan": {}}
    (tmp_path / "here/sdk/manifest.json").write_text(json.dumps(manifest))
    assert "for another architecture" in failure("run", MODEL, "--sdk", "sdk")


@pytest.mark.parametrize(
    ("actual", "expected", "dtype", "matches"),
    [
        ([100, 0.005], [100, 0], "float", True),
        ([100, 0.02], [100, 0], "float", False),
        ([100, 0.005], [100, 0], "double", False),
        ([np.nan, np.inf], [np.nan, np.inf], "float", True),
        ([np.nan], [1.0], "float", False),
        ([1.0], [np.inf], "float", False),
        ([[1.0]], [1.0], "float", False),
        ([2**60], [2**60 + 1], "int64", False),
        ([b"1"], [1], "string", False),
    ],
)
def test_outputs_are_compared(actual, expected, dtype, matches):
    assert (compare(np.array(actual), np.array(expected), dtype)[1] == "") == matches


def built_sdk(folder, files):
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    manifest = json.dumps({"files": hashes, "links": {}, "plan": {}})
    write_files(folder, {**files, "manifest.json": manifest})
    return folder


def test_an_sdk_is_replaced_whole_and_only_when_it_differs(tmp_path):
    old, new = (built_sdk(tmp_path / name, {f"lib/{name}": name}) for name in ("old", "new"))
    assert [install(each, tmp_path / "sdk") for each in (old, old, new)] == [True, False, True]
    assert snapshot(tmp_path / "sdk") == snapshot(new)


@pytest.mark.parametrize("name", ["lib/a", "mine.c"])
def test_the_users_files_are_never_replaced(tmp_path, name):
    built = built_sdk(tmp_path / "built", {"lib/a": "a"})
    install(built, tmp_path / "sdk")
    write_files(tmp_path / "sdk", {name: "mine"})
    with pytest.raises(InputError, match=name):
        install(built, tmp_path / "sdk")
    assert (tmp_path / "sdk" / name).read_text() == "mine"


def test_the_time_left_allows_for_cached_steps_and_a_total_that_grows():
    progress = Progress()
    progress.read("[0 / 1,000] Compiling", 0)
    # Ten minutes in all. Of each two steps that end, one uncovers another.
    for second in range(1, 301):
        progress.read(f"[{900 + second // 3} / {1000 + second // 6:,}] Compiling", second)
    assert progress.describe(300) == "1000 of 1050 steps, about 5 min left"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("ERROR: gcc failed: error executing\ngcc: error: no -fx\n", "gcc: error: no -fx"),
        ("ERROR: in a fetch:\nError in fail: \nno gcc\nERROR: again\n", "no gcc"),
        ("Loading:\nERROR: no such package\n", "no such package"),
    ],
)
def test_a_failed_build_is_named_by_its_cause(log, cause):
    assert first_error(log) == cause
