"""A map's tilesets: from a tile's number to its picture and its properties."""

import bisect
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytiled_parser
from PIL import Image

from rts.content.artwork import in_rgba
from rts.content.diagnostics import SourceLocation
from rts.content.files import LARGEST_FILE, look_alike
from rts.content.tiled.documents import Node, TiledError, blaming, keys_of, parse_tileset, read_document
from rts.content.tiled.tile_data import FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN, NUMBER_BITS

LARGEST_IMAGE = 8192 * 8192  # pixels
MOST_TILES = 100_000
"""Different ones, counting each way of turning a tile."""
_ALL_IMAGES = 4 * LARGEST_IMAGE
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_ROOM_FOR_A_TILESET = 1 << 20
_FLIPS = (
    (FLIPPED_DIAGONALLY, Image.Transpose.TRANSPOSE),
    (FLIPPED_ACROSS, Image.Transpose.FLIP_LEFT_RIGHT),
    (FLIPPED_DOWN, Image.Transpose.FLIP_TOP_BOTTOM),
)

Properties = Mapping[str, object]


def properties_of(given: Properties | None) -> dict[str, object]:
    """Custom properties by their names in lower case. A text that is left empty is not set."""
    tidy = {name.strip().lower(): value for name, value in (given or {}).items()}
    tidy = {name: value.strip() if isinstance(value, str) else value for name, value in tidy.items()}
    return {name: value for name, value in tidy.items() if value != ""}


class Images:
    """The image files of one map. Each is decoded once, and only if some of it is drawn."""

    def __init__(self, files: set[Path]) -> None:
        self._files = files
        self._decoded: dict[tuple[Path, pytiled_parser.Color | None], Image.Image] = {}
        self._pixels = 0

    def require(self, path: Path, asked_at: SourceLocation) -> None:
        self._files.add(path.resolve())
        if not os.path.isfile(path):
            raise TiledError(asked_at, f"the image {path} is missing{look_alike(path)}")
        if path.stat().st_size > LARGEST_FILE:
            raise TiledError(asked_at, f"{path} is over the limit of {LARGEST_FILE // 2**20} MB")

    def get(self, path: Path, transparent: pytiled_parser.Color | None) -> Image.Image:
        if (path, transparent) not in self._decoded:
            image = self._decode(path)
            if transparent:
                pixels = np.array(image)
                pixels[(pixels[..., :3] == transparent[:3]).all(axis=2)] = 0
                image = Image.fromarray(pixels)
            self._decoded[path, transparent] = image
        return self._decoded[path, transparent]

    def _decode(self, path: Path) -> Image.Image:
        location = SourceLocation(str(path))
        too_large = TiledError(location, "an image may have 8192 by 8192 pixels, and a map four times that; shrink it")
        try:
            with Image.open(path, formats=_FORMATS) as image:
                self._pixels += image.width * image.height
                if image.width * image.height <= LARGEST_IMAGE and self._pixels <= _ALL_IMAGES:
                    return in_rgba(image)
        except Image.DecompressionBombError:
            raise too_large from None
        except (OSError, SyntaxError, ValueError):
            raise TiledError(location, f"this is not a whole {', '.join(_FORMATS)} image; export it again") from None
        raise too_large


class Tile(NamedTuple):
    tileset: pytiled_parser.Tileset
    folder: Path
    id: int
    """Its number in its tileset."""
    gid: int

    @property
    def details(self) -> pytiled_parser.Tile:
        return (self.tileset.tiles or {}).get(self.id) or pytiled_parser.Tile(id=self.id)

    @property
    def properties(self) -> Properties:
        return properties_of(self.details.properties)


class Tilesets:
    def __init__(self, files: set[Path]) -> None:
        self.images = Images(files)
        self._files = files
        self._first_gids: list[int] = []
        self._by_first_gid: dict[int, tuple[pytiled_parser.Tileset, Path]] = {}
        self._by_path: dict[Path, int] = {}
        self._used: set[int] = set()

    def add(self, node: Node, file: Path, first_gid: int) -> None:
        """Take a tileset that a file holds or names."""
        if source := node.get("source"):
            asked_at = SourceLocation(str(file))
            file = file.parent / source
            node = read_document(file, "tileset", asked_at, self._files)
            self._by_path[file.resolve()] = first_gid
        location = SourceLocation(str(file), f"tileset {node.get('name', '')!r}")
        with blaming(location):
            tileset = parse_tileset(node, first_gid)
            if tileset.image and (min(tileset.tile_width, tileset.tile_height) < 1 or tileset.spacing < 0):
                raise ValueError("its tiles have no size")
            for image in filter(None, [tileset.image, *(tile.image for tile in (tileset.tiles or {}).values())]):
                if not image.name:
                    raise TiledError(location, "its image is not a file of its own; save it as one, and name that")
                self.images.require(file.parent / image, location)
        bisect.insort(self._first_gids, first_gid)
        self._by_first_gid[first_gid] = tileset, file.parent

    def gid_from_template(self, gid: int, tileset: Node, template: Path) -> int:
        """A template numbers its tile by a tileset of its own, which the map need not list."""
        path = (template.parent / keys_of(tileset)["source"]).resolve()
        if path not in self._by_path:
            self.add(tileset, template, max(self._first_gids, default=0) + _ROOM_FOR_A_TILESET)
        return gid - int(tileset.get("firstgid", 1)) + self._by_path[path]

    def tile(self, gid: int, used_at: SourceLocation) -> Tile:
        self._used.add(gid)
        if len(self._used) > MOST_TILES:
            raise TiledError(used_at, f"this map uses more different tiles than the limit, which is {MOST_TILES:,}")
        number = gid & NUMBER_BITS
        place = bisect.bisect_right(self._first_gids, number)
        if not place:
            raise TiledError(used_at, f"tile {number} is in no tileset; add its tileset to the map, or erase it")
        first_gid = self._first_gids[place - 1]
        return Tile(*self._by_first_gid[first_gid], number - first_gid, gid)

    def picture(self, tile: Tile, used_at: SourceLocation) -> Image.Image:
        """A tile's picture, turned as its gid says."""
        picture = self._cut_from_sheet(tile) if tile.tileset.image else self._from_collection(tile)
        if picture is None:
            cause = f"the tileset {tile.tileset.name!r} has no tile {tile.id}"
            raise TiledError(used_at, f"{cause}; erase that tile from the map, or put it back in the tileset")
        for bit, flip in _FLIPS:
            if tile.gid & bit:
                picture = picture.transpose(flip)
        return picture

    def _cut_from_sheet(self, tile: Tile) -> Image.Image | None:
        """The columns follow from the image as it is now, as they do in Tiled."""
        tileset = tile.tileset
        assert tileset.image
        sheet = self.images.get(tile.folder / tileset.image, tileset.transparent_color)
        across, down = tileset.tile_width + tileset.spacing, tileset.tile_height + tileset.spacing
        columns = (sheet.width - tileset.margin + tileset.spacing) // across
        row, column = divmod(tile.id, max(columns, 1))
        left, top = tileset.margin + column * across, tileset.margin + row * down
        if columns < 1 or top + tileset.tile_height > sheet.height:
            return None
        return sheet.crop((left, top, left + tileset.tile_width, top + tileset.tile_height))

    def _from_collection(self, tile: Tile) -> Image.Image | None:
        details = tile.details
        if details.image is None:
            return None
        image = self.images.get(tile.folder / details.image, None)
        if (details.width, details.height) == (details.image_width or 0, details.image_height or 0):
            return image
        right, bottom = min(details.x + details.width, image.width), min(details.y + details.height, image.height)
        return (
            image.crop((details.x, details.y, right, bottom))
            if 0 <= details.x < right and 0 <= details.y < bottom
            else None
        )
