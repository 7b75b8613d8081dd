"""The README and the docs, against the checkout and the command line."""

import argparse
import importlib
import re
import shlex

import pytest

from tests.generator.support import CHECKOUT
from tflibs.cli import COMMANDS, main

README = CHECKOUT / "README.md"
PAGES = [README, *sorted((CHECKOUT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text("utf-8") for page in PAGES)
# What stands for a reader's own values.
PLACEHOLDERS = {
    "path/to/saved_model": str(CHECKOUT / "examples/saved_model/model"),
    "HASH": "0" * 64,
    "COMMIT": "0" * 40,
}
EXAMPLES = sorted(set(re.findall(r"^ *tflibs (gen --tf .*)$", TEXT, re.MULTILINE)))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    titles = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def flags_of(command):
    module = importlib.import_module(f"tflibs.commands.{command}")
    parser = argparse.ArgumentParser(add_help=False)
    module.add_arguments(parser)
    return {flag for action in parser._actions for flag in action.option_strings}


@pytest.mark.parametrize(
    "page", sorted({*CHECKOUT.glob("*.md"), *PAGES}), ids=lambda page: page.name
)
def test_each_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^) ]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in prose(README) for page in PAGES[1:])


def test_each_named_file_exists():
    folders = "benchmarks|docs|examples|scripts|tests|tools|tf_targets/(?:private|rc)"
    paths = set(re.findall(rf"(?<![\w/.])(?:{folders})/[\w./-]*\w", TEXT))
    assert len(paths) > 20 and not [path for path in paths if not (CHECKOUT / path).exists()]


def test_each_page_that_the_source_names_exists():
    named = {
        page
        for folder in ("benchmarks", "tf_targets", "tools")
        for file in (CHECKOUT / folder).rglob("*")
        if file.suffix in (".bzl", ".cc", ".h", ".j2", ".py", ".yaml")
        for page in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))
    }
    assert named and not [page for page in named if not (CHECKOUT / page).exists()]


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "bazel"])
def test_the_docs_name_all_flags_and_no_others(command):
    flags = flags_of(command)
    assert flags <= set(re.findall(r"--[\w-]+", TEXT))
    for line in re.findall(rf"(?:tflibs |`){command} ([^`#\n]*)", TEXT):
        assert set(re.findall(r"(?<!=)--[\w-]+", line)) <= flags, line


@pytest.mark.parametrize("line", EXAMPLES)
def test_each_example_of_gen_works(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ops.txt").write_text("Relu")
    assert main([PLACEHOLDERS.get(word, word) for word in shlex.split(line)]) == 0
