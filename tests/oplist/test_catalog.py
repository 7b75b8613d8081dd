import json

import pytest

from tflibs.oplist import Catalog, catalog, catalog_versions, load_catalog, parse_op_list
from tflibs.oplist.op_defs import OpDefs
from tflibs.support import resources
from tflibs.support.errors import InputError

OPS = {
    "MatMul": {
        "attrs": {"T": None},
        "kernels": {"real.cc": {"T": "float double"}, "complex.cc": {"T": "complex64"}},
    },
    "Shape": {
        "attrs": {"T": None, "out_type": "int32"},
        "kernels": {"a.cc": {"T": "float", "out_type": "int32"}, "b.cc": {"out_type": "int64"}},
    },
    "Parse": {"attrs": {"sparse": "", "dense": "float int64", "unset": "INVALID"}},
    "NoOp": {"attrs": {}, "kernels": {"no_op.cc": {}}},
    "CudnnRNN": {"attrs": {"T": None}, "refused": "it has no CPU kernel"},
    "Fact": {"attrs": {}, "refused": "it needs more"},
}


DEFS = OpDefs(type_lists={"Parse": ["sparse", "dense"]})


def require(text):
    return Catalog("2.14.1", OPS, DEFS).require(parse_op_list(text, "ops.txt"), "ops.txt")


def test_defaults():
    attrs = Catalog("2.14.1", OPS).type_attrs
    assert attrs["Shape"] == {"T": None, "out_type": ("int32",)}
    assert attrs["Parse"] == {"sparse": (), "dense": ("float", "int64"), "unset": None}


@pytest.mark.parametrize(
    "text", ["MatMul", "MatMul T=float|complex64", "Shape T=string", "Parse sparse= dense=half"]
)
def test_accepted(text):
    assert require(text) is None


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("matmul Zzz", ["2 ops", "2.14.1", "matmul (nearest: MatMul)", "Zzz,", "custom op"]),
        (" ".join(f"Z{index}" for index in range(25)), ["25 ops", "and 15 more"]),
        ("Shape outtype=int32", ["no type attribute outtype", "nearest one, out_type"]),
        ("Shape x=int32", ["use T or out_type"]),
        ("NoOp T=float", ["write NoOp alone"]),
        (
            "CudnnRNN MatMul Fact",
            ["CudnnRNN (it has no CPU kernel), Fact (it needs more)", "--full", "export"],
        ),
        (
            "MatMul T=float|string Shape out_type=bool",
            ["MatMul T=string (its kernels take complex64, double, float)", "Shape out_type=bool"],
        ),
    ],
)
def test_refused(text, parts):
    with pytest.raises(InputError) as caught:
        require(text)
    for part in ["ops.txt", *parts]:
        assert part in str(caught.value)


@pytest.fixture
def rules(tmp_path, monkeypatch):
    for folder in ("v2_14_1", "v2_9_0"):
        path = tmp_path / "private" / "lean" / folder / "op_map.bzl"
        path.parent.mkdir(parents=True)
        path.write_text(
            f'"""A map."""\n\nOPS = {json.dumps(OPS).replace("null", "None")}\n', encoding="utf-8"
        )
    for module in (catalog, resources):
        monkeypatch.setattr(module, "rules_dir", lambda: tmp_path)
    monkeypatch.setattr(catalog, "read_op_defs", lambda folder: DEFS)
    load_catalog.cache_clear()
    yield
    load_catalog.cache_clear()


def test_loading(rules):
    assert catalog_versions() == ["2.9.0", "2.14.1"]
    assert load_catalog("2.14.1").type_attrs == Catalog("2.14.1", OPS).type_attrs
    assert load_catalog("2.14.1") is load_catalog("2.14.1")


def test_a_release_without_a_map(rules):
    with pytest.raises(InputError, match=r"1\.8\.0 has no lean build.*--tf 2\.14\.1"):
        load_catalog("1.8.0")


@pytest.mark.parametrize(
    "text", ["MatMul T=", "MatMul T=[] Relu", 'MatMul T="|"', "Cast SrcT= DstT=bool"]
)
def test_only_a_list_of_types_may_be_empty(text):
    real = load_catalog("2.14.1")
    real.require(parse_op_list("PartitionedCall Tin= Tout=", "ops.txt"), "ops.txt")
    with pytest.raises(InputError, match=r"T= names no type.*as in \w*T=float"):
        real.require(parse_op_list(text, "ops.txt"), "ops.txt")
