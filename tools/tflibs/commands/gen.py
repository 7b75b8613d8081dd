"""`tflibs gen`."""

from __future__ import annotations

import argparse
import json
import shlex
import sys
from pathlib import Path
from typing import Any

from tflibs.config import Kernels, portable_path
from tflibs.config.choices import CPU, CUDA
from tflibs.generate import Outcome, generate

HELP = "write or update the Bazel workspace"

_NO_MARCH = "none"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The choices are stored in tflibs.yaml, so `tflibs gen` alone repeats them."
    parser.add_argument("--tf", metavar="RELEASE", help="TensorFlow's release, such as 2.14")
    parser.add_argument(
        "--from", dest="origin", help="where the source comes from (default: upstream)"
    )
    device = parser.add_mutually_exclusive_group()
    device.add_argument("--cpu", action="store_true", help="build without CUDA")
    device.add_argument(
        "--cuda", nargs="?", const="", metavar="VERSION", help="build with CUDA (the default)"
    )
    kernels = parser.add_argument_group(
        "kernels", "Any of these makes the build lean. Together they replace the stored ones."
    )
    for flag, what in (("--model", "a SavedModel or GraphDef"), ("--ops", "a list of ops")):
        kernels.add_argument(
            flag,
            action="append",
            default=[],
            metavar="PATH",
            help=f"the kernels that {what} needs (repeatable)",
        )
    kernels.add_argument("--lean", action="store_true", help="every portable kernel")
    parser.add_argument(
        "--march",
        metavar="NAME",
        help=f"the processor to compile for: native, a name such as x86-64-v3, or {_NO_MARCH}",
    )
    parser.add_argument(
        "--out", type=Path, default=Path(), metavar="DIR", help="the workspace (default: here)"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 on drift")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    outcome = generate(args.out, _given_choices(args), write=not args.check)
    changed = bool(outcome.written or outcome.removed)
    for warning in outcome.warnings:
        print(f"tflibs: warning: {warning}.", file=sys.stderr)
    if args.json:
        print(json.dumps(_as_json(outcome), indent=2))
    elif not changed:
        print(f"{_describe(outcome)}: up to date.")
    elif args.check:
        _print_drift(outcome, args)
    else:
        removed = f", {len(outcome.removed)} removed" if outcome.removed else ""
        print(f"{_describe(outcome)}: {len(outcome.written)} file(s) written{removed}.")
        move = "" if args.out == Path() else f"cd {shlex.quote(str(args.out))} && "
        print(f"Next: {move}tflibs bazel build //tf_targets:libtensorflow_static")
    return 1 if args.check and changed else 0


def _given_choices(args: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Choices` that this command line sets."""
    given: dict[str, Any] = {}
    if args.tf is not None:
        given["tf"] = args.tf
    if args.origin is not None:
        given["origin"] = args.origin
    if args.cpu or args.cuda is not None:
        given.update(device=CPU if args.cpu else CUDA, cuda_version=args.cuda or None)
    if args.model or args.ops or args.lean:
        models, op_lists = (
            tuple(dict.fromkeys(portable_path(path, args.out) for path in paths))
            for paths in (args.model, args.ops)
        )
        given["kernels"] = Kernels(models, op_lists, portable=args.lean)
    if args.march is not None:
        given.update(march=None if args.march == _NO_MARCH else args.march, march_flags=())
    return given


def _describe(outcome: Outcome) -> str:
    plan = outcome.plan
    kernels = ["every portable kernel"] if plan.portable else []
    if plan.ops:
        kernels.append(f"{len(plan.ops)} op(s)")
    return (
        f"TensorFlow {plan.release.version} from {plan.build.origin}, "
        f"{plan.build.device.upper()}, {' and '.join(kernels)}"
    )


def _print_drift(outcome: Outcome, args: argparse.Namespace) -> None:
    for name in outcome.written:
        print(f"out of date: {name}")
    for name in outcome.removed:
        print(f"no longer needed: {name}")
    if _given_choices(args):
        print("Fix: run the same command without --check.")
    else:
        out = "" if args.out == Path() else f" --out {shlex.quote(str(args.out))}"
        print(f"Fix: run `tflibs gen{out}`.")


def _as_json(outcome: Outcome) -> dict[str, object]:
    plan = outcome.plan
    return {
        "plan": {
            "tf": plan.release.version,
            "from": plan.build.origin,
            "device": plan.build.device,
            "kernels": plan.build.kernels,
            "portable": plan.portable,
            "ops": plan.ops,
            "cpu_copts": plan.cpu_copts,
        },
        "written": outcome.written,
        "removed": outcome.removed,
        "warnings": outcome.warnings,
    }
