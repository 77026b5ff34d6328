"""The names that content may use, and how a script adds to them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.files import read_text
from rts.content.importing import Importer, ScriptFile, folders_for
from rts.engine.ecs.component import Component, StatColumn, column_fields
from rts.engine.ecs.hook import Hook
from rts.engine.ecs.schema import Definition, Schema, is_built_in, snake_case
from rts.engine.ecs.system import System

PREFAB_KEYS = ("extends", "brain")
"""A prefab's keys that are not components."""


@dataclass(frozen=True)
class ClassRegistry:
    """The behaviours that one kind of agent can have."""

    base: type[Schema]
    named: Mapping[str, type[Schema]]
    composed: type[Schema] | None = None
    """The class of those that are written in TOML."""
    words: Mapping[str, "ClassRegistry"] = field(default_factory=dict)
    """The inputs and the actions that those can name."""
    squad_base: type[Schema] | None = None
    squad_composed: type[Schema] | None = None
    """Among a commander's, the counterparts of `base` and `composed` that are for its squads."""

    def adding(self, classes: Sequence[type]) -> "ClassRegistry":
        bases = {self.base, self.squad_base}
        # On an abstract base, `issubclass` asks every subclass, and each match of a batch defines more of them.
        added = {cls.__name__: cls for cls in classes if not bases.isdisjoint(cls.__mro__)}
        words = {kind: known.adding(classes) for kind, known in self.words.items()}
        return replace(self, named={**self.named, **added}, words=words)

    def composing(self, mind: Mapping[str, object]) -> "ClassRegistry":
        """With the behaviours that a mind's table defines. One replaces a stock behaviour of the same name."""
        added = {
            name: self.squad_composed if self.squad_composed and "squad" in table else self.composed
            for name, table in mind.items()
            if isinstance(table, dict) and self.composed
            if table.keys() & {"action", "considerations"} - self.named.get(name, Schema).declared.keys()
        }
        return replace(self, named={**self.named, **added})


@dataclass(frozen=True)
class Registry:
    components: Mapping[str, type[Component]]
    unit_state: Mapping[type[Schema], str]
    """The columns that every unit has besides its components', each group with the prefix of its names."""
    indexable: Collection[str]
    """The lists that a field can be an index into."""
    brains: ClassRegistry
    commanders: ClassRegistry
    research: type[Definition]
    ability: type[Definition]
    buff: type[Definition]
    item: type[Definition]
    effects: ClassRegistry
    directors: ClassRegistry
    plots: ClassRegistry
    """The `ScriptFile` classes."""
    read_mission: Callable[..., Any]
    check_scene: Callable[..., None]
    """`(scene, library, diagnostics)` reports what only the whole scene shows to be wrong."""
    system_names: tuple[str, ...]
    optional: frozenset[type[Component]] = frozenset()
    """The built-in components that give way to a script's of the same name."""
    systems: tuple[System, ...] = ()
    hooks: tuple[Hook, ...] = ()
    """These two are those that scripts added."""
    scripts: tuple[ScriptFile, ...] = ()
    trusted: frozenset[Path] = frozenset()
    """Scripts that the user has named already, and so may lie anywhere."""
    objects: Mapping[str, ScriptFile] = field(default_factory=dict)
    """The classes, systems and hooks that were given as objects, by the names that stand for them among scripts."""
    replaced_effects: Mapping[str, type[Schema]] = field(default_factory=dict)
    """The built-in effects whose names scripts have taken. The shipped abilities still use them."""
    replaces_behaviours: bool = False
    """A script's class may have taken the name of a stock behaviour, and the shipped prefabs' brains then use it."""

    @cached_property
    def stats(self) -> dict[str, StatColumn]:
        """Every component's stats, by their full names."""
        return {name: stat for component in self.components.values() for name, stat in component.stats().items()}

    @property
    def replaced_components(self) -> set[str]:
        """The names that scripts' components have taken from built-in ones, which the shipped prefabs then lack."""
        return {built_in.key for built_in in self.optional if self.components[built_in.key] is not built_in}

    @cached_property
    def tracked(self) -> dict[str, str]:
        """The column of each field that replays track, by its full name."""
        return {
            f"{key}.{name}": component.prefix + name
            for key, component in self.components.items()
            for name, declared in component.declared.items()
            if declared.tracked
        }

    def with_scripts(
        self, names: Iterable[str], folder: Path, place: SourceLocation, report: Diagnostics
    ) -> "Registry":
        """Add the scripts that a file lists, which have to lie in its own folder or below."""
        registry = self
        for index, name in enumerate(names):
            is_outside = Path(name).is_absolute() or ".." in Path(name).parts
            if name in self.objects:
                registry = registry.with_object(self.objects[name], report)
            elif is_outside and Path(name) not in self.trusted:
                report.add(place / index, f"{name!r} is outside this file's folder; move the script into it")
                report.skipped.append(None)
            else:
                registry = registry.with_script(folder / name, place / index, report)
        return registry

    def with_script(
        self, path: Path, asked_at: SourceLocation, report: Diagnostics, folders: Sequence[Path] = ()
    ) -> "Registry":
        """Run a Python file, and add what it and its helpers define. `folders` are where it imports from, if known."""
        source = read_text(path, asked_at, report)
        if source is None:
            report.skipped.append(None)
        if not folders:  # or else it is resolved already, perhaps on another machine
            path = path.resolve()
            folders = folders_for(path, report.scene_folders, self.scripts)
        if source is None or any(script.path == path for script in self.scripts):
            return self
        script = Importer(folders, self.scripts, report).run(path, source)
        registry = replace(self, scripts=(*self.scripts, script))
        for file in script.files:
            registry = registry._with_definitions(list(vars(file.module).values()), file.path, report)
        return registry

    def with_object(self, script: ScriptFile, report: Diagnostics) -> "Registry":
        """Add a class, a system or a hook that was given as an object."""
        if script in self.scripts:
            return self
        registry = replace(self, scripts=(*self.scripts, script))
        return registry._with_definitions([script.definition], script.path, report)

    def _with_definitions(self, values: list[object], path: Path, report: Diagnostics) -> "Registry":
        """Add a module's components, behaviours, effects, systems and hooks, but for those that another has added."""
        added = {id(value) for value in (*self.systems, *self.components.values(), *self.effects.named.values())}
        values = [value for value in values if id(value) not in added]
        classes = [v for v in values if isinstance(v, type) and not is_built_in(v)]
        registry = replace(
            self,
            brains=self.brains.adding(classes),
            commanders=self.commanders.adding(classes),
            directors=self.directors.adding(classes),
            plots=self.plots.adding(classes),
            hooks=tuple(dict.fromkeys([*self.hooks, *(v for v in values if isinstance(v, Hook))])),
            replaces_behaviours=self.replaces_behaviours or any(map(_may_replace_a_behaviour, classes)),
        )
        for value in dict.fromkeys(v for v in values if isinstance(v, System | type) and not _is_the_games(v)):
            if isinstance(value, System):
                registry = registry._with_system(value, SourceLocation(str(path), value.name), report)
            elif issubclass(value, Component):
                registry = registry._with_component(value, SourceLocation(str(path), value.__name__), report)
            elif issubclass(value, self.effects.base):
                registry = registry._with_effect(value, SourceLocation(str(path), value.__name__), report)
        return registry

    def _with_effect(self, effect: type[Schema], place: SourceLocation, report: Diagnostics) -> "Registry":
        key = snake_case(effect.__name__)
        if key in self.effects.named and not is_built_in(self.effects.named[key]):
            report.add(place, f"there is already an effect called {key!r}; rename this one")
        elif key not in effect.settings():
            report.add(place, f"an effect is written by its own name, so it needs a setting called {key!r}; add one")
            report.skipped.append(key)
        else:
            named = self.effects.named
            replaced = {**self.replaced_effects, key: named[key]} if key in named else self.replaced_effects
            effects = ClassRegistry(self.effects.base, {**named, key: effect})
            return replace(self, effects=effects, replaced_effects=replaced)
        return self

    def _with_system(self, system: System, place: SourceLocation, report: Diagnostics) -> "Registry":
        if system.after not in self.system_names:
            report.add_unknown(place, "system", system.after, self.system_names)
            report.skipped.append(system.name)
        elif any(system.name == other.name for other in self.systems):
            report.add(place, f"there is already a system called {system.name!r}; rename this one")
        else:
            return replace(self, systems=(*self.systems, system), system_names=(*self.system_names, system.name))
        return self

    def _with_component(self, component: type[Component], place: SourceLocation, report: Diagnostics) -> "Registry":
        try:
            columns = component.column_defaults()
        except TypeError as error:
            report.add(place, str(error))
            report.skipped.append(component.key)
            return self
        if self._clashes(component.key, columns):
            report.add(place, f"the name {component.key!r} clashes with another component's; rename this one")
            return self
        for name, message in self._wrong_fields(component):
            report.add(place / name, message)
        return replace(self, components={**self.components, component.key: component})

    def _clashes(self, key: str, columns: Collection[str]) -> bool:
        rivals = [other for other in self.components.values() if other.key != key or other not in self.optional]
        taken = {column for other in rivals for column in other.column_defaults()}
        for group, prefix in self.unit_state.items():
            taken.update(column_fields(group, prefix))
        return key in PREFAB_KEYS or f"{key}_" in self.unit_state.values() or not taken.isdisjoint(columns)

    def _wrong_fields(self, component: type[Component]) -> Iterator[tuple[str, str]]:
        for name, declared in component.declared.items():
            if declared.stat and declared.hint not in (int, float):
                yield name, "only a number can be a stat; declare it as a float, or remove `stat`"
            if declared.tracked and not component.has_column(name):
                yield name, "only a number, or a `saved()` field, can be tracked; remove `tracked`"
            if declared.indexes is not None and declared.indexes not in self.indexable:
                yield name, unknown("list", declared.indexes, self.indexable)
            elif declared.indexes is not None and component.column_defaults()[component.prefix + name].dtype != int:
                yield name, "only a whole number can be an index; declare it as an int, or remove `indexes`"
            if declared.is_saved and declared.least is not None and np.min(declared.default) < declared.least:
                yield name, f"its default is below its `least`, which is {declared.least}"
            elif declared.indexes and declared.least is None and np.min(declared.default) < 0:
                yield name, "an index starts at 0; add `least=-1` if -1 stands for none"
            if declared.is_saved and declared.most is not None and np.max(declared.default) > declared.most:
                yield name, f"its default is above its `most`, which is {declared.most}"


def _is_the_games(value: System | type) -> bool:
    return isinstance(value, type) and is_built_in(value)


def _may_replace_a_behaviour(cls: type) -> bool:
    """Behaviours, inputs and actions go by their classes' names, and the stock ones are in lower case."""
    return issubclass(cls, Schema) and cls.__name__.islower()
