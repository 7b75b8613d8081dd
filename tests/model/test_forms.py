"""The ways in which one model can be stored and named."""

import mmap
import tracemalloc

import pytest

from tests.model import protos as p
from tflibs.model import binary, read_model
from tflibs.oplist import format_op_list


@pytest.mark.parametrize("name", ["saved_model.pb", "saved_model.pbtxt"])
def test_a_folder_or_its_file(write, encode, catalog, name):
    file = write(encode(p.SAMPLE), f"it's a model/{name}")
    assert format_op_list(read_model(file, catalog)) == p.SAMPLE_OPS
    assert format_op_list(read_model(file.parent, catalog)) == p.SAMPLE_OPS


def test_content_outranks_the_name(write, encode, catalog):
    assert format_op_list(read_model(write(encode(p.SAMPLE), "m.h5"), catalog)) == p.SAMPLE_OPS


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_as_editors_save_it(write, catalog, encoding, line_end):
    text = f'\n# caf\u00e9 "{{\n{p.text(p.SAMPLE)}# end'.replace("\n", line_end)
    assert format_op_list(read_model(write(text.encode(encoding)), catalog)) == p.SAMPLE_OPS


def test_the_whole_text_syntax(write, catalog):
    text = rb"""
        node: [{op: 'M\141t' "M\x75l"; attr <key: "T", value: {type: 2}>}, {op: "Relu"}]
        node {
          name: "# \\" op: "Custom"
          attr { key: "T" value { list { type: [DT_HALF, DT_BOOL] f: [-1.5e+3, inf] i: [] } } }
        }
        debug_info { [type.example/some.Message] { node { op: "Ignored" } } }
    """
    ops = format_op_list(read_model(write(text), catalog))
    assert ops == ["Custom T=bool|half", "MatMul T=double", "Relu"]


def test_a_binary_graph_may_look_like_text(write, catalog):
    data = p.binary(p.graph(p.node("node_0001", "A" * 22)))
    assert data.startswith(b"\n#\n\tnode")
    assert read_model(write(data), catalog) == {"A" * 22: {}}


def test_a_file_system_without_mapping(write, catalog, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError("no such device")

    monkeypatch.setattr(mmap, "mmap", refuse)
    assert format_op_list(read_model(write(p.binary(p.SAMPLE)), catalog)) == p.SAMPLE_OPS


@pytest.mark.parametrize(
    "template", [p.binary, lambda graph: p.text(graph).encode().replace(b"xxxx", rb"\001")]
)
def test_weights_are_not_loaded(write, catalog, template):
    size = 1 << 20
    constant = p.node("w", "Const", value=p.tensor(b"x" * size), dtype=p.dtype(p.FLOAT))
    file = write(template(p.graph(constant)))
    tracemalloc.start()
    try:
        needs = read_model(file, catalog)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert needs == {"Const": {"dtype": {"float"}}}
    assert peak < size / 2


@pytest.mark.parametrize("weights", ["", r"\\", r"\"", r"a\\\"\\", r"\" op: \"Other\\\\"])
def test_weights_end_at_their_own_quote(write, catalog, weights):
    value = f'value {{ tensor {{ tensor_content: "{weights}" }} }}'
    text = f'node {{ attr {{ key: "value" {value} }} op: "Const" }} node {{ op: "Relu" }}'
    assert list(read_model(write(text.encode()), catalog)) == ["Const", "Relu"]


@pytest.mark.parametrize("piece_bytes", [0, 7, 40, 200])
def test_a_binary_model_reads_the_same_in_pieces(write, catalog, monkeypatch, piece_bytes):
    monkeypatch.setattr(binary, "_PIECE_BYTES", piece_bytes)
    assert format_op_list(read_model(write(p.binary(p.SAMPLE)), catalog)) == p.SAMPLE_OPS


def test_a_long_string_attribute_is_no_name(read):
    assert read(p.graph(p.node("n", "Custom", module=p.string(b"x\0" * 40_000)))) == {"Custom": {}}
