"""What becomes of passengers when their carrier dies, is removed or changes hands."""

from functools import partial
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import mitigation, stowing
from rts.sim.cargo import holds
from rts.sim.combat import health
from rts.sim.combat.damage_kinds import PURE
from rts.sim.core import events, off_map
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World
from rts.sim.economy import accounts


class Wreck(NamedTuple):
    """A carrier that is going, with what is needed once it has gone."""

    handle: int
    position: Array
    passengers: Array
    """Their handles."""
    is_fatal: bool
    killer: int
    killers_owner: int


def abandon(world: World, rows: Array) -> FollowUp | None:
    """A removal hook. A carrier that is only taken off the map keeps its passengers."""
    if not world.off_map.size or not len(places := holds.passengers(world, rows)) or off_map.is_leaving(world, rows):
        return None
    loaded = world.units.rows_of(np.unique(world.off_map.carrier[places]))
    return partial(_empty_wrecks, world, [_wreck(world, row) for row in loaded.tolist()])


def _wreck(world: World, row: int) -> Wreck:
    units = world.units
    handle = int(units.handle[row])
    inside = world.off_map.unit[holds.passengers(world, np.array([row]))]
    cargo = holds.cargo_of(world, row)
    spills = cargo.spills if cargo and cargo.spills is not None else not units.flying[row]
    if spills or world.is_erasing:
        return Wreck(handle, units.position[row].copy(), inside, False, NOBODY, world.neutral)
    deaths = world.events.of_kind("died")[-1]
    place = deaths["handle"].tolist().index(handle)
    return Wreck(
        handle, units.position[row].copy(), inside, True, deaths["source"][place], deaths["source_owner"][place]
    )


def _empty_wrecks(world: World, wrecks: list[Wreck]) -> None:
    """Those who die come out to do so, so that theirs are deaths like any other, which the killer is credited with."""
    units = world.units
    for wreck in wrecks:
        off_map.put_back(world, wreck.passengers, wreck.position)
        rows = units.live_rows(wreck.passengers)
        if wreck.is_fatal:
            mortal = rows[units.has_health[rows]]
            amounts = units.health_current[mortal] + mitigation.shields(world)[mortal]
            health.hit(world, mortal, amounts, PURE, wreck.killer, wreck.killers_owner)
            health.mark_for_death(world, rows)
        else:
            events.emit(world, "unloaded", rows, source=np.full(len(rows), wreck.handle))
    if any(wreck.is_fatal for wreck in wrecks):
        health.resolve_damage(world)


def hand_over(world: World, rows: Array, player: int) -> None:
    """Passengers change hands with their carrier."""
    if len(places := holds.passengers(world, rows)):
        table = world.off_map
        table.owner[places] = player
        table.owner_spawn_index[places] = world.players.spawned[player] + np.arange(len(places))
        world.players.spawned[player] += len(places)
        stowing.change_hands(world, table.unit[places], player)
        accounts.invalidate_economy(world)
