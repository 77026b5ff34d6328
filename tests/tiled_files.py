"""Writes small Tiled maps for tests. A map is given as its JSON would be, and can be written as XML too."""

import base64
import gzip
import json
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import zstandard
from PIL import Image

TILE = 8
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
COLOURS = np.random.default_rng(5).integers(20, 256, (12, 2, 2, 3), np.uint8)
"""Of each quarter of each of the twelve tiles."""

_COMPRESS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
_TAGS = {"tilelayer": "layer"}


def tile_pixels(number):
    return COLOURS[number].repeat(TILE // 2, axis=0).repeat(TILE // 2, axis=1)


def sheet(folder, name="tiles.png", margin=0, spacing=0, **more):
    """Write a tileset's image, with white between its tiles, and return the tileset."""
    step = TILE + spacing
    pixels = np.full((2 * margin + 3 * step - spacing, 2 * margin + 4 * step - spacing, 3), 255, np.uint8)
    for number in range(12):
        top, left = (margin + step * place for place in divmod(number, 4))
        pixels[top : top + TILE, left : left + TILE] = tile_pixels(number)
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(folder / name)
    return {"name": "set", "tilewidth": TILE, "tileheight": TILE, "margin": margin, "spacing": spacing} | {
        "image": name,
        **more,
    }


def custom(**values):
    types = {str: "string", int: "int", float: "float", bool: "bool"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def encoded(gids, encoding):
    if encoding in ("csv", "xml"):
        return np.ravel(gids).tolist()
    return base64.b64encode(_COMPRESS[encoding](np.asarray(gids, "<u4").tobytes())).decode()


def tiles(name, gids, encoding="csv", chunks_at=None, **more):
    """A layer. With `chunks_at` it is that of an infinite map, in strips of two rows from that point."""
    height, width = np.shape(gids)
    layer = {"type": "tilelayer", "name": name, "width": width, "height": height, **more}
    layer |= {"encoding": encoding} if encoding in ("csv", "xml") else {"encoding": "base64", "compression": encoding}
    if chunks_at is None:
        return layer | {"data": encoded(gids, encoding)}
    x, y = chunks_at
    strips = [(row, gids[row : row + 2]) for row in range(0, height, 2)]
    chunks = [
        {"x": x, "y": y + row, "width": width, "height": len(strip), "data": encoded(strip, encoding)}
        for row, strip in strips
    ]
    return layer | {"chunks": chunks}


def objects(*things, name="Objects", **more):
    numbered = [{"id": number, **thing} for number, thing in enumerate(things, 1)]
    return {"type": "objectgroup", "name": name, "objects": numbered, **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def write_map(path, *layers, size=(8, 6), tilesets=None, **more):
    tilesets = [{"firstgid": 1, **sheet(path.parent)}] if tilesets is None else tilesets
    keys = {"orientation": "orthogonal", "width": size[0], "height": size[1], "tilewidth": TILE, "tileheight": TILE}
    return write(path, "map", keys | {"tilesets": tilesets, "layers": list(layers), **more})


def write(path, kind, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.endswith("x"):
        path.write_bytes(tostring(_element(kind, table), "utf-8", xml_declaration=True))
    else:
        path.write_text(json.dumps({"type": kind, **table}), encoding="utf-8")
    return path


def _element(tag, table):
    table = dict(table)
    element = Element(tag)
    if "encoding" in table:
        _add_data(element, table)
    for key, value in table.items():
        if key == "layers":
            element.extend(_element(_TAGS.get(one["type"], one["type"]), one) for one in value)
        elif key in ("tilesets", "objects", "tiles"):
            element.extend(_element(key[:-1], one) for one in value)
        elif key == "properties":
            listed = SubElement(element, key)
            for one in value:
                SubElement(listed, "property", one, value=json.dumps(one["value"]).strip('"'))
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{point['x']},{point['y']}" for point in value))
        elif key in ("point", "ellipse"):
            SubElement(element, key)
        elif key == "image":
            trans = {"trans": table["transparentcolor"][1:]} if "transparentcolor" in table else {}
            SubElement(element, key, trans, source=value)
        elif isinstance(value, dict):
            element.append(_element(key, value))
        else:
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def _add_data(layer, table):
    keys = {key: value for key in ("encoding", "compression") if (value := table.pop(key, "")) not in ("", "xml")}
    data = SubElement(layer, "data", keys)
    parts = [(data, table.pop("data"))] if "data" in table else []
    for chunk in table.pop("chunks", []):
        parts.append((SubElement(data, "chunk", {k: str(v) for k, v in chunk.items() if k != "data"}), chunk["data"]))
    for element, values in parts:
        if keys:
            element.text = f"\n  {values}\n" if isinstance(values, str) else ",\n".join(map(str, values))
        else:
            element.extend(Element("tile", {"gid": str(gid)} if gid else {}) for gid in values)
