"""Only `routes/` knows which routes there are."""

import ast

import pytest

from tests.generator.support import CHECKOUT
from tflibs.routes import ROUTES

PACKAGE = CHECKOUT / "tools/tflibs"
WORDS = {route.KERNELS for route in ROUTES}
NAMES = {route.NAME for route in ROUTES}
MODULES = {route.__name__ for route in ROUTES}


def asks_for_a_route(node):
    """Whether it imports one route, lists routes, or tests for what chooses or names one."""
    if isinstance(node, ast.Attribute):
        return node.attr == "lean" and getattr(node.value, "attr", "") == "kernels"
    if isinstance(node, ast.Constant):
        return node.value == ".whl"
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return len(NAMES & {x.value for x in node.elts if isinstance(x, ast.Constant)}) > 1
    if isinstance(node, ast.Import):
        return any(alias.name in MODULES for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return bool(MODULES & {node.module, *(f"{node.module}.{x.name}" for x in node.names)})
    if not isinstance(node, ast.Compare | ast.Match):
        return False
    parts = list(ast.walk(node))
    if any(isinstance(x, ast.Name) and x.id == "WHEEL" for x in parts):
        return True
    kernels = any(isinstance(x, ast.Attribute) and x.attr == "kernels" for x in parts)
    return kernels and any(isinstance(x, ast.Constant) and x.value in WORDS for x in parts)


def offending_lines(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if asks_for_a_route(node)]


@pytest.mark.parametrize(
    "source",
    [
        "import tflibs.routes.wheel",
        "from tflibs.routes import lean",
        "from tflibs.routes.full import KERNELS",
        "plan.build.kernels == 'lean'",
        "choices.kernels.lean and choices.os",
        "build.origin in (DEBIAN, WHEEL)",
        "origin.endswith('.whl')",
        "for route in ('wheel', 'full'): pass",
        "build.kernels not in ('full', 'prebuilt')",
        "match build.kernels:\n  case 'lean': pass",
    ],
)
def test_the_check_finds(source):
    assert offending_lines(source) == [1]


def test_nothing_else_asks_which_route_it_has():
    files = [file for file in PACKAGE.rglob("*.py") if PACKAGE / "routes" not in file.parents]
    found = [(file, line) for file in files for line in offending_lines(file.read_text("utf-8"))]
    assert files and not found
