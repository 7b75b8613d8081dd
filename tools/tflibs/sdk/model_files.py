"""What a library must be given to load a model, and what it will miss."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tflibs.model.examine import UNSET_VARIABLES, examine_model
from tflibs.model.locate import graph_file
from tflibs.model.reader import parsed_model
from tflibs.model.schema import Graph
from tflibs.model.signatures import Interface
from tflibs.model.support import custom_ops
from tflibs.oplist import catalog_versions, load_catalog
from tflibs.support.errors import InputError
from tflibs.support.userfiles import open_regular


@dataclass(frozen=True)
class Foreseen:
    warnings: tuple[str, ...] = ()
    custom_ops: tuple[str, ...] = ()


def foresee(model: Path) -> Foreseen:
    """What would fail even with every kernel."""
    catalog = load_catalog(catalog_versions()[-1])
    try:
        examined = examine_model(model, catalog)
    except InputError:
        # Such as a type that is newer than the catalog. Loading the model will tell.
        return Foreseen()
    warnings = tuple(x.about(model) for x in examined.problems if x.kind == UNSET_VARIABLES)
    return Foreseen(warnings, tuple(custom_ops(catalog, examined.needs)))


def graph_tags(model: Path) -> list[tuple[str, ...] | None]:
    """The tags of each graph, even of one without a signature. None for a frozen GraphDef."""
    with parsed_model(model) as top:
        if isinstance(top, Graph):
            return [None]
        return [tuple(each.meta_info_def.tags) for each in top.meta_graphs]


def loadable_path(model: Path, interface: Interface) -> Path | None:
    """A SavedModel's folder, or a binary GraphDef. None for a GraphDef in text form."""
    file = graph_file(model).absolute()
    if not interface.is_frozen:
        return file.parent
    with open_regular(file) as graph:
        head = graph.read(4096)
    # A node's op is field 2, whose tag is this control character. UTF-16 text may have it too.
    return file if b"\x12" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")) else None
