"""What the behaviours of a commander that reads the field all ask: who is free to fight, and where things stand.

Behaviours share no state, so they tell each other what a unit is doing by its order. One that moves or patrols is
on an errand: it is retreating, scouting or raiding. The rest are the *troops*, which any of them may command.
"""

from math import fsum

import numpy as np
from numpy.typing import ArrayLike

from rts import Array, Units, View
from rts.ai.commanders.army import muster_point
from rts.ai.commanders.economy import toward

BODY = 10.0  # the radius of an army that is together
BASE = 13.0  # an enemy this near a building is a threat to it


def on_beat(me: View, seconds: float = 0.5) -> bool:
    """True once in so many seconds. A costly weight asks this first."""
    return not me.time % seconds


def distance(a: ArrayLike, b: ArrayLike) -> float:
    return float(np.sqrt(np.square(np.subtract(a, b)).sum()))


def near(points: Array, others: Array, radius: float) -> Array:
    """For each of the points, whether any of the others is within the radius."""
    return np.any(_squared_distances(points, others) <= radius * radius, axis=1)


def _squared_distances(points: Array, others: Array) -> Array:
    x, y = points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1]
    return x * x + y * y


def around(units: Units, point: ArrayLike | Units, radius: float) -> Units:
    """Those within the radius of a point. For a few hundred units this is quicker than `within`."""
    return units[units.distance_to(point) <= radius]


def heart(units: Units) -> Array:
    """The place where these units are thickest. Unlike their centre, it is never between two groups."""
    places = units.position
    tried = places[:: len(places) // 16 + 1]
    return tried[np.maximum(BODY * BODY - _squared_distances(tried, places), 0).sum(axis=1).argmax()]


def inland(me: View, start: Array | tuple[float, float], distance: float) -> Array:
    """The point that lies a distance from another, toward the middle of the map."""
    return toward(start, np.divide(me.map_size, 2), distance)


def troops(me: View) -> Units:
    army = me.army
    return army - army.doing("move") - army.doing("patrol")


def army_supply(me: View) -> float:
    """A quick measure of the army, with what is in training: the supply in use, less the workers'.

    In a game that has no supply, it is the number of soldiers.
    """
    used = me.supply_used
    return used - fsum(me.workers.supply.tolist()) if used else len(me.army)


def fighters(units: Units) -> Units:
    """Those that would count in a fight: not gatherers, and not foundations."""
    return units[units.get("worker", "capacity") == 0].finished


def intruders(me: View) -> Units:
    """The enemies that can do harm, and that are near one of the player's buildings."""
    if not (enemies := me.enemies):
        return enemies
    return enemies[near(enemies.position, me.buildings.position, BASE) & (enemies.armed | enemies.has("building"))]


def refuge(me: View) -> Array:
    """Where a beaten army should make its stand: by the buildings that train more of it."""
    works = me.buildings.having("production")
    return heart(works) if works else np.array(me.start)


def camp(me: View) -> Array:
    """Where the army waits: close by a lone base, and otherwise half way to the most exposed one."""
    front = muster_point(me)
    if len(me.buildings.having("dropoff")) < 2:
        return toward(front, refuge(me), 3)
    middle = (front + inland(me, refuge(me), 9)) / 2
    return middle if me.can_reach(front, middle)[0] else front
