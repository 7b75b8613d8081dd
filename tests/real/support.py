"""Links C programs as the README says, and runs models with them."""

import json
import math
import struct
import tempfile
from pathlib import Path

from tests.workspaces import run

PROGRAMS = Path(__file__).parent / "programs"
C_SOURCES = [PROGRAMS / "main.c", PROGRAMS / "run_model.c"]
SYSTEM_LIBRARIES = ["-lstdc++", "-lm", "-ldl", "-lpthread"]
EXPORTED = ["dense", "mobilenet_v2", "lstm", "attention", "lookup"]
TESTDATA = "tensorflow/cc/saved_model/testdata"
HALF_PLUS_TWO = [
    f"half_plus_two{variant}/00000123" for variant in ("", "_main_op", "_pbtxt", "_v2")
]


def link(workspace, output, *inputs):
    """The documented command line, with no flag that names TensorFlow's insides."""
    archive, include = workspace.outputs / "libtensorflow.a", workspace.outputs / "include"
    run("cc", *inputs, f"-I{include}", archive, *SYSTEM_LIBRARIES, "-o", output)
    return output


def predict(program, model, output, *feeds):
    """The lines that run_model.c prints. A feed is a tensor's name, its shape and its values."""
    arguments = []
    with tempfile.TemporaryDirectory() as folder:
        for index, (name, shape, values) in enumerate(feeds):
            path = Path(folder, str(index))
            if isinstance(values[0], bytes):
                kind, content = "string", b"".join(bytes([len(text)]) + text for text in values)
            else:
                kind, content = "float", struct.pack(f"{len(values)}f", *values)
            path.write_bytes(content)
            arguments += [name, kind, ",".join(map(str, shape)), path]
        return run(program, model, output, *arguments).splitlines()


def assert_matches_python(program, models, name):
    """Within 1e-4 of the largest output, for each of the model's inputs."""
    described = json.loads((models / f"{name}.json").read_text())
    for case in described["cases"]:
        values = [v.encode() if isinstance(v, str) else v for v in case["values"]]
        feed = (described["input"], case["shape"], values)
        actual = [float(v) for v in predict(program, models / name, described["output"], feed)]
        assert all(map(math.isfinite, actual))
        error = max(abs(a - b) for a, b in zip(actual, case["expected"], strict=True))
        assert error <= 1e-4 * max(map(abs, case["expected"]))


def needed_libraries(program):
    """The names, without versions, of the shared libraries that the loader maps."""
    lines = run("ldd", program).splitlines()
    return {Path(line.split()[0]).name.partition(".so")[0] for line in lines}
