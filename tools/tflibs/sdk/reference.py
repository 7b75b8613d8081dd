"""Runs one signature with Python's TensorFlow. The user's Python runs this file, without tflibs.

python reference.py JOB.json INPUTS.npz OUTPUTS.npz
"""

import importlib
import json
import sys
from pathlib import Path

import numpy as np


def main(job_file: str, inputs_file: str, outputs_file: str) -> None:
    tf = importlib.import_module("tensorflow")
    job, arrays = json.loads(Path(job_file).read_text()), np.load(inputs_file)
    inputs = [arrays[f"arr_{index}"] for index in range(len(job["inputs"]))]
    if job["tags"] is None:
        graph = tf.compat.v1.GraphDef.FromString(Path(job["model"]).read_bytes())
        with tf.compat.v1.Session(graph=tf.Graph()) as session:
            tf.compat.v1.import_graph_def(graph, name="")
            feeds = {f"{key}:0": inputs[index] for index, key in enumerate(job["inputs"])}
            outputs = session.run([f"{key}:0" for key in job["outputs"]], feeds)
    else:
        model = tf.saved_model.load(job["model"], job["tags"])
        tensors = {
            key: tf.cast(tf.constant(inputs[index]), dtype)
            for index, (key, dtype) in enumerate(job["inputs"].items())
        }
        results = model.signatures[job["signature"]](**tensors)
        outputs = [results[key].numpy() for key in job["outputs"]]
    plain = [np.asarray(output) for output in outputs]
    kinds = {"object": "S", "bfloat16": "float32"}
    np.savez(outputs_file, *[x.astype(kinds.get(x.dtype.name, x.dtype)) for x in plain])


if __name__ == "__main__":
    main(*sys.argv[1:])
