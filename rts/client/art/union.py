"""The union's specialists. Units face along x, and the body's circle has radius 1."""

from rts.client.art.canvas import Canvas, around, mirrored
from rts.client.art.palette import CONCRETE, FIRE, GLASS, HAZARD, INK, IRON, PLATE, RUBBER, STEEL, TEAM, TEAM_DARK
from rts.client.art.units import SIDES


def siege_gun(c: Canvas) -> None:
    """The artillery's barrel on a round mount, with four legs staked out."""
    for x, y in around(4, 1.5):
        c.rod((x * 0.3, y * 0.3), (x, y), 0.22, STEEL)
        c.plate(around(4, 0.27, x, y, turn=0), HAZARD)
    c.plate(around(8, 0.92), IRON, 0.08)
    c.disc(0, 0, 0.7, TEAM)
    c.rod((-0.2, 0), (1.6, 0), 0.2, PLATE)
    c.rod((-0.8, 0), (0.66, 0), 0.4, IRON)
    c.stripe(1.04, -0.1, 1.22, 0.1, TEAM)
    c.box(1.4, -0.17, 1.64, 0.17, IRON)


def airlifter(c: Canvas) -> None:
    """A broad hold slung between four fans, with a striped ramp at the back."""
    for x in -0.62, 0.56:
        c.rod((x, -0.9), (x, 0.9), 0.2, STEEL)
        for side in SIDES:
            c.disc(x, side * 0.92, 0.38, TEAM)
            c.disc(x, side * 0.92, 0.22, IRON)
    c.box(-1.3, -0.36, -0.9, 0.36, HAZARD)
    c.plate(mirrored((1.3, 0.2), (0.9, 0.52), (-0.9, 0.56), (-1.05, 0.4)), TEAM, 0.1)
    c.box(-0.76, -0.32, 0.5, 0.32, PLATE, cut=0.08)
    for x in -0.46, -0.16, 0.14:
        c.stripe(x, -0.26, x + 0.05, 0.26, STEEL)
    c.plate(mirrored((1.14, 0.14), (0.9, 0.32), (0.72, 0.28)), GLASS)


def spotter(c: Canvas) -> None:
    """One great lens, between three vanes."""
    for x, y in around(3, 1.3):
        c.rod((0, 0), (x, y), 0.16, STEEL)
        c.plate(around(6, 0.34, x, y), TEAM, 0.08)
    c.disc(0, 0, 0.84, TEAM)
    c.disc(0.06, 0, 0.58, PLATE)
    c.dome(0.12, 0, 0.42, GLASS)


def infiltrator(c: Canvas) -> None:
    """A hooded figure in a trailing cape, with a very long rifle."""
    c.plate(mirrored((0.2, 0.74), (-0.5, 0.86), (-1.3, 0.5), (-0.98, 0.2), (-1.36, 0)), TEAM_DARK, 0.1)
    c.rod((0.5, 0.26), (1.64, 0.26), 0.11, STEEL)
    c.rod((0, 0.26), (1.0, 0.26), 0.24, RUBBER)
    c.plate(mirrored((0.34, 0.5), (0, 0.8), (-0.46, 0.6)), TEAM, 0.1)
    c.plate(mirrored((0.6, 0), (0.3, 0.38), (-0.3, 0.36), (-0.62, 0)), IRON, 0.1)
    c.disc(0.3, 0, 0.1, FIRE)


def pillbox(c: Canvas) -> None:
    """A low six-sided drum of concrete, with firing slits and a hatch."""
    c.box(-0.94, -0.94, 0.94, 0.92, CONCRETE, cut=0.3, bevel=0.035)
    c.plate(around(6, 0.9, 0, -0.12, turn=0), STEEL, 0.14, height=0.24)
    for x in -0.36, 0.06:
        c.stripe(x, 0.73, x + 0.3, 0.83, INK)
    c.plate(around(6, 0.62, 0, -0.16, turn=0), TEAM, 0.1, height=0.06)
    c.disc(0, -0.18, 0.26, PLATE, height=0.05)
    c.stripe(-0.14, -0.21, 0.14, -0.15, IRON)


UNITS = (siege_gun, airlifter, spotter, infiltrator)
BUILDINGS = (pillbox,)
