"""What the wheels' registries add to an op map."""

import json

from maintain.survey.registry import op_defs
from tflibs.oplist.op_defs import OpDefs, read_op_defs


def test_what_is_derived_is_read_back(tmp_path):
    op_map = {
        "Call": {"attrs": {"Tin": None}},
        "Sum": {"attrs": {"T": None}},
        "TPU": {"attrs": {}, "refused": "no kernel"},
    }
    ops = {
        "Call": {"attrs": {"Tin": "list(type)", "f": "func"}, "cpu": True},
        "Sum": {"attrs": {"T": "type"}, "cpu": True},
        **{op: {"attrs": {}, "cpu": False} for op in ("TPU", "XlaDot", "_Hidden")},
    }
    derived = op_defs(op_map, ops, "2.22.0", {**ops, "DecodeWebP": {}})
    (tmp_path / "op_defs.json").write_text(json.dumps(derived))
    (tmp_path / "newer_attrs.bzl").write_text("\nHARMLESS_ATTRS = {}\n")
    assert read_op_defs(tmp_path) == OpDefs(
        {"Call": ["f"]}, {"Call": ["Tin"]}, {}, ["XlaDot"], ["DecodeWebP"], "2.22", ["TPU"]
    )
