"""`tflibs cache`: show, bound or clear the disk cache."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from tflibs.bazel.cache import Usage, measure, require_cache, trim
from tflibs.host.machine import disk_cache
from tflibs.support.byte_counts import format_bytes, parse_bytes
from tflibs.support.errors import InputError

HELP = "show the size of the disk cache, bound it or clear it"
DASHED_VALUES = ("--max-size",)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--max-size",
        metavar="SIZE",
        help="remove the least recently used entries until the rest fits, as in 10G",
    )
    action.add_argument("--clear", action="store_true", help="remove every entry")
    parser.add_argument(
        "--dir", metavar="DIR", help="another disk cache than the one that `gen` sets up"
    )
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def run(args: argparse.Namespace) -> int:
    limit = 0 if args.clear else None
    if args.max_size is not None:
        limit = parse_bytes("--max-size", args.max_size)
    folder = _folder(args.dir)
    kept, removed = (measure(folder), Usage()) if limit is None else trim(folder, limit)
    if args.json:
        outcome = {"folder": str(folder), **asdict(kept), "removed": asdict(removed)}
        print(json.dumps(outcome, indent=2))
        return 0
    if limit is not None:
        print(f"Removed {_described(removed)}.")
    print(f"{folder} holds {_described(kept)}.")
    return 0


def _folder(named: str | None) -> Path:
    if named is None:
        return disk_cache()
    if not named:
        raise InputError("the folder's name is empty", "name a folder after --dir")
    require_cache(Path(named))
    return Path(named).absolute()


def _described(usage: Usage) -> str:
    return f"{format_bytes(usage.bytes)} in {usage.files} file{'' if usage.files == 1 else 's'}"
