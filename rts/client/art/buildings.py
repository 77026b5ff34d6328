"""The buildings, seen from above with their south walls showing. The footprint runs from -1 to 1."""

import cmath

from rts.client.art.canvas import Canvas, around, shade
from rts.client.art.palette import (
    CONCRETE,
    CRYSTAL,
    FIRE,
    GLASS,
    HAZARD,
    INK,
    IRON,
    PLATE,
    RUBBER,
    STEEL,
    TEAM,
    TEAM_DARK,
    VAPOUR,
    WHITE,
)


def base(c: Canvas) -> None:
    """An eight-sided keep with a glass dome and four corner towers."""
    _pad(c, cut=0.2)
    for x, y in (-0.64, -0.7), (0.64, -0.7), (-0.64, 0.52), (0.64, 0.52):
        c.plate(around(8, 0.27, x, y), STEEL, 0.04, height=0.13)
        c.disc(x * 1.05, y * 1.05, 0.12, TEAM)
    c.plate(around(8, 0.8, 0, -0.1), PLATE, 0.07, height=0.17)
    c.stripe(-0.22, 0.66, 0.22, 0.82, INK)
    c.stripe(-0.18, 0.68, 0.18, 0.71, GLASS)
    _hazard(c, -0.25, 0.83, 0.25, 0.92)
    c.plate(around(8, 0.58, 0, -0.17), TEAM, 0.09, height=0.08)
    for x, y in around(4, 0.56, 0, -0.15, turn=0):
        c.box(x - 0.09, y - 0.09, x + 0.09, y + 0.07, STEEL, cut=0.025, bevel=0.02, height=0.04)
    c.disc(0, -0.21, 0.33, PLATE, height=0.06)
    c.dome(0, -0.22, 0.24, GLASS)


def depot(c: Canvas) -> None:
    """Three ribbed containers."""
    _pad(c)
    for top, left, right, colour in (
        (-0.84, -0.8, 0.62, TEAM),
        (-0.32, -0.62, 0.8, PLATE),
        (0.2, -0.8, 0.3, TEAM),
    ):
        c.box(left, top, right, top + 0.4, colour, height=0.16)
        for rib in range(1, int((right - left) / 0.17)):
            x = left + rib * 0.18
            c.stripe(x - 0.02, top + 0.07, x + 0.02, top + 0.33, shade(colour, -0.3))
    c.disc(0.62, 0.5, 0.17, HAZARD, height=0.14)


def barracks(c: Canvas) -> None:
    """Two long huts with pitched roofs, and a gatehouse that wears chevrons."""
    _pad(c)
    for x in -0.56, 0.56:
        c.box(x - 0.29, -0.88, x + 0.29, 0.58, TEAM, bevel=0.24, height=0.2)
        c.stripe(x - 0.04, -0.62, x + 0.04, 0.32, PLATE)
        for window in -0.16, 0, 0.16:
            c.stripe(x + window - 0.045, 0.64, x + window + 0.045, 0.72, HAZARD)
    c.box(-0.33, -0.62, 0.33, 0.2, PLATE, cut=0.07, height=0.22)
    for y in -0.46, -0.22:
        chevron = [(0, 0), (0.2, 0.16), (0.2, 0.3), (0, 0.14), (-0.2, 0.3), (-0.2, 0.16)]
        c.paint([(x, y + down) for x, down in chevron], TEAM_DARK)
    c.stripe(-0.14, 0.25, 0.14, 0.43, INK)
    for y in 0.5, 0.64, 0.78:
        c.stripe(-0.14, y, 0.14, y + 0.06, PLATE)


def factory(c: Canvas) -> None:
    """A saw-toothed hall with two chimneys and a wide door."""
    _pad(c)
    c.box(-0.87, -0.86, 0.42, 0.38, STEEL, height=0.3)
    for y in -0.76, -0.39, -0.02:
        c.box(-0.76, y, 0.31, y + 0.22, TEAM, bevel=0.035, height=0.08)
        for pane in range(5):
            c.stripe(-0.72 + pane * 0.205, y + 0.24, -0.55 + pane * 0.205, y + 0.29, GLASS)
    c.stripe(-0.66, 0.44, 0.22, 0.7, INK)
    c.stripe(-0.6, 0.62, 0.16, 0.68, FIRE)
    _hazard(c, -0.68, 0.74, 0.24, 0.88)
    c.box(0.46, -0.5, 0.87, 0.56, IRON, height=0.16)
    _vent(c, 0.54, 0.22, 0.79, 0.48)
    for y in -0.72, -0.24:
        c.disc(0.66, y, 0.18, PLATE, height=0.2)
        c.disc(0.66, y, 0.1, RUBBER)
        c.paint(around(8, 0.05, 0.66, y + 0.02), FIRE)


def lab(c: Canvas) -> None:
    """A great dome, joined to two small ones and a dish."""
    _pad(c, cut=0.3)
    pods = (-0.56, 0.5), (0.56, 0.5)
    for pod in (*pods, (0.6, -0.6)):
        c.rod((-0.05, -0.1), pod, 0.17, STEEL)
    c.plate(around(6, 0.72, -0.08, -0.22, turn=0), WHITE, 0.06, height=0.15)
    c.disc(-0.08, -0.26, 0.51, TEAM, height=0.05)
    c.dome(-0.08, -0.27, 0.33, GLASS)
    for x, y in pods:
        c.disc(x, y, 0.25, PLATE, height=0.1)
        c.dome(x, y - 0.01, 0.17, TEAM)
    c.disc(0.64, -0.68, 0.22, WHITE, height=0.07)
    c.disc(0.64, -0.68, 0.12, STEEL)
    c.rod((0.64, -0.68), (0.84, -0.9), 0.04, HAZARD)


def refinery(c: Canvas) -> None:
    """Two storage tanks piped to a vat of molten crystal."""
    _pad(c)
    for x in -0.45, 0.45:
        c.rod((x, -0.3), (x, 0.4), 0.13, HAZARD)
        c.disc(x, -0.52, 0.38, PLATE, height=0.24)
        c.dome(x, -0.53, 0.27, TEAM)
        c.disc(x, -0.53, 0.06, STEEL)
    c.box(-0.84, 0.24, 0.24, 0.7, STEEL, cut=0.08, height=0.14)
    c.box(-0.72, 0.34, 0.12, 0.6, CRYSTAL, cut=0.04, bevel=0.04)
    for x, y in (-0.55, 0.48), (-0.3, 0.44), (-0.06, 0.5):
        c.paint(around(4, 0.06, x, y, turn=0), WHITE)
    c.box(0.34, 0.26, 0.85, 0.68, TEAM, height=0.16)
    _vent(c, 0.45, 0.36, 0.74, 0.58)


def turret(c: Canvas) -> None:
    """The mount. Its gun is a sprite of its own."""
    _pad(c, cut=0.42)
    for x, y in around(4, 0.9, 0, -0.04):
        c.rod((0, -0.04), (x, y), 0.3, STEEL)
        c.disc(x * 0.94, y * 0.94, 0.1, TEAM)
    c.disc(0, -0.04, 0.68, PLATE, height=0.12)
    c.disc(0, -0.04, 0.52, RUBBER)


def tower(c: Canvas) -> None:
    """A round keep with battlements, and a fire on its top."""
    c.plate(around(8, 0.98, 0, -0.02), CONCRETE, 0.05, height=0.06)
    c.disc(0, -0.2, 0.68, PLATE, height=0.36)
    c.disc(0, -0.2, 0.54, TEAM)
    for x, y in around(8, 0.62, 0, -0.24):
        c.box(x - 0.1, y - 0.08, x + 0.1, y + 0.06, STEEL, cut=0.03, bevel=0.02, height=0.08)
    c.disc(0, -0.26, 0.26, IRON, height=0.08)
    c.dome(0, -0.3, 0.18, FIRE)


def core(c: Canvas) -> None:
    """A great gem, held by six buttresses."""
    c.plate(around(6, 1.0, turn=0), CONCRETE, 0.05, height=0.06)
    c.plate(around(6, 0.8, 0, -0.04, turn=0), TEAM_DARK, 0.06, height=0.06)
    for x, y in sorted(around(6, 0.76, 0, -0.1, turn=0), key=lambda point: point[1]):
        c.plate(around(4, 0.2, x, y, turn=0), PLATE, 0.08, height=0.16)
    c.disc(0, -0.06, 0.5, HAZARD, height=0.08)
    c.plate([(0, -0.92), (0.38, -0.42), (0.26, 0.06), (0, 0.24), (-0.26, 0.06), (-0.38, -0.42)], TEAM, 0.18)
    c.paint([(0, -0.62), (0.08, -0.36), (0, -0.08), (-0.08, -0.36)], WHITE)


def building(c: Canvas) -> None:
    """A plain block, for a prefab with no look of its own."""
    _pad(c)
    c.box(-0.78, -0.82, 0.78, 0.56, PLATE, cut=0.1, height=0.22)
    c.box(-0.6, -0.66, 0.18, 0.3, TEAM, bevel=0.1, height=0.07)
    _vent(c, 0.34, -0.6, 0.62, -0.2)
    c.disc(0.48, 0.16, 0.14, STEEL, height=0.05)
    c.stripe(-0.2, 0.61, 0.2, 0.79, INK)


def field(c: Canvas) -> None:
    """A cluster of crystals growing from dark stones."""
    for x, y, radius in (-0.42, 0.22, 0.48), (0.44, 0.26, 0.46), (0, 0.05, 0.5), (0, 0.5, 0.4):
        c.plate(around(7, radius, x, y, turn=x), (62, 78, 92), 0.12)
    shards = (
        (-0.3, 0.05, -0.42, 0.95),
        (0.34, 0.1, 0.42, 1.0),
        (0.0, 0.25, 0.04, 1.22),
        (-0.46, 0.44, -0.75, 0.72),
        (0.48, 0.5, 0.7, 0.7),
        (-0.16, 0.68, -0.25, 0.66),
        (0.2, 0.76, 0.35, 0.48),
    )
    for x, y, lean, length in shards:
        _shard(c, complex(x, y), cmath.rect(length, lean))


def vent(c: Canvas) -> None:
    """A ring of dark stones round a glowing pool."""
    c.plate(around(9, 0.9, 0, 0.04, turn=0.2), (62, 78, 92), 0.14)
    c.plate(around(9, 0.56, 0, 0, turn=0.5), (28, 110, 60), 0)
    for x, y, radius in (-0.12, 0.1, 0.3), (0.22, -0.14, 0.2), (-0.16, -0.3, 0.12):
        c.plate(around(12, radius, x, y), VAPOUR, 0.08)


def plinth(c: Canvas) -> None:
    """What a designer's picture of a building stands on, to show whose it is."""
    c.box(-0.97, -0.97, 0.97, 0.92, TEAM, cut=0.12, height=0.05)


def scaffold(c: Canvas) -> None:
    """The site under an unfinished building."""
    c.box(-0.94, -0.94, 0.94, 0.94, (84, 74, 60), bevel=0.02)
    for offset in -0.3, 0.3:
        c.rod((offset, -0.86), (offset, 0.86), 0.05, STEEL)
        c.rod((-0.86, offset), (0.86, offset), 0.05, STEEL)
    corners = around(4, 1.22)
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        c.rod(start, end, 0.07, HAZARD)
    for x, y in corners:
        c.box(x - 0.1, y - 0.1, x + 0.1, y + 0.06, TEAM, bevel=0.03, height=0.05)


def _pad(c: Canvas, cut: float = 0.1) -> None:
    c.box(-0.96, -0.96, 0.96, 0.95, CONCRETE, cut=cut, bevel=0.035)
    for offset in -0.32, 0.32:
        c.stripe(offset - 0.005, -0.91, offset + 0.005, 0.9, shade(CONCRETE, -0.2))
        c.stripe(-0.91, offset - 0.005, 0.91, offset + 0.005, shade(CONCRETE, -0.2))


def _vent(c: Canvas, left: float, top: float, right: float, bottom: float) -> None:
    c.box(left, top, right, bottom, RUBBER, bevel=0)
    for slat in range(int((bottom - top) / 0.07)):
        c.stripe(left + 0.02, top + 0.02 + slat * 0.07, right - 0.02, top + 0.05 + slat * 0.07, STEEL)


def _hazard(c: Canvas, left: float, top: float, right: float, bottom: float) -> None:
    c.stripe(left, top, right, bottom, HAZARD)
    for band in range(int((right - left) / 0.15)):
        x = left + 0.02 + band * 0.15
        c.paint([(x, bottom), (x + 0.06, top), (x + 0.13, top), (x + 0.07, bottom)], INK)


def _shard(c: Canvas, root: complex, pose: complex) -> None:
    """An upright crystal, scaled and turned by `pose`."""

    def placed(*corners: complex) -> list[tuple[float, float]]:
        return [((root + p * pose).real, (root + p * pose).imag) for p in corners]

    tip = -1j
    ridge = 0.03 - 0.66j
    left = -0.19 - 0.7j
    right = 0.19 - 0.7j
    c.plate(placed(-0.13, left, tip, right, 0.13, 0.06j), CRYSTAL, 0)
    c.paint(placed(0.06j, ridge, right, 0.13), (30, 132, 186))
    c.paint(placed(ridge, tip, right), (70, 190, 226))
    c.paint(placed(left, tip, ridge), (214, 254, 252))
