"""The three tiers of tests: quick (unmarked), `real` and `long`."""


def pytest_addoption(parser):
    parser.addoption("--real", action="store_true", help="add one real build and the tests on it")
    parser.addoption("--all", action="store_true", help="add --real and every further long build")


def pytest_collection_modifyitems(config, items):
    everything = config.getoption("--all")
    wanted = {"real": everything or config.getoption("--real"), "long": everything}
    kept, dropped = [], []
    for item in items:
        runs = all(on or not item.get_closest_marker(tier) for tier, on in wanted.items())
        (kept if runs else dropped).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept
