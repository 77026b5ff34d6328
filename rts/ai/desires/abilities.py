"""The second layer: which ability to cast, and at what. It reads abilities' facts, and knows none by name."""

import dis
import inspect
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import ClassVar

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.considerations import NOTES, weigh
from rts.ai.curves import Scores
from rts.ai.desires.blackboard import CLOSE, HeroBlackboard
from rts.ai.desires.cast_candidates import FURTHEST_WALK, CastCandidates, reach_of
from rts.ai.desires.desire import Desire
from rts.api.errors import error_at
from rts.api.units import Units
from rts.content.diagnostics import SourceLocation, quote, unknown
from rts.engine.ecs import rng
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.core.vectors import lengths

_FIGHTING = "attack", "help", "roam", "defend", "none"
_LATELY = 2.0  # seconds
_BESIDE = 4.0  # tiles


class UseAbilities(UnitBehaviour):
    """Cast whatever is most desired. List it after the modes, which it outranks.

    Each of `considerations` is a method that gives every cast candidate a desire, and the highest counts. Each of
    `holds` says which candidates to pass up. A subclass can override any of these. It can also replace them all for
    one ability, with a method called `use_` and that ability's name.
    """

    considerations: ClassVar[tuple[str, ...]] = (
        "interrupt", "finish", "last_hit", "clear_creeps", "stun_attacker", "harass", "hit_mode_target", "hit_back",
        "contest_tower", "protect", "empower", "escape", "recover",
    )  # fmt: skip
    holds: ClassVar[tuple[str, ...]] = ("save_for_finisher", "leave_to_ally")
    _taken_over: ClassVar[list[str]] = []

    rank: int = setting(1, "it beats any behaviour of lower rank, whatever their weights", least=None)
    harass_above: float = setting(0.4, "the share of its mana above which it harasses", most=1)
    farm_above: float = setting(0.6, "the share of its mana above which it spends any on creeps", most=1)
    crowd: int = setting(3, "the fewest creeps that are worth clearing", least=1)
    kills: int = setting(2, "in `farm_mode`, the fewest creeps that a spell has to kill", least=1)
    reach_per_ally: float = setting(2.0, "how much further it walks to cast for each friendly hero near, up to 6")
    finisher_cooldown: float = setting(30.0, "an ability that takes this long to come back is kept for a real fight")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        methods = inspect.getmembers(cls, inspect.isfunction)
        cls._taken_over = [name.removeprefix("use_") for name, _ in methods if name.startswith("use_")]

    @classmethod
    def slips(cls, abilities: Collection[str]) -> Iterator[tuple[SourceLocation, str]]:
        """What can be seen to be wrong with its `use_` methods, without calling them."""
        for ability in cls._taken_over:
            method = getattr(cls, f"use_{ability}")
            where = SourceLocation(inspect.getfile(method), method.__qualname__)
            if ability not in abilities:
                yield where, unknown("ability", ability, abilities)
            elif _gives_only_none(method):
                yield where, "this returns nothing; end it with a desire, as in `return c.desire`"

    # The considerations

    def interrupt(self, c: CastCandidates) -> Scores:
        """Break an enemy's channel."""
        if not np.count_nonzero(able := c.target.channelling & c.target.is_enemy & c.facts.interrupts):
            return Desire.NONE
        return Desire.VERY_HIGH * (able & (c.target.gap <= c.reach + _walk(c, 2)))

    def finish(self, c: CastCandidates) -> Scores:
        """Kill a hero, counting its armour, resistance and shields."""
        if not np.count_nonzero(able := c.at_hero & c.kills):
            return Desire.NONE
        return Desire.ABSOLUTE * (able & (c.target.gap <= c.reach + _walk(c, 2)))

    def last_hit(self, c: CastCandidates) -> Scores:
        """Kill a creep that its weapon cannot reach."""
        is_far = c.target.gap > c.casters(c.now.units.attack_range)
        return Desire.VERY_LOW * (self._can_farm(c, "lane", "farm") & c.in_reach & is_far & c.kills)

    def clear_creeps(self, c: CastCandidates) -> Scores:
        """Hit a crowd of creeps at once. In farming only kills count, since only they pay."""
        is_farming = c.in_mode("farm")
        fewest = np.where(is_farming, self.kills, self.crowd)
        among = self._can_farm(c, "farm", "push", "defend") & (c.facts.most >= fewest)
        if np.count_nonzero(among):
            among &= c.kills | ~is_farming
        if np.count_nonzero(among) < min(self.kills, self.crowd):
            return Desire.NONE
        return Desire.LOW * (c.catches(among) >= fewest)

    def stun_attacker(self, c: CastCandidates) -> Scores:
        """While retreating, stop or slow a hero that has just hurt it."""
        stops = ((c.facts.stun > 0) | c.facts.slows) & ~c.facts.moves_caster & (c.facts.channel == 0)
        if not np.count_nonzero(able := c.in_mode("retreat") & c.at_hero & c.in_reach & stops & ~c.target.stunned):
            return Desire.NONE
        return Desire.HIGH * (able & c.target.has_damaged(_LATELY))

    def harass(self, c: CastCandidates) -> Scores:
        """In its lane, wear a hero down while it has mana to spare."""
        has_mana = c.mana_fraction > self.harass_above
        return Desire.LOW * (c.in_mode("lane", "push") & c.at_hero & c.in_reach & has_mana & self._is_cheap(c))

    def hit_mode_target(self, c: CastCandidates) -> Scores:
        """Cast on the hero that its mode is going for, and from further off the more friends can follow up."""
        if not np.count_nonzero(able := c.at_hero & c.in_mode(*_FIGHTING) & ~c.is_map_wide):
            return Desire.NONE
        friends = c.casters(c.now.total(c.now.other_heroes & c.now.is_close))
        able &= c.is_mode_target & (c.target.gap <= c.reach + _walk(c, self.reach_per_ally) * friends)
        is_wasted = (c.facts.stun > 0.5) & c.target.stunned
        is_wasted |= self._is_finisher(c) & (c.facts.most == 1) & (c.target.health_fraction > 0.7)
        return np.where(c.mode_desire >= Desire.HIGH, Desire.HIGH, Desire.MODERATE) * (able & ~is_wasted)

    def hit_back(self, c: CastCandidates) -> Scores:
        """Just hurt, hit a hero that has come close."""
        is_hurt = c.casters(c.now.units.since_hit) < _LATELY
        is_close = c.target.gap <= np.minimum(c.reach, _BESIDE)
        return Desire.MODERATE * (c.at_hero & is_hurt & is_close & self._is_cheap(c))

    def contest_tower(self, c: CastCandidates) -> Scores:
        """Summon on an enemy hero that is by a tower under attack, whoever owns it."""
        if not np.count_nonzero(able := c.facts.summons & c.at_hero & c.in_reach):
            return Desire.NONE
        return Desire.HIGH * c.is_beside(c.now.is_tower & (c.now.near.since_hit < 2 * _LATELY), CLOSE, able)

    def protect(self, c: CastCandidates) -> Scores:
        """Heal, shield or strengthen a hero that is being hurt."""
        if not np.count_nonzero(able := c.target.is_ally & c.target.is_hero & (c.target.since_hit < _LATELY)):
            return Desire.NONE
        health = c.target.health_fraction
        able = able & c.in_reach & ((c.facts.restores == 0) | (c.facts.healing + c.facts.shield > 0))
        is_worth_it = np.where(self._is_finisher(c), (health < 0.6) & c.casters(c.now.faces_hero), health < 0.8)
        is_worth_it &= (c.facts.channel == 0) | ~c.in_mode("retreat")
        return np.where(health < 0.4, Desire.VERY_HIGH, Desire.MODERATE) * (able & is_worth_it)

    def empower(self, c: CastCandidates) -> Scores:
        """Strengthen itself as it goes for a hero."""
        if not np.count_nonzero(
            able := c.target.is_itself & (c.facts.healing + c.facts.shield + c.facts.restores == 0)
        ):
            return Desire.NONE
        return Desire.MODERATE * (able & c.in_mode(*_FIGHTING) & c.casters(c.now.faces_hero))

    def escape(self, c: CastCandidates) -> Scores:
        """While retreating from a hero, dash toward home."""
        able = c.facts.moves_caster & c.facts.at_point & c.targets(c.now.enemy_heroes) & c.in_mode("retreat")
        if not np.count_nonzero(able):
            return Desire.NONE
        able &= ~c.kills & (c.casters(c.now.units.since_hit) < _LATELY)
        here = c.casters(c.now.units.position)[able]
        way = c.casters(c.now.home)[able] - here
        c.aim[able] = here + way * (c.reach[able] / np.maximum(lengths(way), 0.01))[:, None]
        return Desire.HIGH * able

    def recover(self, c: CastCandidates) -> Scores:
        """Away from home, use a salve or a potion as soon as little of it would be wasted."""
        known = c.facts
        able = c.target.is_itself & (known.healing + known.restores > 0) & (known.mana == 0) & ~known.harms
        if not np.count_nonzero(able := able & ~known.at_unit):
            return Desire.NONE
        is_hurt = (known.healing > 0) & (c.target.health_fraction < 0.5)
        is_dry = (known.restores > 0) & (c.mana + known.restores < 0.8 * c.target.max_mana)
        if not np.count_nonzero(able := able & (is_hurt | is_dry)):
            return Desire.NONE
        return Desire.LOW * (able & (c.targets(c.now.from_home) > CLOSE))

    # The holds

    def save_for_finisher(self, c: CastCandidates) -> Scores:
        """Keep the mana for a finisher that is ready, while a hero near is nearly weak enough for it."""
        if not np.count_nonzero(awaited := self._is_finisher(c) & c.at_hero & (c.target.health <= 1.5 * c.damage)):
            return False
        kept = np.zeros(len(c.now.units))
        np.maximum.at(kept, c.unit[awaited], c.facts.mana[awaited])
        return ~self._is_finisher(c) & (c.mana - c.facts.mana < c.casters(kept)) & (c.desire < Desire.VERY_HIGH)

    def leave_to_ally(self, c: CastCandidates) -> Scores:
        """Keep a map-wide finisher when a friend is beside the victim, and can make the kill."""
        if not np.count_nonzero(wanted := c.is_map_wide & (c.desire > 0)):
            return False
        return c.is_beside(c.now.other_heroes, _BESIDE, wanted)

    # Choosing

    def desires(self, c: CastCandidates) -> Iterator[tuple[str, Scores]]:
        """Work out `c.desire`, and yield each step's name and scores for the inspector."""
        for name in self.considerations:
            yield name, (desire := self._ask(name, c))
            np.maximum(c.desire, desire, out=c.desire)
        for name in self.holds:
            yield name, (is_held := np.logical_and(c.desire > 0, self._ask(name, c)))
            c.desire[is_held] = Desire.NONE
        for ability in self._taken_over:
            if ability not in (known := c.now.units._world.scene.abilities):
                raise error_at(getattr(self, f"use_{ability}"), unknown("ability", ability, known))
            if np.count_nonzero(alike := c.ability == ability):
                c.desire = np.where(alike, self._ask(f"use_{ability}", c), c.desire)
                yield f"use_{ability}", c.desire * alike

    def get_weight(self, units: Units) -> Scores:
        spells = units.spells
        if not len(spells := spells[~units.casting[spells.unit]]):
            return Desire.NONE
        gaps = np.zeros(len(units))
        np.maximum.at(gaps, spells.unit, reach_of(spells) + FURTHEST_WALK + CLOSE)
        now = HeroBlackboard.of(units, gaps)
        if not len(c := CastCandidates(now, spells)):
            return Desire.NONE
        now.candidates[type(self).__name__] = c
        steps = dict(self.desires(c))
        if NOTES.get() is not None:
            notes = {name: _best(c, scores) for name, scores in steps.items()}
            for name in (name for name, ability in units.abilities.items() if not ability.is_passive):
                desire = _best(c, c.desire * (c.ability == name))
                notes[f"cast {name}"] = np.where(units.ability_level(name) > 0, desire, np.nan)  # NaN is not shown
            weigh(notes, {})
        return _best(c, c.desire)

    def execute(self, units: Units) -> None:
        """Of equal desires, the cheapest ability goes first, and then the weakest target."""
        now = HeroBlackboard.latest()
        c = now.candidates[type(self).__name__]
        order = np.lexsort((c.target.health, c.facts.mana, -c.desire, c.unit))
        best = order[c.unit.searchsorted(now.units.is_in(units).nonzero()[0])]
        for name in dict.fromkeys(c.ability[best].tolist()):
            alike = c.ability[best] == name
            picked = best[alike]
            at_point = c.facts.at_point[picked[0]] and not c.facts.at_unit[picked[0]]
            units[alike].cast(name, c.aim[picked] if at_point else c.target[picked])

    def _ask(self, name: str, c: CastCandidates) -> Scores:
        given = np.asarray(answer := getattr(self, name)(c))
        if given.dtype.kind not in "biuf" or given.shape not in ((), (len(c),)):
            what = f"an array of shape {given.shape}" if given.shape else quote(answer)
            wanted = f"a number, or one for each of the {len(c)} chances"
            raise error_at(getattr(self, name), f"{name} gave {what}, and it has to return {wanted}")
        return answer

    def _is_finisher(self, c: CastCandidates) -> Array:
        return c.facts.cooldown >= self.finisher_cooldown

    def _is_cheap(self, c: CastCandidates) -> Array:
        """It does damage, comes back soon, and leaves the caster where it stands."""
        return (c.facts.damage > 0) & ~c.facts.moves_caster & ~self._is_finisher(c)

    def _can_farm(self, c: CastCandidates, *modes: str) -> Array:
        return c.at_creep & c.in_mode(*modes, "none") & (c.mana_fraction > self.farm_above) & self._is_cheap(c)


class CastAtRandom(UseAbilities):
    """Cast whenever it can: any ability, at any fit target in reach. It is the yardstick for `use_abilities`."""

    def desires(self, c: CastCandidates) -> Iterator[tuple[str, Scores]]:
        c.desire = c.in_reach * rng.uniform(0, "casts", round(c.now.time * 1000), np.arange(len(c)))
        yield "luck", c.desire


def _gives_only_none(function: Callable[..., object]) -> bool:
    """Whether the function has a `return`, written or implied, and every one of them returns None."""
    steps = pairwise(dis.get_instructions(function))
    results = [step if step.opname == "RETURN_CONST" else last for last, step in steps if "RETURN" in step.opname]
    return bool(results) and all(step.opname.endswith("_CONST") and step.argval is None for step in results)


def _walk(c: CastCandidates, tiles: float) -> Array:
    """How far a caster will walk to cast: not at all in retreat, nor for what lands round itself."""
    return tiles * ((c.facts.at_unit | c.facts.at_point) & ~c.in_mode("retreat"))


def _best(c: CastCandidates, scores: Scores) -> Array:
    """For each hero, its highest score."""
    best = np.zeros(len(c.now.units))
    np.maximum.at(best, c.unit, scores)
    return best
