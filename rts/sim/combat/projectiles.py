"""Shots on their way, and what they hit.

A missile follows its target. A shell, which is a shot with splash, flies to where the target stood, so it can be
dodged. Splash spares the shooter's own team. A shot lands even if its shooter has died.
"""

import numpy as np
from numpy.typing import ArrayLike

from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import effect, mitigation
from rts.sim.combat.kernels import missiles
from rts.sim.combat.kernels.weapons import Shots
from rts.sim.combat.projectile_columns import Missiles
from rts.sim.core import events, nearby
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import World
from rts.sim.trees import trees
from rts.sim.vision import fog


def add(world: World, count: int, **columns: ArrayLike) -> Array:
    """Put shots in the air, and return their rows."""
    if not world.projectiles.births:
        world.wake_systems()
    return world.projectiles.add(count, **columns)


def launch(world: World, shots: Shots, count: int) -> None:
    rows = add(world, count)
    missiles.launch(world.projectiles.view(Missiles), rows, world.columns, shots)


def fly(world: World) -> Dormancy | None:
    shots = world.projectiles
    if not shots.size:
        return None if shots.births else DORMANT  # waking at every volley would cost more than it saves
    hits = world.hits
    landed = world.scratch("landed", shots.size)
    room = hits.reserve(shots.size)
    start = hits.size
    count, hits.size, has_shell = missiles.fly(
        shots.view(Missiles), shots.spawn_order, world.columns, world.team_of, world.catalog.bonus, room, start, landed
    )
    if count:
        landed = landed[:count]
        if world.uses_abilities:
            carry_effects(world, start)
        if has_shell:
            _explode(world, landed[shots.splash[landed].nonzero()[0]])
        shots.remove(landed)
    return None


def incoming(world: World) -> Array:
    """For each unit, the damage that is in the air for it, less its shields. So it may be negative."""
    shots = world.projectiles
    totals = np.zeros(world.units.size)
    if shots.size:
        missiles.sum_incoming(shots.view(Missiles), shots.spawn_order, world.columns, world.catalog.bonus, totals)
    if mitigation.has_shields(world):
        totals -= mitigation.shields(world)
    return totals


def carry_effects(world: World, start: int) -> None:
    """Land what else the weapons' hits from this one on bring. It comes from where each shooter is by now."""
    units = world.units
    catalog = world.catalog
    hits = world.hits.columns
    added = slice(start, world.hits.size)
    victims = hits.victims[added]
    sources = hits.sources[added]
    kinds = hits.kinds[added]
    owners = hits.owners[added]
    for kind in sorted(catalog.weapon_effects.keys() & kinds.tolist()):
        theirs = (kinds == kind) & (catalog.bonus[kind, units.kind[victims]] > 0)
        shooters = units.rows_of(sources[theirs])
        impacts = effect.Impacts.by(world, np.where(shooters >= 0, shooters, victims[theirs]))
        impacts = impacts._replace(source=sources[theirs], kind=kinds[theirs], owner=owners[theirs])
        impacts = impacts._replace(power=np.where(shooters >= 0, impacts.power, 1.0))
        effect.run(world, catalog.weapon_effects[kind], impacts.onto(world, victims[theirs]))


def _strike(world: World, rows: Array, victims: Array) -> None:
    shots = world.projectiles.view(Missiles)
    hits = world.hits
    start = world.hits.size
    missiles.strike(shots, rows, world.columns, victims, world.catalog.bonus, hits.reserve(len(rows)), start)
    hits.size += len(rows)
    if world.uses_abilities:
        carry_effects(world, start)


@cached()
def _lobbing_kinds(world: World) -> Array:
    return np.array([bool(prefab.attack and prefab.attack.lobs) for prefab in world.catalog.prefabs])


def _explode(world: World, shells: Array) -> None:
    shots = world.projectiles
    points = shots.aim.take(shells, axis=0)
    radii = shots.splash[shells]
    shooters = shots.source[shells], shots.kind[shells], shots.owner[shells]
    events.record(world, "exploded", *shooters, points, fog.teams_seeing(world, points, radii), radius=radii)
    if len(world.obstacles) and (is_lobbed := _lobbing_kinds(world)[shots.kind[shells]]).any():
        trees.fell(world, points[is_lobbed], radii[is_lobbed])
    teams = world.team_of[shots.owner[shells]]
    radii = radii + POSITION_EPSILON
    for team in sorted(set(teams.tolist())):
        (foes, girth), theirs = nearby.foes(world, team, seen=False), (teams == team).nonzero()[0]
        asking, victims = foes.pairs(points.take(theirs, axis=0), radii[theirs] + girth, bounded=True)
        if len(victims):
            asking, nothing = theirs[asking], np.zeros(len(asking))
            caught = nearby.gaps_to(world, victims, points.take(asking, axis=0), nothing, nothing) <= radii[asking]
            _strike(world, shells[asking[caught]], victims[caught])
