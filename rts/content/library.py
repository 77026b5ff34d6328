"""Prefabs, research, abilities and buffs: from the shipped files, a scene and its includes, with `extends` resolved.

A scene's prefab replaces a shipped one of the same name. One that extends its own name changes the shipped one.
"""

import copy
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from rts.content.ai_config import AgentSettings, build_agent, planner_keys, read_agent_values
from rts.content.diagnostics import CREDITS, Diagnostics, SourceLocation, nearest, unknown
from rts.content.factions import Faction
from rts.content.files import read_toml
from rts.content.prefabs import Definitions, Prefab
from rts.content.registry import Registry
from rts.content.resources import MOST_RESOURCES, name_problems
from rts.content.shipped import Entry, shipped_entries, without_components
from rts.content.validation import INVALID, build, merged, read, read_values
from rts.engine.ecs.schema import Definition, setting

MOST_PREFABS = 2000
DEEPEST_NESTING = 64
_ONE_OF = {
    "prefabs": "prefab",
    "research": "research",
    "abilities": "ability",
    "buffs": "buff",
    "factions": "faction",
    "items": "item",
}
SECTIONS = tuple(_ONE_OF)
SCENE_TABLES = (
    "map",
    "places",
    "players",
    "units",
    "opening",
    "waves",
    "director",
    "difficulty",
    "options",
    *SECTIONS,
)

_SHIPPED_DEFINITIONS: dict[SourceLocation, Any] = {}


class LibraryConfig(Definition):
    """What a scene and a file of prefabs have in common."""

    scripts: list[str] = setting([], "Python files, in this file's folder or below it")
    include: list[str] = setting([], "files with more prefabs, research, abilities, buffs, factions and items")
    resources: list[str] = setting([], "the names of what players gather and spend, besides credits")


class Library:
    """Collects the files' tables, and then turns them into definitions."""

    def __init__(self, registry: Registry, diagnostics: Diagnostics, *, shipped: bool = True) -> None:
        self.registry = registry
        self._diagnostics = diagnostics
        self.files: list[Path] = []
        self.resources = [CREDITS]
        self.inherited_files: list[Path] = []
        self._shipped = shipped_entries(SECTIONS) if shipped else {section: {} for section in SECTIONS}
        self._own: dict[str, dict[str, Entry]] = {section: {} for section in SECTIONS}
        self._inherited: set[SourceLocation] = set()
        self._resolved: dict[SourceLocation, dict[str, Any] | None] = {}
        self._reads_shipped_as_usual = True

    def add(
        self,
        raw: Mapping[str, object],
        keys: Mapping[str, object],
        folder: Path,
        location: SourceLocation,
        depth: int = 0,
    ) -> None:
        """Take in a file's includes, scripts and sections. `keys` are its checked top-level values."""
        files = LibraryConfig(**{key: value for key, value in keys.items() if value is not INVALID})
        if INVALID in keys.values():
            self._diagnostics.skipped.append(None)
        for index, name in enumerate(files.include):
            self.add_file(folder / name, location / "include" / index, depth + 1)
        self.registry = self.registry.with_scripts(files.scripts, folder, location / "scripts", self._diagnostics)
        if self.registry.replaced_components or self.registry.replaces_behaviours:
            self._shipped = without_components(self._shipped, self.registry.replaced_components)
            self._reads_shipped_as_usual = False
        self._add_resources(files.resources, location / "resources")
        for section, entries in self._own.items():
            tables = section_of(raw, section, location, self._diagnostics)
            for name in tables:
                where = location / section / name
                if name in entries and entries[name].location in self._inherited:
                    self._change_inherited(entries, name, tables[name], where)
                elif name in entries:
                    advice = "rename one, or give it another name and use `extends`"
                    self._diagnostics.add(where, f"this is also defined in {entries[name].location.file}; {advice}")
                elif self._diagnostics.is_table(tables[name], where):
                    entries[name] = Entry(tables[name], where)
                else:
                    self._diagnostics.skipped.append(f"{name} {tables[name]}")

    def _add_resources(self, names: list[str], location: SourceLocation) -> None:
        if len({*self.resources, *names}) > MOST_RESOURCES:
            self._diagnostics.add(location, f"the limit is {MOST_RESOURCES} resources, with credits")
            self._diagnostics.raise_if_any()
        for index, name in enumerate(names):
            for problem in name_problems(name):
                self._diagnostics.add(location / index, problem)
            if name not in self.resources:
                self.resources.append(name)

    def pass_on(self) -> None:
        """What has been added so far is a parent scene's, so the files that follow may change it."""
        self._inherited = {entry.location for entries in self._own.values() for entry in entries.values()}
        self.inherited_files += self.files
        self.files = []

    def defined(self) -> set[tuple[str, str]]:
        """The section and the name of all that the files have defined so far."""
        return {(section, name) for section, entries in self._own.items() for name in entries}

    def _change_inherited(self, entries: dict[str, Entry], name: str, table: object, where: SourceLocation) -> None:
        """The table is laid over the inherited one, unless it extends something else."""
        if not self._diagnostics.is_table(table, where):
            return
        if table.get("extends", name) == name:
            old = entries[name]
            table = {key: value for key, value in table.items() if key != "extends"}
            self._note_origins(old.raw, old.location, table, where)
            table = merged(old.raw, table)
        entries[name] = Entry(table, where)

    def _note_origins(
        self, inherited: Mapping[str, object], theirs: SourceLocation, own: Mapping[str, object], ours: SourceLocation
    ) -> None:
        for key, old in inherited.items():
            if key not in own:
                self._diagnostics.origins[ours / key] = theirs / key
            elif isinstance(old, dict) and isinstance(new := own[key], dict):
                self._note_origins(old, theirs / key, new, ours / key)

    def add_file(self, path: Path, asked_at: SourceLocation, depth: int = 0) -> None:
        if depth > DEEPEST_NESTING:
            self._diagnostics.add(
                asked_at, f"includes go more than {DEEPEST_NESTING} deep; list the files side by side"
            )
            self._diagnostics.skipped.append(None)
            return
        raw = read_toml(path, asked_at, self._diagnostics, defines_names=True)
        if raw is not None and path.resolve() not in (*self.files, *self.inherited_files):
            self.files.append(path.resolve())
            keys = read_values(LibraryConfig, raw, SourceLocation(str(path)), self._diagnostics, SECTIONS)
            self.add(raw, keys, path.parent, SourceLocation(str(path)), depth)

    def table_to_change(self, section: str, name: str) -> dict[str, Any]:
        """The raw table of something in a section. A shipped one becomes the scene's own first."""
        own = self._own[section]
        shipped = self._shipped[section]
        if name not in own:
            if name not in shipped:
                raise ValueError(unknown(_ONE_OF[section], name, own | shipped))
            own[name] = Entry(copy.deepcopy(shipped[name].raw), SourceLocation("override") / section / name)
        return own[name].raw

    def leaves(self) -> dict[str, SourceLocation]:
        """Where each of the files' own prefabs is written. Parents are left out, as a child may complete them."""
        own = self._own["prefabs"]
        parents = {str(entry.raw.get("extends")) for name, entry in own.items() if entry.raw.get("extends") != name}
        return {name: entry.location for name, entry in own.items() if name not in parents}

    def definitions(self) -> Definitions:
        """Build every definition. This also gives the diagnostics the names that later checks need."""
        prefabs, research, abilities, buffs, factions, items = (
            self._shipped[section] | self._own[section] for section in SECTIONS
        )
        classes = {
            name for entry in (*self._shipped["prefabs"].values(), *prefabs.values()) for name in _classes(entry)
        }
        self._diagnostics.names |= {
            "prefab": prefabs,
            "research": research,
            "prefab or research": prefabs | research,
            "class": classes | prefabs.keys(),
            "ability": abilities,
            "buff": buffs,
            "ability or talent": abilities | buffs,
            "faction": factions,
            "item": items,
            "resource": self.resources,
        }
        self._diagnostics.effects = self.registry.effects.named
        self._diagnostics.replaced_effects = self.registry.replaced_effects
        self._diagnostics.components = self.registry.components
        for what, entries in (
            ("prefabs", research | prefabs),
            ("abilities", abilities),
            ("buffs", buffs),
            ("factions", factions),
            ("items", items),
        ):
            if len(entries) > MOST_PREFABS:
                self._diagnostics.add(
                    SourceLocation([*entries.values()][-1].location.file), f"the limit is {MOST_PREFABS} {what}"
                )
                return Definitions({}, {}, {}, {}, {}, {})
        for name in sorted(prefabs.keys() & research.keys()):
            own = self._own["research"].get(name) or prefabs[name]
            self._diagnostics.add(own.location, f"{name!r} is both a prefab and research; rename one")
        built = {name: self._prefab(name, entry) for name, entry in prefabs.items()}
        registry = self.registry
        found = Definitions(
            {name: prefab for name, prefab in built.items() if prefab},
            self._read(registry.research, research),
            self._read(registry.ability, abilities),
            self._read(registry.buff, buffs),
            self._read(Faction, factions),
            self._read(registry.item, items),
        )
        if not self._diagnostics.problems:  # or a prefab that is only missing would make more of them
            self._diagnostics.prefabs = found.prefabs
            for name, entry in self._own["factions"].items():
                for message in found.factions[name].conflicts(found.prefabs, found.research):
                    self._diagnostics.add(entry.location / "opening" / "units", message)
        for section in ("abilities", "buffs", "items"):
            for name, entry in self._own[section].items():
                own = getattr(found, section).get(name)
                for key, message in own.conflicts(found.abilities, found.buffs) if own else ():
                    self._diagnostics.add(entry.location / key, message)
        for name, item in found.items.items() if self._own["items"] else ():
            if fault := item.recipe_fault(name, found.items):
                self._diagnostics.add(items[name].location / "recipe", fault)
        return found

    def _read(self, cls: type[Definition], entries: Mapping[str, Entry]) -> dict[str, Any]:
        """The sound definitions of a section. One that is shipped is read once, and shared by the scenes."""
        shipped = {id(entry) for section in self._shipped.values() for entry in section.values()}
        made = {}
        for name, entry in entries.items():
            kept = _SHIPPED_DEFINITIONS if id(entry) in shipped and self._reads_shipped_as_usual else {}
            made[name] = kept[entry.location] = kept.get(entry.location) or read(cls, *entry, self._diagnostics)
        return {name: definition for name, definition in made.items() if definition}

    def _prefab(self, name: str, entry: Entry) -> Prefab | None:
        """One that is shipped is built once, and shared by the scenes."""
        if entry is not self._shipped["prefabs"].get(name) or not self._reads_shipped_as_usual:
            return self._build(name, entry)
        prefab = _SHIPPED_DEFINITIONS.get(entry.location) or self._build(name, entry)
        _SHIPPED_DEFINITIONS[entry.location] = prefab
        return prefab.among(self.registry.components) if prefab else None

    def _build(self, name: str, entry: Entry) -> Prefab | None:
        values = self._resolve(name, entry, [])
        if values is None:
            return None
        diagnostics = self._diagnostics
        location = entry.location
        components = self.registry.components
        if "body" not in values:
            diagnostics.add(location, "a prefab needs a body; add `body = { radius = 0.4 }` or `extends`")
        tables = {key: table for key, table in values.items() if table is not INVALID}
        built = {
            key: build(components[key], tables[key], location / key, diagnostics) for key in tables if key != "brain"
        }
        brain = (
            build_agent(tables["brain"], self.registry.brains, location / "brain", diagnostics)
            if "brain" in tables
            else None
        )
        parts = {key: part for key, part in built.items() if part}
        if "body" not in parts or len(parts) < len(values.keys() - {"brain"}) or INVALID in values["body"].values():
            return None
        for key, part in parts.items():
            for conflict in part.conflicts(parts):
                diagnostics.add(location / key, conflict)
        return Prefab(name, parts, brain, tuple(components))

    def _resolve(self, name: str, entry: Entry, chain: list[str]) -> dict[str, Any] | None:
        """A prefab's checked values over its ancestors'; None if an ancestor is missing."""
        if entry.location not in self._resolved:
            parent = self._parent(name, entry, chain) if "extends" in entry.raw else {}
            values = self._over(parent, entry)
            self._resolved[entry.location] = None if parent is None or "extends" in values else values
        return self._resolved[entry.location]

    def _parent(self, name: str, entry: Entry, chain: list[str]) -> dict[str, Any] | None:
        parent = entry.raw["extends"]
        location = entry.location / "extends"
        shipped = self._shipped["prefabs"]
        own = self._own["prefabs"]
        if not isinstance(parent, str) or parent not in self._diagnostics.names["prefab"]:
            self._diagnostics.add_unknown(location, "prefab", parent, self._diagnostics.names["prefab"])
        elif parent in shipped and (parent == name or parent not in own or entry is shipped.get(name)):
            return self._resolve(parent, shipped[parent], [])
        elif parent in (*chain, name):
            cycle = " -> ".join([*chain, name, parent][[*chain, name].index(parent) :])
            self._diagnostics.add(
                location, f"these prefabs extend each other in a cycle: {cycle}; remove one `extends`"
            )
        elif len(chain) >= DEEPEST_NESTING:
            self._diagnostics.add(location, f"`extends` goes more than {DEEPEST_NESTING} deep; shorten the chain")
        else:
            return self._resolve(parent, own[parent], [*chain, name])
        return None

    def _over(self, parent: dict[str, Any] | None, entry: Entry) -> dict[str, Any]:
        """Lay a prefab's table over its parent's values. A faulty component becomes INVALID."""
        values = dict(parent or {})
        diagnostics = self._diagnostics
        components = self.registry.components
        for key, table in entry.raw.items():
            location = entry.location / key
            inherited = INVALID if parent is None else parent.get(key, {})
            if key == "extends":
                continue
            if key not in components and key in (*planner_keys(self.registry.brains), *AgentSettings.declared):
                diagnostics.add(location, f"this is a key of the brain; write `brain.{key}`")
            elif key != "brain" and key not in components:
                diagnostics.add_unknown(location, "component", key, [*components, "brain", "extends"])
                if (meant := nearest(key, [*components, "brain", "extends"])) and meant not in entry.raw:
                    values[meant] = INVALID
            elif table is False:
                values.pop(key, None)
            elif not diagnostics.is_table(table, location):
                values[key] = INVALID
            elif key == "brain":
                inherited = {"behaviours": INVALID} if inherited is INVALID else inherited
                values[key] = read_agent_values(table, inherited, self.registry.brains, location, diagnostics)
            else:
                own = read_values(components[key], table, location, diagnostics)
                values[key] = INVALID if inherited is INVALID else merged(inherited, own)
        return values


def section_of(raw: Mapping[str, Any], key: str, location: SourceLocation, diagnostics: Diagnostics) -> dict[str, Any]:
    """A table of named things. If it is misspelt or no table, the names in it are not reported as unknown."""
    diagnostics.skipped += [str(raw[other]) for other in misspellings(raw, key)]
    if diagnostics.is_table(raw.get(key, {}), location / key):
        return raw.get(key, {})
    diagnostics.skipped.append(None)
    return {}


def misspellings(raw: Mapping[str, object], key: str) -> list[str]:
    """The tables whose names are like this one's. Other keys do not count: `title` is no misspelling of `items`."""
    tables = [other for other, value in raw.items() if other not in SCENE_TABLES and _holds_tables(value)]
    return [other for other in tables if _nearest_table(other) == key]


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


@lru_cache
def _nearest_table(key: str) -> str | None:
    return nearest(key, SCENE_TABLES)


def _classes(entry: Entry) -> list[str]:
    match entry.raw:
        case {"body": {"classes": list(names)}}:
            return [name for name in names if isinstance(name, str)]
    return []
