"""A scene that extends another: finding its ancestors, and laying its table over theirs.

Tables merge key by key, and anything else replaces what is inherited. Prefabs, research, abilities and buffs are
merged by the `Library`, because they may come from included files as well.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from rts.content.ai_config import HUMAN
from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation
from rts.content.files import read_toml, shipped_maps
from rts.content.finding import find_scene
from rts.content.library import DEEPEST_NESTING, SECTIONS, Library, LibraryConfig
from rts.content.maps import SOURCES
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.content.validation import INVALID, read_values
from rts.engine.ecs.schema import Definition, setting

COMMANDER_KEYS = ("commander", "stand_in", "brain")


class ExtendsConfig(Definition):
    """The top level of a scene that extends another."""

    extends: str | None = setting(None, "a shipped scene's name, or a scene's file, folder or zip file to start from")
    append: list[str] = setting([], 'the lists, such as `"units"`, that add to the inherited ones')


NOT_MERGED = ("title", *ExtendsConfig.declared, *LibraryConfig.declared, *SECTIONS)


class SceneFile(NamedTuple):
    path: Path
    table: TomlTable
    keys: ExtendsConfig

    @property
    def location(self) -> SourceLocation:
        return SourceLocation(str(self.path))


def inherit(
    table: TomlTable, path: Path, overrides: Mapping[str, object], library: Library, diagnostics: Diagnostics
) -> TomlTable:
    """A scene's table with all that it inherits. Its ancestors' scripts and definitions go into the library."""
    files = lineage(table, path, overrides, diagnostics)
    diagnostics.scene_folders = [file.path.parent.resolve() for file in files]
    if len(files) == 1:
        return table
    files = [_with_own_pictures(file) for file in files]
    add_to_library(files[:-1], library, diagnostics)
    return combined(files, diagnostics)


def add_to_library(ancestors: list[SceneFile], library: Library, diagnostics: Diagnostics) -> None:
    for file in ancestors:
        listed = {key: file.table[key] for key in LibraryConfig.declared if key in file.table}
        keys = read_values(LibraryConfig, listed, file.location, diagnostics)
        library.add(file.table, keys, file.path.parent, file.location)
        library.pass_on()
        library.registry = replace(library.registry, trusted=library.registry.trusted | _commanders_scripts(file))


def lineage(table: TomlTable, path: Path, overrides: Mapping[str, object], diagnostics: Diagnostics) -> list[SceneFile]:
    """A scene's ancestors, the oldest first, and then the scene. It raises `ContentError` if one cannot be read."""
    table = table | {key: overrides[key] for key in ExtendsConfig.declared if key in overrides}
    files: list[SceneFile] = []
    while True:
        location = SourceLocation(str(path))
        given = {key: table[key] for key in ExtendsConfig.declared if key in table}
        values = read_values(ExtendsConfig, given, location, diagnostics)
        if INVALID in values.values():
            diagnostics.raise_if_any()
        files.append(SceneFile(path, table, ExtendsConfig(**values)))
        if "extends" not in values:
            return files[::-1]
        parent = _read_parent(values["extends"], files, diagnostics)
        if parent is None:
            raise ContentError(diagnostics.problems)
        path, table = parent


def _read_parent(name: str, children: list[SceneFile], diagnostics: Diagnostics) -> tuple[Path, TomlTable] | None:
    location = children[-1].location / "extends"
    try:
        path = find_scene(name, children[-1].path.parent)
    except ContentError as error:
        for problem in error.problems:
            diagnostics.add(location, str(problem))
        return None
    if (table := read_toml(path, location, diagnostics)) is None:
        return None
    if any(child.path.resolve() == path.resolve() for child in children):
        chain = " -> ".join([*(child.path.name for child in children), path.name])
        diagnostics.add(location, f"these scenes extend each other in a cycle: {chain}; remove one `extends`")
        return None
    if len(children) > DEEPEST_NESTING:
        diagnostics.add(location, f"`extends` goes more than {DEEPEST_NESTING} deep; shorten the chain")
        return None
    return path, table


def inherited_from(ancestors: list[SceneFile]) -> TomlTable:
    """The keys that a scene gets from its ancestors, but for scripts and definitions."""
    return combined([*ancestors, SceneFile(Path(), {}, ExtendsConfig())], Diagnostics())


def combined(files: list[SceneFile], diagnostics: Diagnostics) -> TomlTable:
    """The last file's table with what it inherits. The paths that its ancestors wrote are made absolute."""
    files = [*map(_with_absolute_paths, files[:-1]), files[-1]]
    table = files[0].table
    for parent, file in pairwise(files):
        table = _extended(table, parent.location, file, diagnostics)
    return table


def _extended(parent: TomlTable, theirs: SourceLocation, file: SceneFile, diagnostics: Diagnostics) -> TomlTable:
    own = file.table
    ours = file.location
    inherited = {key: value for key, value in parent.items() if key not in NOT_MERGED}
    if _gives_another_map(own.get("map"), inherited.get("map")):
        del inherited["map"]
    table = _laid_over(inherited, theirs, own, ours, diagnostics)
    for number, key in enumerate(file.keys.append):
        first = inherited.get(key, [])
        rest = own.get(key)
        if not (isinstance(first, list) and isinstance(rest, list)):
            diagnostics.add(ours / "append" / number, f"this scene has no list called {key!r}; add one, or remove this")
            continue
        table[key] = first + rest
        for index in range(len(first)):
            diagnostics.origins[ours / key / index] = theirs / key / index
        for index in range(len(rest)):
            diagnostics.origins[ours / key / (len(first) + index)] = ours / key / index
    return table


def _gives_another_map(own: object, inherited: object) -> bool:
    """Then the old map's starts and fields mean nothing. Only the settings of two generated maps can be merged."""
    if not (isinstance(own, dict) and isinstance(inherited, dict)):
        return False
    return any(source in own for source in SOURCES) and not ("generate" in own and "generate" in inherited)


def _laid_over(
    inherited: TomlTable, theirs: SourceLocation, own: TomlTable, ours: SourceLocation, diagnostics: Diagnostics
) -> TomlTable:
    table = inherited | own
    for key, old in inherited.items():
        new = own.get(key)
        if key not in own:
            diagnostics.origins[ours / key] = theirs / key
        elif new is False and not isinstance(old, bool):
            del table[key]
        elif not isinstance(new, dict) or "extends" in new:
            continue
        elif isinstance(old, dict):
            table[key] = _laid_over(old, theirs / key, new, ours / key, diagnostics)
        elif key in COMMANDER_KEYS and old != HUMAN and "behaviours" not in new:
            table[key] = {"extends": old, **new}
            diagnostics.origins[ours / key / "extends"] = theirs / key
    return table


def without_inherited(table: ReadOnlyTable, inherited: ReadOnlyTable) -> TomlTable:
    """The opposite of merging: what a scene has to say for itself to come out as `table`. None stands for no key."""
    own = {key: value for key, value in table.items() if value is not None}
    for key, old in inherited.items():
        new = own.get(key)
        if new is None:
            own[key] = False
        elif new == old:
            del own[key]
        elif isinstance(new, dict) and isinstance(old, dict) and "extends" not in new:
            if key != "map" or not _gives_another_map(without_inherited(new, old), old):
                own[key] = without_inherited(new, old)
            if not own[key]:
                del own[key]
    return own


def _with_own_pictures(file: SceneFile) -> SceneFile:
    """Name the pictures that lie beside a file in full, since a relative of it may have others of the same names."""
    folder = file.path.parent.resolve()

    def located(value: object) -> object:
        if isinstance(value, dict):
            return {key: located(item) for key, item in value.items()}
        if isinstance(value, str) and value.lower().endswith(".png") and os.path.isfile(folder / value):
            return str(folder / value)
        return value

    return file._replace(table=file.table | {key: located(file.table[key]) for key in SECTIONS if key in file.table})


def _with_absolute_paths(file: SceneFile) -> SceneFile:
    folder = Path(os.path.abspath(file.path.parent))
    table = dict(file.table)
    match table:
        case {"map": {"file": str(name)}} if name not in shipped_maps():
            table["map"] = table["map"] | {"file": str(folder / name)}
    if isinstance(table.get("players"), dict):
        table["players"] = {name: _seat_in(folder, seat) for name, seat in table["players"].items()}
    return file._replace(table=table)


def _seat_in(folder: Path, seat: object) -> object:
    if not isinstance(seat, dict):
        return seat
    return seat | {key: commander_in(folder, seat[key]) for key in COMMANDER_KEYS if key in seat}


def commander_in(folder: Path, commander: object) -> object:
    """A commander as it was written, with its files named from that folder."""
    if isinstance(commander, str) and (commander.endswith(".toml") or ".py:" in commander):
        return str(folder / commander)
    if not isinstance(commander, dict):
        return commander
    table = dict(commander)
    if "extends" in table:
        table["extends"] = commander_in(folder, table["extends"])
    if names := _scripts_of(table):
        table["scripts"] = [str(folder / name) for name in names]
    return table


def _scripts_of(commander: object) -> list[str]:
    match commander:
        case {"scripts": list(names)} if all(isinstance(name, str) for name in names):
            return names
    return []


def _commanders_scripts(file: SceneFile) -> set[Path]:
    """The scripts in an ancestor's folder that its seats list. The scene may run them, wherever it lies itself."""
    folder = Path(os.path.abspath(file.path.parent))
    seats = file.table.get("players")
    tables = [seat for seat in seats.values() if isinstance(seat, dict)] if isinstance(seats, dict) else []
    names = [Path(name) for seat in tables for key in COMMANDER_KEYS for name in _scripts_of(seat.get(key))]
    return {folder / name for name in names if not name.is_absolute() and ".." not in name.parts}
