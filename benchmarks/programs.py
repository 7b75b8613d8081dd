"""Runs timing.c, and other commands whose cost counts. It needs only Python's own library."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import time
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

TIMING = Path(__file__).with_name("timing.c")


@dataclass(frozen=True)
class Cost:
    """Of one command, with all its children."""

    seconds: float
    cpu_seconds: float
    stdout: str
    stderr: str


def measured(command: Sequence[object], **options: Any) -> Cost:
    """Runs a command, which must succeed."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            raise SystemExit(f"{command[0]} exited with {process.returncode}:\n{stderr.read()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, stdout.read(), stderr.read())


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def config(fields: Mapping[int, int | bytes]) -> bytes:
    """A protobuf message of numbers and nested messages, by field number."""
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields.items()
    )


@dataclass(frozen=True)
class Case:
    """A model and one input, with the output that Python's TensorFlow gives."""

    model: Path
    ports: tuple[str, str]
    shape: Sequence[int]
    values: Sequence[float]
    expected: Sequence[float]

    @classmethod
    def of(cls, model: Path, index: int = 0) -> Case:
        """From the file that export_models.py writes beside the model."""
        described = json.loads(model.with_suffix(".json").read_text(encoding="utf-8"))
        case = described["cases"][index]
        ports = (described["input"], described["output"])
        return cls(model, ports, case["shape"], case["values"], case["expected"])

    def with_batch(self, size: int) -> Case:
        """The first example, that many times."""
        values, expected = (
            array("f", numbers[: len(numbers) // self.shape[0]]) * size
            for numbers in (self.values, self.expected)
        )
        return replace(self, shape=[size, *self.shape[1:]], values=values, expected=expected)

    def run(
        self, program: Sequence[object], settings: bytes, seconds: float = 0, **options: Any
    ) -> tuple[Cost, float]:
        """The cost, and the largest error as a share of the largest output."""
        with tempfile.TemporaryDirectory() as folder:
            given, result = Path(folder, "input"), Path(folder, "result")
            given.write_bytes(array("f", self.values).tobytes())
            shape = ",".join(map(str, self.shape))
            arguments = [self.model, *self.ports, shape, given, settings.hex(), seconds, result]
            cost = measured([*program, *arguments], **options)
            return cost, self.error_of(array("f", result.read_bytes()))

    def error_of(self, actual: Sequence[float]) -> float:
        """The largest error, as a share of the largest output. A NaN counts as infinite."""
        errors = [abs(a - b) for a, b in zip(actual, self.expected, strict=True)]
        worst = max(errors) if all(each == each for each in errors) else float("inf")
        return worst / max(map(abs, self.expected))
