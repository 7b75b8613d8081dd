"""The fields of TensorFlow's file formats that say which ops a model needs."""

from __future__ import annotations

from tflibs.model.message import Field

_names: set[str] = set()


def _field(number: int, name: str) -> Field:
    _names.add(name)
    return Field(number, name)


class MapEntry:
    KEY = _field(1, "key")
    VALUE = _field(2, "value")


class SavedModel:
    META_GRAPHS = _field(2, "meta_graphs")


class MetaGraphDef:
    GRAPH = _field(2, "graph_def")
    SAVER = _field(3, "saver_def")
    COLLECTIONS = _field(4, "collection_def")
    SIGNATURES = _field(5, "signature_def")


class SaverDef:
    RESTORE_OP = _field(3, "restore_op_name")


class CollectionDef:
    NODE_LIST = _field(1, "node_list")


class NodeList:
    NAMES = _field(1, "value")


class SignatureDef:
    OUTPUTS = _field(2, "outputs")


class TensorInfo:
    NAME = _field(1, "name")
    SPARSE = _field(4, "coo_sparse")
    COMPOSITE = _field(5, "composite_tensor")


class CooSparse:
    PARTS = (
        _field(1, "values_tensor_name"),
        _field(2, "indices_tensor_name"),
        _field(3, "dense_shape_tensor_name"),
    )


class CompositeTensor:
    COMPONENTS = _field(2, "components")


class GraphDef:
    NODES = _field(1, "node")
    LIBRARY = _field(2, "library")


class FunctionDefLibrary:
    FUNCTIONS = _field(1, "function")


class FunctionDef:
    SIGNATURE = _field(1, "signature")
    NODES = _field(3, "node_def")
    ATTRS = _field(5, "attr")


class OpDef:
    NAME = _field(1, "name")


class NodeDef:
    NAME = _field(1, "name")
    OP = _field(2, "op")
    INPUTS = _field(3, "input")
    ATTRS = _field(5, "attr")


class AttrValue:
    LIST = _field(1, "list")
    STRING = _field(2, "s")
    BOOL = _field(5, "b")
    TYPE = _field(6, "type")
    FUNC = _field(10, "func")


class ListValue:
    TYPES = _field(6, "type")
    FUNCS = _field(9, "func")


class NameAttrList:
    NAME = _field(1, "name")
    ATTRS = _field(2, "attr")


FIELD_NAMES = frozenset(_names)
