"""What scripts keep outside `saved()` fields: in globals, on their classes, and in defaults and closures.

A match and its forks run the same module. So that each has its own state all the same, the module's lists, dicts and
other mutable objects are filled with a match's contents before that match plays. Contents are swapped in place, so
every reference to such an object stays right. Giving a global or a class attribute a new value is an error.
"""

import dis
import io
import random
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from operator import is_
from types import CellType, CodeType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple, NoReturn, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from rts.api.errors import ScriptError
from rts.content.files import SCENES
from rts.content.importing import SCRIPT_MODULES, ScriptFile
from rts.content.scene import Scene
from rts.engine.ecs.frozen import is_fixed
from rts.engine.ecs.hook import Hook
from rts.engine.ecs.snapshot import Freezer, Revive, thaw
from rts.engine.ecs.system import System

Key = TypeVar("Key")
Changes = dict[str, object]
"""The contents of each object that a match has changed, by a name such as `SEEN` or `Boss.phases[0]`."""

_STORES = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR")
_ADVICE = "keep it in a field of your Script or behaviour, declared as `name = saved(...)`"


class _Access(NamedTuple):
    """How to read a shallow copy of what a mutable object holds, and how to put one back."""

    read: Callable[[Any], object]
    write: Callable[[Any, Any], object]


def _refill_dict(target: dict[Key, object], contents: dict[Key, object]) -> None:
    target.clear()
    for key, item in contents.items():
        target[key] = item


def _refill_sequence(target: list[object] | deque[object], contents: list[object]) -> None:
    target.clear()
    target.extend(contents)


def _refill_set(target: set[object], contents: list[object]) -> None:
    target.clear()
    target.update(contents)


def _read_cell(cell: CellType) -> list[object]:
    with suppress(ValueError):  # it is empty
        return [cell.cell_contents]
    return [None]


_ATTRIBUTES = _Access(lambda one: dict(vars(one)), lambda one, contents: _refill_dict(vars(one), contents))
_ACCESS: dict[type, _Access] = {
    dict: _Access(dict, _refill_dict),
    list: _Access(list, _refill_sequence),
    deque: _Access(list, _refill_sequence),
    set: _Access(list, _refill_set),
    np.ndarray: _Access(np.copy, np.copyto),
    SimpleNamespace: _ATTRIBUTES,
    CellType: _Access(_read_cell, lambda cell, contents: setattr(cell, "cell_contents", contents[0])),
}
_GENERATORS: dict[type, _Access] = {
    random.Random: _Access(random.Random.getstate, random.Random.setstate),
    np.random.RandomState: _Access(lambda one: one.get_state(legacy=False), np.random.RandomState.set_state),
    np.random.Generator: _Access(
        lambda one: one.bit_generator.state, lambda one, state: setattr(one.bit_generator, "state", state)
    ),
}


class _Mutable(NamedTuple):
    target: object
    access: _Access
    initial: Any

    def has_changed_to(self, contents: Any) -> bool:
        if type(self.target) in _GENERATORS or isinstance(self.target, np.ndarray):
            return not _are_equal(contents, self.initial)
        if isinstance(contents, dict):
            return not (_are_same(contents, self.initial) and _are_same(contents.values(), self.initial.values()))
        return not _are_same(contents, self.initial)


def _are_same(these: Collection[object], those: Collection[object]) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


def _are_equal(one: Any, other: Any) -> bool:
    if isinstance(one, dict):
        return all(_are_equal(one[key], other[key]) for key in one)
    return one.tobytes() == other.tobytes() if isinstance(one, np.ndarray) else bool(one == other)


class _RefusedIterator(Iterator[object]):
    """Stands in for an iterator such as `itertools.count()`, whose place can be neither copied nor saved."""

    def __next__(self) -> NoReturn:
        raise TypeError(f"a save would lose the place of an iterator that is a global; {_ADVICE}")


class _Namespace:
    """A module's or a class's names, and what they were bound to at first."""

    def __init__(self, names: Mapping[str, object], cls: type | None) -> None:
        self.names = names
        self.cls = cls
        self.initial = dict(names)
        for name, value in _public(names, ""):
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                self.initial[name] = _RefusedIterator()
                self._bind(name)

    def undo_rebinding(self) -> list[str]:
        """Put back what has been rebound, and return the names. Python's own are left alone."""
        missing = object()
        rebound = [
            name
            for name in {**self.initial, **self.names}
            if not name.startswith("__") and self.names.get(name, missing) is not self.initial.get(name, missing)
        ]
        for name in rebound:
            self._bind(name)
        self.initial = dict(self.names)
        return rebound

    def _bind(self, name: str) -> None:
        names: Any = self.names
        if self.cls and name in self.initial:
            setattr(self.cls, name, self.initial[name])
        elif self.cls:
            delattr(self.cls, name)
        elif name in self.initial:
            names[name] = self.initial[name]
        else:
            del names[name]


class _Module:
    """One run of a script's or a helper's file, and the match whose contents it has just now."""

    def __init__(self, script: ScriptFile, earlier: Collection["_Module"]) -> None:
        """An object that several modules reach, as after `from helpers import SEEN`, belongs to the earliest."""
        assert script.module and script.code
        self.code = script.code
        self.namespaces = [_Namespace(vars(script.module), None)]
        self.mutables: dict[str, _Mutable] = {}
        self.user: Changes | None = None
        self._find_mutables({id(one) for module in earlier for one in module.belongings()})

    def belongings(self) -> list[object]:
        classes = [namespace.cls for namespace in self.namespaces if namespace.cls]
        return [*classes, *(mutable.target for mutable in self.mutables.values())]

    def changes(self) -> Changes:
        """What the match that has the module has changed."""
        contents = {name: one.access.read(one.target) for name, one in self.mutables.items()}
        return {name: now for name, now in contents.items() if self.mutables[name].has_changed_to(now)}

    def lend_to(self, match: Changes) -> None:
        """Keep what the last match changed with that match, and fill in this one's contents."""
        changed: Changes = {}
        if self.user is not None:
            changed = self.changes()
            _refill_dict(self.user, changed)
        for name in changed.keys() | match.keys():
            target, access, initial = self.mutables[name]
            access.write(target, match.get(name, initial))
        self.user = match

    def line_that_binds(self, name: str) -> int | None:
        waiting = _inner_code(self.code)
        while waiting:
            code = waiting.pop(0)
            for step in dis.get_instructions(code):
                if step.opname in _STORES and step.argval == name and step.positions:
                    return step.positions.lineno or 1
            waiting += _inner_code(code)
        return None

    def _find_mutables(self, taken: set[int]) -> None:
        seen = taken | _imported(self.namespaces[0].names)
        waiting = deque(_public(self.namespaces[0].names, ""))
        while waiting:
            name, value = waiting.popleft()
            if id(value) in seen or isinstance(value, str | int | float) or is_fixed(value):
                continue
            seen.add(id(value))
            contents = value
            if access := self._access_to(value):
                contents = access.read(value)
                self.mutables[name] = _Mutable(value, access, contents)
            if type(value) not in _GENERATORS and not isinstance(value, set):  # a set's order differs between runs
                waiting.extend(self._parts_of(name, contents))

    def _access_to(self, value: object) -> _Access | None:
        for kind, access in _ACCESS.items():
            if isinstance(value, kind):
                return access
        if _is_a_scripts(type(value)) and hasattr(value, "__dict__") and not isinstance(value, type | Enum):
            return _ATTRIBUTES
        return _GENERATORS.get(type(value))

    def _parts_of(self, name: str, value: object) -> Iterator[tuple[str, object]]:
        if isinstance(value, dict | list | tuple):
            for index, item in enumerate(value.values() if isinstance(value, dict) else value):
                if not isinstance(item, str | int | float):
                    yield f"{name}[{index}]", item
        elif isinstance(value, type) and _is_a_scripts(value) and not issubclass(value, Enum):
            self.namespaces.append(_Namespace(vars(value), value))
            yield from _public(vars(value), f"{name}.")
        elif isinstance(value, FunctionType) and _is_a_scripts(value):
            yield f"{name}'s attributes", vars(value)
            yield f"{name}'s defaults", (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
            yield f"{name}'s closure", value.__closure__
        elif isinstance(value, staticmethod | classmethod):
            yield name, value.__func__
        elif isinstance(value, System | Hook):
            yield name, value.run


def _is_a_scripts(value: object) -> bool:
    return str(value.__module__).startswith(SCRIPT_MODULES)


def _public(names: Mapping[str, object], prefix: str) -> list[tuple[str, object]]:
    return [(prefix + name, value) for name, value in names.items() if not name.startswith("__")]


def _inner_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _imported(names: Mapping[str, object]) -> set[int]:
    """The ids of those globals that an installed module has too. They are that module's, and no match's."""
    candidates = {id(value) for _, value in _public(names, "") if isinstance(value, (*_ACCESS, *_GENERATORS))}
    found: set[int] = set()
    for name, module in list(sys.modules.items()) if candidates else ():
        if not name.startswith(SCRIPT_MODULES):
            found |= candidates.intersection(map(id, list(getattr(module, "__dict__", {}).values())))
    return found


_MODULES: WeakKeyDictionary[object, _Module] = WeakKeyDictionary()


class ScriptGlobals:
    """One match's share of its scripts' modules. The shipped scripts keep nothing there, and are left out."""

    def __init__(self, scene: Scene) -> None:
        owned = [("", script) for script in scene.registry.scripts]
        for seat in scene.players:
            owned += [(seat.name, script) for script in dict.fromkeys(seat.scripts)]
        self._shares: dict[str, tuple[_Module, Changes]] = {}
        self._players: dict[str, str | None] = {}  # whose commander each script belongs to
        for owner, script in owned:
            for helper in script.helpers:  # two helpers may well have the same text
                self._add_share(f"{helper.digest} {owner} {script.name_of(helper)}", helper, owner)
            self._add_share(f"{script.digest} {owner}", script, owner)
        self.is_in_use = bool(self._shares)

    def _add_share(self, key: str, file: ScriptFile, owner: str) -> None:
        if not (file.module and file.code) or file.path.parent == SCENES.resolve():
            return
        earlier = [module for module, _ in self._shares.values()]
        if file.module not in _MODULES:
            _MODULES[file.module] = _Module(file, earlier)
        if _MODULES[file.module] not in earlier:  # a script may have been imported before it was listed
            self._shares[key] = _MODULES[file.module], {}
            self._players[key] = owner or None

    def enter(self) -> None:
        """Give the modules this match's contents."""
        for module, changes in self._shares.values():
            if module.user is not changes:
                module.lend_to(changes)

    def undo_rebinding(self, tick: int) -> list[ScriptError]:
        """Put back each global and class attribute that has been given a new value, with an error for each."""
        errors = []
        for key, (module, _) in self._shares.items():
            for namespace in module.namespaces:
                if _are_same(namespace.names.values(), namespace.initial.values()):
                    continue
                for name in namespace.undo_rebinding():
                    what = f"{namespace.cls.__name__}.{name}" if namespace.cls else f"the global {name}"
                    place = self._place_that_binds(name, module)
                    message = f"{place}, at tick {tick}: a save would lose this change to {what}; {_ADVICE}"
                    error = ScriptError(message, name=what, place=place)
                    error.player = self._players[key]
                    errors.append(error)
        return errors

    def _place_that_binds(self, name: str, home: _Module) -> str:
        """Another module may do it, as in `helpers.count += 1`."""
        for module in (home, *(module for module, _ in self._shares.values())):
            if line := module.line_that_binds(name):
                return f"{module.code.co_filename}, line {line}"
        return f"{home.code.co_filename}, line 1"

    def snapshot(self) -> dict[str, dict[str, object]]:
        """What the match has changed, keyed by each script's digest, so a script that has been edited starts afresh."""
        state: dict[str, dict[str, object]] = {}
        self.enter()
        for key, (module, _) in self._shares.items():
            freezer = Freezer(keeps_numpy_types=True)
            for name, contents in module.changes().items():
                try:
                    state.setdefault(key, {})[name] = freezer.freeze(contents)
                except TypeError as error:
                    place = f"{module.code.co_filename}, in the global {name}"
                    raise ScriptError(f"{place}: {error}. For a cache, use `functools.cache`") from None
        return state

    def restore(self, state: Mapping[str, Mapping[str, object]], revive: Revive) -> None:
        for key, (module, _) in self._shares.items():
            met: list[object] = []
            stored = {name: thaw(data, revive, met) for name, data in state.get(key, {}).items()}
            self._shares[key] = module, {name: stored[name] for name in stored if name in module.mutables}
        self.enter()
