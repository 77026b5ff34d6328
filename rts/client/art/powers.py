"""Symbols for abilities and buffs, in greys, to be tinted with a caster's colour. Each fits between -1 and 1."""

from rts.client.art.canvas import Canvas, Point, around, mirrored
from rts.client.art.palette import IRON, PLATE, WHITE


def bolt(c: Canvas) -> None:
    c.plate([(0.1, -0.9), (0.62, -0.9), (0.18, -0.2), (0.62, -0.2), (-0.42, 0.92), (-0.08, 0.14), (-0.54, 0.14)], WHITE)


def wave(c: Canvas) -> None:
    for x, half in (-0.82, 0.44), (-0.34, 0.66), (0.2, 0.86):
        c.plate(
            mirrored((x + 0.66, 0), (x + 0.46, half * 0.6), (x, half), (x + 0.2, half * 0.5), (x + 0.3, 0)), WHITE, 0.04
        )


def burst(c: Canvas) -> None:
    c.plate(_star(8, 0.92, 0.5), WHITE, 0.05)
    c.disc(0, 0, 0.22, PLATE)


def eruption(c: Canvas) -> None:
    peaks = [(-0.86, -0.3), (-0.36, 0), (-0.42, -0.66), (-0.14, -0.3), (0, -0.94)]
    c.plate([(-0.44, 0.56), *peaks, *((-x, y) for x, y in peaks[-2::-1]), (0.44, 0.56)], WHITE, 0.05)
    c.box(-0.86, 0.56, 0.86, 0.84, PLATE)


def missile(c: Canvas) -> None:
    c.plate([(-0.88, 0.88), (-0.5, -0.06), (0.04, -0.62), (0.62, -0.04), (0.06, 0.5)], PLATE, 0.05)
    c.dome(0.34, -0.34, 0.5, WHITE)


def dash(c: Canvas) -> None:
    for x in -0.84, -0.04:
        c.plate(mirrored((x + 0.92, 0), (x + 0.36, 0.7), (x, 0.7), (x + 0.5, 0)), WHITE, 0.05)


def ram(c: Canvas) -> None:
    c.plate(_star(7, 0.56, 0.28, 0.38), PLATE, 0.04)
    c.plate(mirrored((0.4, 0), (-0.2, 0.6), (-0.2, 0.22), (-0.9, 0.22)), WHITE)


def rain(c: Canvas) -> None:
    for x, y in (-0.58, -0.2), (0, 0.2), (0.58, -0.2):
        c.plate(
            [(x + across, y + down) for down, across in mirrored((0.7, 0), (0.2, 0.27), (0.2, 0.08), (-0.68, 0.08))],
            WHITE,
            0.03,
        )


def cross(c: Canvas) -> None:
    arm = [0.28 - 0.28j, 0.84 - 0.28j, 0.84 + 0.28j]
    c.plate([(corner.real, corner.imag) for corner in (end * 1j**turn for turn in range(4) for end in arm)], WHITE)


def ward(c: Canvas) -> None:
    c.plate([(0, -0.86), (0.72, -0.62), (0.62, 0.26), (0, 0.88), (-0.62, 0.26), (-0.72, -0.62)], WHITE, 0.16)


def summon(c: Canvas) -> None:
    for x, y, radius in (-0.52, 0.2, 0.38), (0.52, 0.2, 0.38), (-0.14, -0.24, 0.46), (0.3, -0.16, 0.34), (0, 0.26, 0.4):
        c.disc(x, y, radius, WHITE)


def globe(c: Canvas) -> None:
    c.disc(0, 0, 0.86, PLATE)
    c.disc(0, 0, 0.62, IRON)
    bolt(c)


def aura(c: Canvas) -> None:
    for x, y in around(8, 0.72):
        c.plate(around(4, 0.17, x, y, turn=0), WHITE, 0)
    c.dome(0, 0, 0.38, WHITE)


def star(c: Canvas) -> None:
    c.plate([(y, -x) for x, y in _star(5, 0.92, 0.42)], WHITE)


def rise(c: Canvas) -> None:
    c.plate([(y, -x) for x, y in mirrored((0.86, 0), (0.06, 0.72), (0.06, 0.28), (-0.82, 0.28))], WHITE)


def fall(c: Canvas) -> None:
    c.plate([(y, x) for x, y in mirrored((0.86, 0), (0.06, 0.72), (0.06, 0.28), (-0.82, 0.28))], WHITE)


def barred(c: Canvas) -> None:
    c.disc(0, 0, 0.84, WHITE)
    c.disc(0, 0, 0.54, IRON)
    c.rod((-0.5, 0.5), (0.5, -0.5), 0.24, WHITE)


def _star(points: int, outer: float, inner: float, x: float = 0) -> list[Point]:
    pairs = zip(around(points, outer, x, turn=0), around(points, inner, x), strict=True)
    return [corner for pair in pairs for corner in pair]


PAINTERS = {
    painter.__name__: painter
    for painter in (
        *(bolt, wave, burst, eruption, missile, dash, ram, rain, cross),
        *(ward, summon, globe, aura, star, rise, fall, barred),
    )
}
