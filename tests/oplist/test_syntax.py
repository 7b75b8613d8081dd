import random

import pytest

from tflibs.oplist import format_op_list, parse_op_list, read_op_list
from tflibs.oplist.dtypes import TYPE_NAMES
from tflibs.oplist.syntax import MAX_LIST_BYTES
from tflibs.support.errors import InputError

LINES = ["Call Tin= Tout=float", "Cast DstT=float|int32 SrcT=bool", "Relu"]
CLEAN = "\n".join(LINES) + "\n"
NEEDS = {
    "Relu": {},
    "Cast": {"SrcT": {"bool"}, "DstT": {"int32", "float"}},
    "Call": {"Tin": set(), "Tout": {"float"}},
}


def test_format():
    assert format_op_list(NEEDS) == LINES


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  # Exp T=half\n\n"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("=", " = ").replace("|", " | "),
        CLEAN.replace("|", ", "),
        CLEAN.replace("float", "DT_FLOAT"),
        CLEAN.replace("float", "float32").replace("bool", "bool_ref"),
        CLEAN + "\ufeff" + CLEAN,
        ",".join(LINES),
        "; ".join(LINES),
        " ".join(LINES),
        repr(LINES),
        "\n".join(f"- \u201c{line}\u201d" for line in LINES),
        'Call Tout="float" Tin= Relu Cast DstT=float SrcT=bool, Cast SrcT=bool DstT=int32',
    ],
)
def test_lists_as_people_type_them(text):
    assert parse_op_list(text, "ops.txt") == NEEDS


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(tmp_path, encoding):
    path = tmp_path / "ops.txt"
    path.write_bytes(f"# mod\u00e8le\n{CLEAN}".encode(encoding))
    assert read_op_list(path) == NEEDS


def test_a_bare_op_outranks_a_typed_one():
    assert parse_op_list("Relu T=float\nRelu", "ops.txt") == {"Relu": {}}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Relu T=flaot", "unknown type 'flaot'. Fix: use the nearest type, float"),
        ("Relu T = flaot", "unknown type 'flaot'"),
        ("Relu T=float|Zzz", "unknown type 'Zzz'. Fix: use one of bfloat16, bool"),
        ("T=float", "'T=' follows no op"),
        ("Relu T==float", "'=' follows no attribute"),
        ("Relu 1T=float", "'1T' is no attribute name"),
        ("tf.nn.relu", "'tf.nn.relu' is no op name"),
        ("Re\x1blu", r"'Re\x1blu' is no op name"),
        ("A" * 500, f"'{'A' * 60}...' is no op name"),
    ],
)
def test_mistakes_are_named_with_their_line(line, expected):
    with pytest.raises(InputError) as caught:
        parse_op_list(f"Exp T=half\r\n\r\n{line}", "ops.txt")
    assert f"ops.txt, line 3: {expected}" in str(caught.value)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (None, "does not exist"),
        (b"", "names no op"),
        (b"# Relu\n", "names no op"),
        (b"\x08\x01\x12\x04Relu", "binary file"),
        (b"\n" * (MAX_LIST_BYTES + 1), "over 1 MiB"),
    ],
    ids=["missing", "empty", "comment", "binary", "large"],
)
def test_files_that_are_no_list(tmp_path, content, expected):
    path = tmp_path / "ops.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=expected):
        read_op_list(path)


def test_what_is_formatted_is_read_back():
    rng = random.Random(1)

    def some(items):
        return rng.sample(items, rng.randint(0, 3))

    for _ in range(200):
        needs = {
            op: {
                name: frozenset(some(list(TYPE_NAMES.values())))
                for name in some(["T", "dtype", "Tin", "float"])
            }
            for op in some(["Relu", "_Send", "Addons>Gelu", "Half", "lower"])
        }
        assert parse_op_list("\n".join(format_op_list(needs)), "ops.txt") == needs


def test_mutations_give_a_list_or_a_refusal(tmp_path):
    rng = random.Random(1)
    path = tmp_path / "ops.txt"
    outcomes = set()
    for _ in range(500):
        data = bytearray(CLEAN.encode(rng.choice(["utf-8", "utf-16"])))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data))
            data[start : start + rng.randint(0, 2)] = rng.randbytes(rng.randint(0, 2))
        path.write_bytes(data)
        try:
            needs = read_op_list(path)
        except InputError as error:
            assert str(error).isprintable()
            outcomes.add("refused")
        else:
            assert parse_op_list("\n".join(format_op_list(needs)), "ops.txt") == needs
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
