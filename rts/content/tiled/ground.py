"""What a Tiled map's layers say of the ground: which tiles block, and how high each is."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from rts.content.diagnostics import SourceLocation, nearest, quote, unknown
from rts.content.tile_map import MAX_HEIGHT, OPEN_LETTERS, Tiles
from rts.content.tiled.documents import TiledError
from rts.content.tiled.objects import cover
from rts.content.tiled.reading import Layer, TiledMap, paste
from rts.content.tiled.tile_data import NUMBER_BITS
from rts.content.tiled.tilesets import Properties

USUAL_BLOCKED = ("walls", "blocked", "collision")
USUAL_HEIGHTS = ("heights",)
TERRAINS = {"grass": ".", "dirt": "G", "marsh": "S", "brush": "B", "rock": "@", "trees": "T", "water": "W"}

_NOTHING = -1
_PLAINLY_MISSPELT = 0.8

Reading = Callable[[Properties, int | None, SourceLocation], int]
"""A value or `_NOTHING`, from the properties of a tile or an object, the tile's number in its set, and where it is."""


def letters_of(tiled: TiledMap, blocked: Collection[str] | None, asked_at: SourceLocation) -> Tiles:
    """The highest layer that names a tile's `terrain` decides it, but a tile of a blocking layer always blocks."""
    blocking = _layers_called(tiled, blocked, USUAL_BLOCKED, asked_at)
    letters = np.full(tiled.size[::-1], ord("."), np.uint8)
    for layer in tiled.layers:
        if not any(layer is other for other in blocking):
            _lay(letters, tiled, layer, _terrain)
    for layer in blocking:
        _lay(letters, tiled, layer, _obstacle)
    return letters


def heights_of(tiled: TiledMap, name: str | None, asked_at: SourceLocation) -> Tiles:
    """A layer with a `height` gives it to all that it covers. In the layer of heights, each tile has its own."""
    own = _layers_called(tiled, None if name is None else [name], USUAL_HEIGHTS, asked_at)
    heights = np.zeros(tiled.size[::-1], np.uint8)
    for layer in tiled.layers:
        if "height" in layer.properties or any(layer is other for other in own):
            _lay(heights, tiled, layer, _height)
    return heights


def _layers_called(
    tiled: TiledMap, names: Collection[str] | None, usual: Collection[str], asked_at: SourceLocation
) -> list[Layer]:
    """A name may be in any letter case. It is that of a layer, of a group, or of both, as in `Castle/Walls`."""

    def names_of(layer: Layer) -> list[str]:
        return [*layer.names, *("/".join(layer.names[: end + 1]) for end in range(len(layer.names)))]

    known = [name for layer in tiled.layers for name in names_of(layer)]
    for name in names or ():
        if name.strip().casefold() not in map(str.casefold, known):
            raise TiledError(asked_at, f"in {tiled.path.name}, {unknown('layer', name, known)}")
    wanted = {name.strip().casefold() for name in (usual if names is None else names)}
    return [layer for layer in tiled.layers if wanted.intersection(map(str.casefold, names_of(layer)))]


def _lay(grid: Tiles, tiled: TiledMap, layer: Layer, read: Reading) -> None:
    """Write what each of a layer's tiles and objects says into the grid. An offset counts to the nearest tile."""
    if layer.gids is not None:
        numbers = layer.gids & np.uint32(NUMBER_BITS)
        used = np.unique(numbers)
        tiles = [tiled.tilesets.tile(number, layer.location) if number else None for number in used.tolist()]
        said = [
            read({**layer.properties, **tile.properties}, tile.id, layer.location) if tile else _NOTHING
            for tile in tiles
        ]
        if max(said) != _NOTHING:
            values: NDArray[np.int8] = np.full(grid.shape, _NOTHING, np.int8)
            x, y = (int(np.floor(part + 0.5)) for part in layer.offset)
            paste(values, np.array(said, np.int8)[used.searchsorted(numbers)], x, y)
            np.copyto(grid, values, casting="unsafe", where=values != _NOTHING)
    for thing in layer.things:
        value = read({**layer.properties, **thing.properties}, thing.tile.id if thing.tile else None, thing.location)
        if value != _NOTHING:
            cover(grid, thing, value)


def _terrain(properties: Properties, tile: int | None, location: SourceLocation) -> int:
    """A map that was made for another game may have terrains of its own, and those are passed over."""
    name = str(properties.get("terrain", "")).lower()
    if name in TERRAINS:
        return ord(TERRAINS[name])
    if name and nearest(name, TERRAINS, _PLAINLY_MISSPELT):
        raise TiledError(location, unknown("terrain", name, TERRAINS))
    return _NOTHING


def _obstacle(properties: Properties, tile: int | None, location: SourceLocation) -> int:
    letter = _terrain(properties, tile, location)
    return ord("@") if letter == _NOTHING or chr(letter) in OPEN_LETTERS else letter


def _height(properties: Properties, tile: int | None, location: SourceLocation) -> int:
    height = properties.get("height", tile)
    for level in range(MAX_HEIGHT + 1):
        if height in (level, str(level)):
            return level
    if "height" in properties:
        raise TiledError(location, f"a height is a whole number from 0 to {MAX_HEIGHT}, not {quote(height)}")
    what = "this object" if tile is None else f"tile {tile} of its tileset"
    raise TiledError(location, f"{what} has no height; give it a custom property `height`, from 0 to {MAX_HEIGHT}")
