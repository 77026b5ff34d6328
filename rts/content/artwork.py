"""A designer's own look for a prefab: a PNG file, or a drawing in TOML.

Checking turns either into text that holds all of it, so a save or a replay needs no other file to show it.
"""

import base64
import io
import json
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rts.content.diagnostics import Diagnostics, quote, unknown
from rts.content.files import LARGEST_FILE, PREFABS

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE = "data:image/png;base64,"
DRAWING = "drawing:"
COLOURS = ("team", "dark_team", "white", "silver", "steel", "iron", "black", "yellow", "orange", "glass", "green",
           "bone", "brown")  # fmt: skip
MOST_PARTS = MOST_CORNERS = 64
LARGEST_SIDE, _STORED_SIDE = 4096, 256  # pixels
REACH = 1.6  # in radii from the middle

_FORMS = {
    "plate": "three or more corners, each unlike the last, as in [[1, 0], [-1, 0.8], [-1, -0.8]]",
    "disc": "[x, y, radius], with a radius above 0",
    "dome": "[x, y, radius], with a radius above 0",
    "rod": "[x, y, x, y, width], from one point to another, with a width above 0",
}
_KEYS = (*_FORMS, "colour", "mirror", "turns")


class Part(NamedTuple):
    form: str
    numbers: list[Any]
    colour: str
    mirror: bool
    turns: bool


def checked_shape(value: object, names: Collection[str], diagnostics: Diagnostics) -> str:
    """One of the names, or a picture or a drawing as text. A `ValueError` says what is wrong."""
    if isinstance(value, list):
        value = DRAWING + json.dumps(value)
    if not isinstance(value, str):
        raise ValueError(f"should be a shape's name, a PNG file or a list of parts, not {quote(value)}")
    if value.startswith(DRAWING):
        parts_of(value)
    elif value.startswith(PICTURE):
        picture_of(value)
    elif value.lower().endswith(".png"):
        return _embedded(_find(value, diagnostics))
    elif value not in names:
        raise ValueError("a picture has to be a .png file" if "." in value else unknown("value", value, names))
    return value


def picture_of(shape: str) -> "Image":
    return decoded_png(base64.b64decode(shape.removeprefix(PICTURE)), "the stored picture", _STORED_SIDE)


def parts_of(shape: str) -> list[Part]:
    try:
        tables = json.loads(shape.removeprefix(DRAWING))
    except RecursionError:
        tables = None
    if not isinstance(tables, list) or not 1 <= len(tables) <= MOST_PARTS:
        raise ValueError(f"a drawing is a list of 1 to {MOST_PARTS} parts")
    return [_part(table, f"part {number}") for number, table in enumerate(tables, 1)]


def _part(table: object, name: str) -> Part:
    if not isinstance(table, dict):
        raise ValueError(f"{name} should be a table such as {{ disc = [0, 0, 1] }}, not {quote(table)}")
    for key in sorted(table.keys() - {*_KEYS}):
        raise ValueError(f"{name}: {unknown('key', key, _KEYS)}")
    if len(forms := [form for form in _FORMS if form in table]) != 1:
        raise ValueError(f"{name} needs exactly one of {', '.join(_FORMS)}")
    flags = {key: table.get(key, False) for key in ("mirror", "turns")}
    part = Part(forms[0], table[forms[0]], table.get("colour", "team"), **flags)
    if part.colour not in COLOURS:
        raise ValueError(f"{name}: {unknown('colour', part.colour, COLOURS)}")
    for key, value in flags.items():
        if not isinstance(value, bool):
            raise ValueError(f"{name}: {key} should be true or false, not {quote(value)}")
    if not _is_sound(part.form, part.numbers):
        limits = f"every number is in radii, from {-REACH} to {REACH}"
        raise ValueError(f"{name}: a {part.form} is {_FORMS[part.form]}, and {limits}; not {quote(part.numbers)}")
    return part


def _is_sound(form: str, numbers: Any) -> bool:
    def are(count: int, values: object) -> bool:
        if not isinstance(values, list) or len(values) != count:
            return False
        return all(type(value) in (int, float) and abs(value) <= REACH for value in values)

    if form == "plate":
        is_list = isinstance(numbers, list) and 3 <= len(numbers) <= MOST_CORNERS
        return is_list and all(are(2, point) and point != numbers[index - 1] for index, point in enumerate(numbers))
    return are(5 if form == "rod" else 3, numbers) and numbers[-1] >= 0.001 and numbers[:2] != numbers[2:4]


def _find(name: str, diagnostics: Diagnostics) -> Path:
    """In the folder of a scene or of a file that it includes, or below it."""
    folders = {file.parent for file in diagnostics.files if file.suffix == ".toml"} | {PREFABS.resolve()}
    paths = {path for folder in folders if (path := (folder / name).resolve()).is_relative_to(folder)}
    try:
        found = sorted(path for path in paths if path.is_file())
    except OSError:
        found = []
    if len(found) > 1:
        raise ValueError(f"{name!r} could be {found[0]} or {found[1]}; rename one")
    if not found:
        raise ValueError(f"there is no picture {name!r}; it has to be in this file's folder, or below it")
    diagnostics.files.add(found[0])
    return found[0]


def _embedded(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"{path} is over the limit of {LARGEST_FILE // 2**20} MB")
        picture = decoded_png(path.read_bytes(), str(path), LARGEST_SIDE)
        file = io.BytesIO()
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    picture.thumbnail((_STORED_SIDE, _STORED_SIDE))
    picture.info.clear()
    picture.save(file, "PNG")
    return PICTURE + base64.b64encode(file.getvalue()).decode()


def in_rgba(picture: "Image") -> "Image":
    is_deep = picture.mode.startswith("I")  # 16 bits of grey, which `convert` would clip
    return (picture.point(lambda grey: grey / 257) if is_deep else picture).convert("RGBA")


def decoded_png(data: bytes, name: str, most: int) -> "Image":
    from PIL import PngImagePlugin

    try:
        picture = PngImagePlugin.PngImageFile(io.BytesIO(data))
        if max(picture.size) <= most:
            return in_rgba(picture)
    except (OSError, SyntaxError, ValueError):
        raise ValueError(f"{name} is not a whole PNG file; export it again as one") from None
    raise ValueError(f"{name} is {picture.width} by {picture.height} pixels; shrink it to {most} a side or less")
