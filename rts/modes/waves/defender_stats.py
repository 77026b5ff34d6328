"""Takes stock of the defenders, for the director."""

import math

import numpy as np

from rts.api.units import Units
from rts.content.prefabs import Prefab
from rts.engine.ecs.table import Array
from rts.modes.waves.composition import Composition, Squad, prefabs_of
from rts.modes.waves.director import Situation
from rts.sim.core import nearby
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World


def dead_defenders(world: World) -> int:
    return int(world.players.losses[world.team_of == world.team_of[world.waves.defender]].sum())


def _strength(prefab: Prefab) -> float:
    if not prefab.attack or not prefab.health:
        return 0.0
    return math.sqrt(prefab.health.max * prefab.attack.damage / prefab.attack.cooldown)


def survey(
    world: World, muster: Composition, squads: list[Squad], sides: Array, lost: int, history: list[str]
) -> Situation:
    rows = nearby.team_rows(world, int(world.team_of[world.waves.defender]))
    prefabs = world.scene.prefabs
    defenders = Units.of_rows(world, rows, SCENARIO)
    kinds = world.units.kind[rows]
    bonus = world.catalog.bonus
    strength = np.sqrt(defenders.health * defenders.attack_damage / np.maximum(defenders.attack_cooldown, 0.05))
    force = sum(squad.count * _strength(prefabs[squad.prefab]) for squad in squads)
    nearest = np.square(defenders.position[:, None] - sides).sum(axis=2).argmin(axis=1)
    names = dict.fromkeys(name for group in muster.wave.groups for name in prefabs_of(group))
    return Situation(
        time=world.time,
        defenders=defenders,
        losses=lost / max(lost + len(rows), 1),
        strength=strength,
        force=force,
        sides=np.bincount(nearest, strength, len(sides)),
        prefabs=[prefabs[name] for name in names],
        advantage=lambda name: (bonus[world.catalog.kind(name), kinds], bonus[kinds, world.catalog.kind(name)]),
        history=list(history),
    )
