"""Snapshots and digests of declared state.

A snapshot is a tree of plain data: None, numbers, text, arrays, lists, and dicts with text keys. It shares
nothing with the live state. The digest is a hash of that same tree, so whatever is saved is also compared.
"""

import hashlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np

from rts.ecs.fixed import fixed, is_fixed
from rts.ecs.schema import Declared
from rts.ecs.table import Table

_TAGS = ("tuple", "dict", "same", "fixed", "object")
_SCALARS = frozenset((bool, int, float, str))
Revive = Callable[[Any], Any]
"""Turns what a `Storable` gave back into the object."""


@runtime_checkable
class Storable(Protocol):
    """An object that a saved field may hold, besides plain data."""

    def as_data(self) -> Any: ...


class Listed(ABC):
    """An object that is saved as a list, and so comes back as one."""

    @abstractmethod
    def as_list(self) -> list[Any]:
        """A list that outlives the call."""


def capture(owner: Declared) -> dict[str, Any]:
    """A snapshot of an object's saved fields."""
    state: dict[str, Any] = {}
    met: dict[int, int] = {}
    for name in owner.saved_fields():
        value = getattr(owner, name)
        try:
            state[name] = value.snapshot() if isinstance(value, Table) else freeze(value, met)
        except TypeError as error:
            raise TypeError(f"{type(owner).__name__}.{name}: {error}") from None
    return state


def restore(owner: Declared, state: Mapping[str, Any], revive: Revive) -> None:
    """Put a snapshot back. A field that it lacks keeps its value."""
    fields = owner.saved_fields()
    met: list[Any] = []
    for name, data in state.items():
        if name in fields and isinstance(table := getattr(owner, name), Table):
            table.restore(data)
            continue
        value = thaw(data, revive, met)  # even one that is dropped, because a later field may share a part of it
        if name in fields:
            vars(owner)[name] = value


def freeze(value: Any, met: dict[int, int] | None = None) -> Any:
    """Copy a value into plain data, from which `thaw` gives one that behaves exactly the same.

    So what is not a list is tagged with its type, and a container that is met again is written as its number in `met`.
    """
    met = {} if met is None else met
    value = value.item() if isinstance(value, np.generic) else value
    kind = type(value)
    if value is None or kind in _SCALARS:
        return value
    if kind is tuple:
        return {"tuple": [freeze(item, met) for item in value]}
    if is_fixed(value):
        return {"fixed": _contents(value, {})}
    if kind in (list, dict, np.ndarray):
        if id(value) in met:
            return {"same": met[id(value)]}
        met[id(value)] = len(met)
        return _contents(value, met)
    if isinstance(value, Listed):
        return freeze(value.as_list(), met)
    if isinstance(value, Storable):
        return {"object": freeze(value.as_data())}
    raise _unsavable(kind.__name__)


def _contents(value: Any, met: dict[int, int]) -> Any:
    if isinstance(value, list):
        return [freeze(item, met) for item in value]
    if isinstance(value, dict):
        return {"dict": [[freeze(key, met), freeze(item, met)] for key, item in value.items()]}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return value.copy()
    raise _unsavable(f"array of {value.dtype}" if isinstance(value, np.ndarray) else type(value).__name__)


def _unsavable(what: str) -> TypeError:
    return TypeError(
        f"a {what} cannot be saved; use numbers, text, points, selections, arrays, or plain lists and dicts of these"
    )


def thaw(data: Any, revive: Revive, met: list[Any] | None = None) -> Any:
    met = [] if met is None else met
    made: Any
    match data:
        case np.ndarray():
            met.append(made := data.copy())
        case list():
            met.append(made := [])
            made.extend([item if type(item) in _SCALARS else thaw(item, revive, met) for item in data])
        case {"dict": pairs}:
            met.append(made := {})
            for key, item in pairs:
                name = key if type(key) in _SCALARS else thaw(key, revive, met)
                made[name] = item if type(item) in _SCALARS else thaw(item, revive, met)
        case {"tuple": items}:
            made = tuple(thaw(item, revive, met) for item in items)
        case {"same": number}:
            made = met[number]
        case {"fixed": inner}:
            made = fixed(thaw(inner, revive))
        case {"object": inner}:
            made = revive(thaw(inner, revive))
        case _:
            made = data
    return made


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
