"""Shots on their way, and what they hit.

A missile follows its target. A shell, which is a shot with splash, flies to where the target stood, so it can be
dodged. Splash spares the shooter's own team. A shot lands even if its shooter has died.
"""

import numpy as np

from rts.ecs.schema import Declared, saved
from rts.ecs.table import Array
from rts.kernels import weapons
from rts.kernels.codes import HAIR, NOBODY
from rts.sim import events, health, nearby, vision
from rts.sim.nearby import Nearby
from rts.sim.powers import effect
from rts.sim.world import World


class Projectile(Declared):
    position: tuple[float, float] = saved((0.0, 0.0))
    aim: tuple[float, float] = saved((0.0, 0.0))
    target: int = saved(NOBODY)
    speed: float = saved(0.0)
    amount: float = saved(0.0)
    code: int = saved(0)
    splash: float = saved(0.0)
    source: int = saved(NOBODY)
    kind: int = saved(0, "its shooter's")
    owner: int = saved(0)


def shoot(world: World, shooters: Array, victims: Array, amounts: Array) -> None:
    """Land plain instant shots, and launch the rest. An instant one with splash arrives in this same tick."""
    units = world.units
    launched = (units.attack_projectile_speed[shooters] + units.attack_splash[shooters]).nonzero()[0]
    if len(launched):
        rows, targets = shooters[launched], victims[launched]
        speeds = units.attack_projectile_speed[rows]
        world.projectiles.add(
            len(rows),
            position=units.position.take(rows, axis=0),
            aim=units.position.take(targets, axis=0),
            target=units.handle[targets],
            speed=np.where(speeds > 0, speeds, np.inf),
            amount=amounts[launched],
            code=units.attack_damage_code[rows],
            splash=units.attack_splash[rows],
            source=units.handle[rows],
            kind=units.kind[rows],
            owner=units.owner[rows],
        )
        instant = np.ones(len(shooters), bool)
        instant[launched] = False
        shooters, victims, amounts = shooters[instant], victims[instant], amounts[instant]
    amounts = amounts * world.catalog.bonus[units.kind[shooters], units.kind[victims]]
    health.hit(
        world, victims, amounts, units.attack_damage_code[shooters], units.handle[shooters], units.owner[shooters]
    )
    if world.has_powers:
        _carry_effects(world, victims, units.handle[shooters], units.kind[shooters], units.owner[shooters])


def fly(world: World) -> None:
    shots, units = world.projectiles, world.units
    if not shots.size:
        return
    landed = world.scratch("landed", shots.size)
    if count := weapons.fly(shots.view(weapons.Missiles), units.view(weapons.Watched), shots.by_age, landed):
        landed = landed[:count]
        targets, is_shell = units.rows_of(shots.target.take(landed)), shots.splash.take(landed) > 0
        if units.size:  # a target may have changed sides
            strikes = (
                (targets >= 0) & ~is_shell & (units.team.take(targets) != world.team_of.take(shots.owner.take(landed)))
            )
            _strike(world, landed[strikes], targets[strikes])
        if len(shells := landed[is_shell]):
            _explode(world, shells)
        shots.remove(landed)


def incoming(world: World) -> Array:
    """For each unit, the damage that is in the air for it."""
    shots, units = world.projectiles, world.units
    if not len(shots):
        return np.zeros(len(units))
    targets = units.rows_of(shots.target[shots.by_age])
    flying, targets = shots.by_age[targets >= 0], targets[targets >= 0]
    amounts = _amounts(world, flying, targets)
    weapons.reduce_hits(units.view(weapons.Guards), targets, amounts, shots.code[flying])
    return np.bincount(targets, amounts, len(units)).astype(float, copy=False)


def _amounts(world: World, rows: Array, victims: Array) -> Array:
    shots = world.projectiles
    return shots.amount[rows] * world.catalog.bonus[shots.kind[rows], world.units.kind[victims]]


def _strike(world: World, rows: Array, victims: Array) -> None:
    shots = world.projectiles
    health.hit(world, victims, _amounts(world, rows, victims), shots.code[rows], shots.source[rows], shots.owner[rows])
    if world.has_powers:
        _carry_effects(world, victims, shots.source[rows], shots.kind[rows], shots.owner[rows])


def _carry_effects(world: World, victims: Array, sources: Array, kinds: Array, owners: Array) -> None:
    """A weapon's effects come from where its shooter is by now."""
    units, catalog = world.units, world.catalog
    for kind in sorted(set(kinds.tolist())):
        if catalog.prefabs[kind].attack and (effects := catalog.prefabs[kind].attack.effects):
            theirs = (kinds == kind) & (catalog.bonus[kind, units.kind[victims]] > 0)
            shooters = units.rows_of(sources[theirs])
            impacts = effect.Impacts.by(world, np.where(shooters >= 0, shooters, victims[theirs]))
            impacts = impacts._replace(source=sources[theirs], kind=kinds[theirs], owner=owners[theirs])
            impacts = impacts._replace(power=np.where(shooters >= 0, impacts.power, 1.0))
            effect.run(world, effects, impacts.onto(world, victims[theirs]))


def _explode(world: World, shells: Array) -> None:
    shots = world.projectiles
    points, radii = shots.aim.take(shells, axis=0), shots.splash[shells]
    shooters = shots.source[shells], shots.kind[shells], shots.owner[shells]
    events.record(world, "exploded", *shooters, points, vision.teams_seeing(world, points, radii), radius=radii)
    teams, radii = world.team_of[shots.owner[shells]], radii + HAIR
    for team in sorted(set(teams.tolist())):
        foes, theirs = nearby.foe_rows(world, team), (teams == team).nonzero()[0]
        if len(foes):
            reach = radii[theirs] + nearby.outer_radius(world, foes).max()
            asking, victims = Nearby(world, foes, points[theirs], reach.max()).pairs(points[theirs], reach)
            asking, nothing = theirs[asking], np.zeros(len(asking))
            caught = nearby.gaps_to(world, victims, points.take(asking, axis=0), nothing, nothing) <= radii[asking]
            _strike(world, shells[asking[caught]], victims[caught])
