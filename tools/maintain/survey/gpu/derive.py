"""From TensorFlow's source to the text of gpu_map.bzl."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maintain.survey.gpu.candidates import differs_with_cuda, gpu_candidates
from maintain.survey.gpu.compiler import Compiler
from maintain.survey.gpu.links import PLUGINS, Compiled, Linker
from maintain.survey.gpu.table import file_table, op_table
from maintain.survey.maps import NO_CPU_KERNEL, as_assignment, as_starlark
from tflibs.oplist.lean_rules import lean_rules

_GPU_KERNEL = re.compile(r'\bName\("(\w+)"\)[\s\\]*\.Device\((?:tensorflow::)?DEVICE_GPU')
_DEFINITION = re.compile(r'\bREGISTER_OP\("(\w+)"\)')
# No header leads to these.
_EXTRA = [
    *PLUGINS,
    "core/kernels/concat_lib_cpu.cc",
    *(f"tsl/cuda/{name}_stub.cc" for name in ("cublas", "cublasLt", "cudnn", "cufft")),
    *(f"tsl/platform/default/{name}.cc" for name in ("cuda_libdevice_path", "subprocess")),
    *(f"core/util/cuda_{name}.cc" for name in ("solvers", "sparse")),
]
_SUMMARY = """The GPU's kernels, and the files that are compiled with CUDA for them.

A kernel is its file, its types, and the words of the instantiations that it needs from other
files. `=T` stands for the type of its attribute T, and the attribute `*` takes the types that
a build has. A file's own needs hold where a build has all the types of their key. Its `words`
are those that tell its instantiations apart."""


@dataclass(frozen=True)
class GpuSurvey:
    """`source` holds tensorflow/."""

    source: Path
    version: str

    def compile(self, compiler: Compiler) -> dict[str, Compiled | str]:
        """Each candidate's modules, or the compiler's error."""
        runtime = self._rules("[p for u in RUNTIME + GPU_RUNTIME + [GPU_DEVICE] for p in u]")
        paths = gpu_candidates(self.source, runtime, self._rules("list(FILES)"), _EXTRA)
        preambles = self._rules(
            f"[[surveyed_preamble(RELEASE, path, types) for types in (TYPES, BASE_TYPES)] "
            f"for path in {json.dumps(paths)}]"
        )
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            results = pool.map(_compile, [compiler] * len(paths), paths, preambles)
            return dict(zip(paths, results, strict=True))

    def map_text(self, results: Mapping[str, Compiled | str], runtime: Collection[str]) -> str:
        """`runtime` has the symbols that every CUDA build defines."""
        files = {path: each for path, each in results.items() if isinstance(each, Compiled)}
        optional = frozenset(self._rules("[name for name in TYPES if name not in BASE_TYPES]"))
        linker = Linker(files, runtime, optional)
        uncompiled = [
            (op, error)
            for path, error in results.items()
            if isinstance(error, str)
            for op in self._find(_GPU_KERNEL, path)
        ]
        for_cpu, known = self._rules("[list(FILES), OPS]")
        definitions = {op: path for path in for_cpu for op in self._find(_DEFINITION, path)}
        ops: Any = op_table(linker, files, uncompiled)
        ops = {op: entry for op, entry in ops.items() if op in known}
        for op, entry in ops.items():
            if (
                known[op].get("refused") == NO_CPU_KERNEL
                and "kernels" in entry
                and op in definitions
            ):
                entry["definition"] = definitions[op]
        rows = [row for entry in ops.values() for row in entry.get("kernels", ())]
        roots = {path for own, _, needs in rows for path in (own, *needs)}
        same = {path for path in for_cpu if not differs_with_cuda(self.source, path)}
        same -= {own for own, _, _ in rows}
        table = as_assignment("GPU_FILES", file_table(linker, roots, same))
        return f"{as_starlark('GPU_OPS', _SUMMARY, ops)}\n{table}"

    def _find(self, pattern: re.Pattern[str], path: str) -> list[str]:
        file = self.source / "tensorflow" / path
        return pattern.findall(file.read_text("utf-8", errors="replace"))

    def _rules(self, expression: str) -> Any:
        return lean_rules(self.version).eval(expression)


def _compile(compiler: Compiler, path: str, preambles: list[str]) -> Compiled | str:
    every_type = compiler.compile(path, preambles[0])
    if isinstance(every_type, str):
        return every_type
    if path.endswith(".cu.cc") and not any(every_type.definitions.values()):
        return Compiled(every_type, every_type)
    base_types = compiler.compile(path, preambles[1])
    return base_types if isinstance(base_types, str) else Compiled(every_type, base_types)
