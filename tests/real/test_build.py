"""`tflibs build` and `run` with the models of the one real build, whose cache serves them."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.sdk.consumers import EXAMPLES
from tests.workspaces import run
from tflibs.sdk.build import choices_for, workspace_for

pytestmark = pytest.mark.real

TFLIBS = (sys.executable, "-m", "tflibs")


@pytest.fixture(scope="module")
def answer(built, model_flags, tmp_path_factory):
    built.bazel("build", "//tf_targets:sdk")
    sdk = tmp_path_factory.mktemp("build") / "sdk"
    words = [word for word in model_flags if word != "--model"]
    yield json.loads(run(*TFLIBS, "build", *words, "--sdk", sdk, "--json"))
    run(
        *TFLIBS,
        "bazel",
        "clean",
        "--expunge",
        "--async",
        cwd=workspace_for(choices_for({}, ["model"])),
    )


def test_the_default_is_the_lean_library_that_gen_builds(answer, built):
    assert (answer["plan"]["kernels"], answer["plan"]["device"]) == ("lean", "cpu")
    assert {model["loaded"] for model in answer["models"]} == {True}
    ours, gens = (Path(x, "lib/libtensorflow.so") for x in (answer["sdk"], built.outputs / "sdk"))
    assert ours.read_bytes() == gens.read_bytes()


@pytest.mark.parametrize("name", ["dense", "lookup"])
def test_run_gives_what_python_gave(answer, models, tmp_path, name):
    case = json.loads((models / f"{name}.json").read_text())["cases"][0]
    command = (*TFLIBS, "run", models / name, "--sdk", answer["sdk"], "--json")
    (key,) = json.loads(run(*command))["inputs"]
    np.savez(tmp_path / "in.npz", **{key: np.reshape(case["values"], case["shape"])})
    run(*command, "--inputs", "in.npz", "--outputs", "out.npz", cwd=tmp_path)
    (output,) = np.load(tmp_path / "out.npz").values()
    assert output.ravel().tolist() == pytest.approx(case["expected"], rel=1e-4, abs=1e-5)


def test_run_says_what_the_engine_took_and_why_it_left_the_rest(answer, models):
    def printed(name, *flags):
        return run(*TFLIBS, "run", models / name, "--sdk", answer["sdk"], *flags)

    assert "ops (100%), and a plan did 1 of its regions' 1 runs." in printed("dense")
    assert "  ops left: 1, since the engine lacks LookupTableFindV2\n" in printed("lookup")
    counts = json.loads(printed("dense", "--json"))["engine"]
    assert {"name": "runs by plan", "reason": None, "count": 1} in counts


def test_the_printed_line_links_a_program(answer, models, tmp_path):
    shutil.copy(EXAMPLES / "saved_model/predict.c", tmp_path / "main.c")
    run(*shlex.split(answer["cc"]), cwd=tmp_path)
    case = json.loads((models / "dense.json").read_text())["cases"][0]
    row, expected = (case[x][: len(case[x]) // case["shape"][0]] for x in ("values", "expected"))
    printed = run(tmp_path / "a.out", models / "dense", *row).split()
    assert [float(word) for word in printed] == pytest.approx(expected, abs=2e-4)
