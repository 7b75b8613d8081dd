"""What a registry shows of tflibs: its version, and the reference to its rules."""

import re

import pytest

from maintain.rule_reference import PAGE, with_reference
from tests.generator.support import CHECKOUT
from tflibs import __version__


@pytest.mark.parametrize("folder", [".", "examples/smoke"])
def test_the_module_has_the_packages_version(folder):
    text = (CHECKOUT / folder / "MODULE.bazel").read_text()
    assert re.findall(r'name = "tflibs",\s+version = "(.*)"', text) == [__version__]


def test_the_reference_is_that_of_the_docstrings():
    page = PAGE.read_text("utf-8")
    assert page == with_reference(page), "run `python -m maintain.rule_reference`"
    # A macro's argument, and an attribute that another file gives a rule.
    assert "| `cuda_srcs` | `[]` | Files for nvcc." in page
    assert "| `check_unused` | `True` | Whether" in page
