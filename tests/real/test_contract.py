"""The engine's contract in docs/lean.md, against Python's TensorFlow."""

import os
import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.engine.support import engine_ops
from tests.generator.support import CHECKOUT
from tests.real.contract.replay import OP_BY_OP, Client, breach, options
from tests.real.support import python_with
from tests.workspaces import run

pytestmark = pytest.mark.real

BY_PLAN = ("runs by plan", "")


@pytest.fixture(scope="module")
def library(built, tmp_path_factory):
    built.bazel("build", "//tf_targets:libtensorflow")
    return shutil.copy(built.outputs / "libtensorflow.so", tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("contract") / "cases.pickle"
    run(python_with(), "-m", "tests.real.contract.record", path, cwd=CHECKOUT)
    return path


@pytest.fixture
def replay(library, recorded):
    """Gives a case's breaches, and the session's counts."""

    def replay(name, config=b""):
        case = pickle.loads(recorded.read_bytes())[name]
        client = Client(library, case["graph"], config)
        found = [breach(each, client.run(each["feeds"], each["fetch"])) for each in case["runs"]]
        counts = client.session.counts()
        client.session.close()
        return list(filter(None, found)), counts

    return replay


@pytest.mark.parametrize("cpu", [None, "Haswell", "Nehalem"])
def test_each_case_runs_by_plan_and_gives_pythons_result(library, recorded, cpu):
    emulator = ["qemu-x86_64", "-cpu", cpu] if cpu else []
    replay = [sys.executable, "-m", "tests.real.contract.replay", library, recorded]
    count = len(pickle.loads(recorded.read_bytes()))
    # NumPy must run on the emulated CPU too.
    env = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    assert run(*emulator, *replay, cwd=CHECKOUT, env=env).splitlines() == [f"{count} cases"]


def test_each_op_with_a_lowering_has_a_case_that_the_engine_computes_itself(library, recorded):
    replay = [sys.executable, "-m", "tests.real.contract.replay", library, recorded]
    env = os.environ | {"TF_CPP_VMODULE": "region_op=2"}
    log = subprocess.run(replay, capture_output=True, text=True, cwd=CHECKOUT, env=env).stderr
    lowered = set()
    for before, after in re.findall(r"after import:(.*?)\nreturn.*?:\n(.*?)\nreturn", log, re.S):
        lowered |= set(re.findall(r"call (\w+)", before)) - set(re.findall(r"call (\w+)", after))
    assert lowered == {op for op, has_lowering in engine_ops().items() if has_lowering}
    cases = [name for name in pickle.loads(recorded.read_bytes()) if name.startswith("attention")]
    assert len(re.findall("= attention{.* exp ", log)) == len(cases) > 0


def test_only_the_precision_fast_allows_winograd(replay):
    assert not replay("outlier", options("precision", "exact"))[0]
    breaches, counts = replay("outlier", options("precision", "fast"))
    assert breaches and counts[BY_PLAN] == 3


@pytest.mark.parametrize("name", ["whole convolution", "whole fed product 1025", "wide depthwise"])
def test_any_budget_gives_the_same_result(replay, name):
    by_plan = []
    for budget in np.geomspace(1, 4 << 20, 40, dtype=int):
        breaches, counts = replay(name, options("engine_memory", int(budget)))
        assert not breaches
        by_plan.append(counts[BY_PLAN])
        assert all(why.startswith("no memory") for kind, why in counts if kind == "runs op by op")
    assert (by_plan[0], by_plan[-1]) == (0, 3)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("power 3", {("ops taken", ""): 3, ("compilations", ""): 1, ("plans", ""): 1, BY_PLAN: 3}),
        ("a write through IdentityN", {("ops left", "the run may write a variable"): 3}),
    ],
)
def test_the_counts_say_what_ran(replay, name, expected):
    assert replay(name) == ([], expected)
    assert replay(name, OP_BY_OP) == ([], {})


def test_a_fall_back_is_counted_with_its_reason(replay):
    _, counts = replay("a check in a loop")
    reasons = {why: count for (kind, why), count in counts.items() if kind == "runs op by op"}
    assert reasons.pop("its shapes are new") == 1
    assert [(why[:11], count) for why, count in reasons.items()] == [("an op fails", 1)]


def test_two_regions_share_a_large_constant(replay):
    """The budget has room for one packed copy of its megabyte."""
    breaches, counts = replay("two regions with one constant", options("engine_memory", 3 << 19))
    assert (breaches, counts[BY_PLAN]) == ([], 6)


@pytest.mark.parametrize(("name", "taken"), [("after a loop", 3), ("after a branch", 5)])
def test_the_ops_after_control_flow_are_in_a_region(replay, name, taken):
    """They are a product, and the two negations that end each case. A condition has two more."""
    breaches, counts = replay(name)
    assert not breaches and counts["ops taken", ""] == taken


def packs_its_weights(replay, name):
    """Whether the case's megabyte of them is constant, and so needs as much for a packed copy."""
    _, counts = replay(name, options("engine_memory", 1 << 19))
    return counts["runs op by op", "no memory for the weights"] > 0


@pytest.mark.parametrize("release", [1, 2])
@pytest.mark.parametrize(("kind", "count"), [("loop", 3 + 4), ("branch", 2)])
def test_each_round_and_each_side_runs_by_one_plan_with_packed_weights(
    replay, release, kind, count
):
    name = f"in a {kind} of TensorFlow {release}"
    breaches, counts = replay(name)
    assert (breaches, counts["plans", ""], counts[BY_PLAN]) == ([], 1, count)
    assert packs_its_weights(replay, name)


def test_a_gather_leaves_its_variable_a_constant(replay):
    assert packs_its_weights(replay, "a product after a gather")


@pytest.mark.parametrize("kind", ["layer", "loop"])
def test_a_variable_of_tensorflow_1_is_a_constant_until_it_is_written(replay, kind):
    assert packs_its_weights(replay, f"a {kind} with a variable of TensorFlow 1")


def test_no_plan_holds_the_mask_of_its_length(replay):
    """The budget has room for two masks, which an arena needs, but not for three."""
    breaches, counts = replay("a mask for each length", options("engine_memory", 5 << 19))
    assert (breaches, counts["plans", ""], counts[BY_PLAN]) == ([], 4, 6)


def test_the_second_compilation_serves_each_further_length(replay):
    breaches, counts = replay("open sizes: an encoder")
    assert (breaches, counts["compilations", ""], counts["plans", ""]) == ([], 2, 10)
