"""Under Python's TensorFlow: writes transcripts for the ops that its own tests leave out.

    python -m tests.real.all_ops.own OUT

Most are earlier versions of an op, or have tests only in C++ or for eager execution. Some of those
fail in the wheel too, and have no case. Each function of the modules here yields cases. A case is
what one run computes, or a list of several runs.
"""

import pickle
import sys
from inspect import getmembers, isgeneratorfunction
from pathlib import Path

import tensorflow as tf

from tests.real.all_ops.own import arithmetic, datasets, on_a_gpu, state, text
from tests.real.all_ops.own.graphs import around, old_graph
from tests.real.all_ops.record import Transcript


def transcript_of(case):
    transcript = Transcript(tf.compat.v1.get_default_graph())
    for run in around(case if isinstance(case, list) else [case]):
        parts = tf.nest.flatten(run)
        targets = [x for x in parts if isinstance(x, tf.Operation)]
        transcript.add(targets, [x for x in parts if x not in targets], {}, {})
    return next(transcript.variants(keeps_devices=True))


def main(output):
    tf.compat.v1.disable_v2_behavior()
    with Path(output).open("wb") as file:
        for module in (arithmetic, datasets, on_a_gpu, state, text):
            for name, cases in getmembers(module, isgeneratorfunction):
                with old_graph().as_default():
                    for index, case in enumerate(cases()):
                        pickle.dump(
                            transcript_of(case) | {"name": f"{module.__name__} {name} {index}"},
                            file,
                        )


if __name__ == "__main__":
    main(*sys.argv[1:])
