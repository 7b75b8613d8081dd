"""Replays the transcripts of record.py.

    python -m tests.real.all_ops.replay expect WHEEL_LIBRARY CASES TRANSCRIPTS...
    python -m tests.real.all_ops.replay CPU|GPU LIBRARY CASES

The first writes CASES, with the wheel's results. The second prints a report as JSON.
"""

import json
import lzma
import os
import pickle
import re
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np

from benchmarks.programs import config
from tests.real.all_ops.children import CRASHED, in_children
from tflibs.model.schema import RunMetadata
from tflibs.oplist.dtypes import TYPE_NAMES
from tflibs.sdk import arrays
from tflibs.sdk.c_api import Refused, Session, _Buffer, _bytes_at, c_void_p
from tflibs.sdk.compare import compare
from tflibs.sdk.library import Raw

LACKING = re.compile(
    "Op type not registered|No OpKernel was registered|No registered '.*' OpKernel"
    # Kernels that choose the type as they run.
    "|Unhandled data type|Unsupported data type|data type is not supported"
    r"|Cast \w+ to \w+ is not supported|does not have registered OpKernel support for _Arg"
    # Grappler rewrites the wheel's pipelines of tf.data, and so also what their checkpoints hold.
    "|Asserted transformation matching|Failed to restore dataset iterator"
)
# By the names of cases that have no one right result, though two runs of the wheel may agree.
UNSETTLED = re.compile(
    # The order is random, or depends on how far a pipeline reads ahead.
    "determinism_False|RejectionResample|SampleFromDatasets|CaptureSameResourceMultipleTimes"
    # Two writes race.
    "|BooleanScatterUpdate"
    # Terms cancel, so what is left is their rounding, which differs without FMA.
    "|MatrixSolveLsGradient_float32_10_10|InverseOpTest.testRandom|SoftmaxGradGradExtendType"
    r"|RNNGradTest.testLSTMBlockCell\b"
    # The wheel's StatefulRandomBinomial writes its state into the constant that it came from.
    r"|generators 5\b"
    # They read folders that the recording left.
    "|CheckpointInputPipelineHook|MatchingFilesDatasetCheckpoint"
)
# What a GPU refuses. TensorFlow's own build does too, except that it crashes on a map.
NOT_ON_A_GPU = re.compile(
    "Weights are not yet supported|Variant type_name: '?int'? for|type_index: tensorflow::TensorMap"
    # Each run is placed alone, so an earlier one may have put a variable where this op cannot run.
    "|colocated with a group of nodes that required incompatible device"
)
# By the names of cases whose right result on a GPU is not that of the wheel's CPU.
OTHER_ON_A_GPU = re.compile(
    # It draws other random numbers, and writes repeated indices in any order.
    "MultinomialTest|ParameterizedTruncatedNormalTest|UpdateRepeatedIndices|testVariableRankUpdate"
    # The result names the device, or is a constant's memory, which a GPU copies.
    "|SessionOpsTest|ExecuteFnForDeviceTest|InplaceOpsTest.testAlias"
    # Terms cancel, or a size overflows.
    "|ConjugateGradientTest|EigTest.testConcurrent|SparseSliceOpTest.testLargeSize"
)
MAX_BYTES = 1 << 18
# A case is kept only if the wheel is quick. A GPU's first run loads its libraries.
SECONDS_OF_THE_WHEEL, SECONDS = 1, 30


def _config(seconds, *, engine):
    """Nothing is folded, so each op runs on its own device. Only what a run needs is placed."""
    # RewriterConfig: disable_meta_optimizer, and remapping = OFF.
    rewriting = config({19: 1} | ({} if engine else {14: 2}))
    graph = config({3: config({3: 2**64 - 1}), 6: 1, 10: rewriting})
    return config({6: config({4: 1}), 7: 1, 10: graph, 11: seconds * 1000})


def _ops_in(metadata):
    stats = RunMetadata.FromString(_bytes_at(c_void_p(metadata.data), metadata.size)).step_stats
    return {
        (device.device.split(":")[-2], each.timeline_label.partition(" = ")[2].partition("(")[0])
        for device in stats.dev_stats
        for each in device.node_stats
    }


def perform(library, transcript, seconds, *, engine=False):
    """For each run its outputs or its error, and the ops that ran, with their devices."""
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            session = Session(library, transcript["graph"], config=_config(seconds, engine=engine))
        except Refused as refusal:
            return [(str(refusal), set())]
        results = []
        for run in transcript["runs"]:
            results.append(_perform_run(session, run))
            if is_late(results[-1][0]):
                break
        session.close()
    return results


def is_late(result):
    return isinstance(result, str) and "Timed out" in result


def _perform_run(session, run):
    for name, content in run["files"].items():
        Path(name).mkdir(exist_ok=True) if content is None else Path(name).write_bytes(content)
    feeds = {name: session.write(Raw(*raw)) for name, raw in run["feeds"].items()}
    metadata = _Buffer()
    try:
        with session.running(feeds, run["fetches"], run["targets"], metadata) as (tensors, _):
            return [*map(session.read, tensors)], _ops_in(metadata)
    except Refused as refusal:
        return str(refusal), set()


def difference(ours, wheels):
    """Between the results of one run, or "". The tolerances are those of `tflibs run`."""
    if isinstance(ours, str) or isinstance(wheels, str):
        same = isinstance(ours, str) and isinstance(wheels, str)
        return "" if same else f"gives {str(ours)[:300]}, and the wheel {str(wheels)[:100]}"
    for actual, expected in zip(ours, wheels, strict=True):
        name = TYPE_NAMES[actual.type]
        if actual == expected:
            continue
        if actual.type != expected.type or name.startswith(("q", "float8")):
            return f"has other values of {name}"
        values = [arrays.from_raw("", raw) for raw in (actual, expected)]
        # NaN has several patterns of bits.
        if values[0].dtype.kind in "fc" and np.array_equal(*values, equal_nan=True):
            continue
        if found := compare(*values, name)[1]:
            return found
    return ""


def expect(library, transcript):
    """With the wheel's results, up to the first that is large, or another when it is repeated."""
    runs = []
    both = (perform(library, transcript, SECONDS_OF_THE_WHEEL) for _ in range(2))
    for run, (first, ops), (second, _) in zip(transcript["runs"], *both, strict=False):
        if is_late(first) or difference(first, second) or len(pickle.dumps(first)) > MAX_BYTES:
            break
        runs.append(run | {"expected": first, "ops": {op for _, op in ops}})
    return transcript | {"runs": runs} if any(run["ops"] for run in runs) else None


def check(device, library, case):
    """The ops that ran on the device with the right result, the count of runs, and a breach."""
    if device == "GPU":
        # A GPU's kernels do not check their indices.
        runs = takewhile(lambda run: not isinstance(run["expected"], str), case["runs"])
        case = case | {"runs": [*runs]}
    excuses = [LACKING, NOT_ON_A_GPU] if device == "GPU" else [LACKING]
    ran, counts = set(), Counter()
    for engine in (False, True):
        for run, (result, ops) in zip(
            case["runs"], perform(library, case, SECONDS, engine=engine), strict=False
        ):
            if isinstance(result, str) and any(each.search(result) for each in excuses):
                counts["skipped"] += 1
                if run["has state"]:
                    break
            elif found := difference(result, run["expected"]):
                return set(), counts, f"{found} ({', '.join(sorted(run['ops']))})"
            else:
                counts["right"] += 1
                ran |= {op for where, op in ops if where == device}
    return ran, counts, ""


def transcripts_in(files):
    for path in files:
        # The recorder may have been stopped in the middle of one.
        with Path(path).open("rb") as file, suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(file)


def write_cases(library, output, *files):
    function = partial(expect, Path(library).absolute())
    found = in_children(function, [*transcripts_in(files)], 15 * SECONDS_OF_THE_WHEEL)
    cases = sorted((case for _, case in found if isinstance(case, dict)), key=lambda x: x["name"])
    Path(output).write_bytes(lzma.compress(pickle.dumps(cases), preset=1))


def is_judged(case, device):
    patterns = [UNSETTLED, OTHER_ON_A_GPU] if device == "GPU" else [UNSETTLED]
    return not any(pattern.search(case["name"]) for pattern in patterns)


def report(device, library, file):
    cases = pickle.loads(lzma.decompress(Path(file).read_bytes()))
    cases = [case for case in cases if is_judged(case, device)]
    ops, runs, breaches = set(), Counter(), {}
    function = partial(check, device, Path(library).absolute())
    for case, result in in_children(function, cases, 2 * SECONDS):
        ran, counts, breach = (set(), Counter(), CRASHED) if result == CRASHED else result
        ops |= ran
        runs += counts
        if breach:
            breaches[case["name"]] = breach
    return {"cases": len(cases), "runs": runs, "ops": sorted(ops), "breaches": breaches}


if __name__ == "__main__":
    if sys.argv[1] == "expect":
        write_cases(*sys.argv[2:])
    else:
        print(json.dumps(report(*sys.argv[1:]), indent=1))
