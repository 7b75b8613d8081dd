"""The three tiers of tests: quick (unmarked), `real` and `long`."""

import re

from tests.sample import chosen_by


def pytest_addoption(parser):
    parser.addoption("--real", action="store_true", help="add one real build and the tests on it")
    parser.addoption("--all", action="store_true", help="add --real and every further long build")
    parser.addoption("--sample", metavar="COMMIT", help="add the cheap long tests that it chooses")


def pytest_collection_modifyitems(config, items):
    everything, commit = config.getoption("--all"), config.getoption("--sample")
    wanted = {"real": everything or config.getoption("--real"), "long": everything}
    sample = [] if commit is None else chosen_by(commit)
    kept, dropped = [], []
    for item in items:
        runs = all(on or not item.get_closest_marker(tier) for tier, on in wanted.items())
        runs = runs or any(re.match(group, item.nodeid) for group in sample)
        (kept if runs else dropped).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept
