"""CI's choice of long tests."""

import re
import sys

from tests.generator.support import CHECKOUT
from tests.sample import TABLE, chosen_by
from tests.workspaces import run

GROUPS = TABLE["groups"]
COMMITS = [f"{number:040x}" for number in range(200)]


def long_tests(*flags):
    files = sorted({group.partition("::")[0] for group in GROUPS})
    command = (sys.executable, "-m", "pytest", "--collect-only", "-q", "-m", "long")
    return {x for x in run(*command, *flags, *files, cwd=CHECKOUT).splitlines() if "::" in x}


def test_each_commit_takes_a_few_within_the_budget_and_every_group_has_its_turn():
    samples = [chosen_by(commit) for commit in COMMITS]
    assert all(0 < sum(GROUPS[group] for group in each) <= TABLE["budget"] for each in samples)
    assert {group for each in samples for group in each} == set(GROUPS)
    assert samples == [chosen_by(commit) for commit in COMMITS]


def test_each_group_names_long_tests_and_the_flag_adds_only_the_chosen_ones():
    every = long_tests("--all")
    members = {group: {test for test in every if re.match(group, test)} for group in GROUPS}
    assert [group for group in GROUPS if not members[group]] == []
    expected = {test for group in chosen_by(COMMITS[0]) for test in members[group]}
    assert long_tests("--sample", COMMITS[0]) == expected != every
