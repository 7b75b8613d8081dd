import pytest

from tflibs.workspace.syntax import syntax_error


@pytest.mark.parametrize(
    "text", ["", "fail('never run')", "x = undefined\r\n\r\n# `\r", "def f():\n    return 1"]
)
def test_valid_text_is_parsed_and_not_run(text):
    assert syntax_error("a.bzl", text.encode()) is None


@pytest.mark.parametrize("text", ["f(", "x = [1,", "x =", "def f():", 'x = """', "x = 1\n`", "1 2"])
def test_invalid_and_unfinished_text(text):
    assert syntax_error("a.bzl", text.encode()).startswith("a.bzl:")
