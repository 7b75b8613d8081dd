"""Python reads the rules' data as Bazel does."""

import pytest

from tflibs.support.resources import lean_dir
from tflibs.support.rule_data import evaluate, literal


def test_loads_are_followed_and_each_file_keeps_its_own_names(tmp_path):
    for release in ("a", "b"):
        (tmp_path / f"{release}_data.bzl").write_text(f'NAME = "{release}"\n')
        (tmp_path / f"{release}.bzl").write_text(
            f'load(":{release}_data.bzl", "NAME")\ndef name():\n    return NAME\n'
        )
    (tmp_path / "all.bzl").write_text(
        'load("@rules_cc//cc:defs.bzl", "cc_library")\n'
        'load("//tf_targets/private/lean:types.bzl", "TYPES")\n'
        'load(":a.bzl", first = "name")\n'
        'load(\n    ":b.bzl",\n    "name",\n)\n'
        'load(":a_data.bzl", again = "NAME")\n'
        "ALL = [first(), name(), again, TYPES[0]]\n"
    )
    assert evaluate("ALL", tmp_path / "all.bzl") == ["a", "b", "a", "float"]


@pytest.mark.parametrize(("name", "file"), [("OPS", "op_map.bzl"), ("TYPES", "../types.bzl")])
def test_a_literal_is_what_starlark_reads(name, file):
    path = lean_dir("2.14.1") / file
    assert literal(name, path) == evaluate(name, path)
