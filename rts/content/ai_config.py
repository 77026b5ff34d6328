"""Brains and commanders: a list of behaviours, each with its settings."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from rts.content.ai_nodes import NodeReader
from rts.content.diagnostics import Diagnostics, SourceLocation, nearest, quote, unknown
from rts.content.files import read_toml, shipped_commanders
from rts.content.importing import ScriptFile
from rts.content.objects import name_of
from rts.content.registry import ClassRegistry, Registry
from rts.content.tech_tree import TechTree
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.content.validation import INVALID, build, merged, read_value, read_values
from rts.engine.ecs.frozen import fix_attributes
from rts.engine.ecs.schema import Definition, Field, Schema, is_built_in, setting

HUMAN = "human"
DEFAULT_COMMANDER = "normal"
MAZE_COMMANDER = "mazer"
MOST_BEHAVIOURS = 64
_FILE_KEYS = ("extends", "scripts")
_SHARED = ("commitment", "confusion")


class AgentSettings(Definition):
    """The keys of a brain or a commander. Every other key is a behaviour's name, and holds its settings."""

    behaviours: list[str] = setting(
        doc="stock ones in lower case, and a script's classes by name; a monster needs none"
    )
    think_every: float = setting(0.0, "seconds between decisions; 0 is every tick; a `monster` has 0.25")
    commitment: float | None = setting(None, "every behaviour's commitment, unless it has its own here")
    confusion: float | None = setting(None, "every behaviour's confusion, unless it has its own here")


@dataclass(frozen=True)
class BehaviourSpec:
    """One behaviour of a brain or a commander: its class and its settings."""

    name: str
    cls: type[Schema]
    settings: ReadOnlyTable
    terms: ReadOnlyTable = field(default_factory=dict, compare=False)
    """Those settings that name inputs and actions, with the objects in place of the names."""
    is_listed: bool = False
    """It is in `behaviours`, and was not made by a planner."""

    def __post_init__(self) -> None:
        fix_attributes(self)

    def setting(self, name: str) -> str:
        """A setting that is text. It is "" where a script's class has a field of its own by that name."""
        declared = self.cls.settings().get(name)
        value = self.settings.get(name, declared.default) if declared else ""
        return value if isinstance(value, str) else ""

    def make(self) -> Any:
        return self.cls(**{**self.settings, **self.terms})

    def fitted_to(self, tree: TechTree) -> "BehaviourSpec":
        """A commander's behaviour, with the settings that it asks for in a seat that has this tech tree."""
        behaviour = self.make()
        changes = {
            key: value for key, value in behaviour.settings_for(tree).items() if value != getattr(behaviour, key)
        }
        return replace(self, settings={**self.settings, **changes}) if changes else self


@dataclass(frozen=True)
class AgentConfig:
    parts: tuple[BehaviourSpec, ...]
    think_every: float
    scripts: tuple[ScriptFile, ...] = ()
    tables: Mapping[str, object] = field(default_factory=dict)
    """Its planner's keys, as they were written."""
    plan: Any = field(default=None, compare=False)

    def __post_init__(self) -> None:
        fix_attributes(self)

    @property
    def squad_parts(self) -> tuple[BehaviourSpec, ...]:
        """Those of a commander's behaviours that its squads run."""
        return tuple(part for part in self.parts if _is_for_squads(part.cls))

    @property
    def own_parts(self) -> tuple[BehaviourSpec, ...]:
        return tuple(part for part in self.parts if not _is_for_squads(part.cls))

    @property
    def channels(self) -> list[str]:
        """Their names, in the order of the behaviours, but with the unnamed one first. There is at least one."""
        return sorted(dict.fromkeys(part.setting("channel") for part in self.parts), key=bool) or [""]

    def fitted_to(self, tree: TechTree) -> "AgentConfig":
        return replace(self, parts=tuple(part.fitted_to(tree) for part in self.parts))

    def as_data(self) -> TomlTable:
        """The table that gives this configuration again, with every default of the listed behaviours written out."""
        listed = [part for part in self.parts if part.is_listed]
        defaults = {part.name: {n: f.default for n, f in part.cls.settings().items()} for part in listed}
        settings = {part.name: {**defaults[part.name], **part.settings} for part in listed}
        return {"behaviours": list(settings), "think_every": self.think_every, **settings, **self.tables}


def _is_for_squads(cls: type[Schema]) -> bool:
    return getattr(cls, "is_for_squads", False)


class Planner(ABC):
    """Turns keys such as a monster's `rules` into behaviours, which the author then need not list."""

    keys: ClassVar[tuple[str, ...]]
    states: list[str]
    behaviours: list[str]
    """Stock ones that it needs."""
    think_every: float
    """The default."""

    @abstractmethod
    def __init__(self, tables: Mapping[str, object], reader: NodeReader, location: SourceLocation) -> None: ...

    @abstractmethod
    def finish(self, listed: list[BehaviourSpec], names: list[str]) -> tuple[list[BehaviourSpec], object]:
        """Return all the behaviours, and the compiled plan. `names` are those listed, valid or not."""


@dataclass(frozen=True)
class Planned(ClassRegistry):
    planner: type[Planner] | None = None


def planner_keys(classes: ClassRegistry) -> list[str]:
    """The keys that the registry's planner reads, less any that a behaviour has as its name."""
    planner = getattr(classes, "planner", None)
    return [key for key in planner.keys if key not in classes.named] if planner else []


def read_agent_values(
    raw: Mapping[str, object],
    parent: Mapping[str, object],
    classes: ClassRegistry,
    location: SourceLocation,
    diagnostics: Diagnostics,
    besides: tuple[str, ...] = (),
) -> TomlTable:
    """Check one table, and lay it over its parent's values."""
    classes = classes.composing(merged(parent, raw))
    excused = [key for key in raw if isinstance(raw[key], dict) and diagnostics.excuses(key, classes.named)]
    planned = planner_keys(classes)
    own = read_values(AgentSettings, raw, location, diagnostics, [*besides, *classes.named, *excused, *planned])
    own |= {k: raw[k] for k in planned if k in raw and (raw[k] is False or diagnostics.is_table(raw[k], location / k))}
    if any(nearest(key, planned) for key in raw.keys() - {*own, *besides, *classes.named}):
        own.setdefault("behaviours", parent.get("behaviours", INVALID))  # with that key right, it would need none
    listed = own.get("behaviours", [])
    for index, name in enumerate([] if listed is INVALID else listed):
        if name not in classes.named:
            diagnostics.add_unknown(location / "behaviours" / index, "behaviour", name, classes.named)
        elif name in listed[:index]:
            diagnostics.add(location / "behaviours" / index, f"{name!r} is listed twice; remove one")
        elif inspect.isabstract(classes.named[name]):
            diagnostics.add(
                location / "behaviours" / index, f"{name} needs both get_weight and execute; add what it lacks"
            )
    listed = own.get("behaviours", parent.get("behaviours", []))
    for name, table in raw.items():
        if name in classes.named and diagnostics.is_table(table, location / name):
            own[name] = read_values(classes.named[name], table, location / name, diagnostics)
            is_listed = listed is INVALID or name in listed  # asked first, as looking for a misspelling is slow
            if not is_listed and all(nearest(other, classes.named) != name for other in listed):
                diagnostics.add(
                    location / name, "these settings would do nothing; add it to `behaviours` or remove them"
                )
    return merged(parent, own)


def build_agent(
    values: ReadOnlyTable,
    classes: ClassRegistry,
    location: SourceLocation,
    diagnostics: Diagnostics,
    scripts: tuple[ScriptFile, ...] = (),
) -> AgentConfig | None:
    classes = classes.composing(values)
    diagnostics.names["state"] = ()
    reader = NodeReader(classes, diagnostics)
    planner = None
    given = {key: values[key] for key in AgentSettings.declared if key in values}
    if tables := {key: values[key] for key in planner_keys(classes) if values.get(key, False) is not False}:
        planner = vars(classes)["planner"](tables, reader, location)
        diagnostics.names["state"] = planner.states
        listed = given.get("behaviours", [])
        listed = [*([] if listed is INVALID else listed), *planner.behaviours]
        given = {"think_every": planner.think_every, **given, "behaviours": list(dict.fromkeys(listed))}
    keys = build(AgentSettings, given, location, diagnostics)
    if keys is None:
        return None
    if len(keys.behaviours) > MOST_BEHAVIOURS:
        diagnostics.add(location / "behaviours", f"the limit is {MOST_BEHAVIOURS} behaviours; list fewer")
    shared = {key: getattr(keys, key) for key in _SHARED if getattr(keys, key) is not None}
    parts = []
    plan = None
    for name in filter(classes.named.__contains__, keys.behaviours):
        if part := build_behaviour(
            name, classes.named[name], {**shared, **values.get(name, {})}, reader, location / name
        ):
            parts.append(replace(part, is_listed=True))
    if planner:
        parts, plan = planner.finish(parts, keys.behaviours)
    return AgentConfig(tuple(parts), keys.think_every, scripts, tables, plan)


def build_behaviour(
    name: str, cls: Any, settings: ReadOnlyTable, reader: NodeReader, location: SourceLocation
) -> BehaviourSpec | None:
    if inspect.isabstract(cls) or not build(cls, settings, location, reader.diagnostics):
        return None
    valid = {key: value for key, value in settings.items() if value is not INVALID}
    return BehaviourSpec(name, cls, settings, cls.read_terms(valid, reader, location))


def _in_force(written: ReadOnlyTable, final: ReadOnlyTable) -> TomlTable:
    """The keys of a table that still have their values after other tables have been laid over it."""
    kept: TomlTable = {}
    for key, value in written.items():
        if isinstance(value, dict) and isinstance(final.get(key), dict):
            kept[key] = _in_force(value, final[key])
        elif value == final.get(key):
            kept[key] = value
    return kept


class CommanderReader:
    """Reads one commander: a shipped name, a TOML file, a class, `file.py:Name`, or a table like such a file's."""

    def __init__(self, registry: Registry, diagnostics: Diagnostics) -> None:
        self._registry = registry
        self._diagnostics = diagnostics
        self._open: list[Path] = []
        self._users_tables: list[tuple[ReadOnlyTable, SourceLocation]] = []

    @property
    def _classes(self) -> ClassRegistry:
        return self._registry.commanders

    def read(self, spec: object, folder: Path, location: SourceLocation) -> AgentConfig | None:
        before = len(self._registry.scripts)
        self._users_tables = []
        prefabs = self._diagnostics.prefabs
        self._diagnostics.prefabs = {}  # jobs are checked once it is known which settings hold
        values = self._values(spec, folder, location)
        self._diagnostics.prefabs = prefabs
        if values is None:
            return None
        if prefabs and self._diagnostics.checks_jobs and not self._diagnostics.problems:
            self._check_jobs(values)
        scripts = self._registry.scripts[before:]
        return build_agent(values, self._classes, location, self._diagnostics, scripts)

    def _check_jobs(self, values: ReadOnlyTable) -> None:
        """Read the user's settings again, against the scene's prefabs, but for those that a later table has undone.

        A shipped commander's are left out, since it makes do in a scene that has changed what it names.
        """
        classes = self._classes.named
        for table, location in self._users_tables:
            for name in values.get("behaviours", ()):
                if name in table and name in classes:
                    in_force = _in_force(table[name], values[name])
                    read_values(classes[name], in_force, location / name, self._diagnostics)

    def _values(self, spec: object, folder: Path, location: SourceLocation) -> TomlTable | None:
        if isinstance(spec, dict):
            return self._from_table(spec, folder, location)
        if not isinstance(spec, str):
            self._diagnostics.add(location, f"should be a commander's name, a file or a table, not {quote(spec)}")
            return None
        if script := self._registry.objects.get(spec):
            return self._default_with(script, name_of(script.definition), location)
        file, _, name = spec.rpartition(":")
        if file.endswith(".py"):
            return self._default_with(ScriptFile(folder / file, ""), name, location)
        if spec.endswith(".toml"):
            return self._from_file(folder / spec, location)
        return self._named(spec, location)

    def _named(self, spec: str, location: SourceLocation) -> TomlTable | None:
        if spec in (shipped := shipped_commanders()):
            return self._from_file(shipped[spec], location)
        advice = f"add the class's name, as in {spec}:MyBehaviour" if spec.endswith(".py") else None
        self._diagnostics.add(location, advice or unknown("commander", spec, [*shipped, HUMAN]))
        return None

    def _from_file(self, path: Path, location: SourceLocation) -> TomlTable | None:
        if (raw := read_toml(path, location, self._diagnostics, defines_names=True)) is None:
            return None
        if path.resolve() in self._open:
            chain = " -> ".join(file.name for file in (*self._open, path))
            self._diagnostics.add(
                location, f"these commanders extend each other in a cycle: {chain}; remove one `extends`"
            )
            return None
        self._open.append(path.resolve())
        values = self._from_table(raw, path.parent, SourceLocation(str(path)))
        if path in shipped_commanders().values():
            self._users_tables.clear()
        self._open.pop()
        return values

    def _from_table(self, raw: dict[str, object], folder: Path, location: SourceLocation) -> TomlTable | None:
        parent = self._values(raw["extends"], folder, location / "extends") if "extends" in raw else {}
        scripts = read_value(Field([], hint=list[str]), raw.get("scripts", []), location / "scripts", self._diagnostics)
        if scripts is INVALID:
            self._diagnostics.skipped.append(None)
        else:
            self._registry = self._registry.with_scripts(scripts, folder, location / "scripts", self._diagnostics)
        meant = {nearest(key, _FILE_KEYS) for key in raw.keys() - {*_FILE_KEYS, *self._classes.named}}
        if parent is None or meant & {*_FILE_KEYS}:
            self._diagnostics.skipped.append(None)
        self._users_tables.append((raw, location))
        inherited = {"behaviours": INVALID} if parent is None or "extends" in meant else parent
        return read_agent_values(raw, inherited, self._classes, location, self._diagnostics, _FILE_KEYS)

    def _is_behaviour(self, code: object) -> bool:
        classes = self._classes
        return isinstance(code, type) and issubclass(code, (classes.base, classes.squad_base or classes.base))

    def _default_values(self, location: SourceLocation) -> TomlTable:
        """What a class, or `file.py:Name`, adds its behaviour to."""
        return self._named(DEFAULT_COMMANDER, location) or {}

    def _default_with(self, script: ScriptFile, name: str, location: SourceLocation) -> TomlTable | None:
        values = self._default_values(location)
        problems = len(self._diagnostics.problems)
        path = script.path
        if not script.definition:
            self._registry = self._registry.with_script(path, location, self._diagnostics)
        elif self._is_behaviour(script.definition):
            self._registry = self._registry.with_object(script, self._diagnostics)
        else:
            self._diagnostics.add(location, f"{name} should be a subclass of {self._classes.base.__name__}")
        if len(self._diagnostics.problems) > problems:
            return None
        theirs = [other for other in self._classes.named if other not in values["behaviours"]]
        if name not in theirs:
            self._diagnostics.add(location, f"{path.name}: {unknown('Behaviour', name, theirs)}")
            return None
        classes = self._classes.named
        scripted = [other for other in theirs if _is_for_squads(classes[other]) and not is_built_in(classes[other])]
        for_squads = [other for other in scripted if not inspect.isabstract(classes[other])]
        own = {"behaviours": list(dict.fromkeys([*values["behaviours"], name, *for_squads]))}
        return read_agent_values(own, values, self._classes, SourceLocation(str(path)), self._diagnostics)
