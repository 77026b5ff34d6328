"""Heroes and creatures, seen from above and facing along x. The body's circle has radius 1."""

import cmath
import math

from rts.client.art.canvas import Canvas, Point, around, mirrored
from rts.client.art.palette import BONE, FIRE, GLASS, HAZARD, HIDE, IRON, PLATE, STEEL, TEAM, TEAM_DARK, WHITE
from rts.client.art.units import SIDES


def stormcaster(c: Canvas) -> None:
    """A forked cloak, and a bolt of lightning held out ahead."""
    c.plate(mirrored((0.3, 0.5), (-0.2, 0.9), (-1.45, 0.95), (-0.9, 0.42), (-1.3, 0)), TEAM, 0.12)
    c.rod((0, 0.55), (0.7, 0.3), 0.24, TEAM_DARK)
    c.plate([(0.4, 0.5), (0.95, -0.1), (1.0, 0.16), (1.62, -0.3), (0.92, 0.66), (0.84, 0.36)], GLASS, 0.05)
    for side in SIDES:
        c.plate(around(4, 0.36, -0.1, side * 0.62, turn=0), WHITE, 0.1)
    c.dome(0, 0, 0.42, TEAM)
    c.plate(mirrored((0.5, 0), (0.2, 0.2), (0.05, 0)), GLASS, 0)


def firecaster(c: Canvas) -> None:
    """A mane of flames, and a fireball in each hand."""
    c.plate(mirrored((0, 0.7), (-1.1, 1.0), (-0.8, 0.55), (-1.4, 0.45), (-1.05, 0.2), (-1.6, 0)), FIRE, 0.1)
    c.paint(mirrored((-0.3, 0.5), (-0.95, 0.36), (-0.8, 0.14), (-1.2, 0)), HAZARD)
    for side in SIDES:
        c.rod((0, side * 0.5), (0.8, side * 0.85), 0.26, TEAM_DARK)
        c.dome(0.95, side * 0.9, 0.32, FIRE)
    c.box(-0.6, -0.72, 0.34, 0.72, TEAM, cut=0.3, bevel=0.12)
    c.dome(0.02, 0, 0.38, HAZARD)


def charger(c: Canvas) -> None:
    """A wedge of armour behind two great horns."""
    c.plate(mirrored((0.6, 0.5), (-0.1, 0.95), (-0.8, 0.7), (-1.2, 0.25)), TEAM, 0.15)
    for x in -0.85, -0.5, -0.15:
        c.plate(mirrored((x + 0.3, 0), (x, 0.26), (x - 0.1, 0)), STEEL, 0.04)
    for side in SIDES:
        on_side(c, side, BONE, (0.5, 0.2), (0.5, 0.62), (1.0, 0.95), (1.62, 0.6), (1.02, 0.62))
    c.plate(mirrored((1.12, 0.16), (0.75, 0.42), (0.25, 0.36)), IRON, 0.1)
    c.stripe(0.72, -0.22, 0.84, 0.22, FIRE)


def guardian(c: Canvas) -> None:
    """A tower shield as wide as it is long, and a mace."""
    c.rod((-0.2, 0.7), (-1.0, 1.0), 0.16, STEEL)
    c.plate(around(6, 0.3, -1.1, 1.04), IRON)
    c.box(-0.85, -0.8, 0.4, 0.8, TEAM, cut=0.3, bevel=0.13)
    c.dome(-0.15, 0, 0.42, PLATE)
    c.plate(mirrored((1.22, 0), (1.08, 0.7), (0.62, 1.3), (0.3, 1.16), (0.58, 0.55), (0.62, 0)), PLATE, 0.1)
    c.plate(mirrored((1.34, 0), (0.95, 0.42), (0.72, 0)), HAZARD)


def spinner(c: Canvas) -> None:
    """Three curved blades round a masked head."""
    for blade in range(3):
        turn = cmath.rect(1, math.tau * blade / 3)
        edge = (
            corner * turn for corner in (0.3 - 0.35j, 1.1 - 0.45j, 1.6 + 0.1j, 1.35 + 0.75j, 1.1 + 0.1j, 0.3 + 0.2j)
        )
        c.plate([(corner.real, corner.imag) for corner in edge], WHITE, 0.09)
    c.disc(0, 0, 0.78, TEAM)
    c.dome(0, 0, 0.38, IRON)
    c.stripe(0.14, -0.2, 0.28, 0.2, FIRE)


def archer(c: Canvas) -> None:
    """A hood and a quiver behind a drawn longbow."""
    c.rod((-1.25, -0.55), (-0.3, -0.2), 0.34, HIDE)
    c.plate(mirrored((0.3, 0.4), (-0.1, 0.78), (-0.6, 0.6), (-0.9, 0)), TEAM, 0.12)
    for side in SIDES:
        c.rod((0.1, 0), (0.5, side * 1.35), 0.03, WHITE)
    c.plate(mirrored((1.2, 0), (1.02, 0.75), (0.45, 1.48), (0.82, 0.68), (0.96, 0)), HAZARD, 0.05)
    c.rod((0.1, 0), (1.4, 0), 0.08, PLATE)
    c.plate(mirrored((1.56, 0), (1.26, 0.16)), WHITE, 0)
    c.dome(-0.12, 0, 0.4, TEAM)


def creep(c: Canvas) -> None:
    """A round foot soldier with a buckler and a short sword."""
    c.plate([(0.2, 0.5), (1.2, 0.5), (1.5, 0.64), (1.2, 0.78), (0.2, 0.78)], PLATE, 0.06)
    c.disc(-0.1, 0, 0.78, TEAM)
    c.disc(0.5, -0.62, 0.42, HIDE)
    c.dome(0, 0, 0.38, STEEL)


def beast(c: Canvas) -> None:
    """A lean hound with a long tail."""
    c.plate(mirrored((-0.7, 0.16), (-1.6, 0)), HIDE, 0.04)
    for side in SIDES:
        on_side(c, side, HIDE, (0.1, 0.3), (0.3, 0.85), (0.78, 0.9), (0.5, 0.3))
        on_side(c, side, HIDE, (-0.75, 0.2), (-1.05, 0.85), (-0.55, 0.8), (-0.3, 0.3))
    c.plate(mirrored((0.6, 0.36), (0.1, 0.56), (-0.6, 0.42), (-0.9, 0.14)), TEAM, 0.16)
    c.plate(mirrored((1.45, 0.1), (0.95, 0.36), (0.45, 0.46), (0.55, 0)), HIDE, 0.1)
    for side in SIDES:
        c.disc(0.98, side * 0.17, 0.05, HAZARD)


def boss(c: Canvas) -> None:
    """A spiked shell on six legs, with two huge pincers."""
    for side in SIDES:
        for root, tip in ((-0.5, 0.5), (-1.35, 1.0)), ((-0.2, 0.6), (-0.65, 1.42)), ((0.1, 0.6), (0.1, 1.45)):
            c.rod((root[0], side * root[1]), (tip[0], side * tip[1]), 0.17, HIDE)
        on_side(c, side, BONE, (0.3, 0.5), (0.7, 1.15), (1.3, 1.05), (1.62, 0.5), (1.15, 0.72), (1.25, 0.35))
    c.plate(mirrored((1.05, 0.2), (0.6, 0.45), (0.3, 0)), IRON)
    c.plate(mirrored((0.66, 0.3), (0.2, 0.88), (-0.6, 0.82), (-1.15, 0.3)), TEAM, 0.18)
    for x, y in around(5, 0.52, -0.24, 0, turn=0):
        c.plate(around(3, 0.18, x, y), BONE, 0.06)
    c.dome(-0.24, 0, 0.24, FIRE)
    for side in SIDES:
        c.disc(0.86, side * 0.14, 0.06, FIRE)


def cloud(c: Canvas) -> None:
    """A thunderhead round an eye of its owner's colour, with bolts at its rim."""
    for turn in (cmath.rect(1, math.tau * bolt / 3 + 0.5) for bolt in range(3)):
        edge = (corner * turn for corner in (0.8 - 0.2j, 1.3 - 0.24j, 1.2, 1.66 + 0.1j, 1.0 + 0.26j, 0.8 + 0.14j))
        c.plate([(corner.real, corner.imag) for corner in edge], GLASS, 0.03)
    for x, y in around(6, 0.72):
        c.dome(x, y, 0.5, STEEL)
    c.dome(0, 0, 0.52, TEAM)


def on_side(c: Canvas, side: int, colour: tuple[int, int, int], *points: Point) -> None:
    c.plate([(x, y * side) for x, y in points], colour, 0.08)
