"""Which nodes count."""

import pytest

from tests.model import protos as p

HIDDEN = p.function("hidden", p.node("n", "Tanh"))


def served(*nodes, functions=(HIDDEN,), parts=()):
    """A SavedModel whose signature asks for the node `out`."""
    graph = p.graph(*nodes, functions=functions)
    return p.saved_model(p.meta_graph(graph, p.signature("out:0"), *parts))


def test_all_of_the_main_graph_counts_but_not_its_idle_functions(read):
    model = served(p.node("out", "Relu"), p.node("idle", "Exp"), p.call("call", "hidden"))
    assert set(read(model)) == {"Relu", "Exp", "StatefulPartitionedCall"}


@pytest.mark.parametrize("spelling", ["call", "call:1", "^call"])
def test_inputs_lead_to_functions(read, spelling):
    nodes = p.node("out", "Relu", "mid"), p.node("mid", "Relu", spelling), p.call("call", "hidden")
    assert "Tanh" in read(served(*nodes))


@pytest.mark.parametrize(
    "caller",
    [
        p.node("out", "While", body=p.func("hidden")),
        p.node("out", "Case", branches=p.funcs("empty", "hidden")),
        p.node("out", "Map", f=p.func("empty", inner=p.func("empty", g=p.funcs("hidden")))),
        p.node("out", "hidden"),
        p.node("out", "empty", argument=p.func("hidden")),
    ],
)
def test_each_way_of_naming_a_function_is_followed(read, caller):
    ops = read(served(caller, functions=[HIDDEN, p.function("empty")]))
    assert "Tanh" in ops
    assert not {"hidden", "empty"} & set(ops)


@pytest.mark.parametrize(("cuda", "added"), [(False, set()), (True, {"CudnnRNN"})])
def test_with_cuda_a_functions_counterpart_for_the_gpu_counts(
    read, catalog, monkeypatch, cuda, added
):
    def implementation(op, interface, device, **more):
        attrs = {"api_implements": p.string(interface), "api_preferred_device": p.string(device)}
        return p.function(op.lower(), p.node("n", op), **attrs, **more)

    functions = [
        implementation("Tanh", b"lstm_1", b"CPU"),
        implementation("CudnnRNN", b"lstm_1", b"GPU"),
        implementation("Exp", b"lstm_1", b"GPU", backward_function_name=p.string(b"other")),
        implementation("Log", b"lstm_2", b"GPU"),
    ]
    monkeypatch.setattr(catalog, "cuda", cuda)
    ops = read(served(p.call("out", "tanh"), functions=functions))
    assert set(ops) == {"StatefulPartitionedCall", "Tanh", *added}


def test_a_plain_op_may_stand_for_a_function(read):
    assert read(served(p.node("out", "Map", f=p.func("MatMul")))) == {"Map": {}, "MatMul": {}}


def test_an_unset_function_is_no_call(read):
    assert read(served(p.node("out", "Map", f=p.func("")))) == {"Map": {}}


def test_cycles_end(read):
    loop = p.function("loop", p.call("again", "loop"), p.node("unused", "Tanh"))
    model = served(p.call("out", "loop", "next"), p.node("next", "Relu", "out"), functions=[loop])
    assert set(read(model)) == {"StatefulPartitionedCall", "Relu", "Tanh"}


def test_long_chains_are_not_nesting(read):
    chain = [p.function(f"f{index}", p.node("n", f"f{index + 1}")) for index in range(1500)]
    functions = [*chain, p.function("f1500", p.node("n", "Tanh"))]
    assert read(served(p.node("out", "f0"), functions=functions)) == {"Tanh": {}}


SPARSE = [(4, "coo_sparse", [(2, "indices_tensor_name", "call:0")])]


@pytest.mark.parametrize(
    ("part", "is_reached"),
    [
        (p.signature("call:0", "other"), True),
        (p.signature(SPARSE, "sparse"), True),
        (p.signature([(5, "composite_tensor", [(2, "components", SPARSE)])], "ragged"), True),
        (p.signature("call", "__saved_model_init_op"), True),
        (p.signature("call", "__saved_model_train_op"), False),
        (p.saver(save="out:0", restore="call"), True),
        (p.saver(save="call:0", restore="out"), False),
        (p.collection("saved_model_main_op", "call"), True),
        (p.collection("legacy_init_op", "call"), True),
        (p.collection("table_initializer", "call"), True),
        (p.collection("train_op", "call"), False),
    ],
)
def test_roots(read, part, is_reached):
    model = served(p.node("out", "Relu"), p.call("call", "hidden"), parts=[part])
    assert ("Tanh" in read(model)) == is_reached


@pytest.mark.parametrize(
    ("idle", "is_reached"),
    [
        (p.node("n", "If", then=p.func("hidden"), _lower_using_switch_merge=p.flag(True)), True),
        (p.node("n", "If", then=p.func("hidden"), _lower_using_switch_merge=p.flag(False)), False),
        (p.call("n", "hidden", _lower_as_multi_device_function=p.flag(True)), True),
        (p.call("n", "hidden", Tout=p.dtypes(p.FLOAT, p.RESOURCE)), True),
        (p.call("n", "hidden", Tin=p.dtypes(p.RESOURCE), Tout=p.dtypes(p.FLOAT)), False),
    ],
)
def test_functions_that_a_session_opens_while_loading(read, idle, is_reached):
    assert ("Tanh" in read(served(p.node("out", "Relu"), idle))) == is_reached


def test_the_cudnn_twin_of_a_keras_layer_is_not_reached(read):
    interface = {"api_implements": p.string("lstm")}
    plain = p.function(
        "plain", p.node("n", "Tanh"), backward_function_name=p.string("twin"), **interface
    )
    twin = p.function(
        "twin", p.node("n", "CudnnRNN"), api_preferred_device=p.string("GPU"), **interface
    )
    model = served(p.call("out", "plain", _gradient=p.func("twin")), functions=[plain, twin])
    assert set(read(model)) == {"StatefulPartitionedCall", "Tanh"}


def test_a_frozen_graph_runs_from_every_node(read):
    functions = [HIDDEN, p.function("uncalled", p.node("n", "Exp"))]
    graph = p.graph(p.call("call", "hidden"), functions=functions)
    assert set(read(graph)) == {"StatefulPartitionedCall", "Tanh"}


def test_each_meta_graph_counts_with_its_own_library(read):
    def calling(op):
        graph = p.graph(p.node("out", "f"), functions=[p.function("f", p.node("n", op))])
        return p.meta_graph(graph, p.signature("out:0"))

    assert set(read(p.saved_model(calling("Exp"), calling("Tanh")))) == {"Exp", "Tanh"}
