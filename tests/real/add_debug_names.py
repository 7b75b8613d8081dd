"""Gives a SavedModel's variables `debug_name`, as Keras 3 does: `add_debug_names.py FOLDER`."""

import sys
from pathlib import Path

from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

file = Path(sys.argv[1], "saved_model.pb")
model = SavedModel.FromString(file.read_bytes())
variables = [node for node in model.meta_graphs[0].graph_def.node if node.op == "VarHandleOp"]
assert variables
for node in variables:
    node.attr["debug_name"].s = node.name.encode()
file.write_bytes(model.SerializeToString())
