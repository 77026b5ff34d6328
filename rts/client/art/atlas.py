"""Names the sprites, and lays them out in one picture.

A shape's number is its place in `SPRITES`. A match's own looks are numbered after those, in such a way that a number
alone says which cell it has and how it is drawn.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from rts.client.art import buildings, custom_sprites, heroes, lane_heroes, neutral, swarm, union, units
from rts.client.art.canvas import Canvas
from rts.content.artwork import PICTURE, Part, parts_of

_UNITS = (
    units.worker,
    units.drone,
    units.brawler,
    units.ranger,
    units.scout,
    units.tank,
    units.artillery,
    units.medic,
    units.gunship,
    units.unit,
    heroes.stormcaster,
    heroes.firecaster,
    heroes.charger,
    heroes.guardian,
    heroes.spinner,
    heroes.archer,
    heroes.creep,
    heroes.beast,
    heroes.boss,
    heroes.cloud,
    *swarm.CREATURES,
    *union.UNITS,
    *lane_heroes.UNITS,
)
_BUILDINGS = (
    buildings.base,
    buildings.depot,
    buildings.barracks,
    buildings.factory,
    buildings.lab,
    buildings.refinery,
    buildings.turret,
    buildings.tower,
    buildings.core,
    buildings.building,
    buildings.field,
    buildings.vent,
    neutral.rich_field,
    neutral.watchtower,
    neutral.rocks,
    neutral.camp,
    *swarm.GROWTHS,
    *union.BUILDINGS,
)
_PARTS = (buildings.scaffold, buildings.plinth, units.gun, units.cargo, units.ring, swarm.cocoon)
_PAINTERS = {painter.__name__: painter for painter in (*_UNITS, *_BUILDINGS, *_PARTS)}

SPRITES = tuple(_PAINTERS)  # in the order of the atlas's cells, row by row
SHAPES = SPRITES[: -len(_PARTS)]  # the sprites that a body can have

CELL = 256
COLUMNS = 8
MIPMAPS = 5
# How many radii a cell spans each way from its middle. Both leave a margin, so that mipmaps do not bleed.
UNIT_REACH = 1.9
BUILDING_REACH = 1.2
MOST_OWN = 128  # looks in one match
NO_GUN = -1  # in place of a sprite's number

_OWN = np.arange(4 * MOST_OWN)
CELLS = np.concatenate((np.arange(len(SPRITES)), len(SPRITES) + _OWN // 4))
_UPRIGHT = (*_BUILDINGS, buildings.scaffold, buildings.plinth, swarm.cocoon)
IS_FIXED = np.concatenate(([painter in _UPRIGHT for painter in _PAINTERS.values()], _OWN & 1 > 0))
IS_PICTURE = np.concatenate((np.zeros(len(SPRITES), bool), _OWN & 2 > 0))
"""These three are by a shape's number. A picture keeps its own colours, and stands on a base in its owner's."""
IS_ORGANIC = np.isin(np.arange(len(CELLS)), [SPRITES.index(p.__name__) for p in (*swarm.CREATURES, *swarm.GROWTHS)])
"""By a shape's number, whether it spits, bites and bursts, where the others fire and explode."""

_CLEAR_RIM = 10  # texels
_PICTURE_REACH = (1.3, 0.92)  # in radii, of a unit and of a building


class Own(NamedTuple):
    """A designer's custom sprite, as `rts.content.artwork` stores it."""

    shape: str
    is_building: bool
    piece: Literal["whole", "base", "gun"] = "whole"

    @property
    def is_picture(self) -> bool:
        return self.shape.startswith(PICTURE)

    @property
    def parts(self) -> list[Part]:
        """Those of a drawing that belong to this piece."""
        return [part for part in parts_of(self.shape) if self.piece == "whole" or part.turns == (self.piece == "gun")]

    def pieces(self) -> list["Own"]:
        """What is drawn on the map: the whole look, or a building's base and then the gun that turns on it."""
        if self.is_building and not self.is_picture and any(part.turns for part in self.parts):
            return [self._replace(piece="base"), self._replace(piece="gun")]
        return [self]

    def number(self, place: int) -> int:
        """The sprite's number in the atlas, given its place among the match's custom sprites."""
        is_fixed = self.is_building and self.piece != "gun"
        return len(SPRITES) + 4 * place + 2 * self.is_picture + is_fixed


def sprite(name: str | Own) -> Image.Image:
    """One cell, with premultiplied alpha, and magenta for the owner's colour."""
    return _own(name) if isinstance(name, Own) else _built_in(name)


def atlas(names: Sequence[str | Own]) -> Image.Image:
    """Sprites in a grid that is `COLUMNS` cells wide. Under it, left to right, are its mipmaps."""
    width, height = COLUMNS * CELL, math.ceil(len(names) / COLUMNS) * CELL
    sheet = Image.new("RGBa", (width, height + height // 2))
    for index, name in enumerate(names):
        sheet.paste(sprite(name), (index % COLUMNS * CELL, index // COLUMNS * CELL))
    mipmap = sheet.crop((0, 0, width, height))
    for _ in range(MIPMAPS):
        mipmap = mipmap.reduce(2)
        sheet.paste(mipmap, (width - 2 * mipmap.width, height))
    return sheet


@cache
def _built_in(name: str) -> Image.Image:
    return _painted(_PAINTERS[name], IS_FIXED[SPRITES.index(name)])


@lru_cache(MOST_OWN)
def _own(look: Own) -> Image.Image:
    if look.is_picture:
        share = _PICTURE_REACH[look.is_building] / (BUILDING_REACH if look.is_building else UNIT_REACH)
        return custom_sprites.fitted(look.shape, CELL, round(CELL * share))
    height = 0.08 if look.is_building and look.piece != "gun" else 0.0  # a south wall would turn with the gun
    drawn = _painted(lambda canvas: custom_sprites.draw(canvas, look.parts, height), look.is_building)
    return ImageOps.expand(ImageOps.crop(drawn, _CLEAR_RIM), _CLEAR_RIM)


def _painted(painter: Callable[[Canvas], None], is_building: bool) -> Image.Image:
    """Pillow's edges are jagged. Buildings are shown large, so they are drawn larger and shrunk."""
    canvas = Canvas(2 * CELL, BUILDING_REACH, ink=0.02) if is_building else Canvas(CELL, UNIT_REACH, ink=0.065)
    painter(canvas)
    return canvas.image(2 if is_building else 1)
