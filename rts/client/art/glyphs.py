"""Symbols for orders and resources. Each fits between -1 and 1."""

from rts.client.art.canvas import Canvas, around, mirrored
from rts.client.art.palette import BONE, CRYSTAL, FIRE, GLASS, HAZARD, HEALING, IRON, PLATE, STEEL, WHITE, Colour

_RED = (232, 72, 60)
_WOOD = (176, 124, 72)


def move(c: Canvas) -> None:
    c.plate(mirrored((0.86, 0), (0.08, 0.7), (0.08, 0.27), (-0.82, 0.27)), HEALING)


def attack(c: Canvas) -> None:
    c.disc(0, 0, 0.68, _RED)
    c.disc(0, 0, 0.4, IRON)
    for x, y in around(4, 0.88, turn=0):
        c.rod((x * 0.3, y * 0.3), (x, y), 0.15, WHITE)


def stop(c: Canvas) -> None:
    c.plate(around(8, 0.88), _RED, 0.1)
    c.stripe(-0.3, -0.3, 0.3, 0.3, WHITE)


def hold(c: Canvas) -> None:
    _shield(c)
    for x in -0.28, 0.08:
        c.stripe(x, -0.36, x + 0.2, 0.28, IRON)


def patrol(c: Canvas) -> None:
    arrow = mirrored((0.84, 0), (0.3, 0.42), (0.3, 0.15), (-0.66, 0.15))
    for side in -1, 1:
        c.plate([(x * side, y - 0.42 * side) for x, y in arrow], GLASS, 0.05)


def repair(c: Canvas) -> None:
    c.rod((-0.7, 0.7), (0.2, -0.2), 0.3, STEEL)
    jaw = [(-0.06, -0.56), (0.24, -0.84), (0.56, -0.84), (0.28, -0.5), (0.5, -0.28), (0.84, -0.56)]
    c.plate([*jaw, (0.84, -0.24), (0.56, 0.06), (0.1, 0.06), (-0.06, -0.1)], PLATE)


def gather(c: Canvas) -> None:
    c.plate(around(4, 0.38, 0.48, 0.5, turn=0), CRYSTAL, 0.14)
    c.rod((-0.74, 0.74), (0.4, -0.4), 0.2, _WOOD)
    c.plate([(-0.56, -0.78), (0.1, -0.78), (0.5, -0.5), (0.78, -0.1), (0.82, 0.24), (0.22, -0.34)], PLATE)


def rally(c: Canvas) -> None:
    c.plate([(-0.45, -0.78), (0.8, -0.34), (-0.45, 0.14)], HAZARD)
    c.rod((-0.52, -0.86), (-0.52, 0.86), 0.16, PLATE)


def cancel(c: Canvas) -> None:
    quarter = [0.3 + 0j, 0.8 + 0.5j, 0.5 + 0.8j]
    corners = [corner * 1j**turn for turn in range(4) for corner in quarter]
    c.plate([(corner.real, corner.imag) for corner in corners], _RED)


def build(c: Canvas) -> None:
    c.rod((-0.72, 0.72), (0.3, -0.3), 0.22, _WOOD)
    c.rod((-0.14, -0.68), (0.68, 0.14), 0.5, PLATE)


def research_weapons(c: Canvas) -> None:
    c.rod((-0.76, 0.76), (-0.3, 0.3), 0.18, _WOOD)
    c.plate([(-0.48, 0.22), (0.42, -0.7), (0.8, -0.8), (0.7, -0.42), (-0.22, 0.48)], WHITE, 0.12)
    c.rod((-0.66, 0.04), (-0.04, 0.66), 0.16, FIRE)
    _upgrade(c)


def research_armour(c: Canvas) -> None:
    _shield(c)
    c.paint([(0, -0.56), (0.42, -0.42), (0.38, 0.14), (0, 0.54), (-0.38, 0.14), (-0.42, -0.42)], GLASS)
    _upgrade(c)


def research(c: Canvas) -> None:
    c.plate([(y, x) for x, y in mirrored((-0.74, 0.22), (-0.2, 0.22), (0.62, 0.72), (0.82, 0.6))], WHITE)
    c.paint([(-0.32, 0.14), (0.32, 0.14), (0.6, 0.62), (0.54, 0.72), (-0.54, 0.72), (-0.6, 0.62)], HEALING)
    c.box(-0.32, -0.86, 0.32, -0.7, STEEL)


def credits(c: Canvas) -> None:
    c.plate([(0, -0.86), (0.58, -0.36), (0.58, 0.36), (0, 0.86), (-0.58, 0.36), (-0.58, -0.36)], CRYSTAL, 0.26)


def resource(c: Canvas) -> None:
    """Any resource besides credits. It is white, to be tinted."""
    c.plate(around(6, 0.8, 0, 0), WHITE, 0.26)


def supply(c: Canvas) -> None:
    for x, y in (-0.44, 0.42), (0.44, 0.42), (0, -0.42):
        c.box(x - 0.38, y - 0.36, x + 0.38, y + 0.36, HAZARD, bevel=0.1)
        c.stripe(x - 0.07, y - 0.36, x + 0.07, y, _WOOD)


def stance(c: Canvas) -> None:
    _shield(c)
    c.plate([(0, -0.62), (0.17, -0.36), (0.17, 0.2), (-0.17, 0.2), (-0.17, -0.36)], _RED, 0)
    c.stripe(-0.36, 0.16, 0.36, 0.3, IRON)
    c.stripe(-0.08, 0.3, 0.08, 0.56, IRON)


def loose(c: Canvas) -> None:
    _troop(c, (-0.6, -0.4), (0.12, -0.62), (0.64, 0), (-0.08, 0.1), (-0.56, 0.58), (0.4, 0.64))


def line(c: Canvas) -> None:
    _troop(c, (-0.7, 0), (-0.23, 0), (0.23, 0), (0.7, 0))


def box(c: Canvas) -> None:
    _troop(c, *((x, y) for x in (-0.58, 0, 0.58) for y in (-0.58, 0, 0.58)))


def wedge(c: Canvas) -> None:
    _troop(c, (0, -0.56), (-0.32, 0), (0.32, 0), (-0.64, 0.56), (0, 0.56), (0.64, 0.56))


def together(c: Canvas) -> None:
    for y in -0.58, 0, 0.58:
        c.plate([(x, y + dy) for x, dy in mirrored((0.76, 0), (0.3, 0.27), (0.3, 0.11), (-0.7, 0.11))], HAZARD, 0.04)


def danger(c: Canvas) -> None:
    c.plate([(0, -0.86), (0.9, 0.72), (-0.9, 0.72)], _RED, 0.06)
    c.stripe(-0.1, -0.36, 0.1, 0.22, WHITE)
    c.stripe(-0.1, 0.36, 0.1, 0.56, WHITE)


def skull(c: Canvas) -> None:
    c.box(-0.42, 0.2, 0.42, 0.86, BONE, cut=0.1)
    c.plate(around(8, 0.8, 0, -0.16), BONE)
    for side in -1, 1:
        c.disc(0.32 * side, -0.1, 0.17, _RED)
        c.stripe(0.14 * side - 0.04, 0.6, 0.14 * side + 0.04, 0.86, IRON)


def tick(c: Canvas) -> None:
    c.plate([(-0.88, 0.1), (-0.56, -0.22), (-0.24, 0.12), (0.56, -0.76), (0.9, -0.44), (-0.24, 0.78)], HEALING)


def target(c: Canvas) -> None:
    for radius, colour in (0.84, _RED), (0.56, WHITE), (0.28, _RED):
        c.disc(0, 0, radius, colour)


def heart(c: Canvas) -> None:
    half = [(0.3, -0.74), (0.66, -0.74), (0.9, -0.42), (0.84, 0.0)]
    c.plate([(0, -0.42), *half, (0, 0.86), *((-x, y) for x, y in reversed(half))], _RED)


def _troop(c: Canvas, *places: tuple[float, float]) -> None:
    for x, y in places:
        c.disc(x, y, 0.22, GLASS)


def board(c: Canvas) -> None:
    _hold(c)
    _arrow(c, 0.36, -0.86, HEALING)


def load(c: Canvas) -> None:
    _hold(c)
    _arrow(c, 0.36, -0.86, GLASS)


def unload(c: Canvas) -> None:
    _hold(c)
    _arrow(c, -0.9, 0.34, HAZARD)


def _hold(c: Canvas) -> None:
    """An open box, seen from the side."""
    inside = [(0.54, 0), (0.54, 0.56), (-0.54, 0.56), (-0.54, 0)]
    c.plate([(-0.82, 0), (-0.82, 0.84), (0.82, 0.84), (0.82, 0), *inside], PLATE, 0.05)


def _arrow(c: Canvas, tip: float, tail: float, colour: Colour) -> None:
    """An upright arrow."""
    neck = tip + 0.45 * (tail - tip)
    c.plate([(y, x) for x, y in mirrored((tip, 0), (neck, 0.44), (neck, 0.17), (tail, 0.17))], colour, 0.05)


def _shield(c: Canvas) -> None:
    c.plate([(0, -0.84), (0.7, -0.62), (0.62, 0.26), (0, 0.86), (-0.62, 0.26), (-0.7, -0.62)], PLATE, 0.11)


def _upgrade(c: Canvas) -> None:
    c.plate([(0.52 + y, 0.5 - x) for x, y in mirrored((0.42, 0), (0, 0.36), (0, 0.15), (-0.36, 0.15))], HEALING, 0)


PAINTERS = {
    painter.__name__: painter
    for painter in (
        *(move, attack, stop, hold, patrol, repair, gather, rally, cancel, build, board, load, unload),
        *(stance, loose, line, box, wedge, together, target, heart),
        *(research_weapons, research_armour, research, credits, resource, supply, danger, skull, tick),
    )
}
