"""A Tiled map's files, read into one flat list of layers that are measured in tiles from the map's top left."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytiled_parser
from pytiled_parser.util import parse_color

from rts.content.diagnostics import SourceLocation
from rts.content.map_art import MOST_CELLS, MOST_LAYERS, Tint
from rts.content.tile_map import MAX_SIDE
from rts.content.tiled import documents
from rts.content.tiled.documents import Node, TiledError, blaming, keys_of, parts_of
from rts.content.tiled.objects import MapThing, ObjectReader
from rts.content.tiled.tile_data import Block, Gids, blocks_of
from rts.content.tiled.tilesets import Properties, Tilesets, properties_of

MOST_OBJECTS = 100_000
_SHAPES = {"staggered": "isometric (staggered)"}


@dataclass
class Layer:
    """A layer of tiles, of objects or of one image, with all that it has from the groups round it."""

    location: SourceLocation
    names: tuple[str, ...]
    """Its groups' names, and then its own."""
    properties: Properties
    is_visible: bool
    tint: Tint
    offset: tuple[float, float]
    parsed: pytiled_parser.Layer
    gids: Gids | None = None
    things: list[MapThing] = field(default_factory=list)


class TiledMap(NamedTuple):
    path: Path
    size: tuple[int, int]
    tile_size: tuple[int, int]
    """In pixels."""
    origin: tuple[int, int]
    """Tiled's coordinates of the top left tile. They are 0 unless the map is infinite."""
    render_order: str
    background: pytiled_parser.Color | None
    tilesets: Tilesets
    layers: list[Layer]


def read_tiled_map(path: Path, asked_at: SourceLocation, files: set[Path]) -> TiledMap:
    """It raises `TiledError`. Every file that it reads or looks for is added to `files`."""
    top = documents.read_document(path, "map", asked_at, files)
    keys = keys_of(top)
    location = SourceLocation(str(path))
    with blaming(location):
        if (shape := keys.get("orientation", "orthogonal")) != "orthogonal":
            cause = f"this map is {_SHAPES.get(shape, shape)}, and the game's tiles are square"
            raise TiledError(location, f"{cause}; make one whose orientation is Orthogonal")
        tile_size = int(keys["tilewidth"]), int(keys["tileheight"])
        if min(tile_size) < 1:
            raise ValueError("its tiles have no size")
        size = int(keys["width"]), int(keys["height"])
        is_infinite = bool(int(keys.get("infinite", 0)))
        if not is_infinite:
            _check_size(size, location)
        tilesets = Tilesets(files)
        for node in parts_of(top, "tileset", "tilesets"):
            tilesets.add(node, path, int(keys_of(node)["firstgid"]))
        nodes = list(_flattened(top, None, location, tile_size))
        _check_count(len(nodes), MOST_LAYERS, "layers", location)
        _check_count(
            sum(len(parts_of(node, "object", "objects")) for _, node in nodes), MOST_OBJECTS, "objects", location
        )

        tile_layers = [(layer, node) for layer, node in nodes if isinstance(layer.parsed, pytiled_parser.TileLayer)]
        decoded = _decoded(tile_layers, is_infinite, size, location)
        origin = (0, 0)
        if is_infinite:
            origin, size = _painted_area([block for blocks in decoded for block in blocks], location)
        _check_count(len(tile_layers) * math.prod(size), MOST_CELLS, "tiles in all its layers", location)
        for (layer, _), blocks in zip(tile_layers, decoded, strict=True):
            layer.gids = np.zeros(size[::-1], np.uint32)
            for block, gids in blocks:
                paste(layer.gids, gids, block.x - origin[0], block.y - origin[1])

        reader = ObjectReader(path, tilesets, files)
        for layer, node in nodes:
            offset = np.subtract(layer.offset, origin)
            layer.things = [reader.read(one).placed(offset, tile_size) for one in parts_of(node, "object", "objects")]
        background = parse_color(keys["backgroundcolor"]) if keys.get("backgroundcolor") else None
        order = str(keys.get("renderorder", "right-down"))
        return TiledMap(path, size, tile_size, origin, order, background, tilesets, [layer for layer, _ in nodes])


def paste(target: np.ndarray, source: np.ndarray, x: int, y: int) -> None:
    """Copy a grid so that its top left is at (x, y), leaving out whatever falls outside."""
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + source.shape[1], target.shape[1]), min(y + source.shape[0], target.shape[0])
    if left < right and top < bottom:
        target[top:bottom, left:right] = source[top - y : bottom - y, left - x : right - x]


def _flattened(
    parent: Node, group: Layer | None, map_location: SourceLocation, tile_size: tuple[int, int]
) -> Iterator[tuple[Layer, Node]]:
    for node in documents.layers_of(parent):
        location = SourceLocation(map_location.file, f"layer {node.get('name', '')!r}")
        with blaming(location):
            parsed = documents.parse_layer(node)
            tint = np.divide(parsed.tint_color or (255, 255, 255, 255), 255) * (1, 1, 1, float(parsed.opacity))
            offset = np.divide(parsed.offset, tile_size)
            if not (np.isfinite(tint).all() and np.isfinite(offset).all()):
                raise ValueError("its opacity or its offset is not a number")
            layer = Layer(
                location,
                (*(group.names if group else ()), parsed.name.strip()),
                {**(group.properties if group else {}), **properties_of(parsed.properties)},
                bool(parsed.visible) and (group is None or group.is_visible),
                tuple((tint.clip(0, 1) * (group.tint if group else 1)).tolist()),
                tuple((offset + (group.offset if group else 0)).tolist()),
                parsed,
            )
        if isinstance(parsed, pytiled_parser.LayerGroup):
            yield from _flattened(node, layer, map_location, tile_size)
        else:
            yield layer, node


def _decoded(
    layers: list[tuple[Layer, Node]], is_infinite: bool, size: tuple[int, int], location: SourceLocation
) -> list[list[tuple[Block, Gids]]]:
    """Each layer's blocks. None is decoded until all are known to be within the limit."""
    listed = []
    for layer, node in layers:
        with blaming(layer.location):
            listed.append(list(blocks_of(node, is_infinite, size)))
            if any(min(block.width, block.height) < 0 for block in listed[-1]):
                raise ValueError("its size is below 0")
    cells = sum(block.width * block.height for blocks in listed for block in blocks)
    _check_count(cells, MOST_CELLS, "tiles in all its layers", location)
    decoded = []
    for (layer, _), blocks in zip(layers, listed, strict=True):
        with blaming(layer.location):
            decoded.append([(block, block.decode()) for block in blocks])
    return decoded


def _painted_area(
    blocks: list[tuple[Block, Gids]], location: SourceLocation
) -> tuple[tuple[int, int], tuple[int, int]]:
    """The top left and the size of the least box round an infinite map's tiles."""
    xs: list[int] = []
    ys: list[int] = []
    for block, gids in blocks:
        rows, columns = gids.nonzero()
        if len(rows):
            xs += block.x + int(columns.min()), block.x + int(columns.max())
            ys += block.y + int(rows.min()), block.y + int(rows.max())
    if not xs:
        raise TiledError(location, "this infinite map has no tiles, so it has no size; paint its ground")
    size = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    _check_size(size, location)
    return (min(xs), min(ys)), size


def _check_size(size: tuple[int, int], location: SourceLocation) -> None:
    if not 1 <= min(size) <= max(size) <= MAX_SIDE:
        raise TiledError(location, f"a map cannot be {size[0]} by {size[1]} tiles; make each side 1 to {MAX_SIDE}")


def _check_count(count: int, most: int, what: str, location: SourceLocation) -> None:
    if count > most:
        raise TiledError(location, f"this map has {count:,} {what}, and the limit is {most:,}")
