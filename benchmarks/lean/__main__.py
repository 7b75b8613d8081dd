"""The command: `python -m benchmarks.lean FOLDER`, from the checkout."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.lean.builds import MODELS, measure_builds
from benchmarks.lean.latency import measure_latency
from benchmarks.lean.runs import measure_runs
from benchmarks.report import Ratio, as_table
from tests.real.support import export_models, python_with

PARTS = ("builds", "runs", "latency")


def main() -> None:
    """Prints a table and JSON. A part that is left out keeps its figures from FOLDER."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lean")
    parser.add_argument("folder", type=Path, help="where to work; it needs 10 GB")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="what to measure")
    parser.add_argument(
        "--sample", type=int, default=16, metavar="N", help="of the one-file compiles, time 1 in N"
    )
    args = parser.parse_args()
    work = args.folder.absolute()
    if "builds" not in args.only and not all((work / name).exists() for name in MODELS):
        parser.error(f"{work} has no programs yet; measure `builds` too")
    models = work / "models"
    if not models.exists():
        export_models(models, *MODELS)
    [wheel] = python_with().parents[1].glob("lib/*/site-packages/tensorflow")
    parts = {
        "builds": measure_builds(work, models, max(args.sample, 1)),
        "runs": measure_runs(work, models, wheel),
        "latency": measure_latency(work, models),
    }
    ratios: list[Ratio] = []
    for part, measures in parts.items():
        stored = work / f"{part}.json"
        if part in args.only:
            rows = []
            for ratio in measures:
                print(as_table([ratio]).splitlines()[-1], file=sys.stderr, flush=True)
                rows.append(asdict(ratio))
            stored.write_text(json.dumps(rows), encoding="utf-8")
        if stored.exists():
            ratios += [Ratio(**row) for row in json.loads(stored.read_text(encoding="utf-8"))]
    print(as_table(ratios), end="\n\n")
    print(json.dumps([{**asdict(each), "times": each.times} for each in ratios], indent=2))


if __name__ == "__main__":
    main()
