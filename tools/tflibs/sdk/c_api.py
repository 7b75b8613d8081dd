"""Loads and runs one model on a TensorFlow library, through ctypes.

`python -m tflibs.sdk.c_api` is the child process of `tflibs.sdk.library`. Its standard input is a
file with the job, which it replaces with the result.
"""

from __future__ import annotations

import ctypes
import math
import pickle
import sys
import time
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from tflibs.sdk.library import STRING, Job, Raw, Result

_TSTRING_BYTES = 24
_TIMED_SECONDS, _FEWEST_RUNS, _MOST_RUNS = 2, 5, 10_000
# The functions that return something other than an int.
_RETURNS = {
    c_void_p: "NewStatus NewGraph NewSessionOptions NewSession LoadSessionFromSavedModel "
    "NewImportGraphDefOptions NewBufferFromString GraphOperationByName AllocateTensor TensorData "
    "StringGetDataPointer",
    c_size_t: "TensorByteSize StringGetSize",
    c_int64: "Dim",
    c_char_p: "Message",
}


class _Refused(Exception):
    """TensorFlow's own message."""


class _Output(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


def _array(kind: Any, values: Any) -> Any:
    return (kind * len(values))(*values)


def _bytes_at(address: c_void_p, size: int) -> bytes:
    """`ctypes.string_at` takes its size as an int, so it ends at 2 GiB."""
    return bytes((ctypes.c_char * size).from_address(address.value or 0)) if size else b""


class _Model:
    def __init__(self, job: Job) -> None:
        self._library = ctypes.CDLL(str(job.library))
        self._types = {name: kind for kind, names in _RETURNS.items() for name in names.split()}
        start = time.perf_counter()
        self._status = self._call("NewStatus")
        self._graph, options = self._call("NewGraph"), self._call("NewSessionOptions")
        if job.tags is None:
            graph = job.model.read_bytes()
            buffer = self._call("NewBufferFromString", graph, c_size_t(len(graph)))
            self._check(
                "GraphImportGraphDef", self._graph, buffer, self._call("NewImportGraphDefOptions")
            )
            self._session = self._check("NewSession", self._graph, options)
        else:
            tags = _array(c_char_p, [tag.encode() for tag in job.tags])
            arguments = (options, None, bytes(job.model), tags, len(tags), self._graph, None)
            self._session = self._check("LoadSessionFromSavedModel", *arguments)
        self.load_seconds = time.perf_counter() - start

    def _call(self, name: str, *arguments: Any) -> Any:
        function = getattr(self._library, f"TF_{name}")
        function.restype = self._types.get(name, c_int)
        result = function(*arguments)
        return c_void_p(result) if function.restype is c_void_p else result

    def _check(self, name: str, *arguments: Any) -> Any:
        result = self._call(name, *arguments, self._status)
        if self._call("GetCode", self._status):
            raise _Refused(self._call("Message", self._status).decode(errors="replace"))
        return result

    def _find(self, tensor: str) -> _Output:
        name, _, index = tensor.partition(":")
        operation = self._call("GraphOperationByName", self._graph, name.encode())
        if not operation:
            raise _Refused(f"The graph lacks the tensor {tensor}")
        return _Output(operation, int(index or 0))

    def _strings(self, tensor: c_void_p, count: int) -> list[c_void_p]:
        if not hasattr(self._library, "TF_StringInit"):
            raise _Refused("Before release 2.5, only a program can pass strings")
        start = self._call("TensorData", tensor).value
        return [c_void_p(start + index * _TSTRING_BYTES) for index in range(count)]

    def _write(self, raw: Raw) -> c_void_p:
        size = len(raw.data) * (_TSTRING_BYTES if raw.type == STRING else 1)
        shape = _array(c_int64, raw.shape)
        tensor: c_void_p = self._call("AllocateTensor", raw.type, shape, len(shape), c_size_t(size))
        if isinstance(raw.data, bytes):
            ctypes.memmove(self._call("TensorData", tensor), raw.data, size)
        else:
            for string, text in zip(self._strings(tensor, len(raw.data)), raw.data, strict=True):
                self._call("StringInit", string)
                self._call("StringCopy", string, text, c_size_t(len(text)))
        return tensor

    def _read(self, tensor: c_void_p) -> Raw:
        kind = self._call("TensorType", tensor)
        shape = tuple(self._call("Dim", tensor, i) for i in range(self._call("NumDims", tensor)))
        if kind != STRING:
            size = self._call("TensorByteSize", tensor)
            return Raw(kind, shape, _bytes_at(self._call("TensorData", tensor), size))
        strings = [
            _bytes_at(self._call("StringGetDataPointer", x), self._call("StringGetSize", x))
            for x in self._strings(tensor, math.prod(shape))
        ]
        return Raw(kind, shape, strings)

    def run(self, job: Job) -> tuple[list[Raw], list[float]]:
        """The outputs of the first run, and the seconds of each run."""
        feeds = _array(_Output, [self._find(name) for name in job.feeds])
        values = _array(c_void_p, [self._write(raw) for raw in job.feeds.values()])
        fetches = _array(_Output, [self._find(name) for name in job.fetches])
        results = (c_void_p * len(fetches))()
        arguments = (feeds, values, len(feeds), fetches, results, len(fetches), None, 0, None)
        outputs: list[Raw] = []
        seconds: list[float] = []
        end = 0.0
        while not seconds or (
            job.timed
            and len(seconds) <= _MOST_RUNS
            and (len(seconds) <= _FEWEST_RUNS or time.perf_counter() < end)
        ):
            start = time.perf_counter()
            self._check("SessionRun", self._session, None, *arguments)
            seconds.append(time.perf_counter() - start)
            outputs = outputs or [self._read(c_void_p(tensor)) for tensor in results]
            end = end or time.perf_counter() + _TIMED_SECONDS
            for tensor in results:
                self._call("DeleteTensor", c_void_p(tensor))
        return outputs, seconds


def perform(job: Job) -> Result:
    try:
        model = _Model(job)
        outputs, seconds = model.run(job) if job.fetches else ([], [])
    except (_Refused, OSError, AttributeError) as error:
        # ctypes reports a library that does not load, and one that lacks a function.
        return Result(error=str(error) or "TensorFlow gave no message")
    return Result("", model.load_seconds, outputs, seconds)


if __name__ == "__main__":
    with open(sys.stdin.fileno(), "r+b", closefd=False) as file:
        outcome = perform(pickle.load(file))
        file.seek(0)
        pickle.dump(outcome, file)
