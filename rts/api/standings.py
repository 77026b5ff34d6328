"""How the heroes of a match have fared: a line of the scoreboard for each player, and every hero's death."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.sim.core import off_map, public_handles
from rts.sim.core.world import World
from rts.sim.heroes import death_log
from rts.sim.items import tables


class HeroDeath(NamedTuple):
    time: float
    hero: str
    player: str
    """Whose hero it was. This and `killer` are "" for nobody."""
    killer: str
    assists: tuple[str, ...]
    """The other players who had hurt it in its last five seconds, or had a hero near enough for its experience."""


class Standing(NamedTuple):
    """One player, and its hero. Of several heroes, that is the oldest."""

    player: str
    team: str
    hero: str
    handle: int
    """-1 once its last hero is gone for good, when `level` is 0."""
    level: int
    kills: int
    """Of enemies' heroes."""
    deaths: int
    assists: int
    last_hits: int
    """Kills of anything but heroes."""
    gold: float
    """Its credits, and the price of the hero's items."""
    items: tuple[str, ...]
    """Those that the hero carries, by slot."""
    back_in: float
    """Seconds until a fallen hero is back, and 0 for a living one."""


class _Hero(NamedTuple):
    handle: int
    kind: int
    level: int
    back_in: float


def hero_deaths(world: World) -> list[HeroDeath]:
    log = death_log.table_of(world)
    players = [*(seat.name for seat in world.scene.players), ""]
    columns = (log[name][log.spawn_order].tolist() for name in ("tick", "kind", "owner", "killer", "assists"))
    deaths = []
    for tick, kind, owner, killer, bits in zip(*columns, strict=True):
        assists = tuple(name for player, name in enumerate(players) if bits >> player & 1)
        deaths.append(HeroDeath(tick / TICK_RATE, world.catalog.names[kind], players[owner], players[killer], assists))
    return deaths


def standings(world: World) -> list[Standing]:
    deaths = hero_deaths(world)
    teams = {seat.name: seat.team for seat in world.scene.players}
    killed = Counter(death.killer for death in deaths)
    kills = Counter(death.killer for death in deaths if teams.get(death.killer) != teams.get(death.player))
    died = Counter(death.player for death in deaths)
    assists = Counter(name for death in deaths for name in death.assists)
    lost = {death.player: _Hero(-1, world.catalog.kind(death.hero), 0, 0.0) for death in deaths}
    heroes = _oldest_heroes(world)
    belongings = tables.table_of(world)
    lines = []
    for player, name in enumerate(teams):
        if not (hero := heroes.get(player, lost.get(name))):
            continue
        carried = sorted(tables.carried_by(world, hero.handle), key=belongings.slot.item)
        spent = sum(belongings.worth[entry].item(0) for entry in tables.entries_of(world, hero.handle))
        lines.append(
            Standing(
                player=name,
                team=teams[name],
                hero=world.catalog.names[hero.kind],
                handle=-1 if hero.handle < 0 else int(public_handles.of(world, np.array(hero.handle))),
                level=hero.level,
                kills=kills[name],
                deaths=died[name],
                assists=assists[name],
                last_hits=max(world.players.kills.item(player) - killed[name], 0),
                gold=world.players.credits.item(player) + spent,
                items=tuple(tables.names(world)[belongings.item[entry]] for entry in carried),
                back_in=hero.back_in,
            )
        )
    return lines


def _oldest_heroes(world: World) -> dict[int, _Hero]:
    """By player, whether they are on the map, fallen or aboard something."""
    units = world.units
    away = world.off_map
    found = [
        (units.owner.item(row), _Hero(units.handle.item(row), units.kind.item(row), units.hero_level.item(row), 0.0))
        for row in units.having("has_hero").tolist()
    ]
    fallen = off_map.fallen(world).tolist()
    for place in range(away.size):
        if level := away.hero_level.item(place):
            back_in = (away.returns.item(place) - world.tick) / TICK_RATE if place in fallen else 0.0
            found.append((away.owner.item(place), _Hero(away.unit.item(place), away.kind.item(place), level, back_in)))
    return dict(sorted(found, key=lambda pair: -pair[1].handle))
