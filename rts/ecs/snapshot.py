"""Snapshots and digests of declared state.

A snapshot is a tree of plain data: None, numbers, text, arrays, lists, and dicts with text keys. It shares
nothing with the live state. The digest is a hash of that same tree, so whatever is saved is also compared.
"""

import hashlib
import zlib
from collections.abc import Callable, Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np

from rts.ecs.schema import Declared
from rts.ecs.table import Table

_TAGS = ("tuple", "dict", "object")
Revive = Callable[[Any], Any]
"""Turns what a `Storable` gave back into the object."""


@runtime_checkable
class Storable(Protocol):
    """An object that a saved field may hold, besides plain data."""

    def as_data(self) -> Any: ...


def capture(owner: Declared) -> dict[str, Any]:
    """A snapshot of an object's saved fields."""
    state = {}
    for name in owner.saved_fields():
        value = getattr(owner, name)
        try:
            state[name] = value.snapshot() if isinstance(value, Table) else freeze(value)
        except TypeError as error:
            raise TypeError(f"{type(owner).__name__}.{name}: {error}") from None
    return state


def restore(owner: Declared, state: Mapping[str, Any], revive: Revive) -> None:
    """Put a snapshot back. A field that it lacks keeps its value."""
    for name in owner.saved_fields().keys() & state.keys():
        if isinstance(table := getattr(owner, name), Table):
            table.restore(state[name])
        else:
            vars(owner)[name] = thaw(state[name], revive)


def freeze(value: Any) -> Any:
    """Copy a value into plain data. What is not a list is tagged, so that `thaw` gives the same type back."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return value.copy()
    if isinstance(value, list):
        return [freeze(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [freeze(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[freeze(key), freeze(item)] for key, item in value.items()]}
    if isinstance(value, Storable):
        return {"object": freeze(value.as_data())}
    raise TypeError(
        f"a {type(value).__name__} cannot be saved; use numbers, text, points, selections, arrays, "
        "or lists and dicts of these"
    )


def thaw(data: Any, revive: Revive) -> Any:
    match data:
        case np.ndarray():
            return data.copy()
        case list():
            return [thaw(item, revive) for item in data]
        case {"tuple": items}:
            return tuple(thaw(item, revive) for item in items)
        case {"dict": pairs}:
            return {thaw(key, revive): thaw(item, revive) for key, item in pairs}
        case {"object": inner}:
            return revive(thaw(inner, revive))
    return data


def digest(snapshot: Any) -> str:
    """A short hash that is the same for equal snapshots, in any process."""
    hasher = hashlib.sha256()

    def feed(node: Any) -> None:
        if isinstance(node, np.ndarray):
            hasher.update(f"{node.dtype.str}{node.shape}".encode())
            hasher.update(node.tobytes())
        elif isinstance(node, dict | list):
            hasher.update(f"[{len(node)}".encode())
            for child in node if isinstance(node, list) else (x for key in sorted(node) for x in (key, node[key])):
                feed(child)
        else:
            hasher.update(f"{node!a},".encode())

    feed(snapshot)
    return hasher.hexdigest()[:16]


def fingerprints(snapshot: Mapping[str, Any], path: str = "") -> dict[str, int]:
    """A checksum for each field and column, by its dotted name. Where digests differ, these say in what."""
    found = {}
    for name, node in snapshot.items():
        if isinstance(node, np.ndarray):
            found[path + name] = zlib.crc32(node.data)
        elif isinstance(node, dict) and node.keys().isdisjoint(_TAGS):
            found |= fingerprints(node, f"{path}{name}.")
        else:
            found[path + name] = int(digest(node)[:8], 16)
    return found
