"""From TensorFlow's source and its compiled files to the text of the maps."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from maintain.survey.candidates import Candidate, find_candidates
from maintain.survey.links import link_files
from maintain.survey.maps import Findings, as_starlark, file_map, op_map
from maintain.survey.objects import read_registrations, read_symbols
from maintain.survey.op_defs import type_attributes
from maintain.survey.sampling import files_to_sample, with_borrowed_needs, without_a_sample
from tflibs.support.rule_data import evaluate

_KERNEL_NAME = re.compile(r'\bName\("(\w+)"\)')

# From the candidates and the sampled ones to the runtime's archive and the candidates' objects.
Compile = Callable[[Mapping[str, Candidate], Collection[str]], tuple[Path, dict[str, Path]]]


@dataclass(frozen=True)
class Survey:
    """`source` holds tensorflow/, and `release` is the folder of the release's rules."""

    source: Path
    release: Path

    def candidates(self) -> dict[str, Candidate]:
        """The files to compile."""
        runtime = {path for unit in self._setting("RUNTIME") for path in unit}
        return find_candidates(self.source, runtime, self._companions())

    def examine(self, compile_files: Compile) -> Findings:
        """Compiles the candidates, and reads their objects."""
        candidates = self.candidates()
        tree = self.source / "tensorflow"
        sampled = files_to_sample(candidates)
        _, objects = compile_files(candidates, sampled)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            records = pool.map(lambda path: read_registrations(tree / path, objects[path]), objects)
            registrations = dict(zip(objects, records, strict=True))
            sampled -= without_a_sample(registrations, sampled)
            runtime, objects = compile_files(candidates, sampled)
            symbols = dict(zip(objects, pool.map(read_symbols, objects.values()), strict=True))
        registrations = {path: registrations[path] for path in objects}
        return Findings(
            candidates=candidates,
            registrations=registrations,
            mentions={
                path: _KERNEL_NAME.findall((tree / path).read_text("utf-8", errors="replace"))
                for path in candidates.keys() - objects.keys()
            },
            links=link_files(
                with_borrowed_needs(symbols, registrations, sampled), read_symbols(runtime).defined
            ),
            type_attrs=type_attributes((tree / "core/ops/ops.pbtxt").read_text("utf-8")),
            companions=self._companions(),
        )

    def _companions(self) -> list[str]:
        return [path for paths in self._setting("COMPANIONS.values()") for path in paths]

    def _setting(self, expression: str) -> list[list[str]]:
        return list(evaluate(expression, self.release / "runtime.bzl"))


def map_files(found: Findings) -> dict[str, str]:
    """The name and the text of each map."""
    return {
        "file_map.bzl": as_starlark(
            "FILES",
            "The files that each file needs, and the one type, if any, for which it does.",
            file_map(found),
        ),
        "op_map.bzl": as_starlark(
            "OPS",
            "Each op's type attributes and their defaults, and the files that register it.",
            op_map(found),
        ),
    }
