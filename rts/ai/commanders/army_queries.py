"""What the behaviours of a commander that reads the field all ask: who is free to fight, and where things stand.

Behaviours share no state, so they tell each other what a unit is doing by its order. One that moves or patrols is
on an errand: it is retreating, scouting or raiding. The rest are the *troops*, which any of them may command.
"""

from math import fsum, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rts import Array, KnownStructures, Records, Sightings, Units, View
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import Fighters

BODY = 10.0  # the radius of an army that is together
BASE = 13.0  # an enemy this near a building is a threat to it
BATTLEFIELD = 18.0  # those this near the middle of a fight will take part in it
DOORSTEP = 22.0  # an enemy's building or work crew this near a base is an attack
LONGEST_STEP = 3.5  # a unit that is moving no further than this is still in the fight, and on no errand
_FRESH = 12.0  # seconds for which an enemy is taken to be about where it was last seen


def on_beat(me: View, seconds: float = 0.5) -> bool:
    """True once in so many seconds. A costly weight asks this first."""
    return not me.time % seconds


def distance(a: ArrayLike, b: ArrayLike) -> float:
    x, y = np.subtract(a, b).tolist()
    return sqrt(x * x + y * y)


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
    return thickest(units.position)


def thickest(places: Array) -> Array:
    tried = places[:: len(places) // 16 + 1]
    return tried[np.maximum(BODY * BODY - _squared_distances(tried, places), 0).sum(axis=1).argmax()]


def inland(me: View, start: Array | tuple[float, float], distance: float) -> Array:
    """The point that lies a distance from another, toward the middle of the map."""
    return toward(start, np.divide(me.map_size, 2), distance)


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
    """Where a beaten army should make its stand: by its towers, or else by the buildings that train more of it."""
    if towers := me.buildings.having("attack").finished:
        return toward(heart(towers), me.start, 1.5)
    works = me.buildings.having("production")
    return heart(works) if works else np.array(me.start)


def front(me: View, steps: int = 6, bases: Units | None = None) -> Array:
    """The place that is some steps along the enemy's way in, from the player's most exposed base."""
    bases = bases or me.buildings.having("dropoff") or me.buildings
    enemy = me.enemy_start
    return way_in(me, bases.closest_to(enemy).center if bases else np.array(me.start), steps)


def rear(me: View) -> Array:
    """Where an army falls back to: between the two bases that are nearest to the start."""
    return crossroads(me, me.buildings.having("dropoff").finished.closest_to(me.start, 2))


def crossroads(me: View, bases: Units) -> Array:
    """The place that covers the first base and the most exposed of these. It is atop any ramp that is near."""
    place = front(me, 6, bases)
    if len(bases) > 1 and len(way := me.path(way_in(me, np.array(me.start), 12), place)):
        place = np.array(way[len(way) // 2])
    for slope in me.ramps:
        if distance(slope.top, place) < 7 and distance(slope.top, me.start) < distance(slope.bottom, me.start):
            return toward(slope.bottom, slope.top, distance(slope.bottom, slope.top) + 3)
    return place


def way_in(me: View, base: Array, steps: int) -> Array:
    """The place that is some steps from a base, on the way to the enemy."""
    way = me.path(base, me.enemy_start)
    return np.array(way[min(steps, len(way) // 2)]) if len(way) else inland(me, base, steps)


def free_troops(me: View) -> Units:
    """The troops that are in no squad, but for transports."""
    army = me.free_army
    return army[at_command(army) & (army.cargo_room == 0)] if army else army


def at_command(units: Units) -> Array:
    """For each, whether it is free for a new order: it is not on an errand, casting or boarding."""
    order = units.order
    is_free = (order == "idle") | (order == "attack_move") | (order == "attack")
    if (is_moving := order == "move").any():
        is_free |= is_moving & (units.distance_to(units.destination) < LONGEST_STEP) & units.nearest_enemy.exists
    return np.asarray(is_free)


def hostile(me: View) -> Units:
    """The enemies in sight that belong to a player."""
    enemies = me.enemies
    return enemies[enemies.owner != ""] if enemies else enemies


def are_bases(me: View, known: KnownStructures) -> Array:
    """For each building, whether workers bring their loads to it."""
    return np.array([bool(me.prefabs[name].dropoff) for name in known.prefab.tolist()], bool)


def team_buildings(me: View) -> Units:
    return me.buildings | me.allies.having("building") if me.team_mates else me.buildings


def enemy_bases(me: View) -> float:
    """How many bases one enemy is known to have. It is taken to have the one at its start, seen or not."""
    known = me.enemy_buildings
    bases = known.position[are_bases(me, known)]
    starts = np.reshape(me.enemy_starts, (-1, 2))
    return 1 + int((~near(bases, starts, BODY)).sum()) / max(len(starts), 1)


def known_towers(me: View) -> KnownStructures:
    """The enemy's armed buildings, as they were last seen."""
    known = me.enemy_buildings
    return known[np.array([bool(me.prefabs[name].attack) for name in known.prefab.tolist()], bool)] if known else known


def opposition(me: View, place: Array, radius: float) -> list[Fighters]:
    """All that would fight at a place: the soldiers that have just been seen near it, and the towers that cover it."""
    seen = me.last_seen
    towers = known_towers(me)
    towers = towers[towers.distance_to(place) <= BASE] if towers else towers
    is_soldier = np.array([not me.prefabs[name].worker for name in seen.prefab.tolist()], bool)
    return [
        seen[is_soldier & (seen.age < _FRESH) & (seen.distance_to(place) <= radius)],
        towers[~np.isin(towers.handle, me.enemies.unfinished.handle)] if towers else towers,
    ]


def send(units: Units, goal: Array, slack: float = BODY) -> None:
    """Attack-move those that are not already there or on their way, since a new order costs a new path."""
    if units and (astray := units[~near(units.destination, goal[None], slack)]):
        astray.attack_move(goal)


def travel(me: View, units: Units, goal: Array, *, queue: bool = False) -> None:
    """Go round the known threats, without stopping to fight."""
    way = me.route(units.center, goal, avoid_threat=True, flying=bool(units.flying.all()))[1:]
    for turn, point in enumerate(way if len(way) else [goal]):
        units.move(point, queue=queue or turn > 0, together=True)


def pinged_within(me: View, seconds: float) -> bool:
    return any(ping.player == me.name and ping.age < seconds for ping in me.pings)


def damage_a_second(units: Units | Sightings | Records) -> Array:
    """For each, before armour and bonuses."""
    return units.attack_damage / np.maximum(units.attack_cooldown, 0.05)


def open_ends(me: View, ends: Array, flying: Array | bool = False) -> tuple[Array, Array]:
    """The ends of some steps, kept on the map, and for each whether a unit can be there."""
    inside = np.clip(ends, 0.5, np.subtract(me.map_size, 0.5))
    tiles = inside.astype(int)
    return inside, (me.terrain[tiles[..., 1], tiles[..., 0]] | flying) & (ends == inside).all(axis=-1)
