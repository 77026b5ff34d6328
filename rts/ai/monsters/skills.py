"""Which skill a monster casts next. Those that rules have called for come first, and then its own list."""

from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.considerations import NOTES, weigh
from rts.ai.curves import Scores
from rts.ai.monsters.blackboard import brain_of, recall, remember, target_of
from rts.ai.monsters.rules import When, holds, read_when
from rts.ai.nodes import UnitAction
from rts.ai.nodes.monsters import Cast
from rts.api.units import Units
from rts.content.ai_nodes import NodeReader
from rts.content.diagnostics import SourceLocation
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.content.validation import read
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs import rng
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.abilities import tables
from rts.spatial.arrays import smallest

MOST_SKILLS = 60  # in either list; the calls are bits of one number


class Skill(Cast):
    """An entry of `skills.use`. An ability's name alone is one too."""

    when: object = setting([], "conditions, as a rule's")
    weight: float = setting(1.0, "its share, when the order is `chance`", above=0)
    starting_cooldown: float = setting(0.0, "seconds from when the monster enters its state")
    within: float | None = setting(
        None, "the widest gap to its target; default: the radius of an area round the caster, or else any"
    )


class Entry(NamedTuple):
    skill: Skill
    when: When


class Skills(UnitBehaviour):
    """Cast the skills of a list, while it has a target. Whatever cannot be cast is passed over."""

    may_wait = True
    use: list[Any] = setting(doc="abilities' names, or tables")
    order: Literal["priority", "sequence", "chance"] = setting(
        "priority", "the first that is ready; the next after the last that it cast; or a draw by `weight`"
    )
    shared_cooldown: float = setting(0.0, "seconds after any cast before it starts another of these")
    weight: float = setting(0.75, "while one is ready")

    @classmethod
    def read_terms(cls, settings: ReadOnlyTable, reader: NodeReader, location: SourceLocation) -> TomlTable:
        entries = []
        location = location / "use"
        if not 0 < len(settings["use"]) <= MOST_SKILLS:
            reader.diagnostics.add(location, f"list from 1 to {MOST_SKILLS} skills")
        for index, raw in enumerate(settings["use"][:MOST_SKILLS]):
            table = {"ability": raw} if isinstance(raw, str) else raw
            if skill := read(Skill, table, location / index, reader.diagnostics):
                entries.append(Entry(skill, read_when(skill.when, reader, location / index / "when")))
        return {"use": tuple(entries)}

    def get_weight(self, units: Units) -> Scores:
        ready = self._ready(units)
        if (notes := NOTES.get()) is not None:
            notes += [(entry.skill.ability, None, row) for entry, row in zip(self.use, ready, strict=True)]
        return self.weight * (ready.any(axis=0) | units.casting if np.count_nonzero(ready) else units.casting)

    def execute(self, units: Units) -> None:
        if units := units[~units.casting]:
            chosen = self._choose(units, self._ready(units))
            remember(units, skill=chosen)
            for index in np.unique(chosen).tolist():
                self.use[index].skill.perform(units[chosen == index])

    def landed(self, units: Units, ability: str) -> None:
        """A sequence moves on only when a cast has taken effect, so one that is broken is tried again."""
        chosen = recall(units, "skill")
        is_own = np.array([entry.skill.ability == ability for entry in self.use]).take(chosen, mode="clip")
        remember(units[is_own], next_skill=chosen[is_own] + 1)

    def _ready(self, units: Units) -> Array:
        """(skills, units): which could be cast now."""
        target = target_of(units)
        tick = units._world.tick + EPSILON
        ready = np.zeros((len(self.use), len(units)), bool)
        is_rested = tick >= recall(units, "cast_at") + self.shared_cooldown * TICK_RATE
        turn = {"its turn": recall(units, "has_turn")} if brain_of(units).group else {}
        is_free = weigh({"has a target": target.exists, "shared cooldown": is_rested, **turn}, {})
        may_skip = NOTES.get() is None  # an inspector shows every skill's conditions
        if may_skip and not np.count_nonzero(is_free):
            return ready
        seconds = (tick - recall(units, "since")) / TICK_RATE
        for row, (skill, when) in zip(ready, self.use, strict=True):
            if may_skip and _is_cooling_for_all(units, skill.ability):
                continue
            row[:] = is_free & (seconds >= skill.starting_cooldown)
            if np.count_nonzero(row) and any(when):
                row &= holds(when, units)
            if some := units[row]:
                row[row] = (target_of(some).gap <= _farthest(skill, some)) & skill.is_possible(some)
        return ready

    def _choose(self, units: Units, ready: Array) -> Array:
        if self.order == "chance":
            world = units._world
            rows = units._rows
            sums = (ready * np.array([entry.skill.weight for entry in self.use])[:, None]).cumsum(axis=0)
            keys = world.units.owner[rows], world.units.owner_spawn_index[rows], recall(units, "casts")
            return (sums > rng.uniform(world.seed, "skills", *keys) * sums[-1]).argmax(axis=0)
        first = recall(units, "next_skill") * (self.order == "sequence")
        turns = (np.arange(len(ready))[:, None] - first) % len(ready)
        return np.where(ready, turns, len(ready)).argmin(axis=0)


def _is_cooling_for_all(units: Units, ability: str) -> bool:
    """The commonest reason why a skill cannot be cast, and the quickest to find."""
    world = units._world
    ready_at = tables.skill_column(world, units._skills(ability), "ready")
    return smallest(ready_at) > world.tick + EPSILON


def _farthest(skill: Skill, units: Units) -> float | Array:
    if skill.within is not None:
        return skill.within
    if units._world.scene.abilities[skill.ability].target != "none":
        return np.inf
    radius = units.facts(skill.ability).radius
    return np.where(radius > 0, radius - units.radius, np.inf)


class Call(UnitAction):
    """What `cast` is in a rule: it puts the skill on the higher list."""

    is_instant: ClassVar[bool] = True
    cast: Cast
    bit: int

    def is_possible(self, units: Units) -> Scores:
        return np.logical_and(self.cast.is_possible(units), recall(units, "calls") & self.bit == 0)

    def perform(self, units: Units) -> None:
        remember(units, calls=recall(units, "calls") | self.bit)


class Called(UnitBehaviour):
    """The higher list. A skill stays on it until its cast lands, or until waiting would not make that possible."""

    may_wait = True
    calls: Any = ()

    def get_weight(self, units: Units) -> Scores:
        return weigh({"a rule called": recall(units, "calls") != 0}, {})

    def execute(self, units: Units) -> None:
        units = units[~units.casting]
        for call in self.calls:
            is_called = recall(units, "calls") & call.bit != 0
            call.cast.perform(units[is_called])
            units = units[~is_called]

    def landed(self, units: Units, ability: str) -> None:
        bits = sum(call.bit for call in self.calls if call.cast.ability == ability)
        remember(units, calls=recall(units, "calls") & ~bits)

    def drop_hopeless(self, units: Units) -> None:
        calls = recall(units, "calls")
        if not np.count_nonzero(calls):
            return
        units = units[calls != 0]
        if units := units[~(units.casting | units.stunned | units.displaced)]:
            bits = sum(call.bit * call.cast.is_possible(units) for call in self.calls)
            remember(units, calls=recall(units, "calls") & bits)
