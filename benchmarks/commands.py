"""Times each command on a small input, on a usual one, and on one ten times that size.

    python -m benchmarks.commands FOLDER [--only WORD] [--runs N]

It needs 5 GB in FOLDER and 10 GB of memory, and removes its files. docs/benchmark.md says more.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.explain import LAST_LINE, NOISE
from tests.model import protos
from tests.size import miniature

# Each input's size, as a share of the usual one.
SCALES = {"Small": 0.001, "Usual": 1, "Ten times": 10}
LEAN = "--tf 2.14 --from debian --cpu"
WHEEL = "--tf 2.15 --from wheel"
_FLOAT = protos.dtype(protos.FLOAT)
_WIDTH = 256


def write_frozen(path: Path, scale: float) -> None:
    """Dense layers with their weights in the graph. The usual one has 200 MB."""
    sizes = protos.shape(_WIDTH, _WIDTH)
    tensor = [(1, "dtype", protos.FLOAT), (2, "tensor_shape", sizes)]
    weights = [(8, "tensor", [*tensor, (4, "tensor_content", bytes(4 * _WIDTH**2))])]
    shape = [(7, "shape", protos.shape(1, _WIDTH))]
    with path.open("wb") as file:
        first = protos.node("x0", "Placeholder", dtype=_FLOAT, shape=shape)
        file.write(protos.binary(protos.graph(first)))
        for n in range(round(760 * scale)):
            layer = protos.graph(
                protos.node(f"w{n}", "Const", dtype=_FLOAT, value=weights),
                protos.node(f"y{n}", "MatMul", f"x{n}", f"w{n}", T=_FLOAT),
                protos.node(f"x{n + 1}", "Relu", f"y{n}", T=_FLOAT),
            )
            file.write(protos.binary(layer))


def write_saved_model(path: Path, scale: float) -> None:
    """A chain of nodes, all of which its signature needs. The usual one has 10,000."""
    count, ops = round(10_000 * scale), ("Relu", "Tanh", "Identity", "Neg")
    nodes = [protos.node(f"x{n + 1}", ops[n % 4], f"x{n}", T=_FLOAT) for n in range(count)]
    graph = protos.graph(protos.node("x0", "Placeholder", dtype=_FLOAT), *nodes)
    x, y = ({"x": protos.tensor_info(f"x{n}:0", protos.FLOAT, 1)} for n in (0, count))
    parts = protos.origin("2.14.1", "serve"), protos.full_signature("serving_default", x, y)
    path.mkdir()
    model = protos.saved_model(protos.meta_graph(graph, *parts))
    (path / "saved_model.pb").write_bytes(protos.binary(model))


def write_log(path: Path, scale: float) -> None:
    """A noisy build that fails in its last line. The usual one has 100 MB."""
    part = "".join(NOISE.format(n=n) for n in range(230)).encode()
    with path.open("wb") as file:
        file.writelines([part] * round(1e8 * scale / len(part)) + [LAST_LINE])


def write_cache(path: Path, scale: float) -> None:
    """A disk cache. The usual one has 20,000 files."""
    for n in range(round(20_000 * scale)):
        name = hashlib.sha256(b"%d" % n).hexdigest()
        (path / "cas" / name[:2]).mkdir(parents=True, exist_ok=True)
        (path / "cas" / name[:2] / name).touch()


def write_binaries(path: Path, scale: float) -> None:
    """A shared library, and a program over a miniature lean build. Usual: 100,000 functions."""
    workspace, source = miniature.build(path), path / "functions.s"
    names = (f"_ZN10tensorflow12Thing{n:07}3RunEi" for n in range(round(100_000 * scale)))
    function = ".globl {0}\n.type {0}, %function\n{0}: .byte 0\n.size {0}, 1\n"
    source.write_text("".join(map(function.format, names)))
    subprocess.run(
        ["cc", "-shared", "-Wa,--noexecstack", source, "-o", path / "library.so"], check=True
    )
    miniature.link(workspace, path / "program", source, "-Wa,--noexecstack")


@dataclass(frozen=True)
class Case:
    """`command` is timed in the input's folder, each time after `before`, and must print `sign`."""

    name: str
    command: str
    sign: str
    before: str = ""


_GEN, _BUILD = f"gen {LEAN} --model input --out out", f"build input {WHEEL} --sdk ../sdk"
_ON_A_MODEL = (
    Case("`inspect`", "inspect input", "Runs on"),
    Case("`ops`", "ops input", "Relu T=float"),
    Case("`gen`, nothing to do", _GEN, "up to date", before=_GEN),
    Case("`build`, nothing to do", _BUILD, "up to date", before=_BUILD),
    Case("`doctor --model`", "doctor ../sdk --model input --json", "findings", before=_BUILD),
    Case("`run`", "run input --sdk ../sdk --json", "outputs", before=_BUILD),
)
_ON_A_WORKSPACE = (
    Case("`gen`, new workspace", _GEN, "bazel build", before="remove --out out"),
    Case("`doctor`", "doctor --out out --json", "findings", before=_GEN),
    Case("`remove`", "remove --out out", "emoved", before=_GEN),
    Case("`releases`", "releases", "2.14"),
)
INPUTS: dict[str, tuple[Callable[[Path, float], None], Sequence[Case]]] = {
    "frozen graph": (write_frozen, _ON_A_MODEL),
    "SavedModel": (write_saved_model, (*_ON_A_MODEL, *_ON_A_WORKSPACE)),
    "log": (write_log, [Case("`explain`", "explain input", "build-resources-exhausted")]),
    "disk cache": (write_cache, [Case("`cache`", "cache --dir input --json", "bytes")]),
    "binary": (
        write_binaries,
        [
            Case("`why`", "why tensorflow::Thing0000001::Run(long) input/library.so", "Run(int)"),
            Case("`size`", "size input/program --workspace input/workspace", "Softmax"),
        ],
    ),
}


def tflibs(command: str, folder: Path) -> tuple[float, str]:
    """CPU seconds, with those of its children, and all that it printed."""
    words = [sys.executable, "-m", "tflibs", *command.split()]
    with subprocess.Popen(
        words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, output


def measure(case: Case, folder: Path, runs: int) -> float:
    """The median. A run that does not give its answer stops the benchmark."""
    samples = []
    for _ in range(runs):
        if case.before:
            tflibs(case.before, folder)
        seconds, output = tflibs(case.command, folder)
        if case.sign not in output:
            raise SystemExit(f"`tflibs {case.command}` did not print {case.sign!r}:\n{output}")
        samples.append(seconds)
    return statistics.median(samples)


def print_rows(kind: str, top: Path, only: str, runs: int) -> None:
    write, cases = INPUTS[kind]
    rows: dict[Case, list[str]] = {case: [] for case in cases if only in f"{case.name} {kind}"}
    for scale in SCALES.values() if rows else ():
        (folder := top / "work").mkdir()
        write(folder / "input", scale)
        for case, figures in rows.items():
            figures.append(f"{measure(case, folder, runs):.2f}")
        shutil.rmtree(folder)
    for case, figures in rows.items():
        print(f"| {' | '.join([case.name, kind, *figures])} |", flush=True)


def main() -> None:
    """Prints a Markdown table of CPU seconds."""
    parser = argparse.ArgumentParser(description="Times each command on inputs of three sizes.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="the rows whose command or input has this word")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print(f"| Command | Input | {' | '.join(SCALES)} |\n{'| --- ' * (len(SCALES) + 2)}|")
    with tempfile.TemporaryDirectory(dir=args.folder.absolute()) as top:
        os.environ["TFLIBS_CACHE_DIR"] = f"{top}/cache"
        try:
            for kind in INPUTS:
                print_rows(kind, Path(top), args.only, args.runs)
        finally:
            # Bazel's outputs for `build` lie elsewhere.
            tflibs("cache --clear", Path(top))


if __name__ == "__main__":
    main()
