"""What a build's files cost when each is compiled alone, at -O2, with no precompiled header."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.programs import measured
from tests.workspaces import Workspace

_SOURCE = re.compile(r'^#include ".*\.(?:c|cc|cpp)"\n', re.MULTILINE)


def _paths(graph: dict[str, Any]) -> dict[int, str]:
    """Each artifact's path, from the tree in which `aquery` stores them."""
    fragments = {each["id"]: each for each in graph["pathFragments"]}

    def path(number: int) -> str:
        fragment = fragments[number]
        parent = fragment.get("parentId")
        return f"{path(parent)}/{fragment['label']}" if parent else str(fragment["label"])

    return {each["id"]: path(each["pathFragmentId"]) for each in graph["artifacts"]}


def plain_compiles(graph: dict[str, Any]) -> Iterator[tuple[list[str], str]]:
    """For each file of the build's units, a command and the text to compile with it."""
    tools = {each["id"] for each in graph["configuration"] if each.get("isTool")}
    actions = [each for each in graph["actions"] if each["configurationId"] not in tools]
    paths = _paths(graph)
    texts = {paths[each["primaryOutputId"]]: each.get("fileContents", "") for each in actions}
    lines = [each["arguments"] for each in actions if each["mnemonic"] == "TflibsCompile"]
    for *command, _, unit, _, output in sorted(lines, key=lambda line: line[-3]):
        if output.endswith(".gch"):
            continue
        header = ""
        if "-include" in command:
            at = command.index("-include")
            # The prelude only saves the runtime time, but it chooses what a kernel file registers.
            header = "" if "_runtime" in unit else texts[command[at + 1]]
            del command[at : at + 2]
        for source in _SOURCE.findall(texts[unit]):
            alone = _SOURCE.sub(lambda match, kept=source: kept * (match[0] == kept), texts[unit])
            yield [flag for flag in command if flag != "-Os"], header + alone


def one_compile_a_file(workspace: Workspace, target: str, sample: int) -> float:
    """CPU seconds, in a workspace that has built `target`, from one file in every `sample`.

    Only the compiler's time for the library's C++ files counts, which favours this side.
    """
    query = f'mnemonic("TflibsCompile|FileWrite", deps({target}))'
    flags = ["--output=jsonproto", "--include_file_write_contents"]
    aquery = [*workspace.startup, "--batch", "aquery", *flags, query]
    graph = json.loads(measured(aquery, cwd=workspace.root, env=workspace.env).stdout)
    compiles = list(plain_compiles(graph))
    chosen = compiles[sample // 2 :: sample]
    root = workspace.output_base / "execroot/__main__"

    def cpu_seconds(command: list[str], text: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            unit = Path(folder, "unit.cc")
            unit.write_text(text, encoding="utf-8")
            line = [*command, "-c", unit, "-o", unit.with_suffix(".o")]
            return measured(line, cwd=root).cpu_seconds

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(cpu_seconds, *zip(*chosen, strict=True))) * len(compiles) / len(chosen)
