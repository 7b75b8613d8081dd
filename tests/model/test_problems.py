"""What would fail only after the build is named before it, with a fix that `gen` accepts."""

import re

import pytest

from tests.model import protos as p
from tflibs.cli import main
from tflibs.model import examine_model
from tflibs.oplist import load_catalog

LEAN = ["--tf", "2.14", "--from", "debian", "--cpu"]
FIXES = [
    f"--full --from {rest}" for rest in ("wheel", "wheel --tf 2.22", "upstream", "upstream --xla")
]


def variable(name, shared=""):
    return p.node(name, "VarHandleOp", dtype=p.dtype(p.FLOAT), shared_name=p.string(shared))


def model_with(*nodes, restored=(), parts=()):
    """Its signature reads the variable `w`."""
    graph = p.graph(
        variable("w", "dense/kernel"),
        p.call("serve", "body", "w"),
        p.call("restore", "body", *restored),
        *nodes,
        functions=[p.function("body")],
    )
    return p.saved_model(
        p.meta_graph(graph, p.signature("serve:0"), p.saver("", "restore"), *parts)
    )


@pytest.fixture
def problems(encode, write):
    return lambda model: examine_model(write(encode(model)), load_catalog("2.14.1")).problems


def test_a_variable_that_nothing_restores(problems):
    (problem,) = problems(model_with(variable("copy"), restored=["copy"]))
    assert problem.cause.endswith("nothing restores: dense/kernel")
    assert "model.export(" in problem.fix


@pytest.mark.parametrize(
    "model",
    [
        model_with(restored=["w"]),
        model_with(variable("unread"), restored=["w"]),
        model_with(variable("twin", "dense/kernel"), restored=["twin"]),
        *(
            model_with(p.node("set", "AssignVariableOp", "w"), parts=[part])
            for part in (
                p.collection("legacy_init_op", "set"),
                p.signature("set", "__saved_model_init_op"),
                p.signature("set", "reset"),
            )
        ),
    ],
)
def test_variables_that_are_set_or_never_read(problems, model):
    assert problems(model) == ()


def test_a_folder_without_its_checkpoint(write):
    folder = write(p.binary(model_with(restored=["w"])), "m/saved_model.pb").parent
    (problem,) = examine_model(folder, load_catalog("2.14.1")).problems
    assert "no variables/variables.index" in problem.cause
    for name, lacking in [
        ("index", ["lacks variables/variables.data-*"]),
        ("data-00001-of-00002", ["lacks variables/variables.data-00000-of-00002"]),
        ("data-00000-of-00002", []),
    ]:
        write(b"", f"m/variables/variables.{name}")
        assert [x.cause for x in examine_model(folder, load_catalog("2.14.1")).problems] == lacking


ASSET = [(2, "filename", "words.txt")]
PACKED_ASSET = [(5, "any_list", [(1, "value", [(2, "value", p.binary(ASSET))])])]


@pytest.mark.parametrize(
    "part",
    [
        [(6, "asset_file_def", ASSET)],
        p.entries(4, "collection_def", {"saved_model_assets": PACKED_ASSET}),
    ],
)
def test_a_folder_without_an_asset_runs_nowhere(write, capsys, part):
    model = p.saved_model(p.meta_graph(graph_of("NoOp"), p.signature("n"), part))
    folder = write(p.binary(model), "m/saved_model.pb").parent
    assert main(["inspect", str(folder)]) == 0
    report = capsys.readouterr().out
    assert "no  it lacks assets/words.txt" in report and "yes" not in report
    write(b"", "m/assets/words.txt")
    assert examine_model(folder, load_catalog("2.14.1")).problems == ()


def test_a_text_model_may_spell_out_its_assets(write):
    """Python's protobuf writes an Any in this form, as for TensorFlow 1's `as_text=True`."""
    spelled = [(0, "[type.googleapis.com/tensorflow.AssetFileDef]", ASSET)]
    assets = {"saved_model_assets": [(5, "any_list", [(1, "value", spelled)])]}
    parts = (p.signature("n"), p.entries(4, "collection_def", assets))
    model = p.saved_model(p.meta_graph(graph_of("NoOp"), *parts))
    folder = write(p.text(model).encode(), "m/saved_model.pbtxt").parent
    write(b"", "m/assets/words.txt")
    examined = examine_model(folder, load_catalog("2.14.1"))
    assert (list(examined.needs), examined.problems) == (["NoOp"], ())


@pytest.mark.parametrize(
    ("op", "attrs", "named"),
    [
        ("GatherNd", {"bad_indices_policy": p.string("IGNORE")}, "bad_indices_policy=IGNORE"),
        ("GatherNd", {"bad_indices_policy": p.string("")}, None),
        ("TensorListGetItem", {"Tshape": p.dtype(p.INT64)}, "Tshape=int64"),
        ("TensorListGetItem", {"Tshape": p.dtype(p.INT32)}, None),
        ("VarHandleOp", {"debug_name": p.string("dense/kernel/")}, None),
        ("MatMul", {"grad_a": p.flag(True), "transpose_a": p.flag(True)}, None),
        ("Relu", {"of_the_future": p.flag(True), "_private": p.flag(True)}, "of_the_future=true"),
        ("Relu", {"transpose_a": p.dtypes()}, "transpose_a=..."),
        ("Custom", {"anything": p.flag(True)}, None),
    ],
)
def test_attributes_that_the_release_lacks(problems, op, attrs, named):
    body = p.function("body", p.node("n", op, **attrs))
    found = problems(p.graph(p.call("c", "body"), functions=[body]))
    assert [each.cause.rpartition(": ")[2] for each in found] == [f"{op} {named}"] * bool(named)


def graph_of(op, **attrs):
    return p.graph(p.node("n", op, **attrs))


@pytest.mark.parametrize(
    ("model", "code", "words", "fixes"),
    [
        (model_with(), 0, "nothing restores", 0),
        (graph_of("GatherNd", bad_indices_policy=p.string("IGNORE")), 0, "bad_indices_policy", 1),
        (graph_of("XlaSharding"), 2, "needs XLA", 2),
        (graph_of("DecodeWebP"), 2, "newer than 2.14.1", 1),
        (graph_of("RpcCall"), 2, "cannot hold", 1),
        (graph_of("BatchFunction"), 2, "cannot hold", 2),
        (graph_of("TPUExecute"), 2, "export the model without TPUExecute.", 0),
        (graph_of("EagerPyFunc"), 2, "calls Python", 0),
        (graph_of("SimpleMLCreateModelResource"), 2, "tensorflow-decision-forests", 1),
        (graph_of("Relu7"), 2, "tflibs_op_library", 0),
        (graph_of("MatMul", T=p.dtype(p.RESOURCE)), 2, "no CPU kernel", 2),
    ],
)
def test_ops_and_gen_report_it(write, tmp_path, capsys, caplog, model, code, words, fixes):
    def said():
        text = capsys.readouterr().err or caplog.text
        caplog.clear()
        return text

    path = str(write(p.binary(model)))
    assert main(["ops", path]) == 0
    message = said()
    assert words in message and "spelling" not in message and "nearest" not in message
    gen = ["gen", "--out", str(tmp_path / "out"), "--check", *LEAN]
    assert main([*gen, "--model", path]) == (code or 1)
    message = caplog.text or said()
    assert words in message
    flags = re.findall(r"`(--full [^`]*)`", message)
    assert len(flags) == fixes and set(flags) <= set(FIXES)


@pytest.mark.parametrize("fix", FIXES)
def test_each_fix_passes_with_the_stored_model(write, tmp_path, fix):
    write(b"format: 1\ntf: '2.14'\nfrom: debian\ndevice: cpu\nmodels: [m.pb]\n", "tflibs.yaml")
    # Under --check, 1 says that the choices are good and that files would be written.
    assert main(["gen", "--out", str(tmp_path), "--check", *fix.split()]) == 1
