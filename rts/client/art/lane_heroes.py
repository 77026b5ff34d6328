"""More heroes, and the jungle's creatures, seen from above and facing along x. The body's circle has radius 1."""

from rts.client.art.canvas import Canvas, around, mirrored, shade
from rts.client.art.heroes import on_side
from rts.client.art.palette import (
    BONE,
    CRYSTAL,
    FIRE,
    GLASS,
    HAZARD,
    HIDE,
    IRON,
    PLATE,
    RUBBER,
    STEEL,
    TEAM,
    TEAM_DARK,
    WHITE,
)
from rts.client.art.units import SIDES

_LEAF = (96, 176, 64)
_SEA = (40, 190, 170)
_STONE = (138, 128, 112)


def assassin(c: Canvas) -> None:
    """A black hood, two long daggers, and a scarf that streams behind."""
    c.plate([(-0.3, 0.3), (-1.0, 0.62), (-1.6, 0.3), (-1.05, 0.2), (-0.4, -0.2)], TEAM, 0.08)
    for side in SIDES:
        on_side(c, side, WHITE, (0.5, 0.68), (1.62, 0.5), (0.62, 1.0))
        c.rod((-0.05, side * 0.5), (0.55, side * 0.84), 0.24, TEAM_DARK)
    c.plate(mirrored((0.35, 0.3), (-0.05, 0.72), (-0.55, 0.4), (-0.65, 0)), TEAM, 0.1)
    c.plate(mirrored((0.72, 0), (0.25, 0.38), (-0.25, 0.28), (-0.45, 0)), RUBBER, 0.1)
    for side in SIDES:
        c.disc(0.34, side * 0.13, 0.07, FIRE)


def treant(c: Canvas) -> None:
    """A crown of leaves on a trunk, with two branches for arms."""
    for side in SIDES:
        c.rod((0, side * 0.6), (0.75, side * 1.15), 0.4, HIDE)
        for tip in (1.5, 0.85), (1.35, 1.4):
            c.rod((0.75, side * 1.15), (tip[0], side * tip[1]), 0.2, HIDE)
    for x, y in around(6, 0.72, -0.35):
        c.dome(x, y, 0.48, _LEAF)
    c.disc(-0.25, 0, 0.62, TEAM)
    c.plate(mirrored((1.0, 0.2), (0.7, 0.42), (0.2, 0.36)), shade(HIDE, 0.15), 0.1)
    for side in SIDES:
        c.disc(0.74, side * 0.17, 0.08, HAZARD)


def frostcaster(c: Canvas) -> None:
    """A fan of icicles behind her, and a staff with a crystal."""
    for x, y in (-0.5, 1.5), (-1.25, 1.0), (-1.6, 0), (-1.25, -1.0), (-0.5, -1.5):
        c.plate(
            [(0, 0), (0.55 * x + 0.15 * y, 0.55 * y - 0.15 * x), (x, y), (0.55 * x - 0.15 * y, 0.55 * y + 0.15 * x)],
            WHITE,
        )
    c.rod((0, 0.5), (1.15, 0.4), 0.12, STEEL)
    c.plate(around(4, 0.38, 1.22, 0.4, turn=0), GLASS, 0.12)
    c.plate(around(6, 0.74, turn=0), TEAM, 0.14)
    c.dome(0.08, 0, 0.36, CRYSTAL)


def hunter(c: Canvas) -> None:
    """A wolf's pelt, worn with its head, and a throwing axe in each hand."""
    c.plate(mirrored((-0.6, 0.25), (-1.1, 0.3), (-1.55, 0)), STEEL, 0.08)
    for side in SIDES:
        c.rod((0, side * 0.8), (1.1, side * 0.95), 0.14, HIDE)
        on_side(c, side, PLATE, (0.75, 0.95), (1.15, 0.95), (1.35, 1.5), (0.55, 1.45))
    c.box(-0.72, -0.9, 0.3, 0.9, TEAM, cut=0.32, bevel=0.12)
    c.plate(mirrored((1.05, 0.1), (0.4, 0.32), (-0.35, 0.55), (-0.15, 0.2), (-0.3, 0)), STEEL, 0.1)
    for side in SIDES:
        c.disc(0.45, side * 0.15, 0.06, HAZARD)


def tidecaster(c: Canvas) -> None:
    """A fish's tail, a collar of shells and a trident."""
    c.plate(mirrored((-0.2, 0.55), (-1.0, 0.18), (-1.6, 0.75), (-1.35, 0)), _SEA, 0.1)
    c.rod((-0.4, -0.8), (1.1, -0.8), 0.12, HAZARD)
    c.rod((1.0, -1.15), (1.0, -0.45), 0.12, HAZARD)
    for y in -1.15, -0.8, -0.45:
        c.rod((1.0, y), (1.52, y), 0.11, HAZARD)
    c.disc(0, 0, 0.72, TEAM)
    for side in SIDES:
        c.dome(0.05, side * 0.62, 0.24, BONE)
    c.dome(0.1, 0, 0.36, _SEA)


def bomber(c: Canvas) -> None:
    """Two rockets on his back, goggles, and a bomb in his hand."""
    for side in SIDES:
        on_side(c, side, FIRE, (-1.1, 0.3), (-1.62, 0.5), (-1.1, 0.7))
        c.rod((-1.05, side * 0.5), (-0.4, side * 0.5), 0.5, STEEL)
    c.rod((0.1, 0.5), (0.8, 0.75), 0.24, TEAM_DARK)
    c.box(-0.5, -0.8, 0.42, 0.8, TEAM, cut=0.28, bevel=0.12)
    c.dome(1.0, 0.8, 0.46, RUBBER)
    c.disc(1.3, 0.42, 0.13, FIRE)
    c.dome(0.05, 0, 0.4, HAZARD)
    for side in SIDES:
        c.disc(0.36, side * 0.17, 0.14, GLASS)


def whirlpool(c: Canvas) -> None:
    """A ring of spray round a pool."""
    for x, y in around(9, 1.35):
        c.dome(x, y, 0.24, GLASS)
    c.disc(0, 0, 1.0, _SEA)
    c.disc(0, 0, 0.68, TEAM)
    c.dome(0, 0, 0.3, WHITE)


def golem(c: Canvas) -> None:
    """A heap of boulders with two great fists."""
    for side in SIDES:
        c.plate(around(5, 0.5, -0.1, side * 1.0), shade(_STONE, -0.15), 0.14)
        c.plate(around(6, 0.52, 0.85, side * 1.05), _STONE, 0.14)
    c.plate(around(6, 0.9, -0.25), TEAM, 0.2)
    c.plate(around(5, 0.42, 0.35, turn=0), IRON, 0.1)
    c.stripe(0.48, -0.2, 0.6, 0.2, CRYSTAL)


UNITS = (assassin, treant, frostcaster, hunter, tidecaster, bomber, whirlpool, golem)
