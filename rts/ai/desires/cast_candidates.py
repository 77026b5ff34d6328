"""Cast candidates: every ready ability of every hero, paired with every unit that it might be cast at."""

import numpy as np

from rts.ai.desires.blackboard import CLOSE, HeroBlackboard
from rts.api.spells import Spells
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.sim.core.nearby import rank_in_group
from rts.sim.core.vectors import lengths

MAP_WIDE = 100.0
"""An area of this radius is taken to cover the map."""
FURTHEST_WALK = 6.0
"""Nothing further out of an ability's reach than this is a candidate for it."""

_MOST_CANDIDATES = 200  # for one ability, heroes first and then the nearest; the cost is quadratic
_SUMMONS_REACH = 6.0  # what is summoned beside its caster is taken to be good for enemies this near


def reach_of(spells: Spells) -> Array:
    """The gap from which each lands: its range, or the radius of one that lands round its caster."""
    known = spells.facts
    around = np.where(known.summons & (known.radius == 0), _SUMMONS_REACH, known.radius)
    return np.where(known.at_unit | known.at_point, known.range, around)


def join(first: Array, second: Array) -> tuple[Array, Array]:
    """Every pair of a position in `first` and one in `second` that hold the same number. `second` is sorted."""
    starts = second.searchsorted(first)
    counts = second.searchsorted(first, "right") - starts
    left = np.arange(len(first)).repeat(counts)
    return left, np.arange(len(left)) + (starts + counts - counts.cumsum()).take(left)


class CastCandidates:
    """Each array has one value for each candidate.

    An ability that harms is paired with enemies. One that helps is paired with friends, including its caster.
    One that only moves its caster is paired with the enemies that it might leave behind.
    """

    def __init__(self, now: HeroBlackboard, spells: Spells) -> None:
        near = now.near
        known = spells.facts
        reach = reach_of(spells)
        fit = ((now.is_prey | near.is_ally) & ~now.is_building & (now.is_hero | (near.gap <= 2 * CLOSE))).nonzero()[0]
        spell, pair = join(spells.unit, near.unit.take(fit))
        pair = fit.take(pair)
        for_foe = (known.harms | ~known.helps).take(spell) & (known.pierces.take(spell) | ~near.magic_immune.take(pair))
        is_meant = np.where(near.is_enemy.take(pair), for_foe, known.helps.take(spell))
        kept = (is_meant & (near.gap.take(pair) <= reach.take(spell) + FURTHEST_WALK)).nonzero()[0]
        if len(kept) > _MOST_CANDIDATES:
            kept = kept[np.lexsort((near.gap.take(pair[kept]), ~now.is_hero.take(pair[kept]), spell[kept]))]
            kept = np.sort(kept[rank_in_group(spell[kept]) < _MOST_CANDIDATES])
        self.now = now
        self._spell = spell.take(kept)
        self._pair = pair.take(kept)
        self._spells = spells._take(self._spell)
        self.unit = self._spells.unit
        """Its caster's position in `now.units`."""
        self.reach = reach.take(self._spell)
        self.target = near._take(self._pair)
        """Sightings, with `is_enemy`, `is_ally`, `is_itself` and `since_hit`."""
        self.facts = self._spells.facts
        self.desire = np.zeros(len(kept))
        """What the stock considerations make of it."""

    def __len__(self) -> int:
        return len(self.unit)

    @property
    def ability(self) -> Array:
        return self._spells.name

    def casters(self, values: Array) -> Array:
        """From a value for each of `now.units`: `c.casters(c.now.units.owner) == "blue1"`."""
        return values.take(self.unit, axis=0)

    def targets(self, values: Array) -> Array:
        """From a value for each of `now.near`'s pairs."""
        return values.take(self._pair, axis=0)

    @cached_property
    def aim(self) -> Array:
        """Where it is cast, if at a point: by default, where the target will be by then. It may be written to."""
        return self.target.position + self.target.velocity * (self.facts.cast_time + self.facts.delay)[:, None]

    @cached_property
    def in_reach(self) -> Array:
        return self.target.gap <= self.reach

    @cached_property
    def at_hero(self) -> Array:
        """It would harm an enemy hero."""
        return self.targets(self.now.enemy_heroes) & self.facts.harms

    @cached_property
    def at_creep(self) -> Array:
        return self.targets(self.now.enemy_creeps) & self.facts.harms & ~self.facts.selective

    @cached_property
    def is_map_wide(self) -> Array:
        return self.facts.radius >= MAP_WIDE

    @cached_property
    def damage(self) -> Array:
        """What would really land on an enemy. Only a channel's first second counts, as people walk out of it."""
        return self._spells.would_deal(self.target) * self.target.is_enemy / np.maximum(self.facts.channel, 1.0)

    @cached_property
    def kills(self) -> Array:
        return self.damage >= self.target.health

    @cached_property
    def mana(self) -> Array:
        """Its caster's."""
        return self.casters(self.now.units.mana)

    @cached_property
    def mana_fraction(self) -> Array:
        return self.casters(self.now.units.mana_fraction)

    # The first layer

    def in_mode(self, *modes: str) -> Array:
        """Whether its caster's mode is one of these, such as "lane". That of a hero with no mode is "none"."""
        return np.array([wish.mode in modes for wish in self.now.wishes.values()] + ["none" in modes]).take(self._mode)

    @property
    def mode_desire(self) -> Array:
        """How strongly that mode is wanted."""
        return self.casters(self._desires.max(axis=0))

    @cached_property
    def is_mode_target(self) -> Array:
        """Whether the target is the one that the mode is going for, or with no mode the one that it is shooting."""
        now = self.now
        found = np.zeros(len(self), bool)
        interests = [wish.interest for wish in now.wishes.values()]
        for index in set(self._mode[self.at_hero].tolist()):
            if index == len(interests):
                found |= (self._mode == index) & (self.casters(now.units.target.handle) == self.target.handle)
            elif (interest := interests[index]) is not None:
                pairs, exists = now.best(interest)
                found |= (self._mode == index) & self.casters(exists) & (self.casters(pairs) == self._pair)
        return found

    @cached_property
    def _desires(self) -> Array:
        """A line for each mode, and a last one that wins only where none is wanted."""
        desires = np.full((len(self.now.wishes) + 1, len(self.now.units)), 1e-9)
        for index, wish in enumerate(self.now.wishes.values()):
            desires[index] = wish.desire
        return desires

    @cached_property
    def _mode(self) -> Array:
        return self.casters(self._desires.argmax(axis=0))

    # What is round the target

    def is_beside(self, others: Array, distance: float, among: Array) -> Array:
        """For the candidates in the mask `among`: whether a pair in the mask `others` is this near the target."""
        near = self.now.near
        chosen = among.nonzero()[0]
        pairs = others.nonzero()[0]
        mine, theirs = join(self.unit.take(chosen), near.unit.take(pairs))
        apart = lengths(self.target.position[chosen[mine]] - near.position[pairs[theirs]])
        return np.bincount(chosen[mine[apart <= distance]], minlength=len(self)) > 0

    def catches(self, among: Array) -> Array:
        """For the candidates in the mask `among`: how many of those targets the cast would hit.

        An area that is cast at a point also has its `aim` set to the best point.
        """
        known = self.facts
        hits = np.zeros(len(self))
        now = self.now
        is_placed = among & known.at_point & (known.radius > 0)
        for name in set(self.ability[is_placed].tolist()):
            alike = (is_placed & (self.ability == name)).nonzero()[0]
            spans = np.zeros((3, len(now.units)))
            spans[:, self.unit[alike]] = self.reach[alike], known.radius[alike], (known.cast_time + known.delay)[alike]
            best = self.target[alike].best_area(spans[0], spans[1], lead=spans[2])
            hits[alike] = best.hits[self.unit[alike]]
            self.aim[alike] = best.point[self.unit[alike]]
        if len(rest := (among & ~is_placed).nonzero()[0]):
            at, other = (rest.take(side) for side in join(*[self._spell.take(rest)] * 2))
            hits += np.bincount(at, self._would_catch(at, other) & self.in_reach.take(at), len(self))
        return np.minimum(hits, known.most)

    def _would_catch(self, at: Array, other: Array) -> Array:
        known = self.facts
        spots = self.target.position - self.casters(self.now.units.position)
        aims = spots.take(at, axis=0)
        others = spots.take(other, axis=0)
        radius = self.target.radius.take(other)
        ahead = aims / np.maximum(lengths(aims), 0.01)[:, None]
        along = ahead[:, 0] * others[:, 0] + ahead[:, 1] * others[:, 1]
        aside = np.abs(ahead[:, 0] * others[:, 1] - ahead[:, 1] * others[:, 0])
        on_line = (along > 0) & (along <= known.length.take(at)) & (aside <= known.width.take(at) / 2 + radius)
        centres = aims * (known.at_unit | known.at_point).take(at)[:, None]
        return on_line | (lengths(others - centres) <= (known.radius + known.hop).take(at) + radius)
