"""What an ability does, in the few numbers that a bot or a tooltip needs. They are read off its definition."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from rts.content.effects import HANDED_ON, MOST_LEVELS, Effects
from rts.engine.constants import EPSILON
from rts.engine.ecs.cache import cached
from rts.engine.ecs.schema import is_built_in
from rts.engine.ecs.table import Array
from rts.sim.abilities.area_effects import Delay, Spreading, Telegraph
from rts.sim.abilities.definitions import Ability, Buff
from rts.sim.abilities.effect import at_level
from rts.sim.abilities.unit_effects import Mana
from rts.sim.core.world import World

V = TypeVar("V", float, Array)
"""A fact of one unit, or an array of it for several. Those that are true or false hold booleans."""


class Facts(NamedTuple, Generic[V]):
    """Amounts are what one unit gets if everything lands on it, before its armour. Times are in seconds."""

    range: V
    mana: V
    cooldown: V
    cast_time: V
    channel: V
    delay: V
    """From taking effect to landing, not counting flight."""
    speed: V
    """Of its projectile, dash, leap or charge."""
    radius: V
    """Of its area."""
    length: V
    """Of its line."""
    width: V
    chain: V
    """How many units its chain reaches."""
    hop: V
    """How far its chain hops."""
    most: V
    """How many units one cast can hit; infinite for an area or a line with no limit."""
    physical: V
    magical: V
    pure: V
    healing: V
    shield: V
    stun: V
    restores: V
    """The mana that it gives."""
    interrupts: V
    slows: V
    """Or roots."""
    summons: V
    moves_caster: V
    harms: V
    """It is for using on enemies. So is one that shows no sign of helping, and does not just move its caster."""
    helps: V
    """It is for using on friends, or on its caster. An ability may do both."""
    at_unit: V
    """It can be cast at a unit."""
    at_point: V
    pierces: V
    """Magic immunity does not stop it."""
    selective: V
    """It reaches only some class."""
    passive: V

    @property
    def damage(self) -> V:
        return self.physical + self.magical + self.pure


_LARGEST = {"area": "radius", "line": "length", "width": "width", "chain": "chain", "radius": "hop"}
_LARGEST |= dict.fromkeys(("projectile", "dash", "leap", "charge"), "speed")
_LONGEST_COUNTED = 60.0  # seconds of a buff's pulses
_FIRST_AMOUNT, _PAST_AMOUNTS, _FIRST_TRUTH = map(Facts._fields.index, ("physical", "stun", "interrupts"))


class _Table(NamedTuple):
    """A line for each fact, and a column for each level of each ability."""

    numbers: Array
    truths: Array
    columns: Array
    """By ability and level. Level 0 reads as level 1, and one past the last as the last."""


@cached()
def _table(world: World) -> _Table:
    catalog = world.ability_catalog
    levels = np.array([ability.levels for ability in catalog.abilities])
    read = [_Reader(world, level + 1).read(ability) for ability in catalog.abilities for level in range(ability.levels)]
    lines = np.array(read, float).T.copy()
    steps = np.arange(-1, MOST_LEVELS).clip(0, levels[:, None] - 1)
    columns = (levels.cumsum() - levels)[:, None] + steps
    return _Table(lines[:_FIRST_TRUTH], lines[_FIRST_TRUTH:] != 0, columns)


def at(world: World, abilities: int | Array, levels: Array, casters: Array | None = None) -> Facts[Array]:
    """The facts as arrays, of one ability or of one for each level. With the casters' rows, their bonuses count."""
    table = _table(world)
    units = world.units
    columns = table.columns[abilities, levels]
    numbers = table.numbers.take(columns, axis=1)
    known = Facts(*numbers, *table.truths.take(columns, axis=1))
    if casters is not None:
        known.range[:] += units.caster_reach.take(casters)
        known.cooldown[:] /= 1 + units.caster_haste.take(casters)
        numbers[_FIRST_AMOUNT:_PAST_AMOUNTS] *= 1 + units.caster_power.take(casters)
    return known


def by_level(world: World, fact: str) -> Array:
    """One fact without bonuses, by ability and then by level."""
    table = _table(world)
    line = Facts._fields.index(fact)
    values = table.numbers[line] if line < _FIRST_TRUTH else table.truths[line - _FIRST_TRUTH]
    return values.take(table.columns)


class _Reader:
    def __init__(self, world: World, level: int) -> None:
        self._buffs = world.scene.buffs
        self._level = np.array([level])
        self._found = dict.fromkeys(Facts._fields, 0.0) | {"most": 1.0}
        self._met = set[str]()

    def read(self, ability: Ability) -> Facts[float]:
        self._found |= {name: self._value(getattr(ability, name)) for name in Facts._fields[:5]}
        self._effects(ability.effects + ability.on_finish, 1)
        self._effects(ability.each_pulse, (self._found["channel"] + EPSILON) // ability.every)
        if ability.toggle:
            self._buff(self._buffs[ability.toggle], None)
        known = Facts(**self._found)
        has_target = ability.target != "none"
        for_friends = has_target and ability.affects == "allies"
        hurts = known.harms or known.damage or known.interrupts or known.slows or known.summons
        helps = (
            for_friends
            or known.healing
            or known.shield
            or (known.restores and not hurts)
            or (known.helps and not hurts and not known.moves_caster)
        )
        return known._replace(
            harms=not for_friends and bool(hurts or not (helps or known.moves_caster)),
            helps=bool(helps) and not ("unit" in ability.target and ability.affects == "enemies"),
            at_unit="unit" in ability.target,
            at_point="point" in ability.target,
            pierces=ability.pierces_immunity,
            passive=ability.is_passive,
        )

    def _value(self, by_level: float | list[float] | None) -> float:
        return float(at_level(by_level, self._level)[0])

    def _flag(self, fact: str, is_true: bool) -> None:
        if is_true:
            self._found[fact] = True

    def _effects(self, effects: Effects, times: float) -> None:
        found = self._found
        for effect in effects:
            for setting, fact in _LARGEST.items():
                if setting in effect.declared and is_built_in(type(effect)):
                    found[fact] = max(found[fact], self._value(getattr(effect, setting)))
            if isinstance(effect, Spreading):
                limit = self._value(getattr(effect, "most", getattr(effect, "chain", 0)))
                found["most"] = max(found["most"], limit or np.inf)
                self._flag("selective", effect.only is not None)
            self._flag("moves_caster", getattr(effect, "moves_caster", False))
            self._flag("interrupts", effect.key in ("interrupt", "knockback", "pull"))
            self._flag("summons", effect.key == "summon")
            if effect.key == "damage" and effect.on == "target":
                found[effect.kind] += times * self._value(effect.damage)
            elif isinstance(effect, Mana):
                found["restores"] += times * max(self._value(effect.mana), 0.0)
            elif effect.key == "heal":
                found["healing"] += times * self._value(effect.heal)
            elif isinstance(effect, Delay | Telegraph):
                found["delay"] = max(found["delay"], self._value(getattr(effect, effect.key)))
            elif effect.key == "buff" and effect.buff not in self._met:
                self._met.add(effect.buff)
                self._buff(self._buffs[effect.buff], effect.seconds)
            moves_caster = found["moves_caster"]
            self._effects([inner for key in HANDED_ON for inner in getattr(effect, key, [])], times)
            if effect.key == "summon":  # what follows moves the summoned
                found["moves_caster"] = moves_caster

    def _buff(self, buff: Buff, lifetime: float | list[float] | None) -> None:
        found = self._found
        seconds = self._value(buff.seconds if lifetime is None else lifetime)
        found["harms" if buff.harmful else "helps"] = True
        found["shield"] += self._value(buff.shield)
        found["stun"] = max(found["stun"], seconds if "stunned" in buff.states else 0.0)
        self._flag("interrupts", bool({"stunned", "silenced"} & {*buff.states}))
        self._flag(
            "slows", "rooted" in buff.states or self._value(buff.multiply.get("navigation", {}).get("speed", 1)) < 1
        )
        self._effects(buff.each_pulse, (min(seconds, _LONGEST_COUNTED) + EPSILON) // buff.every)
        self._effects(buff.on_end + buff.on_remove, 1)
