"""A Tiled map as the game's layout: its ground, its picture, and what its objects mark."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation
from rts.content.tile_map import MapUnit, TileMap
from rts.content.tiled import ground
from rts.content.tiled.documents import blaming
from rts.content.tiled.drawing import Drawing
from rts.content.tiled.objects import MapThing
from rts.content.tiled.reading import Layer, TiledMap, read_tiled_map
from rts.content.validation import Point

_ROLES = {"starts": "start", "fields": "field", "units": "unit"}
"""An object with no class has that of its layer, if the layer has one of these names."""
_UNIT_KEYS = ("prefab", "player", "count", "tag", "attack_move")


def read_layout(
    path: Path,
    asked_at: SourceLocation,
    diagnostics: Diagnostics,
    blocked: Collection[str] | None = None,
    heights: str | None = None,
) -> TileMap | None:
    """`blocked` and `heights` name layers. Errors in those are reported beside `asked_at`, which is a `file` key."""
    table = SourceLocation(asked_at.file, asked_at.key.rpartition(".")[0])
    try:
        with blaming(SourceLocation(str(path))):
            tiled = read_tiled_map(path, asked_at, diagnostics.files)
            letters = ground.letters_of(tiled, blocked, table / "blocked")
            levels = ground.heights_of(tiled, heights, table / "heights")
            drawing = Drawing(tiled)
            layout = TileMap(letters, heights=levels, places=_places(tiled), art=drawing.art(letters))
            return _with_marks(layout, tiled, drawing, diagnostics)
    except ContentError as error:
        for file, key, message in error.problems:
            diagnostics.add(SourceLocation(file, key), message)
        diagnostics.skipped.append(None)  # it may have named any place
        return None


def _places(tiled: TiledMap) -> dict[str, Point]:
    """Objects that share a name are numbered. One beyond the edge is a place at the middle of the nearest tile."""
    named = [thing for layer in tiled.layers for thing in layer.things if thing.name]
    totals = Counter(thing.name for thing in named)
    numbers: Counter[str] = Counter()
    places = {}
    for thing in named:
        name = thing.name
        while name in totals and (totals[thing.name] > 1):
            numbers[thing.name] += 1
            name = f"{thing.name} {numbers[thing.name]}"
        is_inside = (thing.middle >= 0) & (thing.middle <= tiled.size)
        x, y = np.where(is_inside, thing.middle, thing.middle.clip(0.5, np.subtract(tiled.size, 0.5))).tolist()
        places[name] = x, y
    return places


def _with_marks(layout: TileMap, tiled: TiledMap, drawing: Drawing, diagnostics: Diagnostics) -> TileMap:
    """The picture of a start or a field is left out, since the game draws what stands there."""
    points: dict[str, list[Point]] = {"start": [], "field": []}
    seats = []
    units = []
    undrawn = []
    for layer in tiled.layers:
        for thing in layer.things:
            x, y = thing.middle.tolist()
            role = _role(thing, layer)
            given = {**layer.properties, **thing.properties}
            stamp = drawing.stamp_of.get(id(thing))
            if role in points and "prefab" not in given:
                if not layout.is_open_at((x, y)):
                    diagnostics.add(thing.location, f"this {role} at [{x:g}, {y:g}] is not on open ground; move it")
                points[role].append((x, y))
                if role == "start" and isinstance(given.get("player"), str):
                    seats.append((str(given["player"]), (x, y), thing.location))
                undrawn += [stamp] if stamp else []
            elif role or "prefab" in given:
                keys = {key: given[key] for key in _UNIT_KEYS if key in given} | {"at": [x, y]}
                if role == "unit" and "prefab" not in keys:
                    keys["prefab"] = thing.name
                units.append(MapUnit(thing.kind, keys, thing.location, stamp))
    art = layout.art and layout.art.without(undrawn)
    starts = tuple(points["start"])
    fields = tuple(points["field"])
    return replace(layout, starts=starts, fields=fields, seats=tuple(seats), units=tuple(units), art=art)


def _role(thing: MapThing, layer: Layer) -> str:
    return thing.kind.lower() or _ROLES.get(layer.names[-1].lower(), "")
