"""Names the sprites, and lays them out in one picture."""

from functools import cache

from PIL import Image

from rts.client.art import buildings, units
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
)
_BUILDINGS = (
    buildings.base,
    buildings.depot,
    buildings.barracks,
    buildings.factory,
    buildings.lab,
    buildings.refinery,
    buildings.turret,
    buildings.building,
    buildings.field,
)
_PARTS = (buildings.scaffold, units.gun, units.cargo)
_PAINTERS = {painter.__name__: painter for painter in (*_UNITS, *_BUILDINGS, *_PARTS)}

SPRITES = tuple(_PAINTERS)  # in the order of the atlas's cells, row by row
SHAPES = SPRITES[: -len(_PARTS)]  # the sprites that a body can have
FIRST_BUILDING = len(_UNITS)  # shapes from this index on are square and do not turn

CELL = 256
COLUMNS, ROWS = 8, 4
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
    """Every sprite, in a grid of `COLUMNS` by `ROWS` cells."""
    sheet = Image.new("RGBa", (COLUMNS * CELL, ROWS * CELL))
    for index, name in enumerate(SPRITES):
        sheet.paste(sprite(name), (index % COLUMNS * CELL, index // COLUMNS * CELL))
    return sheet
