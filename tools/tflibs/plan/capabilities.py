"""Compute capabilities: from `7.5`, `sm_75` or a card's name to what a release reads."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tflibs.errors import ChoiceError, InputError, nearest
from tflibs.plan.releases import Release, load_releases
from tflibs.plan.toolkits import Toolkit, has_feature, usable_toolkits
from tflibs.tables import load_table
from tflibs.versions import major, parse_version, within

_NUMBER = re.compile(r"(sm|compute)?[ _-]?([1-9]\d?)\.?(\d)", re.ASCII | re.IGNORECASE)
_BRANDS = re.compile(r"nvidia|geforce|tesla|super")
# What `nvidia-smi` appends, as in A100-SXM4-80GB.
_EDITION = re.compile(r"[ -](sxm|pcie|nvl|\d+ ?gb).*")


def select_capabilities(
    names: Sequence[str], release: Release, toolkit: Toolkit
) -> tuple[str, ...]:
    """The chosen capabilities, oldest first and spelt for the release.

    The newest also gets PTX (`compute_`), which later cards compile when they load it.
    """
    words = [word.strip() for name in names for word in re.split("[,;]", name) if word.strip()]
    chosen = [(word, _capability(word)) for word in words]
    for word, capability in chosen:
        if not _supported(capability, release, toolkit):
            raise _refusal(word, capability, release, toolkit)
    defaults = load_table("cuda")["default_capabilities"]
    numbers = {capability for _, capability in chosen} or {
        each for each in defaults if _supported(each, release, toolkit)
    }
    ordered = sorted(numbers, key=parse_version)
    if not has_feature(release, "sm_names"):
        return tuple(ordered)
    ptx = {ordered[-1], *(each for word, each in chosen if word.lower().startswith("compute"))}
    return tuple(
        f"{'compute' if each in ptx else 'sm'}_{each.replace('.', '')}" for each in ordered
    )


def _capability(word: str) -> str:
    table = load_table("cuda")["capabilities"]
    if (match := _NUMBER.fullmatch(word)) and f"{match[2]}.{match[3]}" in table:
        return f"{match[2]}.{match[3]}"
    cards = {card: str(number) for number, row in table.items() for card in row.get("cards", ())}
    plain = _plain(word)
    for card, number in cards.items():
        if _plain(card) == plain:
            return number
    known = None if match else nearest(word, cards)
    raise InputError(
        f"unknown compute capability or card {word[:60]!r}",
        f"use {known + ', or ' if known else ''}the number that "
        "`nvidia-smi --query-gpu=compute_cap --format=csv` prints, as in 7.5",
    )


def _plain(card: str) -> str:
    return re.sub(r"[\s_-]", "", _BRANDS.sub("", _EDITION.sub("", card.lower())))


def _supported(capability: str, release: Release, toolkit: Toolkit) -> bool:
    row = load_table("cuda")["capabilities"][capability]
    return (
        within(capability, f"{toolkit.min_capability}..{toolkit.max_capability}")
        and within(toolkit.version, row.get("toolkits", ".."))
        and within(release.version, row.get("releases", ".."))
    )


def _refusal(word: str, capability: str, release: Release, toolkit: Toolkit) -> ChoiceError:
    """Offers another toolkit where one will do, and else a release whose own toolkit does."""
    name = word if word == capability else f"{word} (capability {capability})"
    cause = f"TensorFlow {release.version} with CUDA {toolkit.version} cannot compile for {name}"
    too_new = parse_version(capability) >= parse_version(toolkit.min_capability)
    later = [each for each in load_releases() if each.numbers > release.numbers]
    earlier = [each for each in reversed(load_releases()) if each.numbers < release.numbers]
    others = [release, *(later if too_new else earlier)]
    pairs = [
        (other, kit)
        for other in others
        for kit in usable_toolkits(other)[:: 1 if too_new else -1]
        if _supported(capability, other, kit)
    ]
    # A toolkit of the major version that upstream tested is the likeliest to work.
    other, kit = min(pairs, key=lambda pair: major(pair[0].cuda) != major(pair[1].version))
    flags = ("" if other == release else f"--tf {other.version} ") + f"--cuda {kit.version}"
    span = f"{toolkit.min_capability} to {toolkit.max_capability}"
    fix = f"use `{flags}`, or give --compute another capability ({span} at most)"
    return ChoiceError(cause, fix, "compute", "cuda")
