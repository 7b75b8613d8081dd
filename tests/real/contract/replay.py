"""python -m tests.real.contract.replay LIBRARY CASES: prints each breach, and then a count."""

import pickle
import sys
from pathlib import Path

import numpy as np

from benchmarks.programs import config
from tflibs.sdk import arrays
from tflibs.sdk.c_api import Refused, Session

EPSILON, TINY = np.finfo(np.float32).eps, np.finfo(np.float32).tiny
# How many times the error of TensorFlow's kernel ours may be.
FACTOR = 5


def _rewriting(fields):
    return config({10: config({10: config(fields)})})


def options(name, value):
    """The ConfigProto that tflibs/options.h makes of one of the engine's options."""
    attr = config({3: value} if isinstance(value, int) else {2: value.encode()})
    return _rewriting({200: config({1: b"tflibs", 2: config({1: name.encode(), 2: attr})})})


OP_BY_OP = _rewriting({14: 2})


class Client:
    """A session on arrays. Like a careful server, it keeps its input tensors and refills them."""

    def __init__(self, library, graph, settings=b""):
        self.session = Session(Path(library), graph, config=settings)
        self._tensors = {}

    def feed(self, feeds):
        for name, x in feeds.items():
            raw = arrays.to_raw(x, "float" if x.dtype == np.float32 else str(x.dtype))
            key = name, x.shape
            self._tensors[key] = self.session.write(raw, self._tensors.get(key))
        return {name: self._tensors[name, x.shape] for name, x in feeds.items()}

    def run(self, feeds, fetch):
        fetches, targets = ([fetch], []) if ":" in fetch else ([], [fetch])
        try:
            with self.session.running(self.feed(feeds), fetches, targets) as (outputs, _):
                return arrays.from_raw(fetch, self.session.read(outputs[0])) if fetches else None
        except Refused as refusal:
            return str(refusal)


def breach(run, ours):
    """What is wrong with a result, if anything."""
    python = run["python"]
    if isinstance(python, str) or isinstance(ours, str) or python is None:
        return None if type(python) is type(ours) else f"gives {ours}, and Python {python}"
    if ours.shape != python.shape:
        return f"has the shape {ours.shape}"
    right = (ours == python) | (np.isnan(ours) & np.isnan(python))
    # Python takes a denormal for zero too, but an op that only sets the sign passes it on.
    right |= (ours == 0) & (np.abs(python) < TINY)
    if "double" in run:
        with np.errstate(all="ignore"):
            # What Python flushes to zero, or lets overflow, ours must too.
            normal = np.isfinite(python) & (np.abs(python) >= TINY) | (run["size"] > 1e-30) & (
                python == 0
            )
            error, its = (np.abs(x - run["double"]) / run["size"] for x in (ours, python))
        allowed = FACTOR * np.max(its, where=normal & np.isfinite(its), initial=EPSILON)
        right |= normal & (error <= allowed)
    if right.all():
        return None
    first, *others = np.flatnonzero(~right)
    return f"has {ours.flat[first]!r} for {python.flat[first]!r} at {first}, and {len(others)} more"


def main(library, cases):
    cases = pickle.loads(Path(cases).read_bytes())
    for name, case in cases.items():
        client = Client(library, case["graph"])
        found = [breach(run, client.run(run["feeds"], run["fetch"])) for run in case["runs"]]
        counts = client.session.counts() or {}
        if case["planned"] and not counts.get(("runs by plan", "")):
            found.append(f"never ran by plan: {dict(counts)}")
        for text in dict.fromkeys(filter(None, found)):
            print(f"{name}: {' '.join(text.split())[:300]}", flush=True)
        client.session.close()
    print(len(cases), "cases")


if __name__ == "__main__":
    main(*sys.argv[1:])
