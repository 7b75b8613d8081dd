import argparse
import json
import os
import subprocess
import sys

import pytest

from tests.model import protos as p
from tflibs import oplist
from tflibs.commands import ops
from tflibs.support.errors import InputError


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces `ulimit -v`")
@pytest.mark.parametrize(("size", "code", "complaints"), [(0, 0, 0), (1 << 30, 1, 1)])
def test_under_a_limit_on_memory(write, size, code, complaints):
    file = write(p.binary(p.SAMPLE))
    os.truncate(file, size or file.stat().st_size)
    command = ["sh", "-c", 'ulimit -v 1000000 && exec "$@"', "-", sys.executable, "-m", "tflibs"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([*command, "ops", file], capture_output=True, text=True, env=environment)
    assert (done.returncode, len(done.stderr.splitlines())) == (code, complaints)
    assert done.stdout.splitlines() == ([] if size else p.SAMPLE_OPS)
