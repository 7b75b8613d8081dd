"""What one node of a graph says about kernels and functions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tflibs.model.limits import DamagedError, UnknownTypeError
from tflibs.model.message import Message
from tflibs.model.schema import AttrValue, ListValue, MapEntry, NameAttrList, NodeDef
from tflibs.oplist.dtypes import type_named, type_numbered
from tflibs.oplist.userfiles import quoted

_LOWERING_FLAGS = ("_lower_using_switch_merge", "_lower_as_multi_device_function")
_CALL_OPS = ("PartitionedCall", "StatefulPartitionedCall")
_TRUE = (1, "true", "True", "t")
_NO_TYPE = (0, "DT_INVALID")


@dataclass(slots=True)
class Node:
    op: str
    # Every public attribute: its types, or None where the value does not name types. An empty
    # list does not show what it is a list of, so it counts as a list of types here.
    types: dict[str, frozenset[str] | None] = field(default_factory=dict)
    functions: list[str] = field(default_factory=list)
    is_lowered: bool = False

    @property
    def is_opened_at_load(self) -> bool:
        """Whether a session looks into the node's functions even if it never runs the node."""
        returns_resource = self.op in _CALL_OPS and "resource" in (self.types.get("Tout") or ())
        return self.is_lowered or returns_resource


def decode_node(message: Message) -> Node:
    node = Node(message.string(NodeDef.OP))
    if not node.op:
        raise DamagedError("a node has no op")
    for entry in message.messages(NodeDef.ATTRS):
        name = entry.string(MapEntry.KEY)
        if name in _LOWERING_FLAGS:
            for value in entry.messages(MapEntry.VALUE):
                node.is_lowered |= any(flag in _TRUE for flag in value.scalars(AttrValue.BOOL))
        elif not name.startswith("_"):
            for value in entry.messages(MapEntry.VALUE):
                node.types[name] = _types(value)
                if value.count(AttrValue.FUNC) or value.count(AttrValue.LIST):
                    node.functions += _functions(value)
    return node


def _types(value: Message) -> frozenset[str] | None:
    spellings = value.scalars(AttrValue.TYPE)
    if not spellings and not value.count(AttrValue.LIST):
        return None
    for items in value.messages(AttrValue.LIST):
        spellings += items.scalars(ListValue.TYPES)
    if any(spelling in _NO_TYPE for spelling in spellings):
        return None
    return frozenset(map(_type_name, spellings))


def _type_name(spelling: int | str) -> str:
    name = type_numbered(spelling) if isinstance(spelling, int) else type_named(spelling)
    if name is None:
        raise UnknownTypeError(quoted(str(spelling)))
    return name


def _functions(value: Message) -> Iterator[str]:
    """The functions that a value names, with those that are passed on to them."""
    references = (*value.messages(AttrValue.FUNC), *value.descend(AttrValue.LIST, ListValue.FUNCS))
    for reference in references:
        if name := reference.string(NameAttrList.NAME):
            yield name
        for argument in reference.descend(NameAttrList.ATTRS, MapEntry.VALUE):
            yield from _functions(argument)
