"""Hit points. Only this file changes them.

Whatever hurts or heals adds a hit, and all of a tick's hits land together in `resolve_damage`. So two equal units
kill each other, and no seat gains by going first.
"""

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.engine.ecs.component import Component
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Stat, saved, setting
from rts.engine.ecs.table import Array
from rts.sim.combat.damage_kinds import HEALING, MAGICAL, PHYSICAL, PURE
from rts.sim.combat.kernels import damage
from rts.sim.combat.kernels import hits as kernels
from rts.sim.core import removal
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import NO_ROWS, World

DAMAGE_KINDS = {"physical": PHYSICAL, "magical": MAGICAL, "pure": PURE}
MEMORY = 5.0  # seconds for which `world.damage_log` keeps who damaged whom
_MEMORY_TICKS = round(MEMORY * TICK_RATE)


class Health(Component):
    """Lets a unit be hurt. Without it, nothing can target the unit."""

    max: float = setting(doc="hit points", above=0, stat=Stat(is_cached=True, pool="health_current"))
    regen: float = setting(0.0, "hit points a second", stat=Stat(is_cached=True))
    armour: float = setting(0.0, "physical damage is multiplied by 1 / (1 + 0.06 x armour)", stat=True)
    magic_resistance: float = setting(0.0, "the share of magical damage that it ignores", most=1, stat=True)

    current: float = saved(0.0, visible="everyone")

    def would_take(self, amount: float, kind: str) -> float:
        """The health that a hit would take from a new unit of this prefab."""
        return damage.after_protection(
            float(amount), DAMAGE_KINDS[kind], float(self.armour), float(self.magic_resistance)
        )


def hit(
    world: World,
    victims: Array,
    amounts: float | Array,
    codes: int | Array,
    sources: int | Array = NOBODY,
    owners: int | Array | None = None,
) -> None:
    """Add hits. After `victims`, each argument has a value a victim, or one for them all."""
    hits = world.hits.reserve(len(victims))
    added = slice(world.hits.size, world.hits.size + len(victims))
    hits.victims[added] = victims
    hits.amounts[added] = amounts
    hits.codes[added] = codes
    hits.sources[added] = sources
    hits.owners[added] = world.neutral if owners is None else owners
    world.hits.size = added.stop


def heal(world: World, rows: Array, amounts: float | Array) -> None:
    hit(world, rows, amounts, HEALING)


def mark_for_death(world: World, rows: Array) -> None:
    """Have units die with this tick's hits, whatever their health."""
    if len(rows):
        world.doomed.append(rows)


def defer(world: World, first_hit: int, first_kill: int) -> None:
    """Hold back the hits and kills from these places on, until the next `update`. Rows may move meanwhile."""
    handles = world.units.handle
    hits = world.hits.columns
    if world.hits.size > first_hit:
        late = slice(first_hit, world.hits.size)
        details = (column[late].copy() for column in (hits.amounts, hits.codes, hits.sources, hits.owners))
        world.deferred_hits.append((handles[hits.victims[late]], *details))
        world.hits.size = first_hit
    world.deferred_kills += [handles[rows] for rows in world.doomed[first_kill:]]
    del world.doomed[first_kill:]


def _release_deferred(world: World) -> None:
    for victims, *details in world.deferred_hits:
        rows = world.units.rows_of(victims)
        hit(world, rows[rows >= 0], *(column[rows >= 0] for column in details))
    for handles in world.deferred_kills:
        mark_for_death(world, world.units.live_rows(handles))
    world.deferred_hits = []
    world.deferred_kills = []


def regenerate(world: World) -> Dormancy | None:
    if not len(rows := world.units.having("health_regen")):
        return DORMANT
    kernels.regenerate(world.columns, rows)
    return None


def update(world: World) -> None:
    if world.deferred_hits or world.deferred_kills:
        _release_deferred(world)
    if world.hits.size or world.doomed or world.removals:
        resolve_damage(world)


def resolve_damage(world: World) -> None:
    """Land the waiting hits, and remove the dead. Units that are marked for removal go first, and take no hits."""
    if world.removals:
        defer(world, 0, 0)
        removal.erase_marked(world)
        _release_deferred(world)
    count = world.hits.size
    if (count and _apply_hits(world, count)) or world.doomed:
        _remove_dead(world, count)


def _apply_hits(world: World, count: int) -> bool:
    """Apply the hits, and return whether they have killed anyone."""
    hits = world.hits.columns
    journal = world.events
    kernels.reduce_hits(world.columns, hits, count)
    victims = hits.victims[:count]
    amounts = hits.amounts[:count]
    try:
        for modify in world.hooks.modify_damage:
            modify(world, victims, amounts)
    finally:
        world.hits.size = 0
    world.hits.columns = hits  # a hook's own hits may have outgrown these columns, and left a stale copy of them
    notes = journal.reserve(count)
    end, is_fatal = kernels.apply_damage(world.columns, hits, count, world.tick, notes, journal.size)
    if end > journal.size:
        note_hits(world, end)
    return is_fatal


def note_hits(world: World, end: int) -> None:
    """A kernel has written hits to the events, up to here."""
    journal = world.events
    tick = world.tick
    added = slice(journal.size, end)
    journal.noted("damaged", tick, end)
    world.last_activity = tick
    wounds = world.damage_log
    wounds.append((tick, journal.columns.handle[added].copy(), journal.columns.source[added].copy()))
    while wounds[0][0] < tick - _MEMORY_TICKS:
        del wounds[0]


def _remove_dead(world: World, count: int) -> None:
    units = world.units
    players = world.players
    journal = world.events
    doomed = np.concatenate(world.doomed, dtype=np.int64) if world.doomed else NO_ROWS
    world.doomed = []
    rows = world.scratch("dead", 2 * units.size)
    notes = journal.reserve(count + len(doomed))
    causes = world.hits.columns, count, doomed
    dead = kernels.collect_deaths(
        world.columns, units.spawn_order, *causes, players.kills, players.losses, notes, journal.size, rows
    )
    journal.noted("died", world.tick, journal.size + dead)
    removal.remove(world, rows[:dead])
