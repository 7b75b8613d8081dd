"""Builds tiny models, and writes them in both forms of protocol buffers.

A message is a list of `(number, name, value)`. A value is a message, a string, bytes, a number,
an `Enum` or `Packed` enums. Nothing here uses the reader's own schema, so each checks the other.
"""

from typing import NamedTuple


class Enum(NamedTuple):
    number: int
    word: str


class Packed(NamedTuple):
    items: tuple


FLOAT = Enum(1, "DT_FLOAT")
DOUBLE = Enum(2, "DT_DOUBLE")
INT32 = Enum(3, "DT_INT32")
INT64 = Enum(9, "DT_INT64")
RESOURCE = Enum(20, "DT_RESOURCE")
FLOAT_REF = Enum(101, "DT_FLOAT_REF")


def varint(number):
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def header(number, size):
    return varint(number << 3 | 2) + varint(size)


def binary(message):
    out = b""
    for number, _, value in message:
        if isinstance(value, Enum | int):
            out += varint(number << 3) + varint(getattr(value, "number", value))
            continue
        if isinstance(value, Packed):
            value = b"".join(varint(item.number) for item in value.items)
        elif isinstance(value, list):
            value = binary(value)
        elif isinstance(value, str):
            value = value.encode()
        out += header(number, len(value)) + value
    return out


def text(message, indent=""):
    out = ""
    for _, name, value in message:
        if isinstance(value, list):
            out += f"{indent}{name} {{\n{text(value, indent + '  ')}{indent}}}\n"
        elif isinstance(value, Packed):
            out += "".join(f"{indent}{name}: {item.word}\n" for item in value.items)
        elif isinstance(value, Enum):
            out += f"{indent}{name}: {value.word}\n"
        elif isinstance(value, int):
            out += f"{indent}{name}: {value}\n"
        else:
            raw = value.encode() if isinstance(value, str) else value
            out += f'{indent}{name}: "{"".join(map(_escape, raw))}"\n'
    return out


def _escape(byte):
    if byte in b'"\\':
        return "\\" + chr(byte)
    return chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"


def entries(number, name, mapping):
    return [(number, name, [(1, "key", key), (2, "value", mapping[key])]) for key in mapping]


def dtype(item):
    return [(6, "type", item)]


def dtypes(*items):
    return [(1, "list", [(6, "type", Packed(items))] if items else [])]


def flag(on):
    return [(5, "b", Enum(int(on), str(on).lower()))]


def string(value):
    return [(2, "s", value)]


def tensor(content):
    return [(8, "tensor", [(1, "dtype", FLOAT), (4, "tensor_content", content)])]


def placeholder(name):
    return [(9, "placeholder", name)]


def _reference(name, attrs):
    return [(1, "name", name), *entries(2, "attr", attrs)]


def func(name, **attrs):
    return [(10, "func", _reference(name, attrs))]


def funcs(*names):
    return [(1, "list", [(9, "func", _reference(name, {})) for name in names])]


def node(name, op, *inputs, **attrs):
    listed = [(3, "input", source) for source in inputs]
    return [(1, "name", name), (2, "op", op), *listed, *entries(5, "attr", attrs)]


def call(name, callee, *inputs, **attrs):
    return node(name, "StatefulPartitionedCall", *inputs, f=func(callee), **attrs)


def function(name, *nodes, **attrs):
    body = [(3, "node_def", item) for item in nodes]
    return [(1, "signature", [(1, "name", name)]), *body, *entries(5, "attr", attrs)]


def graph(*nodes, functions=()):
    library = [(2, "library", [(1, "function", item) for item in functions])] if functions else []
    return [*((1, "node", item) for item in nodes), *library]


def signature(output, key="serving_default"):
    info = [(1, "name", output)] if isinstance(output, str) else output
    return entries(5, "signature_def", {key: entries(2, "outputs", {"y": info})})


def saver(save, restore):
    return [(3, "saver_def", [(2, "save_tensor_name", save), (3, "restore_op_name", restore)])]


def collection(key, name):
    return entries(4, "collection_def", {key: [(1, "node_list", [(1, "value", name)])]})


def meta_graph(graph_def, *parts):
    return [(2, "graph_def", graph_def), *(field for part in parts for field in part)]


def saved_model(*meta_graphs):
    version = (1, "saved_model_schema_version", 1)
    return [version, *((2, "meta_graphs", item) for item in meta_graphs)]


SAMPLE = saved_model(
    meta_graph(
        graph(
            node("weights", "Const", dtype=dtype(FLOAT), value=tensor(b'\x00"\\\xff{')),
            call("serve", "body", "weights", Tin=dtypes(FLOAT, INT32), Tout=dtypes()),
            functions=[function("body", node("y", "MatMul", T=dtype(FLOAT)))],
        ),
        signature("serve:0"),
    )
)
SAMPLE_OPS = [
    "Const dtype=float",
    "MatMul T=float",
    "StatefulPartitionedCall Tin=float|int32 Tout=",
]


def shape(*sizes):
    return [(2, "dim", [(1, "size", Enum(size % 2**64, str(size)))]) for size in sizes]


def tensor_info(name, item, *sizes):
    return [(1, "name", name), (2, "dtype", item), (3, "tensor_shape", shape(*sizes))]


def full_signature(key, inputs, outputs):
    tensors = [*entries(1, "inputs", inputs), *entries(2, "outputs", outputs)]
    return entries(5, "signature_def", {key: tensors})


def origin(release, *tags):
    listed = [(4, "tags", tag) for tag in tags]
    return [(1, "meta_info_def", [*listed, (5, "tensorflow_version", release)])]
