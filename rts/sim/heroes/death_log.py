"""Every death of a hero, with who killed it and who helped. Kills, deaths and assists are counted from this."""

import numpy as np

from rts.content.scene import MOST_PLAYERS
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array, Table
from rts.sim.abilities.definitions import Hero
from rts.sim.core.event_buffer import Record
from rts.sim.core.vectors import lengths
from rts.sim.core.world import NO_ROWS, World

TABLE = "hero_deaths"


class HeroDeathRow(Schema):
    tick: int = saved(0, least=0)
    kind: int = saved(0, indexes="prefabs")
    owner: int = saved(0, indexes="players")
    killer: int = saved(0, "the player whose hit killed it", indexes="players")
    assists: int = saved(0, "a bit for each other player that helped", least=0, most=2**MOST_PLAYERS - 1)


def table_of(world: World) -> Table:
    return world.tables[TABLE]


def note(world: World, deaths: Record) -> None:
    for index in world.catalog.having(Hero).take(deaths["prefab"]).nonzero()[0].tolist():
        owner = deaths["owner"].item(index)
        killer = deaths["source_owner"].item(index)
        helpers = _helpers(world, deaths["handle"].item(index), deaths["position"][index])
        enemies = {player for player in helpers if world.team_of[player] != world.team_of[owner]}
        assists = sum(1 << player for player in enemies - {killer, world.neutral})
        kind = deaths["prefab"].item(index)
        table_of(world).add(1, tick=deaths["tick"], kind=kind, owner=owner, killer=killer, assists=assists)


def _helpers(world: World, victim: int, at: Array) -> list[int]:
    """The players whose units have lately hurt it, and those whose heroes share in its experience."""
    units = world.units
    away = world.off_map
    attackers = np.concatenate([NO_ROWS, *(sources[victims == victim] for _, victims, sources in world.damage_log)])
    heroes = units.having("has_hero")
    near = heroes[lengths(units.position[heroes] - at) <= units.hero_reach[heroes]]
    owners = units.owner[units.live_rows(attackers)], away.owner[np.isin(away.unit, attackers)], units.owner[near]
    return np.concatenate(owners).tolist()
