"""Edits to the scene of a match in hand. Each gives a new `Game`, or raises `ContentError` and changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.extending import combined, lineage
from rts.content.files import read_toml
from rts.content.maps import names_tiled_map, painted_over
from rts.content.overrides import apply_overrides, key_part
from rts.content.scene import Scene, default_stand_in
from rts.content.tile_map import BLOCKED_LETTERS, CLIFF_STEP, TileMap
from rts.content.toml_types import TomlTable
from rts.content.validation import Point
from rts.engine.ecs.table import Array
from rts.match.game import Game
from rts.match.reloading import change_scene, reload
from rts.match.sandbox import recovery


def override(game: Game, changes: Mapping[str, object]) -> Game:
    """Each change takes the place of earlier ones to its key, and to the keys under that."""
    if not game.world.scene.sources:
        return change_scene(game, recovery.overridden(game.world.scene, game.seed, changes))
    prefixes = tuple(f"{key}." for key in changes)
    kept = {key: value for key, value in game.world.scene.overrides.items() if not f"{key}.".startswith(prefixes)}
    return reload(game, {**kept, **changes})


def table_of(scene: Scene, overrides: Mapping[str, object] | None = None) -> TomlTable:
    """What a scene's file holds and inherits, with the overrides that are not of prefabs and the like."""
    if not scene.sources:
        return recovery.table_of(scene)
    table = read_toml(scene.file, SourceLocation(""), report := Diagnostics()) or {}
    overrides = scene.overrides if overrides is None else overrides
    table = combined(lineage(table, scene.file, overrides, report), report)
    apply_overrides(table, overrides, report)
    report.raise_if_any()
    return table


def paint(game: Game, where: Array, letter: str) -> Game:
    """Give a letter to the tiles of a (height, width) mask. Those under buildings and the map's starts stay open."""
    layout = game.world.scene.layout
    if letter in BLOCKED_LETTERS:
        where = where & ~_must_stay_open(game)
    return _set_ground(game, replace(layout, tiles=np.where(where, ord(letter), layout.tiles)))


def paint_height(game: Game, where: Array, height: int) -> Game:
    """Give a height to the tiles of a mask. It stops short of buildings and starts, so that no cliff runs under one."""
    from scipy import ndimage

    layout = game.world.scene.layout
    is_another_level = np.abs(layout.heights.astype(np.int64) - height) >= CLIFF_STEP
    where = where & ~(ndimage.binary_dilation(_must_stay_open(game)) & ndimage.binary_dilation(is_another_level))
    return _set_ground(game, replace(layout, heights=np.where(where, height, layout.heights)))


def _must_stay_open(game: Game) -> Array:
    """The tiles under buildings, and those where the map itself puts a player or a unit."""
    terrain = game.world.terrain
    is_taken = terrain.static_walkable & ~terrain.open
    layout = game.world.scene.layout
    for x, y in [*layout.starts, *(unit.keys["at"] for unit in layout.units if layout.places_units)]:
        is_taken[min(int(y), layout.height - 1), min(int(x), layout.width - 1)] = True
    return is_taken


def _set_ground(game: Game, ground: TileMap) -> Game:
    scene = game.world.scene

    def is_open(at: str | Sequence[float]) -> bool:
        x, y = scene.places[at] if isinstance(at, str) else at
        return bool(ground.open[min(int(y), ground.height - 1), min(int(x), ground.width - 1)])

    marks = {"starts": list(scene.layout.starts), "fields": list(filter(is_open, scene.layout.fields))}
    objects = [{"prefab": name, "at": list(at)} for name, at in scene.layout.objects if is_open(at)]
    table = table_of(scene)
    changes: dict[str, object] = {"map": {**ground.as_text(), **marks, "objects": objects}}
    if names_tiled_map(table["map"]):
        changes["map"] = painted_over(table["map"], scene.layout, ground) | {"objects": objects}
        if len(marks["fields"]) < len(scene.layout.fields):
            changes["map.fields"] = marks["fields"]
    placed = table.get("units", [])
    if len(standing := [one for one in placed if one.get("count", 1) > 1 or is_open(one["at"])]) < len(placed):
        changes["units"] = standing  # the others have walked off or been erased, and could not start there again
    return override(game, changes)


def set_place(game: Game, name: str, at: Point) -> Game:
    return override(game, {f"places.{key_part(name)}": list(at)})


def remove_place(game: Game, name: str) -> Game:
    scene = game.world.scene
    on_map = scene.layout.places
    if name in on_map and scene.places[name] == on_map[name]:
        raise ContentError([Diagnostic("", "", f"{name} is an object of the map; remove it in Tiled")])
    kept = {other: list(at) for other, at in scene.places.items() if other != name and at != on_map.get(other)}
    return override(game, {"places": kept})


def commander_of(scene: Scene, player: str) -> tuple[str, Any]:
    """The key of whoever plays a seat while no person does, and its value: a name, a table or None."""
    seat = table_of(scene)["players"][player]
    key = "stand_in" if next(one for one in scene.players if one.name == player).is_human else "commander"
    default = default_stand_in(scene.keys, scene.mission) if key == "stand_in" else None
    return f"players.{key_part(player)}.{key}", seat.get(key, default)


def set_commander(game: Game, player: str, commander: str | None) -> Game:
    key, _ = commander_of(game.world.scene, player)
    return override(game, {key: commander or ({"behaviours": []} if key.endswith(".stand_in") else None)})
