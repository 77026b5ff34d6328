"""What a team knows of things that do not move: those that it sees, and those that it remembers.

Each answer is an array of `FIXTURE` records, oldest thing first. What is remembered may since have changed or gone.
"""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.vision.fog_filter import sees
from rts.sim.vision.kernels import known_structures as kernels


def known_structures(world: World, team: int) -> Array:
    units = world.units
    memories = world.memories
    known = np.empty(units.size + memories.size, kernels.FIXTURE)
    remembered = memories.view(kernels.Memories)
    count = kernels.list_known(world.columns, units.spawn_order, remembered, memories.spawn_order, team, known)
    return known.take(known["handle"][:count].argsort(kind="stable"))


def fields(world: World, team: int) -> Array:
    known = known_structures(world, team)
    return known.take(known["resource_left"].nonzero()[0])


def landmarks(world: World, team: int) -> Array:
    known = known_structures(world, team)
    return known.compress((known["owner"] == world.neutral) & (known["resource_left"] == 0))


def hostile(world: World, team: int) -> Array:
    known = known_structures(world, team)
    return known.take(_is_hostile(world, team)[known["owner"]].nonzero()[0])


@cached()
def _is_hostile(world: World, team: int) -> Array:
    """By player."""
    return np.array([each not in (team, len(world.teams)) for each in world.team_of.tolist()])


def known_owners(world: World, team: int) -> Array:
    """For each player, whether the team sees or remembers anything of theirs."""
    units = world.units
    memories = world.memories
    known = np.zeros(len(world.team_of), bool)
    known[units.owner[sees(team, units.seen_by)]] = True
    known[memories.owner[memories.team == team]] = True
    return known


def has_explored(world: World, team: int, points: Array) -> Array:
    if not world.scene.keys.fog:
        return np.ones(len(points), bool)
    x, y = np.minimum(points.astype(np.int64), (world.terrain.width - 1, world.terrain.height - 1)).T
    return (world.explored[team, y, x // 64] >> x % 64) & 1 == 1
