"""Which types a node asks for."""

import pytest

from tests.model import protos as p
from tflibs.oplist import format_op_list
from tflibs.support.errors import InputError


@pytest.mark.parametrize(
    ("op", "attrs", "line"),
    [
        ("MatMul", {"T": p.dtype(p.FLOAT_REF)}, "MatMul T=float"),
        ("MatMul", {}, "MatMul"),
        ("MatMul", {"T": p.dtype(p.Enum(0, "DT_INVALID"))}, "MatMul"),
        ("MatMul", {"T": p.dtype(p.FLOAT), "newer": p.dtype(p.INT32)}, "MatMul T=float"),
        ("Shape", {"T": p.dtype(p.FLOAT)}, "Shape T=float out_type=int32"),
        ("Shape", {"out_type": p.dtype(p.INT64)}, "Shape out_type=int64"),
        ("Shape", {"out_type": p.placeholder("T")}, "Shape"),
        ("Parse", {}, "Parse dense_types=float|int64 sparse_types="),
        ("Parse", {"dense_types": p.dtypes()}, "Parse dense_types= sparse_types="),
        (
            "Parse",
            {"sparse_types": [(1, "list", [(6, "type", p.INT32), (6, "type", p.DOUBLE)])]},
            "Parse dense_types=float|int64 sparse_types=double|int32",
        ),
        (
            "Custom",
            {"T": p.dtype(p.FLOAT), "_T": p.dtype(p.INT32), "sizes": p.dtypes(), "s": p.string("")},
            "Custom T=float",
        ),
    ],
)
def test_one_node(read, op, attrs, line):
    assert format_op_list(read(p.graph(p.node("n", op, **attrs)))) == [line]


def test_types_add_up_over_nodes(read):
    first = p.node("a", "Shape", T=p.dtype(p.FLOAT))
    second = p.node("b", "Shape", T=p.placeholder("T"), out_type=p.dtype(p.INT64))
    assert format_op_list(read(p.graph(first, second, first))) == ["Shape out_type=int32|int64"]


@pytest.mark.parametrize(
    ("item", "name"), [(p.Enum(29, "DT_INT4"), "int4"), (p.Enum(77, "DT_NEXT"), "(77|DT_NEXT)")]
)
def test_a_type_of_a_newer_release_is_refused(read, item, name):
    with pytest.raises(InputError, match=f"data type '{name}'"):
        read(p.graph(p.node("n", "MatMul", T=p.dtype(item))))
