"""What a team knows of things that do not move: those that it sees, and those that it remembers.

Each answer is an array of `FIXTURE` records, oldest thing first. What is remembered may since have changed or gone.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core.world import World
from rts.sim.vision.kernels import known_structures as kernels


def known_structures(world: World, team: int) -> Array:
    units, memories = world.units, world.memories
    known, remembered = np.empty(units.size + memories.size, kernels.FIXTURE), memories.view(kernels.Memories)
    count = kernels.list_known(world.columns, units.spawn_order, remembered, memories.spawn_order, team, known)
    return known.take(known["handle"][:count].argsort(kind="stable"))


def fields(world: World, team: int) -> Array:
    known = known_structures(world, team)
    return known.take(known["resource_left"].nonzero()[0])


def hostile(world: World, team: int) -> Array:
    known = known_structures(world, team)
    is_hostile = np.array([each not in (team, len(world.teams)) for each in world.team_of.tolist()])
    return known.compress(is_hostile[known["owner"]])
