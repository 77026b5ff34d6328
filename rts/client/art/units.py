"""The units, seen from above and facing along x. The body's circle has radius 1."""

from rts.client.art.canvas import Canvas, around, mirrored
from rts.client.art.palette import (
    CRYSTAL,
    FIRE,
    GLASS,
    HAZARD,
    HEALING,
    INK,
    IRON,
    PLATE,
    RUBBER,
    STEEL,
    TEAM,
    TEAM_DARK,
    WHITE,
)

SIDES = (-1, 1)


def worker(c: Canvas) -> None:
    """A stubby loader with two yellow claws."""
    for side in SIDES:
        _track(c, -0.85, 0.45, side * 0.7, 0.2)
        claw = [(0.3, 0.3), (0.3, 0.66), (0.98, 0.82), (1.46, 0.3), (0.95, 0.46)]
        c.plate([(x, y * side) for x, y in claw], HAZARD)
    c.box(-0.92, -0.6, 0.62, 0.6, TEAM, cut=0.24, bevel=0.12)
    c.box(-1.02, -0.34, -0.56, 0.34, HAZARD)
    c.dome(0.1, 0, 0.32, GLASS)


def drone(c: Canvas) -> None:
    """A dart with one eye."""
    c.box(-0.98, -0.22, -0.4, 0.22, FIRE)
    c.plate(mirrored((1.3, 0), (-0.5, 0.98), (-0.98, 0.9), (-0.55, 0.25)), TEAM, 0.13)
    c.plate(mirrored((0.85, 0), (0, 0.34), (-0.66, 0.22)), PLATE)
    c.dome(0, 0, 0.2, GLASS)


def brawler(c: Canvas) -> None:
    """Huge shoulders and a blade on each fist."""
    for side in SIDES:
        c.plate([(0.3, side * 0.5), (1.55, side * 0.42), (1.1, side * 0.88), (0.3, side * 0.96)], PLATE, 0.1)
    c.plate(mirrored((0.42, 0.4), (0.5, 1.0), (-0.25, 1.05), (-0.85, 0.45)), TEAM_DARK, 0.12)
    for side in SIDES:
        c.plate([(0.42, side * 0.56), (0.46, side * 0.96), (-0.22, side * 1.0), (-0.5, side * 0.66)], TEAM, 0.08)
    c.dome(0, 0, 0.38, FIRE)


def ranger(c: Canvas) -> None:
    """A slim soldier with a long rifle. The pale helmet lets each be counted in a crowd."""
    c.rod((0, -0.58), (0.88, 0.16), 0.26, TEAM_DARK)
    c.rod((0.6, 0.32), (1.55, 0.32), 0.15, STEEL)
    c.rod((0, 0.32), (0.95, 0.32), 0.3, IRON)
    c.box(-0.62, -0.9, 0.28, 0.9, TEAM, cut=0.34, bevel=0.12)
    c.disc(0, 0, 0.4, WHITE)
    c.plate(mirrored((0.44, 0.14), (0.34, 0.28), (0.24, 0.22)), GLASS, 0)


def scout(c: Canvas) -> None:
    """A narrow buggy on four wide-set wheels."""
    for x, y in (-0.68, 0.72), (0.7, 0.62):
        c.rod((x, -y), (x, y), 0.13, STEEL)
        for side in SIDES:
            c.box(x - 0.3, side * y - 0.17, x + 0.3, side * y + 0.17, RUBBER, cut=0.08, bevel=0.08)
    c.plate(mirrored((1.34, 0.13), (0.2, 0.44), (-0.55, 0.48), (-0.98, 0.3)), TEAM, 0.1)
    c.stripe(0.4, -0.06, 1.26, 0.06, WHITE)
    c.plate(mirrored((0.45, 0.13), (0.1, 0.27), (-0.3, 0.22)), GLASS)
    c.box(-1.2, -0.58, -0.96, 0.58, PLATE)


def tank(c: Canvas) -> None:
    """A broad hull, two tracks and a thick gun."""
    for side in SIDES:
        _track(c, -1.0, 0.98, side * 0.66, 0.19)
    c.plate(mirrored((0.98, 0.36), (0.7, 0.6), (-0.8, 0.6), (-0.95, 0.44)), TEAM, 0.09)
    for x in -0.82, -0.7:
        c.stripe(x, -0.32, x + 0.06, 0.32, INK)
    c.rod((0.3, 0), (1.5, 0), 0.19, PLATE)
    c.box(1.32, -0.14, 1.58, 0.14, IRON)
    c.plate(mirrored((0.52, 0.2), (0.2, 0.44), (-0.36, 0.42), (-0.54, 0.22)), PLATE, 0.1)
    c.disc(-0.08, 0, 0.19, TEAM)


def artillery(c: Canvas) -> None:
    """A very long barrel on a carriage with splayed legs."""
    for side in SIDES:
        c.rod((-0.4, side * 0.2), (-1.2, side * 0.84), 0.18, STEEL)
        c.plate(around(4, 0.21, -1.22, side * 0.86, turn=0), HAZARD)
        _track(c, -0.55, 0.55, side * 0.6, 0.16)
    c.box(-0.85, -0.48, 0.4, 0.48, TEAM, cut=0.18, bevel=0.09)
    c.plate(mirrored((0.66, 0.2), (0.4, 0.74), (0.12, 0.74), (0.26, 0.2)), TEAM)
    c.rod((-0.2, 0), (1.6, 0), 0.17, PLATE)
    c.rod((-0.62, 0), (0.6, 0), 0.32, IRON)
    c.stripe(1.02, -0.08, 1.18, 0.08, TEAM)
    c.box(1.42, -0.14, 1.64, 0.14, IRON)


def medic(c: Canvas) -> None:
    """A round white shell with a green cross."""
    c.rod((0.4, 0), (1.1, 0), 0.2, STEEL)
    c.disc(1.12, 0, 0.17, HEALING)
    for side in SIDES:
        c.box(-0.72, side * 0.74 - 0.3, 0.46, side * 0.74 + 0.3, TEAM, cut=0.2, bevel=0.1)
    c.disc(-0.06, 0, 0.84, TEAM)
    c.disc(-0.06, 0, 0.6, WHITE)
    c.stripe(-0.5, -0.15, 0.38, 0.15, HEALING)
    c.stripe(-0.21, -0.44, 0.09, 0.44, HEALING)


def gunship(c: Canvas) -> None:
    """A long fuselage between two ducted fans."""
    c.plate(mirrored((-1.05, 0.08), (-1.36, 0.52), (-1.56, 0.52), (-1.44, 0.08)), TEAM)
    c.plate(mirrored((0.4, 0.2), (0.1, 1.0), (-0.3, 1.0), (-0.48, 0.2)), PLATE)
    for side in SIDES:
        c.rod((0.2, side * 0.4), (0.9, side * 0.4), 0.1, STEEL)
        c.disc(-0.1, side * 0.98, 0.48, TEAM)
        c.disc(-0.1, side * 0.98, 0.29, IRON)
        for tip in around(3, 0.28, -0.1, side * 0.98):
            c.paint([tip, (-0.17, side * 0.98 - 0.06), (-0.03, side * 0.98 + 0.06)], PLATE)
    c.plate(mirrored((1.36, 0.08), (0.85, 0.3), (-0.35, 0.34), (-0.75, 0.13), (-1.5, 0.07)), TEAM, 0.09)
    c.plate(mirrored((1.08, 0.07), (0.78, 0.18), (0.4, 0.16)), GLASS)
    c.box(-0.42, -0.14, 0.14, 0.14, PLATE)


def unit(c: Canvas) -> None:
    """A disc with a pointer, for a prefab with no look of its own."""
    c.disc(0, 0, 0.9, TEAM)
    c.plate(mirrored((1.25, 0), (-0.3, 0.48), (-0.05, 0)), PLATE, 0.09)


def gun(c: Canvas) -> None:
    """The part of a turret that turns."""
    for side in SIDES:
        c.rod((0.2, side * 0.19), (1.3, side * 0.19), 0.15, PLATE)
        c.box(1.14, side * 0.19 - 0.1, 1.38, side * 0.19 + 0.1, IRON)
    c.plate(mirrored((0.56, 0.32), (0.2, 0.54), (-0.44, 0.5), (-0.64, 0.26)), TEAM, 0.11)
    c.dome(-0.06, 0, 0.2, PLATE)


def cargo(c: Canvas) -> None:
    """The crystal that a worker carries, between its claws."""
    c.plate(mirrored((1.62, 0), (1.26, 0.4), (0.86, 0.4), (0.56, 0)), CRYSTAL, 0.2)


def ring(c: Canvas) -> None:
    """What a designer's picture of a unit stands on, to show whose it is."""
    c.disc(0, 0, 1.05, TEAM)


def _track(c: Canvas, back: float, front: float, y: float, half_width: float) -> None:
    c.box(back, y - half_width, front, y + half_width, RUBBER, cut=0.06, bevel=0)
    for link in range(int((front - back) / 0.2)):
        x = back + 0.09 + link * 0.2
        c.stripe(x, y - half_width + 0.03, x + 0.08, y + half_width - 0.03, IRON)
