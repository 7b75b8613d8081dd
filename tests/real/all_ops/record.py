"""Under Python's TensorFlow: runs files of its tests, and writes what each session was asked.

    python -m tests.real.all_ops.record SOURCES OUT FILE...

A transcript has a session's graph and its runs, so it also serves ops with a state. It has no
results: replay.py takes those from the wheel's C library. A test is stopped once it brings no op or
type that the file's earlier tests lacked, which leaves minutes of what would take a day.
"""

import os
import pickle
import re
import signal
import sys
import tempfile
import threading
import unittest
from collections import Counter
from contextlib import suppress
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import tensorflow as tf
from absl import flags
from tensorflow.python import kernel_tests, pywrap_tfe
from tensorflow.python.client.session import BaseSession
from tensorflow.python.platform import test as python_test

from tests.real.kernel_tests.record import tests_in

# How often a file gives each op with each set of types, and how long one that gives none may go on.
TIMES, MAX_IDLE_RUNS, MAX_IDLE_TESTS = 2, 5, 15
MAX_RUNS, MAX_VARIANTS, MAX_BYTES, MAX_SECONDS_OF_A_FILE = 40, 3, 1 << 18, 60
# The tests' own files go here, so their paths mean the same in the replay.
HERE = "/proc/self/cwd"
OPAQUE = (tf.resource, tf.variant)


class Stop(BaseException):
    """Ends a test. No test expects it."""


def _raw(array, dtype):
    data = [*map(tf.compat.as_bytes, array.flat)] if dtype == tf.string else array.tobytes()
    return dtype.as_datatype_enum, array.shape, data


def _files():
    """Their contents by their paths. A folder has None."""
    paths = (x for x in sorted(Path().rglob("*")) if x.exists() and x.stat().st_size < MAX_BYTES)
    return {str(x): x.read_bytes() if x.is_file() else None for x in paths}


def _narrow(message):
    """Puts `float` in the place of `double`, throughout a proto."""
    double, single = tf.float64.as_datatype_enum, tf.float32.as_datatype_enum
    if message.DESCRIPTOR.name == "TensorProto" and message.dtype == double:
        message.CopyFrom(tf.make_tensor_proto(np.float32(tf.make_ndarray(message))))
    for field, value in message.ListFields():
        many = field.label == field.LABEL_REPEATED
        if field.message_type and field.message_type.GetOptions().map_entry:
            for item in value.values():
                if hasattr(item, "DESCRIPTOR"):
                    _narrow(item)
        elif field.message_type:
            for item in value if many else [value]:
                _narrow(item)
        elif field.enum_type and field.enum_type.name == "DataType" and many:
            value[:] = [single if each == double else each for each in value]
        elif field.enum_type and field.enum_type.name == "DataType" and value == double:
            setattr(message, field.name, single)


class Transcript:
    def __init__(self, graph):
        self.graph, self.runs, self.ops, self.is_open = graph, [], set(), True
        self.files = {}  # As the last run left them.

    def kinds(self):
        return {(op.type, *(x.dtype.name for x in (*op.inputs, *op.outputs))) for op in self.ops}

    def add(self, targets, fetches, feeds, files):
        waiting = [*targets, *(tensor.op for tensor in (*fetches, *feeds))]
        found = set()
        while waiting:
            if (op := waiting.pop()) not in found:
                found.add(op)
                waiting += [*(x.op for x in op.inputs), *op.control_inputs]
        self.ops |= found
        run = {
            "feeds": {
                tensor.name: (np.array(x), tensor.dtype.base_dtype) for tensor, x in feeds.items()
            },
            "fetches": [x.name for x in fetches if x.dtype.base_dtype not in OPAQUE],
            "targets": [
                op.name for op in (*targets, *(x.op for x in fetches if x.dtype in OPAQUE))
            ],
            "files": {name: x for name, x in files.items() if self.files.get(name, 0) != x},
            "has state": any(op.op_def.is_stateful for op in found),
        }
        self.runs.append(run)

    def variants(self, *, keeps_devices=False):
        """As it was, and in `float` if it has `double`, since most tests take NumPy's default."""
        graph = self.graph.as_graph_def()
        names = [op.name for op in self.ops]
        graph.CopyFrom(tf.compat.v1.graph_util.extract_sub_graph(graph, names))
        for node in [] if keeps_devices else graph.node:
            node.ClearField("device")
        texts = [graph.SerializeToString(deterministic=True)]
        _narrow(graph)
        texts.append(graph.SerializeToString(deterministic=True))
        for text, kind in zip(dict.fromkeys(texts), (tf.float64, tf.float32), strict=False):

            def raw(array, dtype, kind=kind):
                dtype = kind if dtype == tf.float64 else dtype
                return _raw(
                    array if dtype == tf.string else array.astype(dtype.as_numpy_dtype), dtype
                )

            feeds = ({name: raw(*x) for name, x in run["feeds"].items()} for run in self.runs)
            runs = [run | {"feeds": x} for run, x in zip(self.runs, feeds, strict=True)]
            yield {"graph": text, "runs": runs}


class Recorder:
    def __init__(self, scratch):
        self.scratch, self.seen, self.transcripts, self.run_count = scratch, Counter(), {}, 0

    def is_new(self, transcript):
        return any(self.seen[kind] < TIMES for kind in transcript.kinds())

    def run(self, original, session, handle, targets, fetches, feeds, options, *more):
        transcript = self.transcripts.setdefault(session, Transcript(session.graph))
        given = {key.deref(): x for key, x in feeds.items()}
        # A run of another thread, or with a timeout, may wait for something.
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or handle or options or any(x.dtype in OPAQUE for x in given):
            transcript.is_open = False
        self.run_count += 1
        is_new = any(map(self.is_new, self.transcripts.values()))
        if is_main and self.run_count > (MAX_RUNS if is_new else MAX_IDLE_RUNS):
            raise Stop
        files = _files() if transcript.is_open else {}
        try:
            return original(session, handle, targets, fetches, feeds, options, *more)
        finally:
            if transcript.is_open:
                transcript.add(targets, fetches, given, files)
                transcript.files = _files()

    def record(self, test):
        """The transcripts that bring something new. A test that fails has asked all the same."""
        self.transcripts, self.run_count = {}, 0
        os.chdir(tempfile.mkdtemp(dir=self.scratch))
        Path(tf.compat.v1.test.get_temp_dir()).mkdir(exist_ok=True)
        with suppress(Stop):
            unittest.TestSuite([test]).run(unittest.TestResult())
        for transcript in [*self.transcripts.values()]:
            if self.is_new(transcript):
                variants = [*transcript.variants()]
                if len(pickle.dumps(variants[0])) < MAX_BYTES:
                    self.seen.update(transcript.kinds())
                    yield from variants


def _stop(*_):
    raise Stop


def record(out, file, scratch):
    # A test may wait for ever. What has been written by then stays.
    signal.alarm(MAX_SECONDS_OF_A_FILE)
    os.chdir(scratch)
    recorder, original = Recorder(scratch), BaseSession._do_run
    tests = [test for test in tests_in(file) if "eager" not in test._testMethodName.lower()]
    BaseSession._do_run = lambda *arguments: recorder.run(original, *arguments)
    pywrap_tfe.TFE_Py_FastPathExecute = pywrap_tfe.TFE_Py_Execute = _stop
    with Path(out).open("wb", buffering=0) as output:
        for _, of_class in groupby(tests, type):
            variants, idle = Counter(), 0
            for test in of_class:
                variants[stem := re.match(r"test_?[^_\d(]*", test._testMethodName)[0]] += 1
                if variants[stem] > MAX_VARIANTS or idle > MAX_IDLE_TESTS:
                    continue
                idle += 1
                for index, transcript in enumerate(recorder.record(test)):
                    name = f"{file.stem} {type(test).__name__}.{test._testMethodName} {index}"
                    output.write(pickle.dumps(transcript | {"name": name}))
                    idle = 0
    # Threads of the tests may still wait.
    os._exit(0)


def main(sources, out, *files):
    flags.FLAGS.mark_as_parsed()
    tf.get_logger().disabled = True
    tf.compat.v1.disable_v2_behavior()
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    # No test starts a server. Some classes make a cluster, which only a few of their tests use.
    tf.distribute.Server.__init__ = _stop
    python_test.create_local_cluster = lambda *_, **__: ([], [])
    kernel_tests.__path__.append(f"{sources}/kernel_tests")
    os.environ["TEST_TMPDIR"] = f"{HERE}/"
    for file in files:
        output = Path(out, file.replace("/", ".")).with_suffix(".pickle").absolute()
        with tempfile.TemporaryDirectory() as scratch:
            job = (output, Path(sources, file).absolute(), scratch)
            child = get_context("fork").Process(target=record, args=job)
            child.start()
            child.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
