"""Whether a card and its driver can run some device code."""

from __future__ import annotations

from collections.abc import Collection

from tflibs.binary.fatbin import DeviceCode
from tflibs.host.gpu import Card
from tflibs.releases.toolkits import Toolkit, load_toolkits
from tflibs.support.findings import Finding, Note
from tflibs.support.tables import load_table
from tflibs.support.versions import major, parse_version, within

NO_CARD = "nvidia-smi shows no driver and card"
RUNTIME_MISMATCH = "cuda-runtime-mismatch"


def judge_card(card: Card, codes: Collection[DeviceCode], owner: str) -> Finding | Note:
    if not card.capability:
        return Note("GPU", f"{card} cannot be compared with {owner}")
    if usable := [code for code in codes if code.runs_on(card.capability)]:
        best = max(usable, key=lambda code: (not code.ptx, code.capability))
        slow = ", which the driver must first compile" if best.ptx else ""
        return Note("GPU", f"{card} runs the {best} of {owner}{slow}")
    number = ".".join(map(str, card.capability))
    return Finding(
        "cuda-compute-capability",
        f"{owner} has no device code for this machine's {card}",
        f"run `tflibs gen --compute {number}`, and build",
        (f"it has {listed(codes)}",),
    )


def judge_driver(card: Card, toolkit: Toolkit, codes: Collection[DeviceCode]) -> Finding | Note:
    """Only a driver as new as the toolkit compiles its PTX; machine code asks for less."""
    usable = [code for code in codes if code.runs_on(card.capability)]
    needs_ptx = bool(usable) and all(code.ptx for code in usable)
    least = toolkit.min_driver
    if within(toolkit.version, load_table("doctor")["minor_compatibility"]) and not needs_ptx:
        series = major(toolkit.version)
        least = next(each for each in load_toolkits() if within(each.version, series)).min_driver
    if parse_version(card.driver) >= parse_version(least):
        return Note("Driver", f"{card.driver} serves CUDA {toolkit.version}")
    return Finding(
        RUNTIME_MISMATCH,
        f"the driver {card.driver} is too old for CUDA {toolkit.version}",
        f"install {toolkit.min_driver} or newer, or give `tflibs gen --cuda` an older toolkit",
    )


def listed(codes: Collection[DeviceCode]) -> str:
    return ", ".join(map(str, sorted(codes)))
