"""What a build's files cost when each is compiled alone, at -O2, with no precompiled header."""

from __future__ import annotations

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.programs import measured
from tests.workspaces import Workspace


def _paths(graph: dict[str, Any]) -> dict[int, str]:
    """Each artifact's path, from the tree in which `aquery` stores them."""
    fragments = {each["id"]: each for each in graph["pathFragments"]}

    def path(number: int) -> str:
        fragment = fragments[number]
        parent = fragment.get("parentId")
        return f"{path(parent)}/{fragment['label']}" if parent else str(fragment["label"])

    return {each["id"]: path(each["pathFragmentId"]) for each in graph["artifacts"]}


def one_compile_a_file(workspace: Workspace, target: str, sample: int) -> float:
    """CPU seconds, in a workspace that has built `target`, from one file in every `sample`.

    Only the compiler's time for the library's C++ files counts, which favours this side.
    """
    query = f'mnemonic("TflibsCompile|FileWrite", deps({target}))'
    flags = ["--define=tflibs_plain_compiles=1", "--include_file_write_contents"]
    command = [*workspace.startup, "--batch", "aquery", "--output=jsonproto", *flags, query]
    graph = json.loads(measured(command, cwd=workspace.root, env=workspace.env).stdout)
    tools = {each["id"] for each in graph["configuration"] if each.get("isTool")}
    actions = [each for each in graph["actions"] if each["configurationId"] not in tools]
    paths = _paths(graph)
    texts = {paths[each["primaryOutputId"]]: each.get("fileContents", "") for each in actions}
    # Each ends in `-c UNIT -o OBJECT`.
    lines = [each["arguments"] for each in actions if each["mnemonic"] == "TflibsCompile"]
    chosen = sorted(lines, key=lambda line: line[-3])[sample // 2 :: sample]
    root = workspace.output_base / "execroot/__main__"

    def cpu_seconds(line: list[str]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            unit = Path(folder, "unit.cc")
            unit.write_text(texts[line[-3]], encoding="utf-8")
            return measured([*line[:-3], unit, "-o", unit.with_suffix(".o")], cwd=root).cpu_seconds

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(cpu_seconds, chosen)) * len(lines) / len(chosen)
