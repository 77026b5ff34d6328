"""What one team may be shown of a frame. Everything drawn or clicked comes through this filter.

Rows are put in the order of their handles, because a frame's own order depends on who has died under the fog.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.render import Bodies, Selected
from rts.engine.ecs.table import Array
from rts.match.frame import Frame, LastSeenRows, Missiles, StatusFlag
from rts.sim.vision.fog_filter import sees

FogArrays = tuple[Array, Array] | None
"""Which tiles are visible, and which explored, each as (height, width). None is no fog."""

NO_PROGRESS = NO_SHIELD = -1.0


class VisibleUnits(NamedTuple):
    """The bodies that a team sees or remembers, by ascending handle."""

    handle: Array
    kind: Array
    owner: Array
    position: Array
    facing: Array
    health: Array
    """A fraction, and 1 for what is remembered or cannot be hurt."""
    built: Array
    progress: Array
    amount: Array
    remembered: Array
    mana: Array
    level: Array
    signs: Array
    shield: Array
    """A fraction, or `NO_SHIELD`."""
    cloaked: Array

    def rows_of(self, handles: Array) -> Array:
        """The rows of these handles. Those that are not visible are left out."""
        rows, found = match(self.handle, handles)
        return rows[found]


def match(ascending: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted handle is among sorted ones, and whether it is there at all."""
    if len(ascending) == len(wanted) and (found := ascending == wanted).all():  # as it is from most ticks to the next
        return np.arange(len(wanted)), found
    rows = ascending.searchsorted(wanted)
    return rows, ascending.take(rows, mode="clip") == wanted if len(ascending) else np.zeros(len(wanted), bool)


def some(rows: Array, most: int) -> Array:
    """An evenly spread sample of limited size."""
    return rows[:: max(-(-len(rows) // most), 1)]


def visible_to(team: int | None, frame: Frame, visuals: PrefabVisuals) -> VisibleUnits:
    units = frame.units
    memories = frame.memories
    health = np.divide(units.health, units.max_health, out=np.ones(len(units.health)), where=units.max_health > 0)
    is_told = (units.progress > 0) & (team is None or visuals.team[units.owner] == team)
    progress = np.where(is_told, units.progress, NO_PROGRESS)
    present = units.handle, units.kind, units.owner, units.position, units.facing, health, units.built, progress
    shield = np.divide(units.shield, units.max_shield, out=np.full(len(health), NO_SHIELD), where=units.max_shield > 0)
    powers = units.mana, units.level, units.signs, shield, units.cloaked
    now = VisibleUnits(*present, units.amount, np.zeros(len(health), bool), *powers)
    rows = np.flatnonzero(sees(team, units.seen_by) & (units.signs & StatusFlag.HIDDEN.value == 0))
    if count := len(recalled := np.flatnonzero(memories.team == (-1 if team is None else team))):
        old = LastSeenRows._make(column[recalled] for column in memories)
        past = old.handle, old.kind, old.owner, old.position, np.tile((1.0, 0.0), (count, 1)), np.ones(count), old.built
        no_powers = *np.zeros((3, count), np.uint8), np.full(count, NO_SHIELD), np.zeros(count, bool)
        then = VisibleUnits(*past, np.full(count, NO_PROGRESS), old.amount, np.ones(count, bool), *no_powers)
        now = VisibleUnits._make(map(np.concatenate, zip(now, then, strict=True)))
        rows = np.concatenate((rows, len(health) + np.arange(count)))
    rows = rows[now.handle[rows].argsort(kind="stable")]
    return VisibleUnits._make(column.take(rows, axis=0) for column in now)


def bodies_of(visible_units: VisibleUnits, visuals: PrefabVisuals, team: int | None, selected: Array) -> Bodies:
    """What to draw of them for a team. `selected` holds handles."""
    marks = np.zeros(len(visible_units.handle), np.int8)
    chosen = visible_units.rows_of(selected)
    is_friend = team is None or visuals.team[visible_units.owner[chosen]] == team
    sides = np.where(is_friend, Selected.OWN, Selected.ENEMY)
    marks[chosen] = np.where(visible_units.owner[chosen] == visuals.nobody, Selected.NEUTRAL, sides)
    full = visuals.amount[visible_units.kind]
    return Bodies(
        visible_units.position,
        visible_units.facing,
        visuals.radius[visible_units.kind],
        visuals.shape[visible_units.kind],
        visuals.colour[visible_units.owner],
        health=visible_units.health,
        built=visible_units.built,
        progress=visible_units.progress,
        fullness=np.divide(visible_units.amount, full, out=np.ones(len(full)), where=full > 0),
        carrying=(visible_units.amount > 0) & (full == 0),
        selected=marks,
        remembered=visible_units.remembered,
        flying=visuals.flying[visible_units.kind],
        mana=np.where(visible_units.signs & StatusFlag.HAS_MANA.value, visible_units.mana, -1.0),
        shield=visible_units.shield,
        gun=visuals.gun[visible_units.kind],
    )


def missiles_over(visible: Array | None, missiles: Missiles) -> Missiles:
    """The projectiles over tiles that are in sight, by ascending handle."""
    rows = missiles.handle.argsort()
    if visible is not None:
        x, y = np.clip(missiles.position[rows].astype(int), 0, np.subtract(visible.shape[::-1], 1)).T
        rows = rows[visible[y, x]]
    return Missiles._make(column.take(rows, axis=0) for column in missiles)


def body_at(visible_units: VisibleUnits, visuals: PrefabVisuals, point: ArrayLike, slack: float) -> int | None:
    """The row under a point, or the nearest within `slack` tiles. Flyers are above walkers, and those above roofs."""
    away = np.abs(visible_units.position - point)
    fixed = visuals.is_building[visible_units.kind]
    gaps = np.where(fixed, away.max(axis=1), np.hypot(*away.T)) - visuals.radius[visible_units.kind]
    if not len(rows := np.flatnonzero(gaps <= slack)):
        return None
    height = np.where(gaps[rows] <= 0, 1 + visuals.flying[visible_units.kind[rows]] + ~fixed[rows], 0)
    return int(rows[np.lexsort((gaps[rows], -height))[0]])


def bodies_in(visible_units: VisibleUnits, visuals: PrefabVisuals, corner: ArrayLike, opposite: ArrayLike) -> Array:
    """The rows that a box touches."""
    radius = visuals.radius[visible_units.kind, None]
    low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
    return np.flatnonzero(
        ((visible_units.position + radius >= low) & (visible_units.position - radius <= high)).all(axis=1)
    )
