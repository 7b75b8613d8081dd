"""The commands that install packages in a base image, from `images.yaml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tflibs.support.errors import InputError
from tflibs.support.tables import load_table

# Only apt has a package for each version of a compiler.
_COMPILER_VERSION = re.compile(r"(?<=g\+\+)-[\d.]+$|(?<=clang)-[\d.]+$")


@dataclass(frozen=True)
class Installation:
    """One package manager's commands."""

    program: str
    before: Sequence[str]
    install: str
    packages: Sequence[str]
    after: Sequence[str]
    list: str


def installations(image: str, packages: Collection[str]) -> list[Installation]:
    """That of the image's package manager; each known one, where its name does not tell."""
    table = load_table("images")
    # A registry's host says nothing about the system.
    name = re.sub(r"^[^/]*[.:][^/]*/", "", image).lower()
    managers = table["package_managers"]
    if any(re.search(pattern, name) for pattern in table["no_package_manager"]):
        raise InputError(
            f"{image[:80]} has neither {' nor '.join(row['program'] for row in managers)}, "
            "with which the Dockerfile installs the build's tools",
            "give --docker-base an image such as ubuntu:22.04 or rockylinux:9",
        )
    # A tag may join the system to its version, as in 12.2.2-devel-rockylinux8.
    words = set(re.findall(r"[a-z]+", name))
    named = [row for row in managers if words & set(row["words"])]
    return [_installation(row, packages) for row in (named if len(named) == 1 else managers)]


def _installation(manager: Mapping[str, Any], packages: Collection[str]) -> Installation:
    if renamed := manager.get("renamed"):
        plain = (_COMPILER_VERSION.sub("", package) for package in packages)
        packages = [name for package in plain for name in renamed.get(package, [package])]
    return Installation(
        program=manager["program"],
        before=manager.get("before", ()),
        install=manager["install"],
        packages=sorted({*packages, *manager.get("extra", ())}),
        after=manager["after"],
        list=manager["list"],
    )
