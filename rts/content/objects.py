"""Python objects as content: a dict for a scene, and classes, systems and hooks where a file would have names.

Each such object counts as a script of its own, called `<Raid>`, that defines one thing and needs no running. So what
reads, stores and reopens scenes sees only names and plain values, as it does for a file.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeAlias

import numpy as np

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.importing import ScriptFile
from rts.content.to_json import plain
from rts.content.toml_types import TomlTable
from rts.engine.ecs.component import Component
from rts.engine.ecs.hook import Hook
from rts.engine.ecs.schema import Schema, is_built_in, snake_case
from rts.engine.ecs.system import System

Code: TypeAlias = type[Schema] | System | Hook
"""One thing that a script could define."""
SceneSource: TypeAlias = str | Path | Mapping[str, Any]
"""A shipped scene's name, a path, or a dict that has what the file would."""
Mind: TypeAlias = str | Path | type[Schema] | Mapping[Any, Any] | Sequence[type[Schema] | str]
"""A commander or a brain: a name, a file, a behaviour's class, a table, or a list of all its behaviours."""

SEAT_MINDS = ("commander", "stand_in", "brain")
PLAIN_BRAIN = "engage"
"""The behaviour that a brain has besides the one class that it is given as."""

_DEEPEST = 100
_TOO_DEEP = "a dict or a list holds itself, or is nested too deep"


def is_code(value: object) -> bool:
    return isinstance(value, System | Hook) or (isinstance(value, type) and issubclass(value, Schema))


def name_of(code: Code) -> str:
    if isinstance(code, Hook):
        return str(getattr(code.run, "__name__", code.kind))
    return code.name if isinstance(code, System) else code.__name__


def scene_name(source: SceneSource) -> str:
    """What reports call a scene."""
    return str(source.get("title") or source.get("extends") or "scene") if isinstance(source, Mapping) else str(source)


def mind_name(mind: object) -> str:
    """What reports call a commander or a brain."""
    if isinstance(mind, Mapping):
        return mind_name(mind.get("behaviours") or mind.get("extends", "none"))
    if isinstance(mind, list | tuple):
        return ",".join(map(mind_name, mind))
    return mind.__name__ if isinstance(mind, type) else str(mind)


def mind_names(minds: Iterable[object]) -> list[str]:
    """`mind_name` for each. Where different objects have one name, the later ones are numbered: `Raid (2)`."""
    names = []
    seen: dict[str, list[object]] = {}
    for mind in minds:
        namesakes = seen.setdefault(name := mind_name(mind), [])
        key = name if isinstance(mind, str | Path) else id(mind)
        if key not in namesakes:
            namesakes.append(key)
        names.append(f"{name} ({namesakes.index(key) + 1})" if namesakes.index(key) else name)
    return names


def code_in(value: object) -> list[Code]:
    """The classes, systems and hooks in a value, at any depth."""
    found: list[Code] = []
    with_names(value, found.append)
    return found


def with_names(value: object, name: Callable[[Any], object] = name_of, depth: int = 0) -> Any:
    """A value as JSON can hold it, for reports and keys. `name` gives what stands for a class, a system or a hook."""
    if depth > _DEEPEST:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, Mapping):
        return {str(with_names(key, name)): with_names(item, name, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_names(item, name, depth + 1) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    return name(value) if is_code(value) else plain(value)


class Objects:
    """Turns what Python code gives into what a file would hold, and collects the classes, systems and hooks."""

    def __init__(self, effect: type[Schema], diagnostics: Diagnostics, known: Mapping[str, ScriptFile] = {}) -> None:
        self.scripts = dict(known)
        """Every object, by the name that stands for it in a list of scripts."""
        self.implied: list[str] = []
        """The classes that the scene uses without listing them. A seat's own are listed in its table."""
        self._effect = effect
        self._diagnostics = diagnostics

    def add(self, code: Code) -> str:
        """Its name as a script. Two versions of one class are `<Raid>` and `<Raid 2>`."""
        name = f"<{name_of(code)}>"
        number = 1
        while name in self.scripts and self.scripts[name].definition is not code:
            number += 1
            name = f"<{name_of(code)} {number}>"
        if name not in self.scripts:
            self.scripts[name] = ScriptFile(Path(name), _digest_of(code), definition=code)
        return name

    def plain(self, value: object, keys: Sequence[object], location: SourceLocation) -> Any:
        """A copy of the value that a scene has under these keys, with names in place of objects."""
        return self._plain(value, keys, location, self.implied)

    def _plain(self, value: Any, keys: Sequence[object], location: SourceLocation, used: list[str]) -> Any:
        if len(keys) > _DEEPEST:
            self._diagnostics.add(SourceLocation(location.file), _TOO_DEEP)
            self._diagnostics.raise_if_any()
        if len(keys) >= 3 and keys[0] == "players" and keys[-1] in (*SEAT_MINDS, "extends"):
            return self._seat_mind(value, keys, location)
        if keys and keys[-1] == "brain" and isinstance(value, type):
            value = [PLAIN_BRAIN, value]
        if keys and keys[-1] in ("brain", "director") and isinstance(value, list | tuple):
            value = {"behaviours": value}
        return self._copy(value, keys, location, used)

    def _seat_mind(self, value: Any, keys: Sequence[object], location: SourceLocation) -> Any:
        """Its classes are its own, so the two seats of a duel can have two versions of one."""
        if is_code(value):
            return self.add(value)
        used: list[str] = []
        mind = self._copy({"behaviours": value} if isinstance(value, list | tuple) else value, keys, location, used)
        if used and isinstance(mind, dict) and isinstance(listed := mind.get("scripts", []), list):
            mind["scripts"] = [*listed, *used]
        return mind

    def _copy(self, value: Any, keys: Sequence[object], location: SourceLocation, used: list[str]) -> Any:
        if isinstance(value, Mapping):
            return self._table(value, keys, location, used)
        if isinstance(value, list | tuple | range):
            return [self._plain(item, [*keys, index], location / index, used) for index, item in enumerate(value)]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if is_code(value):
            return self.add(value) if "scripts" in keys[-2:-1] else self._use(value, used)
        if isinstance(value, Schema):
            name = type(value).__name__
            self._diagnostics.add(location, f"give the class {name} itself, and its settings in a dict under its name")
        elif callable(value):
            advice = "use a behaviour, a Script, a Component, an Effect, or a function marked as a system or a hook"
            self._diagnostics.add(location, f"{getattr(value, '__name__', value)} is not content; {advice}")
        return value

    def _table(
        self, table: Mapping[Any, object], keys: Sequence[object], location: SourceLocation, used: list[str]
    ) -> TomlTable:
        copied = {}
        for key, value in table.items():
            name = self._use(key, used) if is_code(key) else key
            if isinstance(name, str):
                copied[name] = self._plain(value, [*keys, name], location / name, used)
            else:
                self._diagnostics.add(location, f"a key should be text or a script's class, not {key!r}")
        return copied

    def _use(self, code: Code, used: list[str]) -> str:
        """The name by which a file would refer to it."""
        if not (isinstance(code, type) and is_built_in(code)):
            used.append(self.add(code))
        if isinstance(code, type) and issubclass(code, Component):
            return code.key
        is_an_effect = isinstance(code, type) and issubclass(code, self._effect)
        return snake_case(name_of(code)) if is_an_effect else name_of(code)


def _digest_of(code: Code) -> str:
    """As a script's digest is of its text, this is of the object's own code and defaults, wherever they stand."""
    return hashlib.sha256("\n".join(_parts_of(code)).encode()).hexdigest()[:16]


def _parts_of(value: object) -> Iterator[str]:
    if isinstance(value, type):
        for cls in value.__mro__:
            if issubclass(cls, Schema) and not is_built_in(cls):
                for name, item in sorted(vars(cls).items()):
                    if not name.startswith("__") and not isinstance(item, type) and (parts := [*_parts_of(item)]):
                        yield from (name, *parts)
        yield value.__name__
    elif isinstance(value, System | Hook):
        yield from _parts_of(tuple(vars(value).values()))
    elif isinstance(value, FunctionType):
        yield from _parts_of(value.__code__)
    elif isinstance(value, CodeType):
        yield value.co_code.hex()
        yield from _parts_of((value.co_names, value.co_consts))
    elif isinstance(value, tuple):
        for item in value:
            yield from _parts_of(item)
    elif isinstance(value, str | int | float):
        yield repr(value)
