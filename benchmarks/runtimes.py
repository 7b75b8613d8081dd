"""Gives a job to `benchmarks.runner`, in the Python that has its runtime."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from benchmarks.programs import measured
from benchmarks.runner import C_API, PYTORCH, Feeds, Job
from tests.real.support import TENSORFLOW, python_with
from tflibs.model.signatures import read_interface
from tflibs.sdk.precision import config_for

_PEERS = ("ai-edge-litert==2.4.1", "onnx", "onnxruntime==1.32.0", "openvino==2026.5.0")
_CONVERTERS = (*TENSORFLOW, "onnx==1.16.1", "tf2onnx==1.16.1")


@dataclass(frozen=True)
class Outcome:
    output: np.ndarray  # For the first request.
    seconds: np.ndarray
    peak: float  # In MiB, beyond what Python has.


def on_cores(count: int) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))]


def peers_python() -> Path:
    return python_with("peers", _PEERS)


def convert(model: Path, batches: Sequence[int]) -> None:
    """Writes an .onnx file beside a model of export_models.py, and a .tflite for each batch."""
    if not model.with_suffix(".onnx").exists():
        script = Path(__file__).with_name("convert.py")
        measured([python_with("converters", _CONVERTERS), script, model, *batches])


def write_requests(path: Path, requests: Sequence[Feeds]) -> str:
    arrays = {f"{i}/{name}": x for i, feeds in enumerate(requests) for name, x in feeds.items()}
    np.savez(path, **arrays)
    return str(path)


def job_for(library: Path, model: Path, requests: str, precision: str = "") -> Job:
    """For the C API. It fetches the first output of the default signature, by name."""
    [signature] = [x for x in read_interface(model).signatures if x.key == "serving_default"]
    return Job(
        C_API,
        str(model),
        requests,
        library=str(library),
        config=config_for(precision).hex() if precision else "",
        feeds={key: tensor.name for key, tensor in signature.inputs.items()},
        fetch=signature.outputs[min(signature.outputs)].name,
    )


def perform(job: Job, cores: int = 2) -> Outcome:
    python = sys.executable if job.runtime in (C_API, PYTORCH) else peers_python()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job")
        path.write_text(json.dumps(asdict(job)), encoding="utf-8")
        measured([*on_cores(cores), python, "-m", "benchmarks.runner", path])
        with np.load(path) as result:
            return Outcome(result["output"], result["seconds"], float(result["peak"]))
