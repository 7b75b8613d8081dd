"""python -m benchmarks.runner JOB: runs a model on one runtime, and replaces the job by the result.

Each runtime's own Python must be able to run this, so it imports only what that runtime needs. A
time includes the call from Python.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

C_API, ONNX, LITERT, OPENVINO = "C API", "ONNX Runtime", "LiteRT", "OpenVINO"
PYTORCH = "PyTorch"
Feeds = Mapping[str, np.ndarray]
# Gives the model's first output, and the seconds.
Run = Callable[[Feeds], tuple[np.ndarray, float]]


@dataclass(frozen=True)
class Job:
    runtime: str
    model: str
    # An .npz whose keys are a request's number, a slash and the name of an input.
    requests: str
    # If it is not 0, the first request is repeated for that long, after two runs.
    seconds: float = 0
    # How many threads repeat it.
    threads: int = 1
    # Otherwise each request runs once, and this many of the first are not timed.
    warm_ups: int = 0
    # For the C API: the library, its ConfigProto in hexadecimal, and the graph's names.
    library: str = ""
    config: str = ""
    feeds: Mapping[str, str] | None = None
    fetch: str = ""


def _timed(call: Callable[[Feeds], Any]) -> Run:
    def run(feeds: Feeds) -> tuple[np.ndarray, float]:
        start = time.perf_counter()
        return call(feeds), time.perf_counter() - start

    return run


def _threads() -> int:
    return len(os.sched_getaffinity(0))


def _c_api(job: Job, _: Feeds) -> Run:
    from tflibs.sdk import arrays
    from tflibs.sdk.c_api import Session

    session = Session(Path(job.library), Path(job.model), ["serve"], bytes.fromhex(job.config))

    def run(feeds: Feeds) -> tuple[np.ndarray, float]:
        types = {key: arrays.type_name(x).replace("float32", "float") for key, x in feeds.items()}
        tensors = {
            (job.feeds or {})[key]: session.write(arrays.to_raw(x, types[key]))
            for key, x in feeds.items()
        }
        with session.running(tensors, [job.fetch]) as (outputs, seconds):
            session.delete(tensors.values())
            return arrays.from_raw(job.fetch, session.read(outputs[0])), seconds

    return run


def _litert(job: Job, _: Feeds) -> Run:
    from ai_edge_litert.interpreter import Interpreter

    runner = Interpreter(job.model, num_threads=_threads())
    runner.allocate_tensors()
    given, result = runner.get_input_details()[0]["index"], runner.get_output_details()[0]["index"]

    def call(feeds: Feeds) -> np.ndarray:
        runner.set_tensor(given, *feeds.values())
        runner.invoke()
        return runner.get_tensor(result)

    return _timed(call)


def _onnx(job: Job, first: Feeds) -> Run:
    """A shape that does not change is fixed, so that it can be folded as by LiteRT's converter."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    for given in onnxruntime.InferenceSession(job.model).get_inputs() if job.seconds else ():
        for axis, size in zip(given.shape, first[given.name].shape, strict=True):
            if isinstance(axis, str):
                options.add_free_dimension_override_by_name(axis, size)
    session = onnxruntime.InferenceSession(job.model, options)
    wanted = [session.get_outputs()[0].name]
    return _timed(lambda feeds: session.run(wanted, feeds)[0])


def _openvino(job: Job, first: Feeds) -> Run:
    """Unless it is told, it computes in bfloat16 on a CPU that has that."""
    import openvino

    core = openvino.Core()
    model = core.read_model(job.model)
    if job.seconds:
        model.reshape({key: x.shape for key, x in first.items()})
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": _threads()}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return _timed(lambda feeds: request.infer(feeds, share_inputs=True)[0])


def _pytorch(job: Job, _: Feeds) -> Run:
    """On a GPU, eagerly and with other weights. The model is a config.json for transformers."""
    import torch
    import transformers

    torch.set_grad_enabled(False)
    config = transformers.AutoConfig.from_pretrained(job.model)
    model = transformers.AutoModel.from_config(config, add_pooling_layer=False).cuda().eval()

    def call(feeds: Feeds) -> np.ndarray:
        result = model(**{key: torch.from_numpy(x).cuda() for key, x in feeds.items()})[0]
        # TensorFlow too gives its output in page-locked memory.
        return torch.empty(result.shape, pin_memory=True).copy_(result).numpy()

    return _timed(call)


_RUNTIMES = {C_API: _c_api, LITERT: _litert, ONNX: _onnx, OPENVINO: _openvino, PYTORCH: _pytorch}


def _repeated(run: Run, feeds: Feeds, job: Job) -> list[float]:
    def repeat(seconds: float) -> list[float]:
        times, end = [], time.perf_counter() + seconds
        while time.perf_counter() < end:
            times.append(run(feeds)[1])
        return times

    run(feeds)
    if job.threads == 1:
        return repeat(job.seconds)
    with ThreadPoolExecutor(job.threads) as pool:
        list(pool.map(repeat, [job.seconds / 4] * job.threads))
        return [each for times in pool.map(repeat, [job.seconds] * job.threads) for each in times]


def mebibytes(field: str) -> float:
    """A figure of this process's memory, such as VmHWM."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(path: Path) -> None:
    job = Job(**json.loads(path.read_text(encoding="utf-8")))
    requests: dict[str, dict[str, np.ndarray]] = {}
    for key, array in np.load(job.requests).items():
        number, name = key.split("/")
        requests.setdefault(number, {})[name] = (
            array.astype(object) if array.dtype.kind == "S" else array
        )
    before = mebibytes("VmRSS")
    run = _RUNTIMES[job.runtime](job, requests["0"])
    output, seconds = run(requests["0"])
    output, times = output.copy(), [seconds]
    if job.seconds:
        times = _repeated(run, requests["0"], job)
        # The first run may have gone another way than those that were timed.
        output = run(requests["0"])[0]
    else:
        times += [run(feeds)[1] for feeds in [*requests.values()][1:]]
        del times[: job.warm_ups]
    with path.open("wb") as file:
        np.savez(file, output=output, seconds=times, peak=mebibytes("VmHWM") - before)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
