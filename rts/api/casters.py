"""Selections that cast and carry buffs."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.commanded import Commanded
from rts.api.known_structures import KnownStructures
from rts.api.neighbours import Neighbours
from rts.api.selection import Selection
from rts.api.sightings import Sightings
from rts.api.spells import Spells
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import ability_summary, autocast, casting, instants, skills, tables
from rts.sim.abilities import commands as ability_commands
from rts.sim.abilities.ability_summary import Facts
from rts.sim.abilities.definitions import Ability
from rts.sim.core import nearby
from rts.sim.core.result import CommandResult

Target: TypeAlias = Where | Sightings | KnownStructures | None
"""What an ability is cast at."""


class Casters(Commanded):
    """The part of `Units` that is about abilities and buffs."""

    @property
    def abilities(self) -> dict[str, Ability]:
        """The definitions of those that any of these units has or can learn, in the order in which they came."""
        catalog = self._world.ability_catalog
        return {catalog.ability_names[n]: catalog.abilities[n] for n in skills.held_by(self._world, self._private_rows)}

    def ability_level(self, ability: str) -> Array:
        """0 for those that do not have it."""
        return read_only(tables.levels_of(self._world, self._skills(ability)))

    def cooldown_left(self, ability: str) -> Array:
        """In seconds."""
        ready = tables.skill_column(self._world, self._skills(ability), "ready")
        return read_only(np.maximum(ready - self._world.tick, 0.0) / TICK_RATE)

    def facts(self, ability: str) -> Facts[Array]:
        """What the ability does for each unit, at its level and with its bonuses. Each fact is an array."""
        return ability_summary.at(
            self._world, self._world.ability_catalog.ability(ability), self.ability_level(ability), self._private_rows
        )

    @property
    def spells(self) -> Spells:
        """Every ability that each could cast now, with its facts."""
        return Spells.castable_by(self._world, self._private_rows, self._may_repeat)

    def neighbours(self, gap: ArrayLike, *, bounded: bool = False) -> Neighbours:
        """Every unit that each one's team sees, friend or foe, whose body is at most this far from its own."""
        gaps = arguments.amounts(gap, len(self), "the gap")
        return Neighbours(self._world, self._private_rows, gaps, bounded=bounded)

    def can_cast(self, ability: str, target: Target = None) -> Array:
        """Whether each could cast it now; with a target, whether at that. Range does not matter, as it would walk."""
        return read_only(self._obstacles(ability, target) == 0)

    def check_cast(self, ability: str, target: Target = None) -> CommandResult:
        """Whether any of them could cast it, with the reason if not."""
        return casting.answer(
            self._world, self._world.ability_catalog.ability(ability), self._obstacles(ability, target)
        )

    def cast(self, ability: str, target: Target = None, *, queue: bool = False) -> CommandResult:
        """Have each unit that can cast it walk into range and do so. The rest keep their orders.

        The target is sightings, a selection, of which each takes the nearest, a point, or a point for each unit.
        """
        world = self._world
        number = self._world.ability_catalog.ability(ability)
        if not self:
            return CommandResult("Nobody is selected")
        if target is None and world.ability_catalog.abilities[number].target != "none":
            raise ValueError(
                f"{ability!r} needs a target: a {world.ability_catalog.abilities[number].target.replace('_', ' ')}"
            )
        targets, points = (column[self._is_owned()] for column in self._aims(number, target))
        return ability_commands.cast(
            world, self._issuer_for(target), self._owned_handles(), number, targets, points, bool(queue)
        )

    def toggle(self, ability: str, on: bool | None = None) -> CommandResult:
        """Switch a toggle on or off, in the coming tick. By default it goes on, unless it is on for all that can."""
        number = self._world.ability_catalog.ability(ability)
        if not self:
            return CommandResult("Nobody is selected")
        wish = None if on is None else arguments.flag(on, "`on`")
        return ability_commands.toggle(self._world, self._authority, self._owned_handles(), number, wish)

    def is_on(self, ability: str) -> Array:
        """Whether each has a toggle on, or has been told to switch it on."""
        return read_only(instants.is_on(self._world, self._private_rows, self._world.ability_catalog.ability(ability)))

    def set_autocast(self, ability: str, on: bool = True) -> CommandResult:
        """Have them use an ability that has `autocast` by themselves, or leave it to you."""
        number = self._world.ability_catalog.ability(ability)
        if not self:
            return CommandResult("Nobody is selected")
        wish = arguments.flag(on, "`on`")
        return ability_commands.set_autocast(self._world, self._authority, self._owned_handles(), number, wish)

    def autocasts(self, ability: str) -> Array:
        """Whether each uses an ability by itself."""
        return read_only(autocast.is_on(self._world, self._private_rows, self._world.ability_catalog.ability(ability)))

    @property
    def buffs(self) -> list[str]:
        """The names of those that any of these units has, oldest first."""
        numbers = self._world.buffs.buff[tables.stacks_on(self._world, self._rows)]
        numbers = numbers[numbers < self._world.ability_catalog.first_item]
        return [self._world.ability_catalog.buff_names[number] for number in dict.fromkeys(numbers.tolist())]

    def _skills(self, ability: str) -> Array:
        return tables.skills_of(self._world, self._private_rows, self._world.ability_catalog.ability(ability))

    def _obstacles(self, ability: str, target: Target) -> Array:
        number = self._world.ability_catalog.ability(ability)
        targets = None if target is None or not self else self._aims(number, target)[0]
        return casting.cast_errors(self._world, self._private_rows, number, targets)

    def _aims(self, ability: int, target: Target) -> tuple[Array, Array]:
        """Each unit's target and point."""
        world = self._world
        name = world.ability_catalog.ability_names[ability]
        kind = world.ability_catalog.abilities[ability].target
        count = len(self)
        if kind == "none":
            return np.full(count, NOBODY), self.position.copy()
        arguments.require_same_game(world, target)
        if isinstance(target, Sightings):
            if len(target) != count:
                raise ValueError(f"there are {len(target)} sightings for {count} units; filter both with one mask")
            handles = np.where(target.exists, target._table_handles, casting.NO_TARGET)
            points = target.position.copy()
        elif isinstance(target, Selection | KnownStructures):
            if not target:
                return np.full(count, casting.NO_TARGET), self.position.copy()
            nearest = nearby.nearest_few(world, target.position, self.position, 1)[:, 0]
            handles = target._table_handles[nearest]
            points = target.position[nearest]
        elif kind == "unit":
            raise TypeError(f"{name!r} is cast at a unit, so give it a selection or sightings")
        elif target is None:
            raise ValueError(f"{name!r} is cast at a point, so give it a destination")
        else:
            return np.full(count, NOBODY), np.full((count, 2), arguments.destination(world, target, count))
        return (np.minimum(handles, NOBODY) if kind == "point" else handles), points
