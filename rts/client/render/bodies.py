"""Units and buildings: what the caller says about them, and the rows that show it."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rts.client.art.atlas import BUILDING_REACH, IS_FIXED, IS_ORGANIC, IS_PICTURE, NO_GUN, SHAPES
from rts.client.art.palette import CRYSTAL, HAZARD, VAPOUR
from rts.client.render.rows import ALPHA, EXTRA, KIND, NO_ROWS, PHASE, SIZE, TINT, A, B, Mark, Rows, View, rows
from rts.client.render.sprite_rows import (
    CARGO,
    COCOON,
    GUN,
    PLINTH,
    RICH_FIELD,
    RING,
    SCAFFOLD,
    TINTS,
    TURRET,
    UNIT_SCALE,
    VENT,
    is_field,
    sprite_rows,
)
from rts.engine.ecs.table import Array


class Selected(IntEnum):
    """Whether a body is selected, and whose it is."""

    NO = 0
    OWN = 1
    ENEMY = 2
    NEUTRAL = 3


SPRITE_ZOOM = 13.0  # pixels a tile; below it, bodies are plain marks with no bars
LEAST_DOT = 2.6  # pixels

_SELECTION_TINTS = np.array([(0, 0, 0, 0), (0.55, 1, 0.6, 0.75), (1, 0.3, 0.25, 1), (1, 0.9, 0.3, 1)], np.float32)
_HEALTH_TINTS = np.array([(1, 0.26, 0.2, 1), (1, 0.82, 0.22, 1), (0.38, 0.95, 0.36, 1)], np.float32)  # by thirds
_MARKS = np.where(IS_FIXED, Mark.SQUARE, Mark.DOT).astype(np.float32)  # by shape
_MARKS[[SHAPES.index("worker"), SHAPES.index("grub")]] = Mark.HOOP
_PROGRESS_TINT = (0.45, 0.85, 1, 1)
_SHIELD_TINT = (0.75, 0.95, 1, 1)
_MANA_TINT = (0.3, 0.5, 1, 1)
_FIELD_TINT = np.array((*CRYSTAL, 255)) / 255
_VENT_TINT = np.array((*VAPOUR, 255)) / 255
_RICH_FIELD_TINT = np.array((*HAZARD, 255)) / 255
_MOST_FULL_BARS = 4  # in a larger selection only the hurt have bars, so that they stand out
_MOST_RINGS = 200  # a larger selection is lit up, and has rings only at its rim
_RIM = 1.5  # tiles
_SHEEN = 0.16
_EMPTY_FIELD = 0.45  # its size, as a share of a full one's
_ALTITUDE = (0.5, 0.8)  # how far a flyer's shadow falls, in tiles
_FLASH = 0.45
_REMEMBERED = -0.5
_OVERHANG = 2.2  # how far a sprite reaches, in radii
_SHADOW_REACH = 1.2  # how far its shadow reaches beyond that, in tiles


@dataclass(frozen=True)
class Bodies:
    """What to draw, a row a body. Each column after `colour` may be one value for all, or be left out."""

    position: Array  # (n, 2) in tiles, already interpolated
    facing: Array  # (n, 2) unit vectors; of buildings, only a gun turns
    radius: Array  # half the side, for a building
    shape: Array  # its number in the atlas
    colour: Array  # an index in `art.PLAYER_COLOURS`, or `art.NEUTRAL`
    health: Array | float = 1.0  # a fraction; below 1 it shows a bar
    built: Array | float = 1.0  # below 1, a scaffold fills in
    progress: Array | float = -1.0  # from 0 to 1 it shows a bar, for training or research
    fullness: Array | float = 1.0  # a field shrinks with it
    carrying: Array | bool = False
    selected: Array | int = Selected.NO
    remembered: Array | bool = False  # under fog: dimmed, and with no bars
    hit: Array | float = 0.0  # a white flash, from 0 to 1
    flying: Array | bool = False
    mana: Array | float = -1.0  # from 0 to 1 it shows a bar, and health always does
    shield: Array | float = -1.0  # from 0 to 1 it shows a bar over the health's, and below 1 health shows too
    opacity: Array | float = 1.0
    gun: Array | int = NO_GUN  # the number in the atlas of a drawn building's parts that turn

    def __post_init__(self) -> None:
        count = len(self.position)
        for field in fields(self):
            shape = np.shape(getattr(self, field.name))
            wanted = (count, 2) if field.name in ("position", "facing") else (count,)
            if shape != wanted and (shape or field.name in ("position", "facing", "radius", "shape", "colour")):
                raise ValueError(f"Bodies.{field.name} has the shape {shape}, and needs {wanted}.")

    def moved(self, **columns: Array) -> "Bodies":
        """With other values in some columns, which are not checked again."""
        moved = object.__new__(Bodies)
        vars(moved).update(vars(self), **columns)
        return moved

    def within(self, view: View) -> "Bodies":
        """Those that may touch the view, with every column a full array."""
        in_view = np.flatnonzero(view.shows(self.position, self.radius * _OVERHANG + _SHADOW_REACH))
        columns = {name: np.asarray(column) for name, column in vars(self).items()}
        picked = {
            name: each.take(in_view, 0) if each.ndim else np.full(len(in_view), each) for name, each in columns.items()
        }
        return self.moved(**picked)


class Layers(NamedTuple):
    """Sprite rows, from the lowest layer to the highest."""

    buildings: Rows
    walkers: Rows
    flyers: Rows


def sprite_layers(bodies: Bodies) -> Layers:
    """The sprites of bodies that came from `Bodies.within`."""
    body = sprite_rows(bodies.position, bodies.facing, bodies.radius, bodies.shape, bodies.colour)
    body[:, PHASE] = bodies.built
    body[:, ALPHA] = bodies.opacity
    sheen = np.not_equal(bodies.selected, 0) * _SHEEN if np.count_nonzero(bodies.selected) > _MOST_RINGS else 0
    body[:, EXTRA] = np.where(bodies.remembered, _REMEMBERED, np.maximum(np.multiply(bodies.hit, _FLASH), sheen))
    crystals = np.flatnonzero(is_field(bodies.shape))
    body[crystals, SIZE] *= _EMPTY_FIELD + (1 - _EMPTY_FIELD) * np.take(bodies.fullness, crystals)

    def parts(cell: Array | int, where: Array) -> Rows:
        if not len(which := where.nonzero()[0]):
            return NO_ROWS
        part = sprite_rows(
            bodies.position[which], bodies.facing[which], bodies.radius[which], cell, bodies.colour[which]
        )
        part[:, EXTRA] = body[which, EXTRA]
        part[:, ALPHA] = body[which, ALPHA]
        return part

    body = np.ascontiguousarray(body)
    fixed = IS_FIXED[bodies.shape]
    finished = body[:, PHASE] >= 1
    flying = np.logical_and(bodies.flying, ~fixed)
    walking = ~(fixed | flying)
    organic = IS_ORGANIC[bodies.shape]
    scaffolds = parts(SCAFFOLD, fixed & ~finished & ~organic)
    cocoons = parts(COCOON, fixed & ~finished & organic)
    guns = parts(GUN, (bodies.shape == TURRET) & finished)
    has_gun = (bodies.gun != NO_GUN) & finished
    drawn_guns = parts(np.compress(has_gun, bodies.gun), has_gun)
    if len(drawn_guns):
        drawn_guns[:, SIZE] = BUILDING_REACH * bodies.radius[has_gun]
    pictured = IS_PICTURE[bodies.shape]
    plinths, rings, halos = (
        parts(cell, pictured & where) for cell, where in ((PLINTH, fixed & finished), (RING, walking), (RING, flying))
    )
    flyers = body.compress(flying, axis=0)
    shadows = flyers.copy()
    shadows[:, A] += _ALTITUDE
    shadows[:, EXTRA] = -1
    shadows[:, ALPHA] *= 0.3
    return Layers(
        np.concatenate((scaffolds, cocoons, plinths, body.compress(fixed, axis=0), guns, drawn_guns)),
        np.concatenate((rings, body.compress(walking, axis=0), parts(CARGO, np.logical_and(bodies.carrying, walking)))),
        np.concatenate((shadows, halos, flyers, parts(CARGO, np.logical_and(bodies.carrying, flying)))),
    )


def dots(bodies: Bodies, view: View, least: float) -> Rows:
    """Team-coloured marks, at least `least` pixels in radius, for when sprites would be too small to read.

    Buildings are squares, aircraft triangles, workers hoops and other units dots.
    """
    fixed = IS_FIXED[bodies.shape]
    size = np.maximum(bodies.radius + 0.5 * view.pixel, (least + fixed) * view.pixel)
    batch = rows(bodies.position, size=size, kind=_MARKS.take(bodies.shape), tint=TINTS.take(bodies.colour, axis=0))
    if np.any(bodies.flying):
        flyers = np.flatnonzero(bodies.flying & ~fixed)
        batch[flyers, KIND] = Mark.WING
        batch[flyers, SIZE] *= 1.6
    # Fields are diamonds, so as not to pass for a cyan player's buildings. A mark lies along b - a.
    crystals = np.flatnonzero(is_field(bodies.shape))
    batch[crystals, TINT] = _FIELD_TINT
    batch[bodies.shape == VENT, TINT] = _VENT_TINT
    batch[bodies.shape == RICH_FIELD, TINT] = _RICH_FIELD_TINT
    batch[crystals, B] += 0.01
    batch[crystals, SIZE] *= 0.8
    if np.any(bodies.remembered):
        batch[np.flatnonzero(np.broadcast_to(bodies.remembered, len(batch))), TINT] *= (0.6, 0.6, 0.6, 1)
    return batch


class MovingDots:
    """`dots`, for bodies of which only the positions have changed since the last frame, as is usual."""

    _made_of: tuple[Bodies, float] | None = None

    def of(self, bodies: Bodies, view: View, least: float) -> Rows:
        if not self._made_of or self._made_of[1] != view.pixel or not _differ_only_in_place(self._made_of[0], bodies):
            self._made_of = (bodies, view.pixel)
            self._rows = np.ascontiguousarray(dots(bodies, view, least))
            self._ends = self._rows.view(np.complex64)[:, :2].T  # a point as one number is copied ten times as fast
            self._spans = self._ends[1] - self._ends[0]
        else:
            self._ends[0] = np.ascontiguousarray(bodies.position, float).view(complex)[:, 0]
            np.add(self._ends[0], self._spans, out=self._ends[1])
        return self._rows


def _differ_only_in_place(one: Bodies, other: Bodies) -> bool:
    return all(column is getattr(other, name) for name, column in vars(one).items() if name != "position")


def selection_marks(bodies: Bodies, view: View) -> Rows:
    """A ring round each selected unit, and brackets round each selected building."""
    if not np.count_nonzero(bodies.selected):
        return NO_ROWS
    selected = np.broadcast_to(bodies.selected, len(bodies.position))
    which = np.flatnonzero(selected)
    if len(which) > _MOST_RINGS:
        which = which[_on_the_rim(bodies.position[which])]
    fixed = IS_FIXED[bodies.shape[which]]
    radius = bodies.radius[which]
    size = np.maximum(np.where(fixed, radius, radius * UNIT_SCALE), 2 * view.pixel) + 4 * view.pixel
    tint = _SELECTION_TINTS.take(selected[which], axis=0)
    return rows(bodies.position.take(which, axis=0), size=size, kind=Mark.RING + fixed, tint=tint)


def _on_the_rim(points: Array) -> Array:
    """Which points of a crowd have an empty square next to their own. Rings within it would mostly be covered."""
    squares = np.floor(points / _RIM).astype(np.intp)
    x, y = (squares - squares.min(axis=0) + 1).T
    taken = np.zeros((x.max() + 2, y.max() + 2), bool)
    taken[x, y] = True
    return ~(taken[x - 1, y] & taken[x + 1, y] & taken[x, y - 1] & taken[x, y + 1])


def bars(bodies: Bodies, view: View) -> Rows:
    """Health above selected and hurt bodies, under it mana, and then the progress of whatever they are at."""
    seen = np.logical_not(bodies.remembered)
    selected = bodies.selected if np.count_nonzero(bodies.selected) <= _MOST_FULL_BARS else False
    has_mana = np.greater_equal(bodies.mana, 0)
    has_shield = np.greater_equal(bodies.shield, 0)
    is_hurt = np.less(bodies.health, 1) | (has_shield & np.less(bodies.shield, 1))
    wanted = (np.logical_or(selected, is_hurt) | has_mana) & seen & ~is_field(bodies.shape)
    progress = np.where(np.less(bodies.built, 1), bodies.built, bodies.progress)
    half = min(max(round(0.06 / view.pixel * 2) / 2, 2), 4) * view.pixel

    def bar(where: Array, values: Array | float, drop: Array | float) -> Rows:
        if not len(which := where.nonzero()[0]):
            return NO_ROWS
        radius = bodies.radius.take(which)
        batch = rows(bodies.position.take(which, axis=0), size=half, kind=Mark.BAR, phase=np.take(values, which))
        left = batch[:, 0]
        y = batch[:, 1]
        right = batch[:, 2]
        width = np.maximum(radius * 0.9, 0.4) - half
        left -= width
        right += width
        y -= radius + 0.22 + 2 * half - (drop[which] if isinstance(drop, np.ndarray) else drop)
        # On whole pixels, or the thin border would shimmer as the body moves.
        y[:] = np.rint((y - half - view.top) / view.pixel) * view.pixel + view.top + half
        batch[:, 3] = y
        return batch

    step = 2 * half - view.pixel
    health = bar(wanted, bodies.health, -step * has_mana)
    health[:, TINT] = _HEALTH_TINTS.take((health[:, PHASE] * 3).astype(np.intp), axis=0, mode="clip")
    work = bar((progress >= 0) & seen, progress, step)
    work[:, TINT] = _PROGRESS_TINT
    if has_mana.any():
        mana = bar(has_mana, bodies.mana, 0)
        mana[:, TINT] = _MANA_TINT
        work = np.concatenate((mana, work))
    if has_shield.any():
        shield = bar(wanted & has_shield, bodies.shield, -step * (1 + has_mana))
        shield[:, TINT] = _SHIELD_TINT
        work = np.concatenate((shield, work))
    return np.concatenate((health, work)) if len(work) else health
