"""A match's units as a scene's `units`: a line for each compact group, and for each unit that stands apart."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from rts.engine.ecs.table import Array
from rts.match.game import Game
from rts.match.sandbox.tunables import owner_of_brain
from rts.sim.orders.kinds import ATTACK_MOVE, ESCORT, PLAYER_LAYER

_LOOSENESS = 1.4  # a group reaches no further from its middle than this many radii, times the root of its count


def census(game: Game) -> tuple[list[dict[str, object]], dict[str, dict[str, object]]]:
    """The lines, and a prefab for each kind of unit that has another's brain.

    The units that waves and scripts spawned are left out, because the scene will spawn them again.
    """
    world = game.world
    units = game.world.units
    lines = []
    prefabs = {}
    rows = units.spawn_order[(units.wave[units.spawn_order] == 0) & ~units.is_from_script[units.spawn_order]]
    is_marching = np.isin(units.order_kind[rows, PLAYER_LAYER], (ATTACK_MOVE, ESCORT))
    goals = np.where(is_marching[:, None], np.rint(units.order_group_goal[rows, PLAYER_LAYER]), -1).astype(int)
    traits = np.column_stack((units.owner[rows], units.kind[rows], units.mind_brain[rows], units.tag[rows], goals))
    sorts, sort_of = np.unique(traits, axis=0, return_inverse=True)
    for sort, (owner, kind, brain, tag, *goal) in enumerate(sorts.tolist()):
        prefab = world.catalog.prefabs[kind]
        lender = owner_of_brain(game, kind, brain)
        name = prefab.name
        if lender != (name if prefab.brain else None):
            name = f"{name}_as_{lender}" if lender else f"mindless_{name}"
            while name in game.prefabs:
                name += "_"
            prefabs[name] = {"extends": prefab.name, "brain": _brain(game, prefab.name, lender)}
        points = units.position[rows[sort_of.ravel() == sort]]
        for group in points[:, None] if prefab.building else _groups(points, prefab.body.radius):
            line = {
                "prefab": name,
                "player": None if owner == world.neutral else game.players[owner],
                "count": len(group) if len(group) > 1 else None,
                "at": spot(game, group.mean(axis=0)),
                "tag": world.tags[tag] or None,
                "attack_move": spot(game, goal) if goal[0] >= 0 else None,
            }
            lines.append({key: value for key, value in line.items() if value is not None})
    return lines, prefabs


def spot(game: Game, point: Array | Sequence[float]) -> str | list[float]:
    """The name of the place that is there, or else the point, to a tenth of a tile."""
    named = (name for name, at in game.places.items() if math.dist(at, point) < 0.1)
    return next(named, None) or [round(float(part), 1) for part in point]


def _groups(points: Array, radius: float) -> Iterator[Array]:
    """A crowd that is not compact is cut across its length, at the widest gap of its middle half."""
    waiting = [points]
    while waiting:
        crowd = waiting.pop()
        reach = np.hypot(*(crowd - crowd.mean(axis=0)).T).max()
        if len(crowd) == 1 or (len(crowd) > 3 and reach <= _LOOSENESS * radius * math.sqrt(len(crowd))):
            yield crowd
            continue
        along = crowd[:, np.ptp(crowd, axis=0).argmax()]
        crowd = crowd[along.argsort(kind="stable")]
        gaps = np.diff(np.sort(along))
        edge = 0 if gaps.max() > 4 * radius else len(gaps) // 4  # a true gap is cut wherever it is
        cut = edge + int(gaps[edge : len(gaps) - edge].argmax()) + 1
        waiting += crowd[cut:], crowd[:cut]


def _brain(game: Game, prefab: str, lender: str | None) -> dict[str, object] | Literal[False]:
    """The table that turns one prefab's brain into another's, when it is laid over that."""
    own = game.prefabs[prefab].brain
    lent = game.prefabs[lender].brain if lender else None
    if not lent:
        return False
    inherited = {part.name: part.settings for part in (own.parts if own else ())}
    whole = lent.as_data()
    table = {"behaviours": whole["behaviours"], "think_every": lent.think_every}
    for part in lent.parts:
        if keys := dict.fromkeys([*part.settings, *inherited.get(part.name, ())]):
            table[part.name] = {key: whole[part.name][key] for key in keys if key in whole[part.name]}
    return table
