"""Letting a wave's units out."""

import math
from typing import TypedDict

import numpy as np

from rts.api.scenario import Scenario
from rts.api.units import Units
from rts.engine.constants import EPSILON
from rts.engine.ecs.table import Array
from rts.modes.waves import marching, maze_running, routes
from rts.modes.waves.composition import Composition
from rts.modes.waves.config import Group, Wave
from rts.sim.waves import wave_members


class Pending(TypedDict):
    """A squad on its way out."""

    group: int
    prefab: str
    count: int
    out: int
    """How many have spawned."""
    due: float
    """When the next one spawns."""


def let_out(game: Scenario, number: int, composition: Composition, squads: list[Pending], sources: Array) -> None:
    """Spawn those that are due, as far as the cap allows. Each squad is shared out among the spawn points."""
    wave = composition.wave
    parties = dict[tuple[int, bool], Units]()
    has_boss = any(wave.groups[squad["group"]].boss for squad in squads)
    for turn, squad in enumerate(squads):
        group = wave.groups[squad["group"]]
        count = _due(game, wave, squad)
        is_party = has_boss and (group.boss or group.escort)
        shares = np.bincount((turn + squad["out"] + np.arange(count)) * (not is_party) % len(sources))
        for side in shares.nonzero()[0].tolist():
            units = _spawn(game, composition, group, squad["prefab"], int(shares[side]), sources[side])
            game.waves.enlist(number, units)
            if group.lives is not None:
                costs = game._world.waves.open_waves[number].setdefault("lives", {})
                costs.update(dict.fromkeys(units._table_handles.tolist(), group.lives))
            parties[side, is_party] = parties[side, is_party] | units if (side, is_party) in parties else units
        if count:
            squad["out"] += count
            squad["due"] = max(squad["due"] + count * wave.stagger, game.time - game.dt + wave.stagger)
    for (_, is_party), units in parties.items():
        marching.send(game._world, wave, units, wave.together or is_party)


def next_due(game: Scenario, wave: Wave, squads: list[Pending]) -> float:
    """When the next unit spawns. A dry run spawns a whole wave when its last unit is due."""
    if game._world.is_dry_run:
        return max(squad["due"] + wave.stagger * (squad["count"] - squad["out"] - 1) for squad in squads)
    return min(squad["due"] for squad in squads)


def _due(game: Scenario, wave: Wave, squad: Pending) -> int:
    late = game.time + EPSILON - squad["due"]
    if late < 0:
        return 0
    late = late if game._world.is_dry_run else min(late, game.dt)  # those that the cap held back do not catch up
    count = math.floor(late / wave.stagger) + 1 if wave.stagger else math.inf
    room = max(wave.most_alive - len(wave_members.members(game._world)), 0) if wave.most_alive else math.inf
    return int(min(squad["count"] - squad["out"], count, room))


def _spawn(game: Scenario, composition: Composition, group: Group, prefab: str, count: int, source: Array) -> Units:
    world = game._world
    wave = composition.wave
    player = game.players.index(wave.player)
    kind = world.catalog.kind(prefab)
    toward = np.array(wave.via[0]) if wave.via else routes.aim(world, wave.to, player, kind, source[None, :2])[0]
    body = game.prefabs[prefab].body
    door = maze_running.door(world, wave, source, body)
    if door is None:
        door = routes.door(world, source, body, toward)
    units = game.spawn(prefab, count, at=door, player=wave.player, tag=tag_of(wave, group))
    if factors := composition.factors(group):
        units.strengthen(factors)
    if group.brain:
        units.set_brain(group.brain)
    for buff in group.buffs:
        units.add_buff(buff)
    return units


def tag_of(wave: Wave, group: Group) -> str | None:
    return group.tag or ("boss" if group.boss else wave.tag)
