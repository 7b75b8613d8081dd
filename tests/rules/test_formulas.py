"""The arithmetic of the fused kernels."""

from pathlib import Path

from tests.generator.support import CHECKOUT
from tests.workspaces import run


def test_each_formula_is_within_its_stated_error_and_keeps_special_values(tmp_path):
    source = Path(__file__).with_name("formulas_test.cc")
    run("c++", "-std=c++17", f"-I{CHECKOUT}", source, "-o", tmp_path / "formulas")
    run(tmp_path / "formulas")
