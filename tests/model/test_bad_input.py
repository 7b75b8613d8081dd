"""What is not a model gets one line with a cause and a fix."""

import os
import random
from pathlib import Path

import pytest

from tests.model import protos as p
from tflibs.model import binary, limits, read_model
from tflibs.oplist import format_op_list, parse_op_list
from tflibs.support.errors import InputError


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("m.H5", b"\x89HDF\r\n\x1a\n", "Keras HDF5"),
        ("m.keras", b"PK\x03\x04" + bytes(26) + b"metadata.json", "Keras archive"),
        ("m.tflite", b"\x1c\x00\x00\x00TFL3", "TensorFlow Lite"),
        ("m.onnx", b"\x08\x07\x12\x07pytorch", "ONNX"),
        ("checkpoint", b'model_checkpoint_path: "ckpt-1"\n', "checkpoint"),
        ("ckpt-1.index", bytes(40) + bytes.fromhex("57fb808b247547db"), "checkpoint"),
    ],
)
def test_other_formats_by_content_name_and_folder(write, refusal, name, content, kind):
    by_name = write(b"junk", f"folder/{name}")
    for path in (write(content, "disguised.pb"), by_name, by_name.parent):
        message = refusal(path)
        assert kind in message
        assert '.export("FOLDER")' in message
        assert ("tf.saved_model.save" in message) != kind.startswith("Keras")


def test_keras_weights_are_no_model(write, refusal):
    assert "load_weights" in refusal(write(b"\x89HDF\r\n\x1a\n", "m.weights.h5"))


def test_a_checkpoint_by_its_prefix(write, refusal):
    assert "training checkpoint" in refusal(write(b"junk", "ckpt-1.index").with_suffix(""))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "is empty"),
        (b"\x08\x01", "holds no ops"),
        (b"\x1f\x8b\x08", "unpack it"),
        (b"version https://git-lfs.example/spec/v1\n", "git lfs pull"),
        (b"<!doctype html>", "no TensorFlow model"),
        (b"\xff" * 100, "has no end"),
        (b"node {\n op: }", "goes wrong in line 2"),
        (b'node {\n\n op: "Relu', "goes wrong in line 3"),
        (b'node { op: "Relu"', "goes wrong in line 1"),
        (b'node { name: "n" }', "has no op"),
        (b"node { op { } }", "goes wrong in line 1"),
        (b"node { op: 5 }", "goes wrong in line 1"),
        (b'node { attr: "T" }', "goes wrong in line 1"),
        (b"node { x {" + b"x {" * 5000, "levels of nesting"),
        (b"\x0a\x02\x12\x05", "cannot be decoded"),
        (p.binary(p.graph(p.node("n", "\x1b[2J\n"))), r"'\x1b[2J\n' is neither an op"),
        (p.binary(p.graph(p.call("n", "gone"))), "function 'gone'"),
    ],
)
def test_bad_content(write, refusal, content, expected):
    assert expected in refusal(write(content))


def test_paths_that_hold_no_model(tmp_path, write, refusal):
    assert "does not exist" in refusal(tmp_path / "line\nbreak")
    assert "is no SavedModel" in refusal(tmp_path)
    assert "frozen.pb is a frozen GraphDef" in refusal(write(b"", "a/frozen.pb").parent)
    assert "is a folder" in refusal(write(b"", "b/saved_model.pb/file").parents[1])


def test_a_nearby_saved_model_is_suggested(write, refusal):
    folder = write(p.binary(p.SAMPLE), "served/0001/saved_model.pb").parent
    variables = write(b"", "served/0001/variables/variables.index").parent
    assert f"such as {folder}." in refusal(folder.parent)
    assert f"such as {folder}." in refusal(variables)


def test_an_unreadable_file(write, refusal, monkeypatch):
    def deny(*args, **kwargs):
        raise PermissionError(13, "Permission denied")

    file = write(p.binary(p.SAMPLE))
    monkeypatch.setattr(Path, "open", deny)
    assert "Permission denied" in refusal(file)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_opened(tmp_path, refusal):
    os.mkfifo(tmp_path / "saved_model.pb")
    assert "is a pipe" in refusal(tmp_path)


def test_every_truncation_of_a_saved_model_is_noticed(write, encode, refusal):
    data = encode(p.SAMPLE).rstrip()
    for size in range(1, len(data), 1 + len(data) // 300):
        assert "truncated" in refusal(write(data[:size]))


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("MAX_FILE_BYTES", "bytes"),
        ("MAX_NODES", "nodes"),
        ("MAX_ENTRIES", "entries in one list"),
        ("MAX_NAME_BYTES", "bytes in one name"),
    ],
)
def test_limits(read, monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 1)
    monkeypatch.setattr(binary, "_PIECE_BYTES", 1)
    with pytest.raises(InputError, match=f"over the limit of 1 {unit}"):
        read(p.SAMPLE)


def test_deep_nesting(read):
    value = p.func("MatMul")
    for _ in range(limits.MAX_DEPTH // 2):
        value = p.func("MatMul", f=value)
    with pytest.raises(InputError, match="levels of nesting"):
        read(p.graph(p.node("n", "Map", f=value)))


def test_mutations_give_a_list_or_a_refusal(write, encode, catalog):
    rng = random.Random(1)
    original = encode(p.SAMPLE)
    outcomes = set()
    for _ in range(500):
        data = bytearray(original)
        for _ in range(rng.randint(1, 3)):
            start, other = rng.randrange(len(data)), rng.randrange(len(data))
            patch = rng.choice([rng.randbytes(1), b"", data[other : other + rng.randint(1, 20)]])
            data[start : start + rng.choice([0, len(patch), 5])] = patch
        try:
            needs = read_model(write(data), catalog)
        except InputError as error:
            assert str(error).isprintable()
            outcomes.add("refused")
        else:
            assert parse_op_list("\n".join(format_op_list(needs)), "list") == needs
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
