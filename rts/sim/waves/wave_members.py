"""The one rule for who is in a wave.

A unit is in the wave that it came with, for as long as that wave is open and the unit is its player's. What a member
summons comes with the same wave, even if the member has died meanwhile.
"""

import numpy as np

from rts.content.effects import parts_of
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core.world import World


def wave_of(world: World, rows: Array) -> Array:
    """The number of the wave that each unit is in, or 0."""
    units = world.units
    open_waves = world.waves.open_waves
    players = np.full(world.waves.wave + 1, -1)
    players[list(open_waves)] = [wave["player"] for wave in open_waves.values()]
    numbers = units.wave[rows]
    return np.where(players[numbers] == units.owner[rows], numbers, 0)


def members(world: World, number: int | None = None) -> Array:
    """The rows of one wave's units, or of every wave's, oldest first."""
    rows = world.units.having("wave")
    numbers = _wave_numbers(world)
    return rows[(numbers > 0) & (number is None or numbers == number)]


@cached("units.version")
def _wave_numbers(world: World) -> Array:
    return wave_of(world, world.units.having("wave"))


def left(world: World) -> int:
    """How many units the open waves have alive, or still to let out."""
    return len(members(world)) + sum(wave.get("to_come", 0) for wave in world.waves.open_waves.values())


def enlist_summoned(world: World, rows: Array, sources: Array, targets: Array) -> None:
    """Add summoned units to their summoners' waves, unless they cannot be killed. The handles are their impacts'."""
    units = world.units
    if not world.waves.open_waves:
        return
    summoners = _summoners(sources, targets)
    for number, wave in world.waves.open_waves.items():
        known = np.concatenate((units.handle[members(world, number)], np.array(wave.get("fallen", ()), np.int64)))
        joining = rows[np.isin(summoners, known) & (units.owner[rows] == wave["player"]) & units.has_health[rows]]
        units.wave[joining] = number
    units.invalidate()


def note_deaths(world: World, rows: Array) -> None:
    """Remember dying members, in a scene where their effects could still summon something."""
    if world.waves.open_waves and _leads_to_summons(world).any():
        numbers = wave_of(world, rows)
        for number in np.unique(numbers[numbers > 0]).tolist():
            fallen = world.waves.open_waves[number].setdefault("fallen", [])
            fallen += np.sort(world.units.handle[rows[numbers == number]]).tolist()


def awaits_summons(world: World, number: int) -> bool:
    """Whether an effect of a wave's dead is under way that may summon more."""
    pending = world.pending
    fallen = world.waves.open_waves[number].get("fallen")
    if not fallen or not pending.size:
        return False
    is_theirs = np.isin(_summoners(pending.source, pending.target), fallen)
    return bool(_leads_to_summons(world)[pending.effect[is_theirs]].any())


def _summoners(sources: Array, targets: Array) -> Array:
    """A buff that a scene gave has no source, so what it does is its holder's doing."""
    return np.where(sources == NOBODY, targets, sources)


@cached()
def _leads_to_summons(world: World) -> Array:
    """For each part in the ability catalog, whether any effect under it summons units."""
    return np.array(
        [
            any(key and getattr(inner, "key", None) == "summon" for key, inner in parts_of(part))
            for part in world.ability_catalog.parts
        ],
        bool,
    )
