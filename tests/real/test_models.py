"""A C program, linked with the real archive, gives TensorFlow's own numbers."""

import re
import shutil
import struct
import subprocess

import pytest

from tests.generator.support import CHECKOUT
from tests.real.support import (
    EXPORTED,
    HALF_PLUS_TWO,
    assert_matches_python,
    link,
    predict,
    python_with,
)
from tests.workspaces import run

pytestmark = pytest.mark.real


@pytest.mark.parametrize("name", EXPORTED)
def test_exported_models_match_python(program, models, name):
    assert_matches_python(program, models, name)


@pytest.mark.parametrize("folder", ["release [2]", "open [", "back\\slash", "what? *", "caf\xe9 1"])
def test_a_models_path_is_no_pattern(program, models, tmp_path, folder):
    (tmp_path / folder).symlink_to(models)
    assert_matches_python(program, tmp_path / folder, "dense")


def test_a_harmless_newer_attribute_logs_no_error(built, models, tmp_path):
    model = shutil.copytree(models / "dense", tmp_path / "model")
    run(python_with(), CHECKOUT / "tests/real/add_debug_names.py", model)
    program = link(built, tmp_path / "predict", CHECKOUT / "examples/saved_model/predict.c")
    result = subprocess.run([program, model, *"1234"], capture_output=True, text=True)
    assert len(result.stdout.split()) == 3
    assert result.stdout.split() == run(program, models / "dense", *"1234").split()
    assert not re.search(r": [EW] ", result.stderr)


def example_with_x(value):
    """A serialised tf.Example with one float feature, x."""

    def field(number, content):
        return bytes([number << 3 | 2, len(content)]) + content

    feature = field(2, field(1, struct.pack("<f", value)))
    return field(1, field(1, field(1, b"x") + field(2, feature)))


@pytest.mark.parametrize("name", HALF_PLUS_TWO)
def test_half_plus_two_parses_examples_and_finds_its_asset(program, testdata, name):
    examples = ("tf_example:0", [4], [example_with_x(x) for x in range(4)])
    assert predict(program, testdata / name, "y:0", examples) == ["2", "2.5", "3", "3.5"]
    assert predict(program, testdata / name, "filename_tensor:0") == ["foo.txt"]


def test_variables_are_restored(program, testdata):
    feeds = [("serving_default_a:0", [], [2.0]), ("serving_default_b:0", [], [4.0])]
    model = testdata / "VarsAndArithmeticObjectGraph"
    # (a + 1) * (b + 2) / 3 + 5
    assert predict(program, model, "StatefulPartitionedCall:0", *feeds) == ["11"]


def test_a_table_is_initialised_from_its_asset(program, testdata):
    model = testdata / "StaticHashTableModule"
    words = (model / "assets/static_hashtable_asset.txt").read_bytes().split()
    feed = ("serving_default_word:0", [len(words) + 1], [*words, b"unknown"])
    line_numbers = [*map(str, range(len(words))), "-1"]
    assert predict(program, model, "StatefulPartitionedCall_1:0", feed) == line_numbers


def test_an_asset_is_read(program, testdata):
    model = testdata / "AssetModule"
    text = (model / "assets/test_asset.txt").read_text()
    assert predict(program, model, "PartitionedCall:0") == (text + "\n").splitlines()


def test_a_version_1_model_loads(program, testdata):
    value = "Variable/Read/ReadVariableOp:0"
    assert predict(program, testdata / "SimpleV1Model", value) == ["1"]


def test_a_model_with_two_inputs_runs(program, testdata):
    feeds = [("serving_default_x:0", [], [2.0]), ("serving_default_y:0", [], [3.5])]
    model = testdata / "x_plus_y_v2_debuginfo"
    assert predict(program, model, "PartitionedCall:0", *feeds) == ["5.5"]
