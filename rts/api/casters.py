"""Selections that cast, learn and carry buffs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.known_structures import KnownStructures
from rts.api.neighbours import Neighbours
from rts.api.selection import Selection, selection_of
from rts.api.sightings import Sightings
from rts.api.spells import Spells
from rts.content.diagnostics import quote
from rts.content.effects import MOST_LEVELS
from rts.content.validation import LARGEST_NUMBER
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities import ability_summary, autocast, casting, instants, skills, tables
from rts.sim.abilities import commands as ability_commands
from rts.sim.abilities.ability_summary import Facts
from rts.sim.abilities.definitions import Ability
from rts.sim.core import off_map, public_handles
from rts.sim.core.authority import SCENARIO, Authority
from rts.sim.core.commands import power_refusal
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.heroes import commands as hero_commands
from rts.sim.heroes import heroes


@dataclass(frozen=True, eq=False)
class Fallen:
    """Heroes that wait to come back, with a value each."""

    handle: Array
    prefab: Array
    owner: Array
    level: Array
    back_in: Array
    """Seconds."""

    def __len__(self) -> int:
        return len(self.handle)

    @classmethod
    def of(cls, world: World, rows: Array) -> "Fallen":
        fallen = world.off_map
        owners = np.array([*(player.name for player in world.scene.players), ""])
        return cls(
            handle=public_handles.of(world, fallen.unit[rows]),
            prefab=world.catalog.name_of[fallen.kind[rows]],
            owner=owners[fallen.owner[rows]],
            level=fallen.hero_level[rows],
            back_in=(fallen.returns[rows] - world.tick) / TICK_RATE,
        )


Target: TypeAlias = Where | Sightings | KnownStructures | None
"""What an ability is cast at."""


class Casters(Selection):
    """The part of `Units` that is about abilities, buffs and heroes."""

    # Abilities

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

    # Heroes

    @property
    def experience(self) -> Array:
        return read_only(self._world.units.hero_experience[self._private_rows])

    @property
    def level_progress(self) -> Array:
        """How far each hero is toward its next level, from 0 to 1."""
        now, then = (heroes.needed(self._world, self._rows, self.level + step) for step in (0, 1))
        return read_only(
            np.divide(self.experience - now, then - now, out=np.zeros(len(now)), where=then > now).clip(0, 1)
        )

    @property
    def skill_points(self) -> Array:
        return read_only(self._world.units.hero_points[self._private_rows])

    @property
    def fallen(self) -> Fallen:
        """Those of its members that are waiting to come back. A player knows only of its own team's."""
        world = self._world
        rows = off_map.fallen(self._world)
        player = self._authority.player
        if player is not None:
            rows = rows[world.team_of[world.off_map.owner[rows]] == world.team_of[player]]
        return Fallen.of(world, rows[np.isin(world.off_map.unit[rows], self._handles)])

    def can_learn(self, name: str) -> Array:
        """Whether each could learn an ability's next level, or choose a talent, now."""
        return read_only(self._learning(name)[0])

    def check_learn(self, name: str) -> CommandResult:
        return self._learning(name)[1]

    def learn(self, ability: str) -> CommandResult:
        """Spend a skill point."""
        return hero_commands.learn(
            self._world, self._authority, self._owned_handles(), self._world.ability_catalog.ability(ability)
        )

    def choose_talent(self, talent: str) -> CommandResult:
        return hero_commands.choose_talent(
            self._world, self._authority, self._owned_handles(), self._world.ability_catalog.buff(talent)
        )

    def spend_points(self) -> None:
        """Spend whatever points heroes have, and choose whatever talents are open, as their builds say."""
        hero_commands.spend_points(self._world, self._authority, self._owned_handles())

    def follow_build(self, follows: bool = True) -> None:
        """Have heroes spend their points and choose their talents by themselves, as bots do; or leave that to you."""
        hero_commands.follow_build(self._world, self._authority, self._owned_handles(), bool(follows))

    @property
    def buffs(self) -> list[str]:
        """The names of those that any of these units has, oldest first."""
        numbers = self._world.buffs.buff[tables.stacks_on(self._world, self._rows)]
        numbers = numbers[numbers < self._world.ability_catalog.first_item]
        return [self._world.ability_catalog.buff_names[number] for number in dict.fromkeys(numbers.tolist())]

    # A scenario's powers

    def add_buff(
        self,
        buff: str,
        *,
        seconds: float | None = None,
        level: int = 1,
        source: Selection | None = None,
        data: ArrayLike = 0,
    ) -> None:
        """Give each a stack, whatever it is immune to. `seconds` may be `math.inf`, and defaults to the buff's own.

        `source` gets the credit: one unit, or one for each. `data` is a number of your own, for `buff_data`.
        """
        handles = self._entries("add_buff")
        number = self._world.ability_catalog.buff(buff)
        if seconds is not None:
            seconds = (
                LARGEST_NUMBER if seconds == math.inf else min(arguments.amount(seconds, "seconds"), LARGEST_NUMBER)
            )
        givers = None if source is None else self._givers(selection_of(self._world, source))
        ability_commands.add_buff(
            self._world, self._authority, handles, number, seconds, _level(level), givers, self._signed(data, "data")
        )

    def remove_buff(self, buff: str) -> None:
        """Take every stack away. Its `on_end` does not run."""
        ability_commands.remove_buff(
            self._world, self._authority, self._require_scenario("remove_buff"), self._world.ability_catalog.buff(buff)
        )

    def add_ability(self, ability: str, level: int = 1) -> None:
        """Give each an ability, or set the level at which it has it."""
        number = self._world.ability_catalog.ability(ability)
        ability_commands.set_ability(
            self._world, self._authority, self._require_scenario("add_ability"), number, _level(level), True
        )

    def remove_ability(self, ability: str) -> None:
        ability_commands.set_ability(
            self._world,
            self._authority,
            self._require_scenario("remove_ability"),
            self._world.ability_catalog.ability(ability),
            0,
            False,
        )

    def knock_back(self, origin: arguments.Where, distance: ArrayLike, seconds: ArrayLike = 0.3) -> None:
        """Push each away from a point, or from its own. It stops short of any wall."""
        handles = self._entries("knock_back")
        count = len(self)
        if count:
            origins = np.full((count, 2), arguments.points(self._world, origin, count)).clip(
                -LARGEST_NUMBER, LARGEST_NUMBER
            )
            how = (
                arguments.amounts(*given).clip(max=LARGEST_NUMBER)
                for given in ((distance, count, "the distance"), (seconds, count, "seconds"))
            )
            ability_commands.knock_back(self._world, self._authority, handles, origins, *how)

    def strengthen(self, factors: Mapping[str, ArrayLike]) -> None:
        """Multiply stats for good: `{"health.max": 1.5}`. The factors outlast research, buffs and a change of owner."""
        handles = self._require_scenario("strengthen")
        if not isinstance(factors, Mapping):
            raise TypeError(f'the factors should be a dict such as {{"health.max": 1.5}}, not {quote(factors)}')
        known = self._world.scene.registry.stats
        checked = {
            arguments.one_of(stat, known, "stat"): arguments.amounts(factor, len(self), stat)
            for stat, factor in factors.items()
        }
        for stat, values in checked.items():
            ability_commands.strengthen(
                self._world, self._authority, handles, stat, self._combined(values, np.multiply)
            )

    def add_experience(self, amount: ArrayLike) -> None:
        amounts = arguments.amounts(amount, len(self), "experience").clip(max=LARGEST_NUMBER)
        hero_commands.add_experience(
            self._world, self._authority, self._require_scenario("add_experience"), self._combined(amounts, np.add)
        )

    def set_respawn(self, at: arguments.Where) -> None:
        """Have these heroes come back at a place from now on, as at a checkpoint. It holds for the fallen too."""
        handles = self._require_scenario("set_respawn")
        fallen = np.intersect1d(self._handles, self._world.off_map.unit)
        hero_commands.set_respawn(self._world, self._authority, handles, fallen, arguments.place(self._world, at))

    def add_mana(self, amount: ArrayLike) -> None:
        """A negative amount takes mana away."""
        amounts = self._combined(self._signed(amount, "mana"), np.add)
        ability_commands.add_mana(self._world, self._authority, self._require_scenario("add_mana"), amounts)

    def _is_owned(self) -> Array | slice:
        """An index of the entries that take a command: a player's own units, and each of them once."""
        player = self._authority.player
        if player is None:
            return self._is_last_entry() if self._may_repeat else slice(None)
        is_own = self._world.columns.owner[self._rows] == player
        return is_own & self._is_last_entry() if self._may_repeat else is_own

    def _owned_handles(self) -> Array:
        """The handles to give a command. They are distinct and alive, which commands and kernels rely on."""
        return self._world.columns.handle[self._rows[self._is_owned()]]

    def _issuer_for(self, targets: object) -> Authority:
        """Whose order it is. A script that aims a player's units at a selection of its own is not bound by the fog."""
        is_from_script = isinstance(targets, Selection) and targets._authority == SCENARIO
        return SCENARIO if is_from_script and self._authority.player is not None else self._authority

    def _require_scenario(self, power: str) -> Array:
        """`_owned_handles`, for a scenario's power."""
        self._require_power(power)
        return self._owned_handles()

    def _entries(self, power: str) -> Array:
        """Handles that may repeat, for the powers that the rules land as hits, of which a unit can take several."""
        self._require_power(power)
        return self._world.columns.handle[self._rows]

    def _require_power(self, power: str) -> None:
        if self._authority != SCENARIO:
            raise PermissionError(power_refusal(power))

    def _combined(self, values: Array, combine: np.ufunc) -> Array:
        """From a value for each entry, one for each of the `_subjects`: the sum or the product of its entries'."""
        if not self._may_repeat:
            return values
        by_row = np.full(len(self._world.units), combine.identity, float)
        with np.errstate(over="ignore", invalid="ignore"):
            combine.at(by_row, self._rows, values)
        return np.nan_to_num(by_row[self._rows[self._is_last_entry()]], posinf=LARGEST_NUMBER)

    def _givers(self, source: Selection) -> Array:
        """Who gets the credit for each unit's buff. A source that had one for each may since have lost some."""
        if len(source) != len(self) and len(source._handles) == len(self):
            return source._handles.copy()
        if len(source) not in (0, 1, len(self)) and self:
            raise ValueError(f"the source should be one unit, or one for each of the {len(self)}, not {len(source)}")
        return source._table_handles

    def _signed(self, values: ArrayLike, name: str) -> Array:
        return np.copysign(arguments.amounts(np.abs(values), len(self), name), values)

    def _skills(self, ability: str) -> Array:
        return tables.skills_of(self._world, self._private_rows, self._world.ability_catalog.ability(ability))

    def _learning(self, name: str) -> tuple[Array, CommandResult]:
        world = self._world
        rows = self._private_rows
        if name in world.scene.buffs and name not in world.scene.abilities:
            return heroes.can_choose(world, rows, world.ability_catalog.buff(name))
        return heroes.can_learn(world, rows, world.ability_catalog.ability(name))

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
            nearest = world.index(target.position).nearest(self.position)[0]
            handles = target._table_handles[nearest]
            points = target.position[nearest]
        elif kind == "unit":
            raise TypeError(f"{name!r} is cast at a unit, so give it a selection or sightings")
        elif target is None:
            raise ValueError(f"{name!r} is cast at a point, so give it a destination")
        else:
            return np.full(count, NOBODY), np.full((count, 2), arguments.destination(world, target, count))
        return (np.minimum(handles, NOBODY) if kind == "point" else handles), points


def _level(level: object) -> int:
    number = arguments.whole(level, "the level")
    if not 1 <= number <= MOST_LEVELS:
        raise ValueError(f"the level should be from 1 to {MOST_LEVELS}, not {level}")
    return number
