"""Pictures of scenes, as their ground and whatever stands on it at the start."""

import math
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from rts.client.art.palette import CRYSTAL, HAZARD, INDEXED_COLOURS, INK, NEUTRAL_COLOUR, WHITE, assign_colours
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.render.terrain import Terrain
from rts.content.diagnostics import ContentError
from rts.content.prefabs import Prefab
from rts.content.scene import Scene, load_scene
from rts.match.registry import BUILT_IN

_SIDE = 512  # texels along the map's longer side
_HOSTILE = (214, 72, 48)


class Preview(NamedTuple):
    title: str
    picture: Image.Image | None


class Previews:
    """A cache of previews. At most one is made in a frame, so that the menu stays responsive."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._made = dict[str, Preview]()
        self.may_make = True

    def draw(self, paint: Painter, rect: Rect, path: Path, seed: int, overrides: Mapping[str, object]) -> str:
        """Fit the picture in a rectangle, and return the scene's title."""
        key = repr((path, seed, overrides))
        if key not in self._made and self.may_make:
            self._made[key] = self.make(path, seed, overrides)
            self.may_make = False
        title, picture = self._made.get(key, Preview(path.stem.capitalize(), None))
        if picture:
            scale = min(rect.width / picture.width, rect.height / picture.height)
            width, height = round(picture.width * scale), round(picture.height * scale)
            place = Rect(rect.middle[0] - width / 2, rect.middle[1] - height / 2, width, height)
            paint.picture(place, key, lambda *size: picture.resize(size, Image.Resampling.LANCZOS))
        return title

    def make(self, path: Path, seed: int, overrides: Mapping[str, object]) -> Preview:
        try:
            scene = load_scene(path, BUILT_IN, seed, overrides)
        except ContentError:  # starting it says why
            return Preview(path.stem.capitalize(), None)
        scale = _SIDE / max(scene.layout.tiles.shape)
        size = max(round(scene.layout.width * scale), 1), max(round(scene.layout.height * scale), 1)
        self._terrain.set_tiles(scene.layout.tiles, scene.layout.heights, scene.layout.art)
        picture = Image.frombytes("RGB", size, self._terrain.overview(*size).pixels().tobytes(), "raw", "BGRX")
        _mark(ImageDraw.Draw(picture), scene, scale)
        return Preview(scene.title, picture)


def blurb(path: Path) -> str:
    """The first sentence of the comment that opens a scene's file."""
    lines = takewhile(lambda line: line.startswith("# "), path.read_text(encoding="utf-8-sig").splitlines())
    return re.split(r"(?<=\.) ", " ".join(line[2:] for line in lines))[0]


def _mark(pen: ImageDraw.ImageDraw, scene: Scene, scale: float) -> None:
    numbers = assign_colours([seat.name for seat in scene.players], [seat.colour for seat in scene.players])
    colours = {seat.name: INDEXED_COLOURS[number] for seat, number in zip(scene.players, numbers, strict=True)}
    for placement in sorted(scene.placements, key=lambda placement: bool(scene.prefabs[placement.prefab].building)):
        prefab = scene.prefabs[placement.prefab]
        x, y = (part * scale for part in placement.at)
        half = prefab.body.radius * math.sqrt(placement.count) * scale
        if placement.player:
            shape = pen.rectangle if prefab.building else pen.ellipse
            shape(_square(x, y, max(half, 11)), colours[placement.player], INK, 2)
        else:
            _mark_neutral(pen, prefab, x, y, half)


def _mark_neutral(pen: ImageDraw.ImageDraw, prefab: Prefab, x: float, y: float, half: float) -> None:
    """A field is a dot, gold if it is rich. A watchtower is a white triangle, a camp is red, and rocks are grey."""
    if prefab.resource:
        is_rich = prefab.look is not None and prefab.look.shape == "rich_field"
        pen.ellipse(_square(x, y, max(half, 4)), HAZARD if is_rich else CRYSTAL, INK)
    elif prefab.vision and prefab.vision.watchtower:
        pen.polygon([(x, y - 12), (x + 10, y + 7), (x - 10, y + 7)], WHITE, INK, 2)
    elif prefab.attack:
        pen.ellipse(_square(x, y, max(half, 3)), _HOSTILE, INK)
    elif "bounty" in prefab.parts:
        pen.regular_polygon((x, y, max(half, 9)), 4, 45, _HOSTILE, INK, 2)
    else:
        pen.rectangle(_square(x, y, max(half, 4)), NEUTRAL_COLOUR, INK, 2)


def _square(x: float, y: float, half: float) -> tuple[float, float, float, float]:
    return x - half, y - half, x + half, y + half
