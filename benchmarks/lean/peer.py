"""ONNX Runtime and LiteRT, in a Python that has them, or their converters.

    peer.py convert MODEL BATCH...
    peer.py RUNTIME MODEL BATCH THREADS SECONDS

The first writes the converted files beside the model. The second prints JSON, with the output and
the median seconds of a run. Those include the call from Python.
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Run = Callable[[], np.ndarray]


def example(model: Path, batch: int) -> np.ndarray:
    """As `Case.with_batch` gives it."""
    case = json.loads(model.with_suffix(".json").read_text(encoding="utf-8"))["cases"][0]
    return np.array(case["values"], np.float32).reshape(case["shape"])[:1].repeat(batch, 0)


def convert(model: Path, batches: list[int]) -> None:
    import tensorflow as tf

    loaded = tf.saved_model.load(str(model))
    serve = tf.function(lambda x: loaded.signatures["serving_default"](x=x))
    for batch in batches:
        function = serve.get_concrete_function(tf.TensorSpec(example(model, batch).shape))
        content = tf.lite.TFLiteConverter.from_concrete_functions([function], loaded).convert()
        model.with_suffix(f".{batch}.tflite").write_bytes(content)
    flags = ["--saved-model", model, "--output", model.with_suffix(".onnx")]
    subprocess.run([sys.executable, "-m", "tf2onnx.convert", *flags], check=True)


def litert(model: Path, x: np.ndarray, threads: int) -> Run:
    from ai_edge_litert.interpreter import Interpreter

    runner = Interpreter(str(model.with_suffix(f".{len(x)}.tflite")), num_threads=threads)
    runner.allocate_tensors()
    given, result = runner.get_input_details()[0]["index"], runner.get_output_details()[0]["index"]

    def run() -> np.ndarray:
        runner.set_tensor(given, x)
        runner.invoke()
        return runner.get_tensor(result)

    return run


def onnx(model: Path, x: np.ndarray, threads: int) -> Run:
    """It is told the batch, so that it can fold the shapes as LiteRT's converter does."""
    import onnxruntime

    path = model.with_suffix(".onnx")
    [given] = onnxruntime.InferenceSession(path).get_inputs()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_free_dimension_override_by_name(given.shape[0], len(x))
    session, feed = onnxruntime.InferenceSession(path, options), {given.name: x}
    return lambda: session.run(None, feed)[0]


def main() -> None:
    what, model, *numbers = sys.argv[1:]
    if what == "convert":
        return convert(Path(model), list(map(int, numbers)))
    batch, threads, seconds = map(float, numbers)
    start_runtime = {"LiteRT": litert, "ONNX Runtime": onnx}[what]
    run = start_runtime(Path(model), example(Path(model), int(batch)), int(threads))
    output, times = run().ravel().tolist(), []
    run()
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        run()
        times.append(time.perf_counter() - start)
    print(json.dumps({"output": output, "seconds": statistics.median(times)}))


if __name__ == "__main__":
    main()
