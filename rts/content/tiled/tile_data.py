"""A tile layer's numbers, in any of Tiled's encodings.

pytiled-parser decodes these a byte at a time and to any size, and reads neither `<tile>` elements nor Zstandard.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import zstandard
from numpy.typing import NDArray

from rts.content.tiled.documents import Node, keys_of, parts_of

Gids = NDArray[np.uint32]
"""Tiles by their numbers among all of a map's tilesets. 0 is no tile, and the top four bits say how one is turned."""

FLIPPED_ACROSS = 1 << 31
FLIPPED_DOWN = 1 << 30
FLIPPED_DIAGONALLY = 1 << 29
NUMBER_BITS = (1 << 28) - 1

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class Block(NamedTuple):
    """All of a finite layer, or one chunk of an infinite one. Its size is known before it is decoded."""

    x: int
    y: int
    width: int
    height: int
    node: Node
    compression: str

    def decode(self) -> Gids:
        count = self.width * self.height
        values = self._values(count)
        if len(values) != count:
            has = "more" if len(values) > count else f"{len(values):,}"
            raise ValueError(f"{self.width} by {self.height} is {count:,} tiles, and it has {has}")
        if count and not (values.dtype.kind in "iu" and values.min() >= 0 and values.max() < 2**32):
            raise ValueError("a tile's number is impossible")
        return values.astype(np.uint32).reshape(self.height, self.width)

    def _values(self, count: int) -> NDArray[np.int64] | Gids:
        if not isinstance(self.node, Element):
            data = self.node["data"]
            return self._from_base64(data, count) if isinstance(data, str) else np.array(data)
        match self.node.get("encoding"):
            case "base64":
                return self._from_base64(self.node.text or "", count)
            case "csv":
                return np.array((self.node.text or "").replace(",", " ").split(), np.int64)
            case None:
                return np.array([tile.get("gid", 0) for tile in self.node.findall("tile")], np.int64)
            case other:
                raise ValueError(f"there is no encoding {other!r}")

    def _from_base64(self, text: str, count: int) -> Gids:
        data = base64.b64decode(text)
        most = 4 * (count + 1)  # enough to tell that there are too many
        try:
            if self.compression in ("zlib", "gzip"):
                data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, most)
            elif self.compression == "zstd":
                data = zstandard.ZstdDecompressor().stream_reader(data).read(most)
            elif self.compression:
                raise ValueError(f"there is no compression {self.compression!r}")
        except (zlib.error, zstandard.ZstdError):
            raise ValueError(f"its {self.compression} data is damaged") from None
        return np.frombuffer(data, "<u4", len(data) // 4)


def blocks_of(layer: Node, is_infinite: bool, map_size: tuple[int, int]) -> Iterator[Block]:
    for data in layer.findall("data") if isinstance(layer, Element) else [layer]:
        compression = data.get("compression") or ""
        chunks = parts_of(data, "chunk", "chunks")
        for chunk in chunks:
            if encoding := data.get("encoding"):
                keys_of(chunk)["encoding"] = encoding
            x, y, width, height = (int(keys_of(chunk)[key]) for key in ("x", "y", "width", "height"))
            yield Block(x, y, width, height, chunk, compression)
        if not chunks and not is_infinite:
            width, height = int(layer.get("width", map_size[0])), int(layer.get("height", map_size[1]))
            yield Block(int(layer.get("x", 0)), int(layer.get("y", 0)), width, height, data, compression)
