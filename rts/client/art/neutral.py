"""Things that belong to nobody. They are drawn as buildings are, on a footprint that runs from -1 to 1."""

from rts.client.art.canvas import Canvas, around, shade
from rts.client.art.palette import BONE, CONCRETE, FIRE, GLASS, HAZARD, HIDE, INK, IRON, TEAM, WHITE

_STONE = (138, 128, 112)


def rich_field(c: Canvas) -> None:
    """Golden crystals growing from dark stones."""
    for x, y, radius in (-0.42, 0.22, 0.5), (0.44, 0.26, 0.48), (0, 0.45, 0.45):
        c.plate(around(7, radius, x, y, turn=x), (84, 68, 52), 0.12)
    for x, y, tall in (-0.3, 0.1, 0.9), (0.34, 0.15, 0.95), (0, 0.4, 1.25), (-0.55, 0.55, 0.65), (0.5, 0.65, 0.7):
        tip = (1.35 * x, y - tall)
        left, right = ((1.25 * x + side, y - 0.7 * tall) for side in (-0.2, 0.2))
        c.plate([(x - 0.14, y), left, tip, right, (x + 0.14, y)], HAZARD, 0)
        c.paint([(x, y), tip, right, (x + 0.14, y)], shade(HAZARD, -0.3))
        c.paint([left, tip, (1.25 * x, y - 0.66 * tall)], (255, 244, 190))


def watchtower(c: Canvas) -> None:
    """A slim stone tower with a great lens on its top."""
    c.plate(around(6, 0.95, 0, 0.05, turn=0), CONCRETE, 0.06, height=0.06)
    c.disc(0, -0.38, 0.44, BONE, height=0.72)
    c.plate(around(6, 0.56, 0, -0.44, turn=0), TEAM, 0.06, height=0.08)
    c.disc(0, -0.47, 0.34, WHITE)
    c.dome(0, -0.48, 0.25, GLASS)


def rocks(c: Canvas) -> None:
    """A heap of cracked boulders."""
    boulders = (-0.52, -0.56, 0.44), (0.48, -0.54, 0.47), (0, -0.16, 0.5), (-0.55, 0.34, 0.44), (0.54, 0.36, 0.44)
    for x, y, radius in (*boulders, (0, 0.54, 0.34)):
        c.plate(around(6, radius, x, y, turn=x + y), shade(_STONE, 0.12 * (x - y)), 0.13, height=0.12)
        c.paint([(x - 0.18, y - 0.2), (x + 0.04, y - 0.02), (x + 0.02, y + 0.22), (x - 0.03, y + 0.02)], INK)


def camp(c: Canvas) -> None:
    """A tent, a fire and a chest of gold."""
    c.plate(around(8, 0.96), shade(HIDE, -0.35), 0.03)
    c.plate(around(6, 0.56, -0.2, -0.34), TEAM, 0.42, height=0.16)
    c.disc(-0.5, 0.56, 0.2, IRON)
    c.dome(-0.5, 0.54, 0.13, FIRE)
    c.box(0.06, 0.2, 0.8, 0.62, shade(HIDE, 0.15), height=0.16)
    for x, y in (0.25, 0.38), (0.6, 0.38), (0.43, 0.33):
        c.dome(x, y, 0.13, HAZARD)
