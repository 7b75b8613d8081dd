"""The tables under data/explain fit together, and fit the docs and the command line."""

import argparse
import re

from maintain.errors_page import errors_page
from tests.generator.support import CHECKOUT
from tflibs.cli import COMMANDS, main
from tflibs.commands import gen
from tflibs.diagnose.log.causes import TRACES
from tflibs.diagnose.log.patterns import Pattern, squeezed
from tflibs.diagnose.log.rules import load_rules

RULES = load_rules()
EVERY_RULE = [rule for group in RULES.groups for rule in group]


def test_the_docs_show_the_same_table():
    page = (CHECKOUT / "docs/errors.md").read_text(encoding="utf-8")
    assert page == errors_page(), "run `python -m maintain.errors_page > docs/errors.md`"


def test_rules_name_only_signs_that_exist_and_every_sign_has_a_use():
    signs = {sign.name for sign in RULES.signs}
    derived = {f"{owner}-symbol" for owner in RULES.owners} | {"several-symbols", "many-symbols"}
    derived |= {f"{some}-{trait}" for some in ("some", "not", "only") for trait in RULES.traits}
    used = {name for rule in EVERY_RULE for names in (*rule.when, rule.unless) for name in names}
    assert used - signs - derived == set()
    assert {
        sign.name for sign in RULES.signs if sign.role in ("failure", "context")
    } <= used | TRACES
    assert {kind for rule in EVERY_RULE for kind in rule.each} <= set(RULES.kinds)


def test_a_cause_uses_only_values_that_its_sign_always_captures():
    patterns = {sign.name: sign.patterns for sign in RULES.signs}
    for rule in EVERY_RULE:
        for field in re.findall(r"\{(\w+)\}", rule.cause):
            assert all(field in x.regex.groupindex for name in rule.when[0] for x in patterns[name])


def test_a_rule_for_any_project_says_nothing_of_tensorflow_there():
    general = [rule for rule in EVERY_RULE if rule.elsewhere != rule.fix]
    assert len(general) > 20
    assert [x.when for x in general if "tensorflow" in (x.cause + x.elsewhere).lower()] == []


def test_every_pattern_compiles_and_has_an_anchor():
    for sign in RULES.signs:
        assert all(each.regex for each in (*sign.patterns, sign.where, sign.never) if each)
        assert all(len(each.anchors[0]) >= 3 for each in sign.patterns), sign.name


def test_no_pattern_of_a_failure_is_tried_on_the_usual_lines_of_a_build():
    # One such pattern makes a long log several times slower.
    usual = squeezed(
        "INFO: From Compiling tensorflow/core/a.cc: ./tensorflow/c/eager/b.h:1:2: warning: unused "
        "In file included from external/local_xla/xla/c.pb.h:3, bazel-out/k8-opt/bin/d.o"
    )
    patterns = (each for sign in RULES.signs if sign.role != "context" for each in sign.patterns)
    assert [x.source for x in patterns if all(anchor in usual for anchor in x.anchors)] == []


def test_anchors_are_the_text_that_every_match_holds():
    pattern = Pattern(r"Cannot finds? (?:a|b) 'lib\.so'\s\d+ x{2}", {})
    assert pattern.anchors == [b"cannotfind", b"lib.so"]
    assert pattern.regex.search("cannotfind  b 'lib.so' 12 xx")


def test_fixes_name_only_commands_and_flags_that_exist():
    parser = argparse.ArgumentParser()
    gen.add_arguments(parser)
    texts = [each.fix for each in (*EVERY_RULE, *RULES.kinds.values())]
    commands = [found.split() for text in texts for found in re.findall("`tflibs (.*?)`", text)]
    assert {words[0] for words in commands} <= {*COMMANDS, "why", "doctor"}
    flags = {word for words in commands if words[0] == "gen" for word in words if word[:2] == "--"}
    assert flags <= set(parser.format_help().replace(",", " ").split())


def test_a_fix_that_changes_the_origin_works_in_a_lean_workspace(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TFLIBS_CACHE_DIR", str(tmp_path / "cache"))
    (ops := tmp_path / "ops.txt").write_text("Relu T=float\n")
    texts = " ".join(each.fix for each in (*EVERY_RULE, *RULES.kinds.values()))
    commands = sorted(set(re.findall("`tflibs (gen [^`]*--from [^`]*)`", texts)))
    assert len(commands) > 3
    lean = ["--tf", "2.14", "--from", "debian", "--cpu", "--ops", str(ops)]
    assert main(["gen", *lean, "--out", str(tmp_path / "lean")]) == 0
    for command in commands:
        words = command.replace("RELEASE", "2.15").replace("LABEL", "//:ops").split()
        # Drift is 1, and a refusal 2.
        assert main([*words, "--check", "--out", str(tmp_path / "lean")]) == 1, capsys.readouterr()
