"""The swarm. Where the union has straight plates and grey steel, it has curves, legs, dark shell and glowing sacs.

Creatures face along x, and the body's circle has radius 1. A growth's footprint runs from -1 to 1.
"""

import cmath
import math
from collections.abc import Sequence

from rts.client.art.canvas import Canvas, Point, around, mirrored, shade
from rts.client.art.palette import ACID, AMBER, BONE, CHITIN, FLESH, INK, MEMBRANE, TEAM, TEAM_DARK, Colour
from rts.client.art.units import SIDES

_ROOTS = (74, 52, 40)


def grub(c: Canvas) -> None:
    """A fat, ringed larva."""
    _jaws(c, 0.7, 0.24, 0.62, 0.2)
    for x, radius, colour in (-1.12, 0.3, MEMBRANE), (-0.76, 0.5, TEAM), (-0.32, 0.64, MEMBRANE), (0.14, 0.66, TEAM):
        _lump(c, x, 0, radius * 0.72, radius, colour)
    _lump(c, 0.64, 0, 0.34, 0.4, CHITIN)
    _eyes(c, 0.74, 0.18)


def mite(c: Canvas) -> None:
    """A small teardrop on long legs."""
    _legs(c, [(0.2, 0.95, 1.15), (0, 0.05, 1.4), (-0.2, -0.95, 1.2)], 0.2, BONE)
    _jaws(c, 0.7, 0.22, 0.85, 0.26)
    _lump(c, -0.3, 0, 0.85, 0.6, TEAM)
    _lump(c, 0.55, 0, 0.36, 0.38, CHITIN)
    _eyes(c, 0.64, 0.17)


def quill(c: Canvas) -> None:
    """A fan of long spines behind a narrow snout."""
    for spread in -1.1, 1.1, -0.66, 0.66, -0.22, 0.22:
        tip = cmath.rect(1.5, math.pi + spread * 1.25)
        _horn(c, (0.1, 0), (tip.real / 2, tip.imag / 2), (tip.real, tip.imag), 0.46, BONE)
    _horn(c, (0.4, 0), (0.9, 0), (1.5, 0), 0.55, CHITIN)
    _lump(c, 0, 0, 0.76, 0.66, TEAM)
    c.dome(-0.12, 0, 0.24, ACID)
    _eyes(c, 0.74, 0.2)


def scarab(c: Canvas) -> None:
    """A round beetle with a split shell and one horn."""
    _legs(c, [(0.3, 0.75, 1.05), (0, -0.1, 1.22), (-0.4, -0.9, 1.05)], 0.24, CHITIN)
    _horn(c, (0.6, 0), (1.1, 0), (1.6, 0), 0.46, BONE)
    _lump(c, 0.55, 0, 0.4, 0.52, CHITIN)
    _lump(c, -0.25, 0, 0.82, 0.84, TEAM)
    c.stripe(-1.06, -0.04, 0.56, 0.04, INK)
    _eyes(c, 0.76, 0.3)


def moth(c: Canvas) -> None:
    """Four broad wings with eyespots."""
    for side in SIDES:
        _lump(c, -0.62, side * 0.62, 0.66, 0.38, MEMBRANE, turn=-side * 0.8)
        _lump(c, 0.16, side * 0.82, 0.78, 0.48, TEAM, turn=side * 1.3)
        c.disc(0.26, side * 1.08, 0.17, AMBER)
        _horn(c, (0.7, side * 0.08), (1.1, side * 0.1), (1.36, side * 0.46), 0.12, BONE)
    _lump(c, -0.15, 0, 0.95, 0.24, CHITIN)
    _eyes(c, 0.62, 0.14)


def lantern(c: Canvas) -> None:
    """A firefly with a great glowing tail."""
    _lump(c, -0.68, 0, 0.78, 0.66, AMBER)
    _lump(c, -0.74, 0, 0.42, 0.34, shade(AMBER, 0.7))
    for side in SIDES:
        _lump(c, 0.22, side * 0.8, 0.72, 0.27, TEAM, turn=-side * 1.25)
    _lump(c, 0.48, 0, 0.58, 0.4, TEAM)
    _eyes(c, 0.94, 0.22, 0.19)


def drifter(c: Canvas) -> None:
    """A floating bell that trails its feelers."""
    for y in -0.66, -0.33, 0, 0.33, 0.66:
        _horn(c, (-0.3, y), (-1.0, y * 1.5 + 0.2), (-1.58, y * 1.2 - 0.1), 0.22, FLESH)
    _lump(c, 0.2, 0, 0.98, 1.06, MEMBRANE)
    _lump(c, 0.26, 0, 0.76, 0.82, TEAM)
    for x, y in around(4, 0.38, 0.26):
        c.dome(x, y, 0.17, MEMBRANE)


def trapjaw(c: Canvas) -> None:
    """A flat body that is mostly two toothed sickles."""
    _legs(c, [(-0.3, -0.4, 1.1), (-0.6, -1.2, 0.9)], 0.2, CHITIN)
    for side in SIDES:
        for x, y in (0.66, 0.8), (1.0, 0.72):
            _horn(c, (x, side * y), (x, side * 0.5), (x + 0.06, side * 0.26), 0.18, BONE)
        _horn(c, (0.1, side * 0.3), (0.8, side * 1.4), (1.6, side * 0.34), 0.38, BONE)
    for x, radius in (-1.05, 0.34), (-0.66, 0.52), (-0.16, 0.64):
        _lump(c, x, 0, radius * 0.8, radius, TEAM)
    _eyes(c, 0.18, 0.24)


def bloater(c: Canvas) -> None:
    """Swollen sacs of acid behind a spout."""
    _legs(c, [(0.4, 0.9, 0.85)], 0.26, CHITIN)
    for x, y, radius in (-0.2, -0.7, 0.48), (-0.2, 0.7, 0.48), (-0.86, -0.38, 0.52), (-0.86, 0.38, 0.52):
        c.dome(x, y, radius, ACID)
    _lump(c, 0.95, 0, 0.46, 0.22, FLESH)
    _lump(c, 0.06, 0, 0.78, 0.56, TEAM)
    _lump(c, 1.34, 0, 0.14, 0.3, ACID)
    _eyes(c, 0.6, 0.24)


def goliath(c: Canvas) -> None:
    """Overlapping plates, a ridge of spikes and two scythes."""
    _legs(c, [(0, -0.2, 1.25), (-0.5, -1.0, 1.1)], 0.34, CHITIN)
    for side in SIDES:
        _horn(c, (0.25, side * 0.55), (0.9, side * 1.65), (1.6, side * 0.62), 0.46, BONE)
    _horn(c, (-0.9, 0), (-1.2, 0), (-1.6, 0), 0.5, CHITIN)
    _lump(c, 0.7, 0, 0.38, 0.4, CHITIN)
    for x, radius, colour in (-0.74, 0.62, TEAM_DARK), (-0.34, 0.82, TEAM), (0.16, 0.92, TEAM):
        _lump(c, x, 0, 0.44, radius, colour)
        _horn(c, (x + 0.2, 0), (x, 0), (x - 0.3, 0), 0.26, BONE)
    _eyes(c, 0.86, 0.2)


def hive(c: Canvas) -> None:
    """A ribbed mound with a glowing throat, and a clutch of eggs round its foot."""
    _roots(c, 11)
    for x, y in around(9, 0.76, 0, 0.04, turn=0.2):
        _lump(c, x, y, 0.12, 0.15, MEMBRANE)
    _mound(c, 0, -0.06, 0.68, FLESH, 0.12)
    for x, y in around(6, 0.4, 0, -0.12, turn=0):
        _lump(c, x, y, 0.3, 0.19, TEAM, turn=math.atan2(y + 0.12, x))
    _mouth(c, 0, -0.18, 0.25, AMBER)


def pod(c: Canvas) -> None:
    """A cluster of three bulbs."""
    _roots(c, 6)
    for x, y, radius in (0.04, -0.36, 0.46), (-0.4, 0.24, 0.42), (0.42, 0.3, 0.38):
        _mound(c, x, y, radius, TEAM, 0.08)
        c.dome(x, y - 0.08, radius * 0.36, MEMBRANE)


def den(c: Canvas) -> None:
    """A burrow under a cage of ribs."""
    _roots(c, 8)
    _mound(c, 0, -0.12, 0.72, TEAM, 0.12)
    _lump(c, 0, 0.42, 0.42, 0.28, FLESH)
    _lump(c, 0, 0.46, 0.3, 0.18, INK)
    for y in 0.44, 0.08, -0.28:
        for side in SIDES:
            _horn(c, (side * 0.8, y), (side * 0.72, y - 0.5), (side * 0.08, y - 0.48), 0.17, BONE)


def roost(c: Canvas) -> None:
    """A tall stalk that is hung with cocoons."""
    _roots(c, 7)
    _mound(c, 0, 0.36, 0.46, TEAM, 0.1)
    _horn(c, (0, 0.45), (0.14, -0.2), (0, -1.04), 0.4, FLESH)
    for side, y in (-1, -0.04), (1, -0.24), (-1, -0.62), (1, -0.78):
        reach = side * (0.68 + 0.3 * y)
        _horn(c, (0.04, y + 0.16), (reach / 2, y - 0.2), (reach, y - 0.06), 0.14, BONE)
        _lump(c, reach, y + 0.16, 0.16, 0.24, TEAM if y > -0.5 else MEMBRANE)


def gland(c: Canvas) -> None:
    """A bubbling pool of acid in a ring of lobes."""
    _roots(c, 9)
    for x, y in sorted(around(8, 0.56, 0, -0.04), key=lambda point: point[1]):
        _mound(c, x, y, 0.27, TEAM, 0.08)
    _lump(c, 0, -0.04, 0.46, 0.42, shade(ACID, -0.25))
    for x, y, radius in (-0.14, -0.14, 0.17), (0.18, 0.04, 0.12), (-0.06, 0.18, 0.08):
        c.dome(x, y, radius, ACID)


def thorn(c: Canvas) -> None:
    """A star of spikes round a mouth."""
    _roots(c, 5)
    for x, y in around(7, 1.0, 0, -0.04):
        _horn(c, (0, 0), (x * 0.6 - y * 0.18, y * 0.6 + x * 0.18), (x, y), 0.42, BONE)
    _mound(c, 0, -0.06, 0.54, TEAM, 0.1)
    _mouth(c, 0, -0.1, 0.26, ACID)


def cocoon(c: Canvas) -> None:
    """What a growth fills in from, where another building has a scaffold."""
    _roots(c, 9)
    _mound(c, 0, 0, 0.62, FLESH, 0.06)
    for x, y in around(5, 0.58):
        _horn(c, (x, y), (x * 0.5 + y * 0.3, y * 0.5 - x * 0.3), (0, -0.05), 0.1, TEAM)


CREATURES = (grub, mite, quill, scarab, moth, lantern, drifter, trapjaw, bloater, goliath)
GROWTHS = (hive, pod, den, roost, gland, thorn)


def _oval(x: float, y: float, long: float, wide: float, turn: float = 0.0) -> list[Point]:
    corners = (complex(x, y) + complex(long * a, wide * b) * cmath.rect(1, turn) for a, b in around(24, 1))
    return [(corner.real, corner.imag) for corner in corners]


def _lump(c: Canvas, x: float, y: float, long: float, wide: float, colour: Colour, turn: float = 0.0) -> None:
    """A glossy oval."""
    least = min(long, wide)
    c.plate(_oval(x, y, long, wide, turn), shade(colour, -0.25), 0)
    for size, light in (0.82, 0.0), (0.4, 0.22):
        shift = least * (1 - size)
        c.paint(_oval(x - 0.4 * shift, y - 0.55 * shift, long * size, wide * size, turn), shade(colour, light))


def _mound(c: Canvas, x: float, y: float, radius: float, colour: Colour, height: float) -> None:
    c.plate(_oval(x, y, radius, radius * 0.94), colour, 0, height=height)
    _lump(c, x, y, radius, radius * 0.94, colour)


def _horn(c: Canvas, root: Point, bend: Point, tip: Point, width: float, colour: Colour) -> None:
    """A curve from `root` that leans toward `bend`, and tapers to a point."""
    start = complex(*root)
    middle = complex(*bend)
    end = complex(*tip)
    left = []
    right = []
    for step in range(6):
        t = step / 6
        centre = (1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t**2 * end
        heading = (1 - t) * (middle - start) + t * (end - middle)
        side = heading / abs(heading) * 0.5j * width * (1 - t**1.5)
        left.append(centre + side)
        right.append(centre - side)
    c.plate([(p.real, p.imag) for p in (*left, end, *reversed(right))], colour, 0)


def _legs(c: Canvas, legs: Sequence[tuple[float, float, float]], width: float, colour: Colour) -> None:
    """Each pair is the x of its hips, and the x and y of a foot."""
    for hip, x, y in legs:
        for side in SIDES:
            _horn(c, (hip, 0), (hip + 0.15 * (x - hip) + 0.12, side * y * 0.85), (x, side * y), width, colour)


def _jaws(c: Canvas, x: float, y: float, length: float, width: float) -> None:
    for side in SIDES:
        _horn(c, (x, side * y), (x + length * 0.6, side * y * 2.6), (x + length, side * 0.1), width, BONE)


def _eyes(c: Canvas, x: float, y: float, radius: float = 0.1) -> None:
    for centre in mirrored((x, y)):
        c.paint(_oval(*centre, radius, radius), ACID)


def _mouth(c: Canvas, x: float, y: float, radius: float, glow: Colour) -> None:
    c.disc(x, y, radius, CHITIN)
    c.dome(x, y, radius * 0.68, glow)
    for a, b in around(6, radius):
        _horn(c, (x + a * 1.1, y + b * 1.1), (x + a * 0.8, y + b * 0.8), (x + a * 0.45, y + b * 0.45), 0.08, BONE)


def _roots(c: Canvas, count: int) -> None:
    """The stain and the tendrils that every growth stands on."""
    for x, y in around(count, 1.06, turn=0.3):
        _horn(c, (0, 0), (x * 0.75 + y * 0.3, y * 0.75 - x * 0.3), (x, y), 0.4, _ROOTS)
    edge = [
        cmath.rect(0.82 + 0.05 * math.sin(count * step * math.tau / 60), step * math.tau / 60) for step in range(60)
    ]
    c.paint([(point.real, point.imag) for point in edge], _ROOTS)
