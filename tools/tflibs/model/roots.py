"""The nodes that a program runs when it loads and serves a SavedModel."""

from __future__ import annotations

from collections.abc import Iterator

from tflibs.model.message import Message
from tflibs.model.schema import (
    CollectionDef,
    CompositeTensor,
    CooSparse,
    MapEntry,
    MetaGraphDef,
    NodeList,
    SaverDef,
    SignatureDef,
    TensorInfo,
)

_TRAINING_SIGNATURE = "__saved_model_train_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op", "table_initializer")


def roots_of(meta_graph: Message) -> Iterator[str]:
    """The names of the tensors and nodes for serving, restoring and initialising."""
    # TensorFlow 2 saves its init op as one more signature.
    for entry in meta_graph.messages(MetaGraphDef.SIGNATURES):
        if entry.string(MapEntry.KEY) != _TRAINING_SIGNATURE:
            for output in entry.descend(MapEntry.VALUE, SignatureDef.OUTPUTS, MapEntry.VALUE):
                yield from _tensor_names(output)
    for saver in meta_graph.messages(MetaGraphDef.SAVER):
        yield from saver.strings(SaverDef.RESTORE_OP)
    for entry in meta_graph.messages(MetaGraphDef.COLLECTIONS):
        if entry.string(MapEntry.KEY) in _INIT_COLLECTIONS:
            for nodes in entry.descend(MapEntry.VALUE, CollectionDef.NODE_LIST):
                yield from nodes.strings(NodeList.NAMES)


def _tensor_names(tensor: Message) -> Iterator[str]:
    yield from tensor.strings(TensorInfo.NAME)
    for sparse in tensor.messages(TensorInfo.SPARSE):
        for part in CooSparse.PARTS:
            yield from sparse.strings(part)
    for component in tensor.descend(TensorInfo.COMPOSITE, CompositeTensor.COMPONENTS):
        yield from _tensor_names(component)
