"""A scene's `[map]` table, turned into a layout."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pydantic

from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.files import read_text, read_toml, shipped_maps
from rts.content.tile_map import MAX_SIDE, MapError, TileMap, grid_as_text, parse_heights, parse_moving_ai, parse_rows
from rts.content.toml_types import TomlTable
from rts.content.validation import INVALID, Point, read, read_values
from rts.engine.ecs.schema import Definition, setting

SOURCES = ("size", "file", "generate", "rows")
TILED_SUFFIXES = (".tmx", ".tmj")
_TILED_KEYS = ("blocked", "painted", "with_units")
Side = Annotated[int, pydantic.Field(ge=1, le=MAX_SIDE)]
Letter = Literal[".", "G", "S", "@", "O", "T", "W"]


class MapObject(Definition):
    """Something that stands on a map from the beginning, and belongs to nobody."""

    prefab: str = setting(doc='a resource, or a prefab of the class "neutral"')
    at: Point = setting(doc="[x, y]")


class MapConfig(Definition):
    """The ground. Give one of `size`, `file`, `generate` and `rows`."""

    size: tuple[Side, Side] | None = setting(None, "an open map of this width and height")
    file: str | None = setting(None, "a shipped map's name, or a file: Tiled's, Moving AI's, or TOML of these keys")
    generate: dict[str, object] | None = setting(None, "a generated map, fair and symmetric")
    rows: str | None = setting(None, "a line of letters a row: `. G S` are open and `@ O T W` are blocked")
    heights: str | None = setting(None, "a digit a tile; a step of 1 is a ramp, and a step of 2 or more is a cliff")
    starts: list[Point] | None = setting(None, "where the seats start, in order round the map")
    fields: list[Point] | None = setting(None, "the centre of each resource field")
    objects: list[TomlTable] | None = setting(None, "things with no owner, each `{ prefab = ..., at = [x, y] }`")
    blocked: list[str] | None = setting(None, "a Tiled map's layers that block; default: walls, blocked and collision")
    painted: dict[Letter, list[tuple[int, int]]] | None = setting(
        None, "by letter, the tiles of a Tiled map that the sandbox has painted over"
    )
    with_units: bool = setting(True, "false leaves out the units that a Tiled map places")


class GenerateConfig(Definition):
    """A generated map."""

    seed: int | None = setting(None, "default: the match's seed")
    players: int | None = setting(None, "default: the scene's number of players", least=2, most=8)
    size: int | None = setting(None, "the side, in tiles; default: to suit the players", most=MAX_SIDE)
    obstacles: float | None = setting(None, "how much of the ground is blocked", most=1)


def read_map(
    raw: object, folder: Path, location: SourceLocation, diagnostics: Diagnostics, players: int = 2, seed: int = 0
) -> TileMap | None:
    if not diagnostics.is_table(raw, location):
        return None
    values = read_values(MapConfig, raw, location, diagnostics)
    sources = [key for key in SOURCES if key in values]
    if len(sources) != 1:
        has = f"it has {' and '.join(sources)}" if sources else "for example, `size = [64, 64]`"
        diagnostics.add(location, f"a map needs exactly one of {', '.join(SOURCES)}; {has}")
    if len(sources) != 1 or any(value is INVALID for value in values.values()):
        return None
    keys = MapConfig(**values)
    where = location / sources[0]
    is_tiled = names_tiled_map(values)
    for key in values.keys() & _TILED_KEYS if not is_tiled else ():
        diagnostics.add(location / key, "this is only for a `file` from Tiled, a .tmx or a .tmj; remove it")
    heights_layer = keys.heights if is_tiled and _is_a_name(keys.heights or "") else None
    try:
        if is_tiled:
            layout = _read_tiled(folder / str(keys.file), keys, heights_layer, location, diagnostics)
        elif keys.size:
            layout = TileMap.blank(*keys.size)
        elif keys.file is not None:
            layout = read_map_file(shipped_maps().get(keys.file, folder / keys.file), where, diagnostics)
        elif keys.generate is not None:
            layout = _generate(keys.generate, where, diagnostics, players, seed)
        else:
            layout = TileMap(parse_rows(keys.rows or ""))
        if layout and keys.heights is not None and heights_layer is None:
            where = location / "heights"
            layout = replace(layout, heights=parse_heights(keys.heights, layout.width, layout.height))
    except MapError as error:
        for line, message in error.problems:
            diagnostics.add(where, f"line {line}: {message}")
        return None
    if layout is None:
        return None
    marks: TomlTable = {key: tuple(values[key]) for key in ("starts", "fields") if key in values}
    for key, points in marks.items():
        for index, (x, y) in enumerate(points):
            if not layout.is_open_at((x, y)):
                diagnostics.add(location / key / index, f"[{x:g}, {y:g}] is not on open ground; move it")
    if keys.objects is not None:
        things = [read(MapObject, raw, location / "objects" / n, diagnostics) for n, raw in enumerate(keys.objects)]
        marks["objects"] = tuple((it.prefab, it.at) for it in things if it and INVALID not in (it.prefab, it.at))
    name = Path(keys.file).stem if keys.file else "generated" if keys.generate is not None else ""
    return replace(layout, name=name, **marks)


def is_tiled_map(path: Path) -> bool:
    """Before version 1.8, Tiled gave its JSON maps the plain suffix."""
    return path.suffix.lower() in (*TILED_SUFFIXES, ".json")


def names_tiled_map(table: TomlTable) -> bool:
    return isinstance(table.get("file"), str) and is_tiled_map(Path(table["file"]))


def _is_a_name(heights: str) -> bool:
    return len(heights.strip().splitlines()) == 1 and not heights.strip().isdigit()


def _read_tiled(
    path: Path, keys: MapConfig, heights_layer: str | None, location: SourceLocation, diagnostics: Diagnostics
) -> TileMap | None:
    from rts.content.tiled.layout import read_layout

    layout = read_layout(path, location / "file", diagnostics, keys.blocked, heights_layer)
    if layout is None:
        return None
    tiles = layout.tiles.copy()
    for letter, points in (keys.painted or {}).items():
        if off := [[x, y] for x, y in points if not (0 <= x < layout.width and 0 <= y < layout.height)]:
            diagnostics.add(location / "painted", f"{off[0]} is off the map; remove it")
        else:
            columns, rows = np.array(points, np.int64).reshape(-1, 2).T
            tiles[rows, columns] = ord(letter)
    seats = layout.seats if keys.starts is None else ()
    return replace(layout, tiles=tiles, seats=seats, places_units=keys.with_units)


def painted_over(table: TomlTable, before: TileMap, ground: TileMap) -> TomlTable:
    """The `[map]` table of a Tiled map that gave the layout `before`, changed so that it gives other ground."""
    is_changed = ground.tiles != before.tiles
    for points in table.get("painted", {}).values():
        for x, y in points:
            is_changed[y, x] = True
    letters = np.unique(ground.tiles[is_changed]).tolist()
    painted = {chr(letter): np.argwhere((is_changed & (ground.tiles == letter)).T).tolist() for letter in letters}
    table = table | ({"painted": painted} if painted else {})
    if not np.array_equal(ground.heights, before.heights):
        table["heights"] = grid_as_text(ground.heights + ord("0"))
    return table


def read_map_file(path: Path, asked_at: SourceLocation, diagnostics: Diagnostics) -> TileMap | None:
    if is_tiled_map(path):
        from rts.content.tiled.layout import read_layout

        return read_layout(path, asked_at, diagnostics)
    if path.suffix.lower() in (".tsx", ".tsj"):
        diagnostics.add(asked_at, f"{path.name} is a tileset; name the map that uses it, a .tmx or a .tmj")
        return None
    if not path.suffix and not os.path.exists(path):
        diagnostics.add(asked_at, unknown("map", path.name, shipped_maps()))
        return None
    if path.suffix == ".toml":
        raw = read_toml(path, asked_at, diagnostics)
        if raw is not None and "file" in raw:
            diagnostics.add(
                SourceLocation(str(path), "file"), "a map file cannot name another; name that one in the scene"
            )
            return None
        return None if raw is None else read_map(raw, path.parent, SourceLocation(str(path)), diagnostics)
    text = read_text(path, asked_at, diagnostics)
    try:
        return None if text is None else TileMap(parse_moving_ai(text))
    except MapError as error:
        for line, message in error.problems:
            diagnostics.add(SourceLocation(str(path), f"line {line}"), message)
        return None


def _generate(
    raw: dict[str, object], location: SourceLocation, diagnostics: Diagnostics, players: int, seed: int
) -> TileMap | None:
    from rts.content.generator import generate

    values = read_values(GenerateConfig, raw, location, diagnostics)
    if INVALID in values.values():
        return None
    given = {key: value for key, value in values.items() if value is not None}
    try:
        return generate(**{"players": max(players, 2), "seed": seed, **given})
    except ValueError as error:
        diagnostics.add(location, str(error))
        return None
