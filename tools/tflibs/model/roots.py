"""The nodes that a program runs when it loads and serves a SavedModel."""

from __future__ import annotations

from collections.abc import Iterator

from tflibs.model.schema import Proto, as_dict

_TRAINING_SIGNATURE = "__saved_model_train_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op", "table_initializer")


def roots_of(meta_graph: Proto) -> Iterator[str]:
    """The names of the tensors and nodes for serving, restoring and initialising."""
    # TensorFlow 2 saves its init op as one more signature.
    for key, signature in as_dict(meta_graph.signature_def).items():
        for output in signature.outputs if key != _TRAINING_SIGNATURE else ():
            yield from tensor_names(output.value)
    yield meta_graph.saver_def.restore_op_name
    for key, collection in as_dict(meta_graph.collection_def).items():
        yield from collection.node_list.value if key in _INIT_COLLECTIONS else ()


def tensor_names(tensor: Proto) -> list[str]:
    """One name, or those of the parts of a sparse or composite tensor."""
    names = [tensor.name, *(name for _, name in tensor.coo_sparse.ListFields())]
    for component in tensor.composite_tensor.components:
        names += tensor_names(component)
    return [name for name in names if name]
