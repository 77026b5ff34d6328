"""Symbols that picture a thing, for abilities. Like those in `powers`, they are grey, and fit between -1 and 1."""

import cmath
from itertools import pairwise

from rts.client.art.canvas import Canvas, Point, around, mirrored
from rts.client.art.palette import IRON, PLATE, WHITE


def dagger(c: Canvas) -> None:
    c.rod((-0.72, 0.72), (-0.3, 0.3), 0.26, PLATE)
    c.plate([(0.88, -0.88), (0.62, -0.14), (-0.1, 0.44), (-0.44, 0.1), (0.14, -0.62)], WHITE)
    c.rod((-0.62, -0.04), (0.04, 0.62), 0.2, PLATE)


def eye(c: Canvas) -> None:
    c.plate(mirrored((0.92, 0), (0.46, 0.48), (0, 0.58), (-0.46, 0.48), (-0.92, 0)), WHITE, 0.04)
    c.disc(0, 0, 0.34, IRON)


def slashes(c: Canvas) -> None:
    for x in -0.5, 0, 0.5:
        c.plate([(x + 0.38, -0.88), (x + 0.2, 0.1), (x - 0.38, 0.88), (x - 0.2, -0.1)], WHITE, 0.03)


def tree(c: Canvas) -> None:
    c.box(-0.16, 0.3, 0.16, 0.88, PLATE)
    c.plate(_upright((0.92, 0), (0.2, 0.5), (0.2, 0.26), (-0.48, 0.78)), WHITE)


def leaf(c: Canvas) -> None:
    c.plate([(0.82, -0.82), (0.7, 0.14), (0.2, 0.6), (-0.5, 0.5), (-0.6, -0.2), (-0.14, -0.7)], WHITE)
    c.rod((-0.8, 0.8), (0.36, -0.36), 0.1, IRON)


def leap(c: Canvas) -> None:
    _curve(c, [(-0.76, 0.7), (-0.62, -0.1), (-0.26, -0.62), (0.2, -0.62), (0.46, 0)], 0.28)
    c.plate([(0.02, 0.06), (0.9, -0.1), (0.6, 0.8)], WHITE)


def shard(c: Canvas) -> None:
    c.plate([(-0.86, 0.2), (-0.3, -0.5), (-0.5, 0.16)], PLATE, 0.03)
    c.plate([(-0.2, 0.86), (0.5, 0.3), (-0.16, 0.5)], PLATE, 0.03)
    c.plate([(0.9, -0.9), (0.14, 0.36), (-0.66, 0.66), (-0.36, -0.14)], WHITE, 0.14)


def trail(c: Canvas) -> None:
    for x, radius in (-0.68, 0.24), (-0.24, 0.34), (0.36, 0.56):
        c.plate(around(4, radius, x, -x, turn=0), WHITE)


def snowflake(c: Canvas) -> None:
    for x, y in around(6, 0.7):
        c.rod((0, 0), (x, y), 0.16, WHITE)
        c.plate(around(4, 0.22, x, y, turn=0), WHITE, 0)
    c.plate(around(6, 0.3), PLATE)


def peaks(c: Canvas) -> None:
    for x, top in (-0.5, -0.3), (0.5, -0.5), (0, -0.92):
        c.plate([(x - 0.4, 0.8), (x, top), (x + 0.4, 0.8)], WHITE, 0.1)


def fang(c: Canvas) -> None:
    for side in -1, 1:
        c.plate([(side * 0.82, -0.5), (side * 0.72, 0.3), (side * 0.36, 0.9), (side * 0.22, -0.5)], WHITE)
    c.box(-0.88, -0.82, 0.88, -0.44, PLATE)


def horn(c: Canvas) -> None:
    c.plate([(-0.9, -0.3), (-0.4, 0.1), (0.1, -0.06), (0.4, -0.76), (0.9, 0.3), (0.1, 0.66), (-0.56, 0.46)], WHITE)
    c.rod((0.42, -0.72), (0.82, 0.26), 0.2, PLATE)


def paw(c: Canvas) -> None:
    for x, y in (-0.68, -0.1), (-0.27, -0.58), (0.27, -0.58), (0.68, -0.1):
        c.disc(x, y, 0.23, WHITE)
    c.plate(_upright((0.16, 0.16), (-0.5, 0.58), (-0.82, 0.4)), WHITE)


def ripples(c: Canvas) -> None:
    for y in -0.56, 0, 0.56:
        _curve(c, [(0.38 * step - 0.76, y + 0.13 * (-1) ** step) for step in range(5)], 0.22)


def whirl(c: Canvas) -> None:
    turns = (cmath.rect(0.08 + 0.042 * step, 0.62 * step) for step in range(18))
    _curve(c, [(point.real, point.imag) for point in turns], 0.2)


def drop(c: Canvas) -> None:
    c.plate(_upright((0.92, 0), (-0.06, 0.58), (-0.46, 0.6), (-0.78, 0.32), (-0.86, 0)), WHITE, 0.14)


def fountain(c: Canvas) -> None:
    for side in -1, 1:
        _curve(c, [(0, 0.3), (side * 0.16, -0.5), (side * 0.46, -0.72), (side * 0.74, -0.24)], 0.2)
    c.plate(_upright((-0.3, 0.88), (-0.86, 0.5)), PLATE)


def bomb(c: Canvas) -> None:
    c.rod((0.1, -0.1), (0.56, -0.56), 0.26, PLATE)
    c.plate(around(4, 0.26, 0.66, -0.66, turn=0), WHITE, 0)
    c.dome(-0.18, 0.18, 0.68, WHITE)


def rocket(c: Canvas) -> None:
    c.plate(_upright((0, 0.3), (-0.7, 0.7), (-0.5, 0.2), (-0.92, 0)), PLATE)
    c.plate(_upright((0.92, 0), (0.4, 0.36), (-0.44, 0.32)), WHITE)
    c.disc(0, -0.24, 0.16, IRON)


def cog(c: Canvas) -> None:
    for x, y in around(8, 0.74):
        c.rod((0, 0), (x, y), 0.28, WHITE)
    c.disc(0, 0, 0.6, WHITE)
    c.disc(0, 0, 0.26, IRON)


def flame(c: Canvas) -> None:
    outline = [(0.1, -0.92), (0.3, -0.2), (0.56, -0.44), (0.7, 0.36), (0.3, 0.86), (-0.34, 0.86), (-0.7, 0.3)]
    c.plate([*outline, (-0.4, -0.34)], WHITE)
    c.plate([(0, 0), (0.26, 0.62), (-0.26, 0.62)], IRON, 0)


def hook(c: Canvas) -> None:
    _curve(c, [(0.4, -0.6), (0.42, 0.4), (0.06, 0.76), (-0.4, 0.62), (-0.54, 0.1)], 0.26)
    c.plate([(-0.84, 0.14), (-0.6, -0.46), (-0.2, 0.1)], WHITE)
    c.disc(0.4, -0.64, 0.25, PLATE)


def hammer(c: Canvas) -> None:
    c.rod((0, 0.8), (0, -0.2), 0.24, PLATE)
    c.box(-0.76, -0.82, 0.76, -0.1, WHITE, cut=0.14)


def arrow(c: Canvas) -> None:
    c.rod((-0.6, 0.6), (0.4, -0.4), 0.18, PLATE)
    c.plate([(0.88, -0.88), (0.62, 0.04), (-0.04, -0.62)], WHITE)
    c.plate([(-0.3, 0.3), (-0.4, 0.9), (-0.62, 0.62), (-0.9, 0.4)], WHITE, 0.03)


def _upright(*half: Point) -> list[Point]:
    """A whole outline, from the (height, distance from the middle) of each corner of its right half."""
    return [(across, -up) for up, across in mirrored(*half)]


def _curve(c: Canvas, points: list[Point], width: float) -> None:
    for start, end in pairwise(points):
        c.rod(start, end, width, WHITE)


PAINTERS = {
    painter.__name__: painter
    for painter in (
        *(dagger, eye, slashes, tree, leaf, leap, shard, trail, snowflake, peaks, fang, horn, paw),
        *(ripples, whirl, drop, fountain, bomb, rocket, cog, flame, hook, hammer, arrow),
    )
}
