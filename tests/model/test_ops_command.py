import argparse
import json

import pytest

from tests.model import protos as p
from tflibs import oplist
from tflibs.commands import ops
from tflibs.errors import InputError


@pytest.fixture
def run(monkeypatch, catalog):
    monkeypatch.setattr(oplist, "catalog_versions", lambda: ["2.9.0", catalog.version])
    monkeypatch.setattr(oplist, "load_catalog", {catalog.version: catalog}.get)
    parser = argparse.ArgumentParser()
    ops.add_arguments(parser)
    return lambda *words: ops.run(parser.parse_args([str(word) for word in words]))


def test_models_are_merged_and_nothing_is_refused(run, write, capsys):
    first = p.graph(p.node("a", "MatMul", T=p.dtype(p.FLOAT)), p.node("b", "Custom"))
    second = p.graph(p.node("a", "MatMul", T=p.dtype(p.DOUBLE)), p.node("b", "CudnnRNN"))
    assert run(write(p.binary(first), "1.pb"), write(p.binary(second), "2.pb")) == 0
    assert capsys.readouterr().out == "CudnnRNN\nCustom\nMatMul T=double|float\n"


def test_json(run, write, capsys):
    assert run(write(p.binary(p.SAMPLE)), "--json") == 0
    assert json.loads(capsys.readouterr().out) == {
        "ops": {
            "Const": {"dtype": ["float"]},
            "MatMul": {"T": ["float"]},
            "StatefulPartitionedCall": {"Tin": ["float", "int32"], "Tout": []},
        }
    }


def test_one_bad_model_prints_no_partial_list(run, write, capsys):
    with pytest.raises(InputError, match="is empty"):
        run(write(p.binary(p.SAMPLE)), write(b"", "empty.pb"))
    assert capsys.readouterr().out == ""
