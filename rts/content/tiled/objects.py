"""A map's objects: what each inherits from its template and its tile, and the shape that it has on the map."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pytiled_parser import tiled_object

from rts.content.diagnostics import SourceLocation
from rts.content.tiled.documents import Node, blaming, keys_of, parse_object, parts_of, read_document
from rts.content.tiled.tilesets import Properties, Tile, Tilesets, properties_of
from rts.content.validation import LARGEST_NUMBER

Points = NDArray[np.float64]

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_TURNS = np.linspace(0, math.tau, 64, endpoint=False)
_CIRCLE = 0.5 + 0.5 * np.column_stack((np.cos(_TURNS), np.sin(_TURNS)))
_SNAP = 1024  # parts of a tile, as for every position; it hides how processors differ in their sines


class MapThing(NamedTuple):
    """An object. Its points are in pixels, until `placed` puts them in tiles."""

    location: SourceLocation
    name: str
    kind: str
    """What Tiled calls its class, and used to call its type."""
    properties: Properties
    is_visible: bool
    tile: Tile | None
    outline: Points
    """A box has its corners clockwise from the top left."""
    is_closed: bool
    middle: Points
    depth: float
    """Objects are drawn in this order, unless their layer says otherwise."""

    def placed(self, offset: Points, tile_size: tuple[int, int]) -> "MapThing":
        middle = np.round((self.middle / tile_size + offset) * _SNAP) / _SNAP
        return self._replace(outline=np.round((self.outline / tile_size + offset) * _SNAP) / _SNAP, middle=middle)


class ObjectReader:
    def __init__(self, map_file: Path, tilesets: Tilesets, files: set[Path]) -> None:
        self._map_file = map_file
        self._tilesets = tilesets
        self._files = files
        self._templates: dict[str, tiled_object.TiledObject] = {}

    def read(self, node: Node) -> MapThing:
        given = set(keys_of(node))
        template_name = node.get("template")
        label = f"object {node.get('id', '')}".strip() + (f" ({node.get('name')})" if node.get("name") else "")
        location = SourceLocation(str(self._map_file), label)
        with blaming(location):
            own = parse_object(node)
            template = self._template(template_name, location) if template_name else own
            width = (own if "width" in given else template).size.width
            height = (own if "height" in given else template).size.height
            rotation = (own if "rotation" in given else template).rotation
            form = template if type(own) is tiled_object.Rectangle else own
            tile = self._tilesets.tile(form.gid, location) if isinstance(form, tiled_object.Tile) else None
            outline = self._outline(form, tile, width, height, location)
            middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
            cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
            points = np.vstack((outline, middle)) @ ((cos, sin), (-sin, cos)) + np.array(own.coordinates, float)
            if not (np.abs(points) <= LARGEST_NUMBER).all():
                raise ValueError("its place or its size is impossible")
            inherited = tile.properties if tile else {}
            return MapThing(
                location,
                (own if "name" in given else template).name.strip(),
                (own.class_ or template.class_ or (tile and tile.details.class_) or "").strip(),
                {**inherited, **properties_of(template.properties), **properties_of(own.properties)},
                bool((own if "visible" in given else template).visible),
                tile,
                points[:-1],
                not isinstance(form, tiled_object.Polyline),
                points[-1],
                float(own.coordinates.y),
            )

    def _template(self, name: str, asked_at: SourceLocation) -> tiled_object.TiledObject:
        if name not in self._templates:
            path = self._map_file.parent / name
            top = read_document(path, "template", asked_at, self._files)
            with blaming(SourceLocation(str(path))):
                template = parse_object(parts_of(top, "object", "object")[0])
                if isinstance(template, tiled_object.Tile):
                    tileset = parts_of(top, "tileset", "tileset")[0]
                    template.gid = self._tilesets.gid_from_template(template.gid, tileset, path)
            self._templates[name] = template
        return self._templates[name]

    def _outline(
        self, form: tiled_object.TiledObject, tile: Tile | None, width: float, height: float, location: SourceLocation
    ) -> Points:
        """From the object's own point, before it is turned."""
        if isinstance(form, tiled_object.Polygon | tiled_object.Polyline):
            return np.array(form.points, float)
        size = np.array((width, height), float)
        if tile is None:
            return size * (_CIRCLE if isinstance(form, tiled_object.Ellipse) else _SQUARE)
        natural = self._tilesets.picture(tile, location).size
        size = np.where(size > 0, size, natural)
        shift = np.multiply(tile.tileset.tile_offset or (0, 0), size / natural)
        outline = size * (_SQUARE - _anchor(tile.tileset.alignment)) + shift
        if tile.tileset.fill_mode == "preserve-aspect-fit":
            middle = outline.mean(axis=0)
            outline = middle + (outline - middle) * (size / natural).min() * natural / size
        return outline


def _anchor(alignment: str | None) -> tuple[float, float]:
    """Where a tile object's own point lies in its picture, from 0 to 1."""
    if alignment in (None, "unspecified"):
        return 0, 1
    assert alignment
    x = 0 if alignment.endswith("left") else 1 if alignment.endswith("right") else 0.5
    y = 0 if alignment.startswith("top") else 1 if alignment.startswith("bottom") else 0.5
    return x, y


def cover(grid: NDArray[np.uint8], thing: MapThing, value: int) -> None:
    """Set the tiles whose centres are in a shape. A line, or a shape too thin for that, sets those that it crosses."""
    starts = thing.outline
    ends = np.roll(starts, -1, axis=0)
    size = grid.shape[::-1]
    left, top = np.clip(np.floor(starts.min(axis=0)), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(starts.max(axis=0)), 0, size).astype(int)
    if thing.is_closed:
        x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
        inside = np.zeros((bottom - top, right - left), bool)
        for (x0, y0), (x1, y1) in zip(starts, ends, strict=True):
            if y0 != y1:
                rows = ((y0 <= y) != (y1 <= y)).nonzero()[0]
                inside[rows] ^= x < x0 + (y[rows] - y0) * (x1 - x0) / (y1 - y0)
        grid[top:bottom, left:right][inside] = value
        if inside.any():
            return
        # An edge that lies along a grid line must not take the tile beyond it.
        starts, ends = (points + np.sign(thing.middle - points) / _SNAP for points in (starts, ends))
    for start, end in zip(starts, ends if thing.is_closed else starts[1:], strict=False):
        steps = int(min(np.abs(end - start).max(), 4 * max(size))) * 4 + 5
        points = np.floor(np.linspace(start, end, steps))
        columns, rows = points[((points >= 0) & (points < size)).all(axis=1)].astype(int).T
        grid[rows, columns] = value
