"""Snapshots and digests of declared state.

A snapshot is a tree of plain data: None, numbers, text, arrays, lists, and dicts with text keys. It shares
nothing with the live state. The digest is a hash of the `facts` in that same tree, so whatever is saved is also
compared.
"""

import hashlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from rts.engine.ecs.frozen import fixed, is_fixed
from rts.engine.ecs.plain_data import Snapshot, Stored
from rts.engine.ecs.schema import Schema
from rts.engine.ecs.table import Table

_TAGS = ("tuple", "dict", "same", "fixed", "object", "numpy")
_SCALARS = frozenset((bool, int, float, str))
_NUMPY_SCALARS = {np.dtype(code).name: np.dtype(code).type for code in "?bBhHiIqQlLefdU"}
_LARGEST_FACT = 1000  # values
Fact = tuple[object, int]
"""A value with its shared containers written out, and how many values that makes."""
Revive = Callable[[Any], object]
"""Turns what a `Storable` gave back into the object."""


@runtime_checkable
class Storable(Protocol):
    """An object that a saved field may hold, besides plain data."""

    def _as_saved_data(self) -> object: ...


class SavedAsList(ABC):
    """An object that is saved as a list, and so comes back as one."""

    @abstractmethod
    def as_list(self) -> Sequence[object]:
        """A list that outlives the call."""


class Freezer:
    """Copies values into plain data, from which `thaw` gives ones that behave exactly the same.

    So what is not a list is tagged with its type, and a container that is met again is written as its number.
    A numpy scalar becomes Python's own unless `keeps_numpy_types` is set, as it is for whatever users' code reads.
    """

    def __init__(self, *, keeps_numpy_types: bool = False) -> None:
        self._keeps_numpy_types = keeps_numpy_types
        self._numbers: dict[int, int] = {}
        self._met: list[object] = []  # kept alive, so that no other container can get one of their ids

    def freeze(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in _SCALARS:
            return value
        if kind is tuple:
            return {"tuple": [self.freeze(item) for item in value]}
        if is_fixed(value):
            return {"fixed": self._afresh()._contents(value)}
        if kind in (list, dict, np.ndarray):
            if id(value) in self._numbers:
                return {"same": self._numbers[id(value)]}
            self._numbers[id(value)] = len(self._met)
            self._met.append(value)
            return self._contents(value)
        if isinstance(value, np.generic) and type(value.item()) in _SCALARS and value.dtype.kind in "biufU":
            name = "str" if value.dtype.kind == "U" else value.dtype.name
            return {"numpy": [name, value.item()]} if self._keeps_numpy_types else value.item()
        if isinstance(value, SavedAsList):
            return self.freeze(value.as_list())
        if isinstance(value, Storable):
            return {"object": freeze(value._as_saved_data())}
        raise _unsavable(kind.__name__)

    def _afresh(self) -> "Freezer":
        return Freezer(keeps_numpy_types=self._keeps_numpy_types)

    def _contents(self, value: object) -> object:
        if isinstance(value, list):
            return [self.freeze(item) for item in value]
        if isinstance(value, dict):
            return {"dict": [[self.freeze(key), self.freeze(item)] for key, item in value.items()]}
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
            return value.copy()
        raise _unsavable(f"array of {value.dtype}" if isinstance(value, np.ndarray) else type(value).__name__)


def is_plain(value: object) -> bool:
    """Whether it is None, a number, text, or a list or tuple of those. That is quicker to tell than freezing it."""
    if type(value) is tuple or type(value) is list:
        return _SCALARS.issuperset(map(type, value))
    return value is None or isinstance(value, (int, float)) or type(value) is str


def freeze(value: object) -> Any:
    return Freezer().freeze(value)


def capture(owner: Schema, freezer: Freezer | None = None, *, is_lazy: bool = False, without: str = "") -> Snapshot:
    """A snapshot of an object's saved fields. A lazy one copies a table's column only when that is read."""
    state: Snapshot = {}
    freezer = freezer or Freezer()
    for name in owner.saved_fields():
        if name == without:
            continue
        value = getattr(owner, name)
        if isinstance(value, Table):
            state[name] = value.lazy_snapshot() if is_lazy else value.snapshot()
            continue
        try:
            state[name] = freezer.freeze(value)
        except TypeError as error:
            raise TypeError(f"{type(owner).__name__}.{name}: {error}") from None
    return state


def restore(owner: Schema, state: Stored, revive: Revive, met: list[object]) -> None:
    """Put a snapshot back. A field that it lacks keeps its value. `met` gathers the containers, by their numbers."""
    fields = owner.saved_fields()
    for name, data in state.items():
        if name in fields and isinstance(table := getattr(owner, name), Table):
            table.restore(data)
            continue
        value = thaw(data, revive, met)  # even one that is dropped, because a later field may share a part of it
        if name in fields:
            vars(owner)[name] = value


def _unsavable(what: str) -> TypeError:
    return TypeError(
        f"a {what} cannot be saved; use numbers, text, points, selections, arrays, or plain lists and dicts of these"
    )


def thaw(data: object, revive: Revive, met: list[object] | None = None) -> Any:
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
        case {"numpy": [name, item]}:
            made = _NUMPY_SCALARS[name](item)
        case {"fixed": inner}:
            made = fixed(thaw(inner, revive))
        case {"object": inner}:
            made = revive(thaw(inner, revive))
        case _:
            made = data
    return made


def facts(state: Mapping[str, object], met: list[Fact]) -> dict[str, object]:
    """What `capture` gave, without what depends on how Python held it: sharing, numpy's scalars and read-only flags."""
    return {name: _fact(data, met)[0] for name, data in state.items()}


def _fact(data: object, met: list[Fact]) -> Fact:
    """A large container gives way to its digest, or else sharing could make the result grow exponentially."""
    if not isinstance(data, list | dict | np.ndarray):
        return data, 1
    number = len(met)
    fact: object
    match data:
        case np.ndarray():
            met.append((data, 1))
            return data, 1
        case list():
            met.append(({"same": None}, 1))  # what it reads as from inside itself
            fact, size = _facts(data, met)
        case {"dict": pairs}:
            met.append(({"same": None}, 1))
            flat, size = _facts([part for pair in pairs for part in pair], met)
            fact = {"dict": [flat[index : index + 2] for index in range(0, len(flat), 2)]}
        case {"tuple": items}:
            fact, size = _facts(items, met)
            return {"tuple": fact}, size
        case {"same": earlier}:
            return met[earlier]
        case {"numpy": [_, item]}:
            return item, 1
        case {"fixed": inner}:
            return _fact(inner, [])
        case _:
            return data, 1
    met[number] = (fact, size) if size <= _LARGEST_FACT else ({"same": digest(fact)}, 1)
    return met[number]


def _facts(items: list[object], met: list[Fact]) -> tuple[list[object], int]:
    found = [_fact(item, met) for item in items]
    return [fact for fact, _ in found], 1 + sum(size for _, size in found)


def digest(snapshot: object) -> str:
    """A short hash that is the same for equal snapshots, in any process."""
    hasher = hashlib.sha256()

    def feed(node: object) -> None:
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


def fingerprints(snapshot: Mapping[str, object], path: str = "") -> dict[str, int]:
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
