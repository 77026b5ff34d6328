"""Abilities and buffs, as the card and the panels present them. Symbols and tooltips follow from what each does."""

from typing import NamedTuple

import numpy as np

from rts.api.units import Units
from rts.client.battlefield.spells import WIDEST
from rts.sim.abilities.ability_summary import Facts
from rts.sim.abilities.definitions import Ability, Buff
from rts.sim.abilities.effect import at_level
from rts.sim.core.body import Look
from rts.sim.core.result import CommandResult

_FIGURES = {
    "damage": "{} damage", "healing": "heals {}", "shield": "absorbs {}", "stun": "stuns for {} s",
    "chain": "{} targets", "range": "range {}", "channel": "channelled for {} s",
}  # fmt: skip


class Power(NamedTuple):
    """One ability of a group of units, with the level and cooldown of the unit that can cast it soonest."""

    name: str
    definition: Ability
    kind: int
    """That unit's prefab."""
    level: int
    facts: Facts[float]
    cooling: float
    """Seconds."""
    learning: CommandResult | None
    """Whether it can learn the next level, if it has a point to spend."""
    autocasts: bool = False
    """Whether any of the group uses it by itself."""

    @classmethod
    def of(cls, units: Units, name: str, definition: Ability) -> "Power":
        levels = units.ability_level(name)
        cooling = units.cooldown_left(name)
        best = int((cooling + 1e9 * (levels == 0) - units.can_learn(name) * 1e-6).argmin())
        facts = Facts._make(column[best] for column in units.facts(name))
        learning = units.check_learn(name) if units.skill_points.any() else None
        kind = int(units.get("body", "kind")[best])
        autocasts = bool(units.autocasts(name).any())
        return cls(name, definition, kind, int(levels[best]), facts, float(cooling[best]), learning, autocasts)

    @property
    def glyph(self) -> str:
        if self.definition.icon:
            return self.definition.icon
        facts = self.facts
        fits = {
            "aura": self.definition.is_passive, "summon": facts.summons, "ram": facts.moves_caster and facts.stun,
            "dash": facts.moves_caster, "bolt": facts.chain, "wave": facts.length, "ward": facts.shield,
            "cross": facts.healing, "rain": facts.channel, "globe": facts.radius > WIDEST, "eruption": facts.delay,
            "burst": facts.radius, "missile": facts.speed,
        }  # fmt: skip
        return next((name for name, is_fit in fits.items() if is_fit), "star")

    @property
    def price(self) -> str:
        cost = self.definition.cost.by_name if self.definition.cost else {}
        resources = [f"{amount:g} {name.replace('_', ' ')}" for name, amount in cost.items()]
        drain = at_level(self.definition.drain, np.array([max(self.level, 1)]))[0]
        parts = (self.facts.mana, "mana"), (drain, "mana a second"), (self.facts.cooldown, "s cooldown")
        price = ",  ".join([*resources, *(f"{amount:.3g} {unit}" for amount, unit in parts if amount)])
        return "Always at work" if self.definition.is_passive else price

    @property
    def figures(self) -> str:
        found = (
            words.format(f"{round(n, 1):g}") for name, words in _FIGURES.items() if (n := getattr(self.facts, name))
        )
        return ", ".join(found).capitalize()


def title_of(name: str, definition: Ability | Buff | Look) -> str:
    return definition.title or name.replace("_", " ").capitalize()


def buff_glyph(buff: Buff) -> str:
    if buff.icon:
        return buff.icon
    fits: dict[str, object] = {
        "star": "stunned" in buff.states, "barred": buff.harmful and buff.states, "ward": buff.shield or buff.states,
        "dash": "navigation" in buff.multiply and not buff.harmful, "aura": buff.aura or buff.triggers,
        "burst": buff.each_pulse and buff.harmful, "cross": buff.each_pulse, "fall": buff.harmful,
    }  # fmt: skip
    return next((name for name, is_fit in fits.items() if is_fit), "rise")
