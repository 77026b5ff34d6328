"""Actions by which a unit changes itself, in no time.

An action may change the unit that runs it as a scenario could, and touches others only through that unit's abilities.
"""

from typing import ClassVar

import numpy as np

from rts.ai.monsters import blackboard
from rts.ai.monsters.blackboard import brain_of, remember
from rts.ai.nodes import UnitAction
from rts.api.units import Units
from rts.content.ai_nodes import StateName
from rts.content.effects import MOST_LEVELS
from rts.content.validation import AbilityName, BuffName
from rts.engine.ecs.component import saved_defaults
from rts.engine.ecs.schema import setting
from rts.sim.abilities import buffs, tables
from rts.sim.core.authority import SCENARIO

_OUTLASTS_RESET = ("state", "since", "fights", "leg", "casts")


class Change(UnitAction):
    """Something that a unit does to itself, in no time."""

    is_instant: ClassVar[bool] = True


class Enter(Change):
    """Change its state."""

    state: StateName = setting(doc="which")

    def perform(self, units: Units) -> None:
        brain_of(units).enter(units, self.state)


class AddBuff(Change):
    """Give itself a stack of a buff."""

    buff: BuffName = setting(doc="which")
    seconds: float | None = setting(None, "default: the buff's own")

    def perform(self, units: Units) -> None:
        _own(units).add_buff(self.buff, seconds=self.seconds, source=units)

    def undo(self, units: Units) -> None:
        world = units._world
        stacks = tables.stacks_on(world, units._rows, world.ability_catalog.buff(self.buff))
        buffs.remove(world, stacks[world.buffs.source[stacks] == world.buffs.target[stacks]])


class RemoveBuff(Change):
    """Rid itself of a buff."""

    buff: BuffName = setting(doc="which")

    def perform(self, units: Units) -> None:
        _own(units).remove_buff(self.buff)


class SwapAbilities(Change):
    """Lose some abilities, and gain others."""

    remove: list[AbilityName] = setting([], "those that it loses")
    add: list[AbilityName] = setting([], "those that it gains")
    level: int = setting(1, "of those", least=1, most=MOST_LEVELS)

    @property
    def gained(self) -> list[str]:
        return self.add

    def perform(self, units: Units) -> None:
        _swap(units, self.remove, self.add, self.level)

    def undo(self, units: Units) -> None:
        _restore(units, [*self.remove, *self.add])


class RemoveAbility(Change):
    """Lose an ability."""

    ability: AbilityName = setting(doc="which")

    def perform(self, units: Units) -> None:
        _swap(units, [self.ability], [], 1)

    def undo(self, units: Units) -> None:
        _restore(units, [self.ability])


class AddAbility(RemoveAbility):
    """Gain an ability."""

    level: int = setting(1, "at which", least=1, most=MOST_LEVELS)

    @property
    def gained(self) -> list[str]:
        return [self.ability]

    def perform(self, units: Units) -> None:
        _swap(units, [], self.gained, self.level)


class Reset(Change):
    """Be as new: with full health and mana, no target and no passing buff, and with what its rules did undone."""

    def perform(self, units: Units) -> None:
        world = units._world
        rows = units._rows
        own = _own(units)
        plan = getattr(brain_of(units), "plan", None)
        for action in plan.actions if plan else ():
            action.undo(units)
        stacks = tables.stacks_on(world, rows)
        buffs.remove(world, stacks[world.buffs.ends[stacks] < np.inf])
        own.heal(own.max_health)
        own.add_mana(own.max_mana)
        world.units.mind_ready_at[rows] = np.minimum(world.units.mind_ready_at[rows], world.tick + 1)
        defaults = saved_defaults(blackboard.MonsterBlackboard)
        remember(units, **{name: default for name, default in defaults.items() if name not in _OUTLASTS_RESET})


def _own(units: Units) -> Units:
    """The same units, with a scenario's powers over them."""
    return Units.of_rows(units._world, units._rows, SCENARIO)


def _swap(units: Units, lost: list[str], gained: list[str], level: int) -> None:
    for ability in lost:
        _own(units).remove_ability(ability)
    for ability in gained:
        _own(units).add_ability(ability, level)


def _restore(units: Units, abilities: list[str]) -> None:
    """Give them these abilities as they had them at the start."""
    for name in np.unique(units.prefab).tolist():
        alike = units.of_type(name)
        caster = units._world.scene.prefabs[name].caster
        _swap(alike, abilities, [one for one in abilities if one in brain_of(units).plan.abilities], 1)
        if caster:
            _swap(alike, [], [one for one in abilities if one in caster.abilities], caster.level)


ACTIONS = (Enter, AddBuff, RemoveBuff, AddAbility, RemoveAbility, SwapAbilities, Reset)
