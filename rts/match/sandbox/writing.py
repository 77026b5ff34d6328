"""Saving a match as a scene: its own file, with the sandbox's edits, and the units where they now stand."""

import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from rts.content import outputs
from rts.content.checking import merged
from rts.content.files import read_toml, shipped_commanders, shipped_maps
from rts.content.layout import BLOCKED_LETTERS, OPEN_LETTERS
from rts.content.outputs import FileError, writing
from rts.content.overrides import apply_library_overrides, apply_overrides
from rts.content.prefabs import SECTIONS, Library
from rts.content.report import ContentError, Place, Report
from rts.content.scene import Scene, SceneKeys, load_scene, read_scene
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN
from rts.match.sandbox.census import census, spot
from rts.match.sandbox.edits import rows_of, table_of
from rts.match.storage.setup import scene_as_data

_WIDTH = 110  # letters; a table or a list that would be longer gets lines of its own


def save_scene(game: Game, path: str | Path, *, replace: bool = False, **keys: Any) -> None:
    """`keys` are top-level ones, such as `victory`. It raises `FileExistsError` unless it may `replace` a file.

    What would not load is not written. In another folder than its own, the scene gets copies of the files it needs.
    """
    path = Path(path)
    if os.path.lexists(path) and not replace:
        raise FileExistsError(path)
    table = _table(game, {"title": path.stem.replace("_", " ").replace("-", " ").capitalize(), **keys})
    text = f"# {table['title']}, made in the sandbox.\n{tomlkit.dumps(_filled(tomlkit.document(), table, 0))}"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _bring_files(game.world.scene, path.parent)
    report = Report()
    begin(read_scene(tomllib.loads(text), path, Library(BUILT_IN, report), report, game.seed, {}), game.seed, True)
    outputs.write(path, outputs.OWN_FILE, text.encode())


def _table(game: Game, keys: dict[str, Any]) -> dict[str, Any]:
    scene = game.world.scene
    overrides = _telling(scene, game.seed)
    table = table_of(scene, overrides) | keys
    _take_in_library(table, scene, overrides)
    units, prefabs = census(game)
    table["prefabs"] = table.get("prefabs", {}) | prefabs
    has_starts = table.pop("opening", None) or scene.layout.starts
    for player in scene.players:
        seat = table["players"][player.name]
        seat["credits"] = round(game.view(player.name).credits) or None
        seat["start"] = seat.get("start") or (spot(game, player.start) if has_starts else None)
    ground = table.pop("map")
    if "file" in ground:
        ground = {"file": ground["file"], "fields": [] if scene.layout.fields else None}
    elif (scene.layout.tiles == ord(".")).all():
        ground = {"size": list(game.map_size)}
    else:
        ground = {"rows": rows_of(scene.layout)}
    usual = {name: field.default for name, field in SceneKeys.settings().items()}
    ordered = {"title": None} | table | {"units": units, "map": ground}
    return {key: value for key, value in ordered.items() if value not in (usual.get(key), {}, [])}


def _telling(scene: Scene, seed: int) -> dict[str, Any]:
    """The overrides that make a difference. A number that was dragged back to where it was makes none."""
    overrides, meant = dict(scene.overrides), None
    for key in scene.overrides:
        fewer = {other: value for other, value in overrides.items() if other != key}
        with suppress(ContentError):
            meant = meant or scene_as_data(load_scene(scene.file, BUILT_IN, seed, overrides))
            if scene_as_data(load_scene(scene.file, BUILT_IN, seed, fewer)) == meant:
                overrides = fewer
    return overrides


def _take_in_library(table: dict[str, Any], scene: Scene, overrides: Mapping[str, Any]) -> None:
    """Write in the overrides of prefabs and the like. A shipped prefab is extended by just what has changed."""
    changes: dict[str, Any] = {}
    for key, value in overrides.items():
        section, _, rest = key.partition(".")
        if section in SECTIONS and "." in rest:
            apply_overrides(changes, {f"changed.{key}": value}, Report())
    if not changes:
        return
    report, included = Report(), [read_toml(file, Place(""), Report()) or {} for file in scene.files]
    changed = [(section, name) for section, tables in changes["changed"].items() for name in tables]
    if any(name in file.get(section, {}) for section, name in changed for file in included):
        _take_in_includes(table, scene, included)
    library = Library(BUILT_IN, report)
    library.add(table, {}, scene.file.parent, Place(""))
    own = {(section, name) for section in SECTIONS for name in table.get(section, {})}
    apply_library_overrides(library, overrides, report)
    for section, name in (pair for pair in changed if pair not in own):
        whole = library.table_to_change(section, name)
        short = {"extends": name, **changes["changed"][section][name]}
        # Extending the shipped one would miss a change to its parent, and could not change one entry of a list.
        is_simple = section == "prefabs" and (section, whole.get("extends")) not in (*changed, *own)
        is_simple &= merged(whole, short) == whole | {"extends": name}
        table.setdefault(section, {})[name] = short if is_simple else whole


def _take_in_includes(table: dict[str, Any], scene: Scene, included: list[dict[str, Any]]) -> None:
    """A scene cannot change what a file that it includes defines, so it becomes the scene's own."""
    del table["include"]
    folder = scene.file.resolve().parent
    table["scripts"] = [Path(os.path.relpath(script.path, folder)).as_posix() for script in scene.registry.scripts]
    for file in included:
        table |= merged({key: file[key] for key in SECTIONS if key in file}, table)


def _bring_files(scene: Scene, folder: Path) -> None:
    home, found_by_name = scene.file.resolve().parent, (*shipped_maps().values(), *shipped_commanders().values())
    for source in set(scene.sources) - {scene.file.resolve(), *(path.resolve() for path in found_by_name)}:
        if source.is_relative_to(home):
            copy = folder / source.relative_to(home)
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                outputs.write(copy, outputs.OWN_FILE, source.read_bytes())
            elif copy.read_bytes() != source.read_bytes():
                raise FileError(copy, "the scene needs another file of this name; move this one away")


def _filled(container: Any, table: Mapping[str, Any], depth: int) -> Any:
    """Plain values first, and then whatever has a heading: the top level's tables, their named parts, and long ones."""
    headed = {}
    for key, value in table.items():
        is_long = len(str(value)) > _WIDTH
        if isinstance(value, dict) and (depth < 2 or is_long):
            is_bare = bool(value) and depth == 0 and all(isinstance(part, dict) for part in value.values())
            headed[key] = _filled(tomlkit.table(is_bare), value, depth + 1 if key in (*SECTIONS, "players") else 2)
        elif depth == 0 and key == "waves":
            headed[key] = tomlkit.aot()
            headed[key].extend(_filled(tomlkit.table(), wave, 2) for wave in value)
        elif key == "rows" and set(str(value)) <= {*OPEN_LETTERS, *BLOCKED_LETTERS, "\n"}:
            container[key] = tomlkit.value(f'"""\n{value}"""')
        elif value is not None:
            if depth == 0 and key == "units":
                container.add(tomlkit.nl())
            item = _inline(value)
            container[key] = item.multiline(True) if isinstance(value, list) and (is_long or key == "units") else item
    for key, item in headed.items():
        container[key] = item
    return container


def _inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        pairs = (
            f"{tomlkit.key(key).as_string()} = {_inline(part).as_string()}"
            for key, part in value.items()
            if part is not None
        )
        return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")
    if isinstance(value, list | tuple):
        return tomlkit.value(f"[{', '.join(_inline(part).as_string() for part in value)}]")
    return tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value)
