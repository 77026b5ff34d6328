"""Names the sprites, and lays them out in one picture."""

import math
from functools import cache

from PIL import Image

from rts.client.art import buildings, heroes, units
from rts.client.art.canvas import Canvas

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
)
_PARTS = (buildings.scaffold, units.gun, units.cargo)
_PAINTERS = {painter.__name__: painter for painter in (*_UNITS, *_BUILDINGS, *_PARTS)}

SPRITES = tuple(_PAINTERS)  # in the order of the atlas's cells, row by row
SHAPES = SPRITES[: -len(_PARTS)]  # the sprites that a body can have
FIRST_BUILDING = len(_UNITS)  # shapes from this index on are square and do not turn

CELL = 256
COLUMNS = 8
ROWS = math.ceil(len(SPRITES) / COLUMNS)
MIPMAPS = 5
# How many radii a cell spans each way from its middle. Both leave a margin, so that mipmaps do not bleed.
UNIT_REACH, BUILDING_REACH = 1.9, 1.2


@cache
def sprite(name: str) -> Image.Image:
    """One cell, with premultiplied alpha, and magenta for the owner's colour."""
    painter = _PAINTERS[name]
    # Pillow's edges are jagged. Buildings are shown large, so they are drawn larger and shrunk.
    if painter.__module__ == buildings.__name__:
        canvas, shrink = Canvas(2 * CELL, BUILDING_REACH, ink=0.02), 2
    else:
        canvas, shrink = Canvas(CELL, UNIT_REACH, ink=0.065), 1
    painter(canvas)
    return canvas.image(shrink)


def atlas() -> Image.Image:
    """Every sprite, in a grid of `COLUMNS` by `ROWS` cells. Under it, left to right, are its mipmaps."""
    width, height = COLUMNS * CELL, ROWS * CELL
    sheet = Image.new("RGBa", (width, height + height // 2))
    for index, name in enumerate(SPRITES):
        sheet.paste(sprite(name), (index % COLUMNS * CELL, index // COLUMNS * CELL))
    mipmap = sheet.crop((0, 0, width, height))
    for _ in range(MIPMAPS):
        mipmap = mipmap.reduce(2)
        sheet.paste(mipmap, (width - 2 * mipmap.width, height))
    return sheet
