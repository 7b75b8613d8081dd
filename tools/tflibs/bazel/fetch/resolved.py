"""Finds the repositories whose downloads pass Bazel's repository cache by."""

from __future__ import annotations

import ast
from pathlib import Path

from tflibs.support.errors import TflibsError

# They run git or pip. What they leave holds no path of this machine.
_OWN_DOWNLOADERS = {"git_repository", "new_git_repository", "whl_library"}
# The cache finds their files only by a hash.
_HASHED = {"http_archive", "http_file", "http_jar"}


def uncached_repositories(resolved: Path) -> list[str]:
    """Their names, from the file that `--experimental_repository_resolved_file` writes."""
    try:
        tree = ast.parse(resolved.read_text(encoding="latin-1"))
    except (OSError, SyntaxError, ValueError):
        raise TflibsError(
            "this Bazel left no readable list of the repositories that it fetched",
            "use the Bazel that `tflibs releases` names",
        ) from None
    names = set()
    for entry in map(_fields, ast.walk(tree)):
        rule = _text(entry.get("original_rule_class")).rpartition("%")[2]
        attributes = _fields(entry.get("original_attributes"))
        hashed = _text(attributes.get("sha256")) or _text(attributes.get("integrity"))
        if rule in _OWN_DOWNLOADERS or (rule in _HASHED and not hashed):
            names.add(_text(attributes.get("name")))
    return sorted(names - {""})


def _fields(node: ast.AST | None) -> dict[str, ast.expr]:
    if not isinstance(node, ast.Dict):
        return {}
    return {_text(key): value for key, value in zip(node.keys, node.values, strict=True)}


def _text(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
