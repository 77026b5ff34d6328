"""A Tiled map's picture: the sprites that it uses, packed on one sheet, and where Tiled would draw each."""

import math

import numpy as np
import pytiled_parser
from numpy.typing import NDArray
from PIL import Image

from rts.content.diagnostics import SourceLocation
from rts.content.map_art import MOST_STAMPS, SHEET_SIDE, STAMP_WIDTH, GridLayer, MapArt, StampLayer
from rts.content.tile_map import Tiles
from rts.content.tiled.documents import TiledError
from rts.content.tiled.reading import Layer, TiledMap
from rts.content.tiled.tile_data import NUMBER_BITS, Gids
from rts.content.tiled.tilesets import Tile

_FINEST = 128  # pixels a tile; the camera comes no closer
_MOST_PIXELS = 2**24  # of all the sprites; more are shrunk
_WHITE = (1.0, 1.0, 1.0, 1.0)


class Drawing:
    def __init__(self, tiled: TiledMap) -> None:
        self._tiled = tiled
        self._sprites = [Image.new("RGBA", (1, 1))]
        self._sizes = [tiled.tile_size]
        """Each sprite's size in the map's pixels, which its picture is stretched to."""
        self._numbers: dict[tuple[int, bool], int] = {}
        self._layers: list[GridLayer | StampLayer] = []
        self._stamps = 0
        self.stamp_of: dict[int, tuple[int, int]] = {}
        """By the `id` of each object that is drawn, its layer and its row."""
        if tiled.background:
            sprite = self._add_sprite(Image.new("RGBA", (1, 1), tuple(tiled.background)), (1, 1))
            width, height = tiled.size
            self._layers.append(StampLayer(np.array([[sprite, 0, 0, width, 0, 0, height]], np.float32), _WHITE))
        for layer in tiled.layers:
            if isinstance(layer.parsed, pytiled_parser.ImageLayer):
                self._add_image(layer, layer.parsed)
            elif layer.is_visible and layer.gids is not None:
                self._add_tiles(layer, layer.gids)
            elif layer.is_visible:
                self._add_objects(layer)

    def art(self, letters: Tiles) -> MapArt | None:
        """None for a map that shows nothing."""
        if not self._layers:
            return None
        sizes = np.array(self._sizes)
        scale = min(1.0, _FINEST / max(self._tiled.tile_size), math.sqrt(_MOST_PIXELS / sizes.prod(axis=1).sum()))
        while (boxes := _packed(np.ceil(sizes * scale).astype(int))) is None:
            scale *= 0.8
        width, height = (boxes[:, :2] + boxes[:, 2:]).max(axis=0).tolist()
        sheet = Image.new("RGBA", (width, height))
        for sprite, (x, y, across, down) in zip(self._sprites, boxes.tolist(), strict=True):
            sheet.paste(sprite.resize((across, down), Image.Resampling.BOX), (x, y))
        return MapArt(sheet, boxes, tuple(self._layers), letters)

    def _add_sprite(self, picture: Image.Image, size: tuple[int, int]) -> int:
        self._sprites.append(picture)
        self._sizes.append(size)
        return len(self._sprites) - 1

    def _sprite_of(self, tile: Tile, used_at: SourceLocation, *, in_grid: bool) -> int:
        """A tileset can ask for its tiles to be fitted to the grid."""
        is_fitted = in_grid and tile.tileset.tile_render_size == "grid"
        if (tile.gid, is_fitted) not in self._numbers:
            picture = self._tiled.tilesets.picture(tile, used_at)
            if is_fitted and tile.tileset.fill_mode == "preserve-aspect-fit":
                picture = _padded_to_shape(picture, self._tiled.tile_size)
            size = self._tiled.tile_size if is_fitted else picture.size
            self._numbers[tile.gid, is_fitted] = self._add_sprite(picture, size)
        return self._numbers[tile.gid, is_fitted]

    def _add_tiles(self, layer: Layer, gids: Gids) -> None:
        used = np.unique(gids)
        sprites = np.zeros(len(used), np.uint32)
        shifts = np.zeros((len(used), 2))
        for index, gid in enumerate(used.tolist()):
            if gid & NUMBER_BITS:
                tile = self._tiled.tilesets.tile(gid, layer.location)
                sprites[index] = self._sprite_of(tile, layer.location, in_grid=True)
                shifts[index] = tile.tileset.tile_offset or (0, 0)
        if not sprites.any():
            return
        which = used.searchsorted(gids)
        sizes = np.array([self._sizes[sprite] for sprite in sprites.tolist()]) / self._tiled.tile_size
        if (sizes == 1).all() and not shifts.any():
            self._layers.append(GridLayer(sprites[which], layer.offset, layer.tint))
            return
        # A tile of another size stands on its cell's bottom left corner, so the order of drawing matters.
        rows, columns = sprites[which].nonzero()
        self._count_stamps(len(rows), layer)
        order = self._tiled.render_order
        in_order = np.lexsort((-columns if "left" in order else columns, -rows if "up" in order else rows))
        rows, columns = rows[in_order], columns[in_order]
        kinds = which[rows, columns]
        width, height = sizes[kinds].T
        x, y = (shifts[kinds] / self._tiled.tile_size + layer.offset).T
        self._add_upright(layer, sprites[kinds], columns + x, rows + 1 - height + y, width, height)

    def _add_objects(self, layer: Layer) -> None:
        things = layer.things
        if getattr(layer.parsed, "draw_order", None) != "index":
            things = sorted(things, key=lambda thing: thing.depth)
        stamps: list[list[float]] = []
        for thing in things:
            if thing.tile and thing.is_visible:
                self.stamp_of[id(thing)] = len(self._layers), len(stamps)
                top_left, top_right, _, bottom_left = thing.outline
                sprite = self._sprite_of(thing.tile, thing.location, in_grid=False)
                stamps.append([sprite, *top_left, *(top_right - top_left), *(bottom_left - top_left)])
        if stamps:
            self._count_stamps(len(stamps), layer)
            self._layers.append(StampLayer(np.array(stamps, np.float32), layer.tint))

    def _add_image(self, layer: Layer, parsed: pytiled_parser.ImageLayer) -> None:
        if not (parsed.image.name and layer.is_visible):
            return
        tiled = self._tiled
        path = tiled.path.parent / parsed.image
        tiled.tilesets.images.require(path, layer.location)
        picture = tiled.tilesets.images.get(path, parsed.transparent_color)
        size = np.divide(picture.size, tiled.tile_size)
        corner = np.subtract(layer.offset, tiled.origin)
        repeats = parsed.repeat_x, parsed.repeat_y
        corner = np.where(repeats, corner % size - size, corner)
        across, down = np.where(repeats, np.ceil((tiled.size - corner) / size), 1).astype(int).tolist()
        self._count_stamps(across * down, layer)
        x, y = (corner + np.indices((across, down)).reshape(2, -1).T * size).T
        self._add_upright(layer, self._add_sprite(picture, picture.size), x, y, *size)

    def _add_upright(self, layer: Layer, *columns: np.ndarray | float) -> None:
        """Add a layer of stamps that are not turned, from their sprites, lefts, tops, widths and heights."""
        sprite, x, y, width, height = columns
        stamps = np.column_stack(np.broadcast_arrays(sprite, x, y, width, 0, 0, height))
        self._layers.append(StampLayer(stamps.astype(np.float32).reshape(-1, STAMP_WIDTH), layer.tint))

    def _count_stamps(self, count: int, layer: Layer) -> None:
        self._stamps += count
        if self._stamps > MOST_STAMPS:
            cause = f"a map may have {MOST_STAMPS:,} pictures in layers whose tiles do not all fit the grid"
            raise TiledError(layer.location, f"{cause}; move the large or shifted tiles to a layer of their own")


def _padded_to_shape(picture: Image.Image, shape: tuple[int, int]) -> Image.Image:
    scale = max(picture.width / shape[0], picture.height / shape[1])
    padded = Image.new("RGBA", (round(shape[0] * scale), round(shape[1] * scale)))
    padded.paste(picture, ((padded.width - picture.width) // 2, (padded.height - picture.height) // 2))
    return padded


def _packed(sizes: NDArray[np.int64]) -> NDArray[np.int32] | None:
    """Boxes of these sizes in rows, the tallest first, or None if they do not fit on a sheet."""
    side = max(math.ceil(math.sqrt(sizes.prod(axis=1).sum())), sizes[:, 0].max())
    boxes = np.zeros((len(sizes), 4), np.int32)
    x = y = row_height = 0
    for index in np.argsort(-sizes[:, 1], kind="stable").tolist():
        width, height = sizes[index].tolist()
        if x + width > side:
            x = 0
            y += row_height
            row_height = 0
        if max(x + width, y + height) > SHEET_SIDE:
            return None
        boxes[index] = x, y, width, height
        x += width
        row_height = max(row_height, height)
    return boxes
