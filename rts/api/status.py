"""What anyone who sees a unit can tell of its condition. Selections and sightings both read it."""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.abilities import mitigation, states, tables
from rts.sim.cloaking import cloaks
from rts.sim.combat import health
from rts.sim.core.world import NO_ROWS, World
from rts.sim.items.definitions import Courier
from rts.sim.shields import shields


def _state(bits: int, doc: str = "") -> Array:
    return cast(
        Array, property(lambda self: self._read(lambda rows: self._world.units.states[rows] & bits != 0), doc=doc)
    )


def _column(name: str, doc: str = "") -> Array:
    return cast(Array, property(lambda self: self._read(self._world.units[name].take), doc=doc))


class Status:
    _world: World

    def _read(self, values: Callable[[Array], Array]) -> Array:
        """A value for each unit, from a function of their rows."""
        raise NotImplementedError

    stunned = _state(states.STUNNED)
    silenced = _state(states.SILENCED)
    rooted = _state(states.ROOTED)
    disarmed = _state(states.DISARMED)
    magic_immune = _state(states.MAGIC_IMMUNE)
    invulnerable = _state(states.INVULNERABLE)
    hidden = _state(states.HIDDEN)
    displaced = _state(states.DISPLACED, "Whether each is in a dash, a charge, a knockback or a pull.")
    casting = _state(states.CASTING, "Whether each is in an ability's cast time, or its channel.")
    channelling = _state(states.CHANNELLING)
    morphing = _state(states.MORPHING, "Whether each is in the middle of an `upgrade`.")
    mana = _column("caster_current")
    max_mana = _column("caster_mana")
    magic_resistance = _column("health_magic_resistance")
    is_hero = _column("has_hero")
    is_building = _column("has_building")
    level = _column("hero_level", "0 for those that are not heroes.")

    @property
    def is_courier(self) -> Array:
        world = self._world
        return self._read(lambda rows: world.catalog.having(Courier).take(world.units.kind.take(rows)))

    @property
    def cloaked(self) -> Array:
        """Whether each one's cloak is working, so that its enemies need a detector to see it."""
        return self._read(lambda rows: cloaks.is_cloaked(self._world, rows))

    @property
    def detection_range(self) -> Array:
        """How far each detects cloaked units: 0 for those that do not."""
        return self._read(lambda rows: cloaks.detection_range(self._world, rows))

    @property
    def mana_fraction(self) -> Array:
        """From 0 to 1, and 0 for those that have no mana."""
        return arguments.read_only(self.mana / np.maximum(self.max_mana, EPSILON))

    @property
    def shield(self) -> Array:
        """How much damage each one's own shield and its buffs will still absorb."""
        return self._read(mitigation.shields(self._world).take)

    @property
    def max_shield(self) -> Array:
        """What each one's own shield holds when it is full: 0 for those that have none."""
        return self._read(lambda rows: shields.capacities(self._world, rows))

    def is_of(self, name: str) -> Array:
        """Whether each is of a class or a prefab."""
        is_member = self._world.catalog.of_class(name)
        return self._read(lambda rows: is_member[self._world.columns.kind[rows]])

    def stacks(self, buff: str) -> Array:
        """How many stacks of a buff each has in force."""
        return self._over_stacks(buff, None)

    def buff_data(self, buff: str) -> Array:
        """The sum, over each one's stacks of a buff, of the `data` that they were added with."""
        return self._over_stacks(buff, "data")

    def buff_left(self, buff: str) -> Array:
        """Seconds until each one's last stack of a buff ends: 0 with none, and infinite if it never does."""
        world = self._world
        number = self._world.ability_catalog.buff(buff)

        def left(rows: Array) -> Array:
            stacks = tables.stacks_on(world, rows, number)
            ends = np.full(len(world.units), float(world.tick))
            np.maximum.at(ends, tables.holders(world, stacks), world.buffs.ends[stacks])
            return (ends[rows] - world.tick) / TICK_RATE

        return self._read(left)

    def would_take(self, amount: ArrayLike, kind: str = "magical", *, pierces: bool = False) -> Array:
        """The health that a hit would really take from each, after armour, resistance, immunity and shields."""
        world = self._world
        code = health.DAMAGE_KINDS[arguments.one_of(kind, health.DAMAGE_KINDS, "kind of damage")]

        def taken(rows: Array) -> Array:
            blows = {code: arguments.amounts(amount, len(rows), "damage")}
            return mitigation.landing(world, rows, blows, arguments.mask(pierces, len(rows), "`pierces`"))

        return self._read(taken)

    def _over_stacks(self, buff: str, column: str | None) -> Array:
        world = self._world
        number = self._world.ability_catalog.buff(buff)

        def totals(rows: Array) -> Array:
            stacks = tables.in_force(world, tables.stacks_on(world, rows, number))
            return tables.total(world, rows, stacks, world.buffs[column][stacks] if column else None)

        return self._read(totals)


def recent_wounds(world: World, seconds: float) -> tuple[Array, Array]:
    """The handles of the victim and the source of each hit of the last seconds."""
    if arguments.amount(seconds, "seconds") > health.MEMORY:
        raise ValueError(f"only the last {health.MEMORY:g} seconds of damage are remembered, not {seconds:g}")
    recent = [wound for wound in world.damage_log if wound[0] >= world.tick - seconds * TICK_RATE - EPSILON]
    return np.concatenate([NO_ROWS, *(w[1] for w in recent)]), np.concatenate([NO_ROWS, *(w[2] for w in recent)])
