"""Walks a graph that is given by a function."""

from collections.abc import Callable, Iterable


def reachable(roots: Iterable[str], successors: Callable[[str], Iterable[str]]) -> set[str]:
    """The roots and all that they lead to. `successors` is called once for each, depth first."""
    found, pending = set(), list(roots)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += successors(name)
    return found
