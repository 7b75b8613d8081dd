"""Strings in .npz files keep every byte."""

import random
import zipfile

import numpy as np
import pytest

from tflibs.sdk.npz import read_npz, write_npz
from tflibs.support.errors import InputError


@pytest.mark.parametrize("seed", range(40))
def test_any_strings_are_written_and_read_whole(tmp_path, seed):
    chance = random.Random(seed)
    shape, lengths = chance.choice([(), (0,), (3,), (2, 2)]), chance.choice([[3], [0, 1, 4]])
    texts = [bytes(chance.choices(b"\0\0a\xff", k=chance.choice(lengths))) for _ in range(4)]
    array = np.array(texts[: int(np.prod(shape))], object).reshape(shape)
    write_npz(tmp_path / "a.npz", {"s": array})
    assert read_npz(tmp_path / "a.npz")["s"].tolist() == array.tolist()
    assert np.load(tmp_path / "a.npz", allow_pickle=True)["s"].tolist() == array.tolist()


@pytest.mark.parametrize(
    ("array", "texts"),
    [
        (np.array([b"ab", b"c"], "S10"), [b"ab", b"c"]),
        (np.array([b"\0\1\2", b"\3"]), [b"\0\1\2", b"\3"]),
        (np.array(["é", ""]), ["é".encode(), b""]),
        (np.array([b"a\0\0"], "V3"), [b"a\0\0"]),
        (np.array([["a", b"b\0"], [b"c", b""]], object).T, [[b"a", b"c"], [b"b\0", b""]]),
    ],
)
def test_each_form_of_strings_is_read(tmp_path, array, texts):
    np.savez_compressed(tmp_path / "a.npz", s=array)
    assert read_npz(tmp_path / "a.npz")["s"].tolist() == texts


def test_binary_strings_that_numpy_has_cut_are_refused(tmp_path):
    np.savez(tmp_path / "a.npz", s=[np.int32(3).tobytes()])
    with pytest.raises(InputError, match="dtype=object"):
        read_npz(tmp_path / "a.npz")


def test_reading_objects_runs_no_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    np.savez(tmp_path / "a.npz", s=np.array([MakesFolder()]))
    with pytest.raises(InputError, match="plain arrays"):
        read_npz(tmp_path / "a.npz")
    assert not (tmp_path / "ran").exists()


def test_a_damaged_array_of_objects_gives_no_other_error(tmp_path):
    np.save(tmp_path / "s.npy", np.array([b"one\0", "two"], object))
    whole, chance, refused = (tmp_path / "s.npy").read_bytes(), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(128, len(whole))] = chance.randrange(256)
        with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
            archive.writestr("s.npy", damaged)
        try:
            assert {type(x) for x in read_npz(tmp_path / "a.npz")["s"]} == {bytes}
        except InputError:
            refused += 1
    assert refused > 50


def test_a_replaced_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "private.npz").touch(0o600)
    write_npz(path, {"x": np.ones(2)})
    assert path.stat().st_mode & 0o777 == 0o600 and list(tmp_path.iterdir()) == [path]
