"""What users stored in format 1 opens whole. The files never change: a new format gets a folder."""

import shutil
from pathlib import Path

import yaml

from tflibs.config import format_config, parse_config
from tflibs.diagnose.doctor.sdk import read_sdk
from tflibs.oplist import format_op_list, read_op_list

STORED = Path(__file__).with_name("format_1")


def test_every_choice_survives_a_rewrite():
    stored = (STORED / "tflibs.yaml").read_bytes()
    rewritten = format_config(parse_config(stored))
    assert yaml.load(rewritten, yaml.BaseLoader) == yaml.load(stored, yaml.BaseLoader)


def test_an_op_list_keeps_its_ops_and_types():
    assert format_op_list(read_op_list(STORED / "ops.txt")) == [
        "Cast DstT=float|int32 SrcT=bool",
        "MatMul T=float",
        "NoOp",
        "PartitionedCall Tin= Tout=float",
        "Relu",
    ]


def test_a_manifest_gives_its_release_and_ops(tmp_path):
    shutil.copy(STORED / "manifest.json", tmp_path)
    for folder in ("include", "lib"):
        (tmp_path / folder).mkdir()
    sdk = read_sdk(tmp_path)
    assert "TensorFlow 2.14.1" in sdk.summary
    assert format_op_list(sdk.ops) == ["AddV2 T=float|int32", "AssignVariableOp dtype=float"]
