"""What an ability does, in the few numbers that a bot or a tooltip needs. They are read off its definition."""

from typing import Any, NamedTuple

import numpy as np

from rts.ecs.table import Array
from rts.kernels.codes import EPSILON
from rts.sim.powers.effect import at_level
from rts.sim.world import World


class Facts(NamedTuple):
    """Amounts are what one unit gets if everything lands on it, before its armour. Times are in seconds."""

    range: Any = 0.0
    mana: Any = 0.0
    cooldown: Any = 0.0
    cast_time: Any = 0.0
    channel: Any = 0.0
    delay: Any = 0.0
    """From taking effect to landing, not counting flight."""
    speed: Any = 0.0
    """Of its projectile, dash or charge."""
    radius: Any = 0.0
    """Of its area."""
    length: Any = 0.0
    """Of its line."""
    width: Any = 0.0
    chain: Any = 0.0
    """How many units its chain reaches."""
    physical: Any = 0.0
    magical: Any = 0.0
    pure: Any = 0.0
    healing: Any = 0.0
    shield: Any = 0.0
    stun: Any = 0.0
    interrupts: Any = False
    slows: Any = False
    """Or roots."""
    summons: Any = False
    moves_caster: Any = False

    @property
    def damage(self) -> Any:
        return self.physical + self.magical + self.pure


_LARGEST = {"area": "radius", "line": "length", "width": "width", "chain": "chain"}
_LARGEST |= dict.fromkeys(("projectile", "dash", "charge"), "speed")
_LONGEST_COUNTED = 60.0  # seconds of a buff's pulses


def of(world: World, ability: int) -> list[Facts]:
    """The facts at each level."""
    tables, definition = world.book.tables, world.book.abilities[ability]
    if ("facts", ability) not in tables:
        tables["facts", ability] = [_Reader(world, level).read(definition) for level in range(1, definition.levels + 1)]
    return tables["facts", ability]


def at(world: World, ability: int, levels: Array) -> Facts:
    """The facts as arrays, for these levels. Level 0 reads as level 1."""
    tables = world.book.tables
    if ("fact columns", ability) not in tables:
        tables["fact columns", ability] = [np.array(column) for column in zip(*of(world, ability), strict=True)]
    places = np.maximum(levels - 1, 0)
    return Facts(*(column.take(places, mode="clip") for column in tables["fact columns", ability]))


class _Reader:
    def __init__(self, world: World, level: int) -> None:
        self._buffs, self._level = world.scene.buffs, np.array([level])
        self._found, self._met = Facts()._asdict(), set[str]()

    def read(self, ability: Any) -> Facts:
        self._found |= {name: self._value(getattr(ability, name)) for name in Facts._fields[:5]}
        self._effects(ability.effects + ability.on_finish, 1)
        self._effects(ability.each_pulse, (self._found["channel"] + EPSILON) // ability.every)
        return Facts(**self._found)

    def _value(self, by_level: Any) -> float:
        return float(at_level(by_level, self._level)[0])

    def _effects(self, effects: list[Any], times: float) -> None:
        found = self._found
        for effect in effects:
            for setting, fact in _LARGEST.items():
                if setting in effect.declared and effect.__module__.startswith("rts."):
                    found[fact] = max(found[fact], self._value(getattr(effect, setting)))
            found["moves_caster"] |= getattr(effect, "moves_caster", False)
            found["interrupts"] |= effect.key in ("interrupt", "knockback", "pull")
            found["summons"] |= effect.key == "summon"
            if effect.key == "damage" and effect.on == "target":
                found[effect.kind] += times * self._value(effect.damage)
            elif effect.key == "heal":
                found["healing"] += times * self._value(effect.heal)
            elif effect.key == "delay":
                found["delay"] = max(found["delay"], self._value(effect.delay))
            elif effect.key == "buff" and effect.buff not in self._met:
                self._met.add(effect.buff)
                self._buff(self._buffs[effect.buff], effect.seconds)
            self._effects(getattr(effect, "along", []) + getattr(effect, "then", []), times)

    def _buff(self, buff: Any, seconds: Any) -> None:
        found, seconds = self._found, self._value(buff.seconds if seconds is None else seconds)
        found["shield"] += self._value(buff.shield)
        found["stun"] = max(found["stun"], seconds if "stunned" in buff.states else 0.0)
        found["interrupts"] |= bool({"stunned", "silenced"} & {*buff.states})
        found["slows"] |= (
            "rooted" in buff.states or self._value(buff.multiply.get("navigation", {}).get("speed", 1)) < 1
        )
        self._effects(buff.each_pulse, (min(seconds, _LONGEST_COUNTED) + EPSILON) // buff.every)
        self._effects(buff.on_end, 1)
