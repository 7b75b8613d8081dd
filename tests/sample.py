"""The few long tests that a CI run takes."""

import random
from pathlib import Path

import yaml

TABLE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())


def chosen_by(commit):
    """Groups in an order that only the commit decides, as many as fit the budget."""
    groups, left, chosen = TABLE["groups"], TABLE["budget"], []
    for group in random.Random(commit).sample(sorted(groups), len(groups)):
        if groups[group] <= left:
            left -= groups[group]
            chosen.append(group)
    return chosen
