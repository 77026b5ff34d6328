"""A scenario's powers over units and the match itself. See `rts.sim.core.commands`."""

import numpy as np

from rts.engine.ecs import rng
from rts.engine.ecs.table import Array
from rts.sim.core import off_map, removal, spawning
from rts.sim.core.commands import scenario_power, settle
from rts.sim.core.world import World
from rts.sim.orders.kinds import AI_LAYER, NO_ORDER


@scenario_power()
def spawn(world: World, kind: int, player: int, count: int, at: Array, tag: str | None) -> Array:
    rows = spawning.spawn(world, kind, player, count, at, tag)
    if world.in_tick:
        world.units.is_from_script[rows] = True
    else:
        spawning.report_units_changed(world)
    return world.units.handle[rows]


@scenario_power()
def give(world: World, handles: Array, player: int) -> None:
    removal.transfer(world, world.units.live_rows(handles), player)
    if not world.in_tick:
        spawning.report_units_changed(world)


@scenario_power()
def remove(world: World, handles: Array) -> None:
    """Nobody dies: there is no wreck, no loss and no buff's last effect, and a hero does not come back."""
    removal.mark_for_removal(world, world.units.live_rows(handles))
    if not world.in_tick:
        settle(world)
        spawning.report_units_changed(world)


@scenario_power()
def take_off_map(world: World, handles: Array) -> None:
    if world.units.half_extent[world.units.live_rows(handles)].any():
        raise ValueError("a building cannot be taken off the map")
    off_map.change(world, handles, None)


@scenario_power()
def put_on_map(world: World, handles: Array, at: Array) -> None:
    off_map.change(world, handles, at)


@scenario_power()
def set_brain(world: World, handles: Array, number: int) -> None:
    units = world.units
    rows = world.units.live_rows(handles)
    rows = rows[units.mind_brain[rows] != number]
    for column in (name for name in units.defaults if name.startswith("mind_")):
        units[column][rows] = units.defaults[column]
    units.mind_brain[rows] = number
    units.order_kind[rows, AI_LAYER] = NO_ORDER
    units.invalidate()


@scenario_power(for_brains=True)
def write(world: World, handles: Array, column: str, values: Array) -> None:
    """Set a column of a script's own component."""
    rows = world.units.rows_of(handles)
    world.units[column][rows[rows >= 0]] = values[rows >= 0]


@scenario_power()
def draw(world: World, count: int) -> Array:
    """The next random numbers in [0, 1)."""
    world.draws += count
    return rng.uniform(world.seed, "script", np.arange(world.draws - count, world.draws))


@scenario_power()
def end(world: World, outcome: str, winner: str | None) -> None:
    set_outcome(world, outcome, winner)


def set_outcome(world: World, outcome: str, winner: str | None) -> None:
    """End the match, unless it is over already."""
    if world.outcome is None:
        world.outcome = outcome
        world.winner = winner


@scenario_power()
def set_title(world: World, seat: int, title: str) -> None:
    world.mission.player_titles[world.scene.players[seat].name] = title


@scenario_power()
def set_tag(world: World, handles: Array, tag: str) -> None:
    if tag not in world.tags:
        world.tags.append(tag)
    world.units.tag[world.units.live_rows(handles)] = world.tags.index(tag)
    world.units.invalidate()
