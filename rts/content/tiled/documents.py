"""Tiled's files, in XML or JSON, and their parts as pytiled-parser reads them.

The library is given one tileset, layer or object at a time, and never a file. Its own reading of files does not say
which it opened, lets a JSON template win over the object that uses it, misnumbers a template's tile in a group, and
cannot mix the two formats. It also insists on keys that older and hand-made files leave out, so those are filled in
here, and what the game has no use for is taken out.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pytiled_parser import Layer, Tileset
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import tiled_object as xml_object
from pytiled_parser.parsers.tmx import tileset as xml_tileset
from pytiled_parser.tiled_object import TiledObject

from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.files import read_text

Node = Any
"""A part of a file: an XML element, or a JSON object."""

_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
_PLAIN_PROPERTIES = ("string", "int", "float", "bool", "object")
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError)
_ENCODING = "utf-8"


class TiledError(ContentError):
    def __init__(self, location: SourceLocation, message: str) -> None:
        super().__init__([Diagnostic(*location, message)])


@contextmanager
def blaming(location: SourceLocation) -> Iterator[None]:
    """Within this, whatever goes wrong because a file is not as Tiled writes it is reported at one place."""
    try:
        yield
    except ContentError:
        raise
    except _MALFORMED as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise TiledError(location, f"this is not as Tiled writes it ({cause}); save it again from Tiled") from None


def read_document(path: Path, kind: str, asked_at: SourceLocation, files: set[Path]) -> Node:
    """The top of a "map", a "tileset" or a "template". The file joins `files` even if it is missing, to be watched."""
    files.add(path.resolve())
    diagnostics = Diagnostics()
    text = (read_text(path, asked_at, diagnostics) or "").lstrip()
    for problem in diagnostics.problems:
        what = "" if kind == "map" else f"a {kind} is missing or unreadable: "
        raise TiledError(SourceLocation(problem.file, problem.key), what + problem.message)
    location = SourceLocation(str(path))
    try:
        top = ElementTree.fromstring(text) if text.startswith("<") else json.loads(text)
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise TiledError(location, f"this is not a whole Tiled {kind} ({error}); save it again from Tiled") from None
    found = top.tag if isinstance(top, Element) else top.get("type", kind) if isinstance(top, dict) else None
    if found != kind:
        raise TiledError(location, f"this is not a Tiled {kind}" + (f", but a {found}" if found else ""))
    return top


def keys_of(node: Node) -> dict[str, Any]:
    """An element's attributes or an object's keys, which have the same names in both formats."""
    return node.attrib if isinstance(node, Element) else node


def parts_of(node: Node, tag: str, key: str) -> list[Node]:
    """The children that have a tag in XML, or lie under a key in JSON."""
    if isinstance(node, Element):
        return node.findall(tag)
    parts = node.get(key, [])
    return [parts] if isinstance(parts, dict) else parts


def layers_of(node: Node) -> list[Node]:
    if isinstance(node, Element):
        return [child for child in node if child.tag in _LAYER_TAGS]
    return node.get("layers", [])


def parse_tileset(node: Node, first_gid: int) -> Tileset:
    _drop(node, "wangsets", "transformations", "grid", "properties")
    _fill(node, name="", tilecount=0, columns=0, spacing=0, margin=0)
    for tile in parts_of(node, "tile", "tiles") if not isinstance(node.get("tiles"), dict) else ():
        _drop(tile, "objectgroup", "animation")
        _keep_plain_properties(tile)
    if not isinstance(node, Element):
        return json_tileset.parse(node, first_gid, _ENCODING)
    for offset in node.iter("tileoffset"):
        _fill(offset, x=0, y=0)
    for image in node.iter("image"):
        _fill(image, width=0, height=0, source="")
    return xml_tileset.parse(node, first_gid, _ENCODING)


def parse_layer(node: Node) -> Layer:
    """A layer's own keys, without its tiles, its objects or the layers in it."""
    keys = {"name": "", "opacity": 1, "visible": True, "offsetx": 0, "offsety": 0, "width": 0, "height": 0}
    keys |= keys_of(node)
    _keep_plain_properties(node)
    if isinstance(node, Element):
        bare: Node = Element(node.tag)
        bare.attrib = keys
        bare.extend([*node.findall("properties"), *node.findall("image"), Element("image", source="")])
        for image in bare.findall("image"):
            _fill(image, source="")
        return xml_layer.parse(bare, _ENCODING)
    bare = {"draworder": "topdown", "image": ""} | keys | {"layers": [], "objects": [], "data": None, "chunks": None}
    _keep_plain_properties(bare)
    return json_layer.parse(bare, _ENCODING)


def parse_object(node: Node) -> TiledObject:
    """An object's own keys, without those of its template."""
    _drop(node, "text")
    keys_of(node).pop("template", None)
    _fill(node, id=0, x=0, y=0, width=0, height=0, rotation=0, visible=True, name="")
    _keep_plain_properties(node)
    return (xml_object if isinstance(node, Element) else json_object).parse(node, _ENCODING)


def _fill(node: Node, **defaults: object) -> None:
    keys = keys_of(node)
    keys.update(defaults | keys)


def _drop(node: Node, *names: str) -> None:
    if isinstance(node, Element):
        node[:] = [child for child in node if child.tag not in names]
    else:
        for name in names:
            node.pop(name, None)


def _keep_plain_properties(node: Node) -> None:
    """The library fails on a colour that is not set."""
    for listed in node.findall("properties") if isinstance(node, Element) else [node.get("properties")]:
        if isinstance(listed, Element | list):
            for one in listed:
                _fill(one, type="string")
            listed[:] = [one for one in listed if one.get("type") in _PLAIN_PROPERTIES]
