"""Each team's memory of the enemy units that move. What does not move is remembered by `rts.sim.vision.fog`.

A trace is written at every beat at which its unit is in sight, so it holds nothing that happened under the fog.
It ends when the team sees the unit go, or after `MEMORY` seconds. A scene without fog keeps none.
"""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.core import nearby
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.intel import kernels
from rts.sim.vision.fog_filter import sees

MEMORY = 300.0


class Trace(Schema):
    team: int = saved(0, "who remembers", indexes="teams")
    unit: int = saved(NOBODY)
    tick: int = saved(0, "when it was last seen", least=0)
    kind: int = saved(0, indexes="prefabs")
    owner: int = saved(0, indexes="players")
    position: tuple[float, float] = saved((0.0, 0.0))
    velocity: tuple[float, float] = saved((0.0, 0.0))
    health: float = saved(0.0, least=0)
    attack_damage: float = saved(0.0)
    armour: float = saved(0.0)


def update(world: World) -> None:
    traces = world.tables["traces"]
    noted = np.zeros(world.units.size, np.int64)
    if traces.size:
        _refresh(world, noted)
    if kernels.find_unnoted(world.columns, len(world.teams), noted):
        for team in range(len(world.teams)):
            if len(rows := sees(team, noted).nonzero()[0]):
                traces.add(len(rows), team=team, unit=world.units.handle[rows])
        _refresh(world, noted)


def _refresh(world: World, noted: Array) -> None:
    traces = world.tables["traces"]
    stale = np.empty(traces.size, np.int64)
    memory = round(MEMORY * TICK_RATE)
    if count := kernels.refresh(
        world.columns, traces.view(kernels.Traces), len(stale), world.tick, memory, noted, stale
    ):
        traces.remove(stale[:count])


def known(world: World, team: int) -> Array:
    """A `SEEN_UNIT` record for each enemy unit that the team sees or remembers, oldest first."""
    traces = world.tables["traces"]
    foes = nearby.foes(world, team, seen=True)[0].rows
    theirs = traces.where("team", team)
    found = np.empty(len(foes) + len(theirs), kernels.SEEN_UNIT)
    spare = traces.scratch(kernels.Traces)
    count = kernels.list_known(world.columns, foes, traces.view(kernels.Traces), theirs, team, world.tick, spare, found)
    return found.take(found["handle"][:count].argsort(kind="stable"))


def _forget_those_seen_to_go(world: World, rows: Array) -> None:
    traces = world.tables["traces"]
    if traces.size:
        is_going = np.zeros(world.columns.length, bool)
        ended = np.empty(traces.size, np.int64)
        count = kernels.list_seen_to_go(world.columns, traces.view(kernels.Traces), rows, is_going, ended)
        traces.remove(ended[:count])


LAST_SEEN = Feature(
    tables={"traces": Trace},
    on_remove=_forget_those_seen_to_go,
    is_optional=True,
    is_turned_on=lambda scene: scene.keys.fog,
)
