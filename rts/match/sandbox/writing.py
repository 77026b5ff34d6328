"""Saving a match as a scene: its own file, with the sandbox's edits, and the units where they now stand."""

import os
import tomllib
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rts.content import outputs
from rts.content.diagnostics import CREDITS, ContentError, Diagnostics, SourceLocation
from rts.content.extending import SceneFile, add_to_library, inherited_from, lineage, without_inherited
from rts.content.files import named_scenes, read_text, read_toml, shipped_commanders, shipped_maps
from rts.content.library import SECTIONS, Library
from rts.content.maps import names_tiled_map, painted_over
from rts.content.outputs import FileError, writing
from rts.content.overrides import apply_library_overrides, apply_overrides
from rts.content.scene import Scene, load_scene, read_scene
from rts.content.scene_keys import SceneConfig
from rts.content.validation import merged
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN
from rts.match.sandbox import recovery, toml_text
from rts.match.sandbox.edits import table_of
from rts.match.sandbox.export_units import census, spot
from rts.match.storage.scene_codec import scene_as_data
from rts.match.storage.scripts import describe, scripts_of
from rts.sim.economy import accounts


def save_scene(game: Game, path: str | Path, *, replace: bool = False, **keys: object) -> None:
    """`keys` are top-level ones, such as `victory`. It raises `FileExistsError` unless it may `replace` a file.

    What would not load is not written. In another folder than its own, the scene gets copies of the files it needs.
    It keeps the comments of the file that it replaces, or else of the scene's own.
    """
    path = Path(path)
    if os.path.lexists(path) and not replace:
        raise FileExistsError(path)
    scene = game.world.scene
    earlier = _earlier_text(scene, path)
    earlier_keys = tomllib.loads(earlier)
    title: str | None = path.stem.replace("_", " ").replace("-", " ").capitalize()
    if earlier and path.exists():
        title = earlier_keys.get("title")
    ancestors = _ancestors(scene)
    inherited = inherited_from(ancestors)
    table = _table(game, {"title": title, **keys}, earlier_keys | inherited, ancestors)
    if ancestors:
        table = _own_part(table, inherited)
        table["extends"] = _parents_name(table["extends"], ancestors[-1], scene, path.parent)
    if earlier:
        text = toml_text.edited(earlier, table)
    else:
        text = f"# {table['title']}, made in the sandbox.\n{toml_text.laid_out(table)}"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        _bring_files(scene, path.parent)
    report = Diagnostics()
    begin(read_scene(tomllib.loads(text), path, Library(BUILT_IN, report), report, game.seed, {}), game.seed, True)
    outputs.write(path, outputs.OWN_FILE, text.encode())


def _earlier_text(scene: Scene, path: Path) -> str:
    """The file whose comments are to be kept. A shipped scene's are about that scene, and not about this one."""
    for file in (path, scene.file) if scene.is_users_file else (path,):
        if read_toml(file, SourceLocation(""), Diagnostics()):
            return read_text(file, SourceLocation(""), Diagnostics()) or ""
    return ""


def _ancestors(scene: Scene) -> list[SceneFile]:
    if not scene.sources:
        return []
    return lineage(table_of(scene), scene.file, {}, Diagnostics())[:-1]


def _own_part(table: dict[str, Any], inherited: dict[str, Any]) -> dict[str, Any]:
    """What a scene that extends another has to say. A list goes on being appended while it starts as the parent's."""
    own = without_inherited(table, inherited)
    appended = []
    for key in own.pop("append", []):
        first = inherited.get(key, [])
        if key != "units" and key in own and own[key][: len(first)] == first:
            own[key] = own[key][len(first) :]
            appended.append(key)
    return own | {"append": appended or None}


def _parents_name(name: str, parent: SceneFile, scene: Scene, folder: Path) -> str:
    """What `extends` has to say in a folder. A parent that lies in the scene's own folder is copied there."""
    home = scene.file.resolve().parent
    if name in named_scenes() or folder.resolve() == home or parent.path.resolve().is_relative_to(home):
        return name
    return (home / name).resolve().as_posix()


def _table(
    game: Game, keys: dict[str, Any], earlier_keys: Container[str], ancestors: list[SceneFile]
) -> dict[str, Any]:
    """A key at its default is left out, unless the earlier file had it."""
    scene = game.world.scene
    overrides = _telling(scene, game.seed)
    table = (table_of(scene, overrides) if scene.sources else recovery.table_of(scene, _script_names(scene))) | keys
    _take_in_library(table, scene, overrides, ancestors)
    units, prefabs = census(game)
    table["prefabs"] = table.get("prefabs", {}) | prefabs
    has_starts = table.pop("opening", None) or scene.layout.starts or any(seat.faction for seat in scene.players)
    for player in scene.players:
        seat = table["players"][player.name]
        stock = accounts.stock_without_scripts(game.world, game.players.index(player.name))
        amounts = {name: round(amount) for name, amount in zip(scene.resources, stock.tolist(), strict=True)}
        for name in scene.resources[1:]:
            seat.pop(name, None)
        seat["faction"] = player.faction
        seat["opening"] = False if player.faction else None  # its opening's units are among those placed
        seat["credits"] = amounts.pop(CREDITS) or None
        seat["resources"] = amounts or None
        seat["start"] = seat.get("start") or (spot(game, player.start) if has_starts else None)
    ground = table.pop("map")
    felled = scene.layout.with_stumps(game.world.stumps.position)
    if names_tiled_map(ground):
        ground = painted_over(ground, scene.layout, felled)
        ground["with_units"] = False if scene.layout.units else None
    if game.world.stumps.size and not names_tiled_map(ground):
        ground = felled.as_text()
    elif "file" in ground:
        # The file's fields and objects are written among the units.
        ground = ground | {"starts": None, "fields": [] if scene.layout.fields else None}
        ground["objects"] = [] if scene.layout.objects else None
    elif (scene.layout.tiles == ord(".")).all() and not scene.layout.heights.any():
        ground = {"size": list(game.map_size)}
    else:
        ground = scene.layout.as_text()
    usual = {name: field.default for name, field in SceneConfig.settings().items()}
    ordered = {"title": None} | table | {"units": units, "map": ground}
    return {
        key: value for key, value in ordered.items() if key in earlier_keys or value not in (usual.get(key), {}, [])
    }


def _telling(scene: Scene, seed: int) -> dict[str, Any]:
    """The overrides that make a difference. A number that was dragged back to where it was makes none."""
    overrides = dict(scene.overrides)
    meant = None
    for key in scene.overrides:
        fewer = {other: value for other, value in overrides.items() if other != key}
        with suppress(ContentError):
            meant = meant or scene_as_data(load_scene(scene.file, BUILT_IN, seed, overrides))
            if scene_as_data(load_scene(scene.file, BUILT_IN, seed, fewer)) == meant:
                overrides = fewer
    return overrides


def _take_in_library(
    table: dict[str, Any], scene: Scene, overrides: Mapping[str, Any], ancestors: list[SceneFile]
) -> None:
    """Write in the overrides of prefabs and the like. A shipped prefab is extended by just what has changed."""
    changes: dict[str, Any] = {}
    for key, value in overrides.items():
        section, _, rest = key.partition(".")
        if section in SECTIONS and "." in rest:
            apply_overrides(changes, {f"changed.{key}": value}, Diagnostics())
    if not changes:
        return
    report = Diagnostics()
    included = [read_toml(file, SourceLocation(""), Diagnostics()) or {} for file in scene.files]
    changed = [(section, name) for section, tables in changes["changed"].items() for name in tables]
    if any(name in file.get(section, {}) for section, name in changed for file in included):
        _take_in_includes(table, scene, included)
    library = Library(BUILT_IN, report)
    add_to_library(ancestors, library, report)
    inherited = library.defined()
    library.add(table, {}, scene.file.parent, SourceLocation(""))
    own = {(section, name) for section in SECTIONS for name in table.get(section, {})}
    apply_library_overrides(library, overrides, report)
    for section, name in (pair for pair in changed if pair in inherited):
        whole = library.table_to_change(section, name)
        tables = table.setdefault(section, {})
        short = merged(tables.get(name, {}), changes["changed"][section][name])
        tables[name] = short if merged(whole, short) == whole else whole
    for section, name in (pair for pair in changed if pair not in own | inherited):
        whole = library.table_to_change(section, name)
        short = {"extends": name, **changes["changed"][section][name]}
        # Extending the shipped one would miss a change to its parent, and could not change one entry of a list.
        is_simple = section == "prefabs" and (section, whole.get("extends")) not in (*changed, *own, *inherited)
        is_simple &= merged(whole, short) == whole | {"extends": name}
        table.setdefault(section, {})[name] = short if is_simple else whole


def _take_in_includes(table: dict[str, object], scene: Scene, included: list[dict[str, object]]) -> None:
    """A scene cannot change what a file that it includes defines, so it becomes the scene's own."""
    del table["include"]
    folder = scene.file.resolve().parent
    paths = [script.path for script in scene.registry.scripts]
    if "extends" in table:  # the others are its ancestors', which go on listing them
        paths = [path for path in paths if path.is_relative_to(folder)]
    table["scripts"] = [Path(os.path.relpath(path, folder)).as_posix() for path in paths]
    for file in included:
        table |= merged({key: file[key] for key in SECTIONS if key in file}, table)


def _script_names(scene: Scene) -> dict[Path, str]:
    """What the scripts of a scene that came from a save are called, once they are copied beside its file."""
    scripts = scripts_of(scene)
    return {script.path: entry["name"] for script, entry in zip(scripts, describe(scripts), strict=True)}


def _helper_names(scene: Scene) -> dict[Path, str]:
    """Each helper is copied to where its script will look first."""
    names = _script_names(scene)
    return {
        helper.path: (Path(names[script.path]).parent / script.name_of(helper)).as_posix()
        for script in scripts_of(scene)
        for helper in script.helpers
        if helper.path not in names
    }


def _files_needed(scene: Scene) -> dict[Path, str]:
    """Each file that the scene needs, and its path from the scene's folder."""
    if not scene.sources:
        return _script_names(scene) | _helper_names(scene)
    home = scene.file.resolve().parent
    found_by_name = (*shipped_maps().values(), *shipped_commanders().values())
    sources = set(scene.sources) - {scene.file.resolve(), *(path.resolve() for path in found_by_name)}
    return {source: source.relative_to(home).as_posix() for source in sources if source.is_relative_to(home)}


def _bring_files(scene: Scene, folder: Path) -> None:
    for source, name in _files_needed(scene).items():
        copy = folder / name
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            outputs.write(copy, outputs.OWN_FILE, source.read_bytes())
        elif copy.read_bytes() != source.read_bytes():
            raise FileError(copy, "the scene needs another file of this name; move this one away")
