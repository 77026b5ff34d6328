"""What a scenario may do to a selection, and a player may not."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.items import Shoppers
from rts.api.selection import Selection, selection_of
from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import quote
from rts.content.effects import MOST_LEVELS
from rts.content.validation import LARGEST_NUMBER
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import is_built_in
from rts.engine.ecs.table import Array
from rts.sim.abilities import commands as ability_commands
from rts.sim.combat import commands as combat_commands
from rts.sim.combat.damage_kinds import HEALING
from rts.sim.combat.health import DAMAGE_KINDS
from rts.sim.core import ranges, scenario_powers
from rts.sim.heroes import commands as hero_commands


class Powers(Shoppers):
    """The part of `Units` that is a scenario's powers."""

    def damage(self, amount: ArrayLike, kind: str = "pure") -> None:
        """Take hit points. Armour reduces "physical" damage, and magic resistance "magical"."""
        code = DAMAGE_KINDS[arguments.one_of(kind, DAMAGE_KINDS, "kind of damage")]
        combat_commands.hit(
            self._world, self._authority, self._entries("damage"), arguments.amounts(amount, len(self), "damage"), code
        )

    def heal(self, amount: ArrayLike) -> None:
        combat_commands.hit(
            self._world,
            self._authority,
            self._entries("heal"),
            arguments.amounts(amount, len(self), "healing"),
            HEALING,
        )

    def kill(self) -> None:
        combat_commands.kill(self._world, self._authority, self._require_scenario("kill"))

    def remove(self) -> None:
        """Take them out of the match for good. Nobody dies, so there is no loss, no bounty and no `on_death` effect.

        Inside a tick, they go before that tick's hits land.
        """
        scenario_powers.remove(self._world, self._authority, self._require_scenario("remove"))

    def give_to(self, player: str) -> None:
        scenario_powers.give(
            self._world, self._authority, self._require_scenario("give_to"), arguments.player(self._world, player)
        )

    def take_off_map(self) -> None:
        """Take them off the map, alive. Keep this selection: it is empty until `put_on_map` brings them back."""
        scenario_powers.take_off_map(self._world, self._authority, self._require_scenario("take_off_map"))

    def put_on_map(self, at: Where) -> None:
        """Put those of its members that were taken off the map back, packed on open ground round a point."""
        self._require_power("put_on_map")
        point = arguments.place(self._world, at)
        scenario_powers.put_on_map(self._world, self._authority, np.unique(self._handles), point)

    def set_tag(self, tag: str) -> None:
        """A scenario's power: give them another tag, or with "" none."""
        handles = self._require_scenario("set_tag")
        if not isinstance(tag, str):
            raise TypeError(f"a tag should be text, not {quote(tag)}")
        scenario_powers.set_tag(self._world, self._authority, handles, str(tag))

    def set_brain(self, brain: str | AgentConfig | None) -> None:
        """Give them the brain of a prefab, by that prefab's name; or none."""
        catalog = self._world.catalog
        mind = catalog.prefabs[catalog.kind(brain)].brain if isinstance(brain, str) else brain
        if mind is not None and mind not in catalog.brains:
            raise ValueError(f"a brain should be a prefab's name, one of this game's brains or None, not {quote(mind)}")
        handles = self._require_scenario("set_brain")
        units = self._world.units
        for number in np.unique(had := units.mind_brain[self._rows]).tolist():
            if number and (old := catalog.brains[number - 1]).plan and old != mind:
                self[(had == number) & old.plan.is_waiting(units.mind_state[self._rows])].remove_buff("hidden")
        scenario_powers.set_brain(self._world, self._authority, handles, catalog.brains.index(mind) + 1 if mind else 0)

    def set(self, component: type[Component] | str, field: str, values: ArrayLike) -> None:
        """Write a field of a script's own component: `units.set(Shield, "charge", 0)`."""
        cls = self._component(component)
        column = self._column_name(cls, field)
        if self._authority.player is not None:
            raise PermissionError("`set` is for systems and brains; a player can only give orders")
        if column is None:
            raise ValueError(
                f"{cls.key}.{field} is a setting of the prefab; only numbers and `saved()` fields can be set"
            )
        if is_built_in(cls):
            raise PermissionError(f"only the rules write {column}; use an order, `damage` or `heal`")
        if cls.declared[field].stat:
            raise ValueError(f"{cls.key}.{field} is a stat, so it cannot be set; use a buff, or `strengthen`")
        current = self.get(component, field)
        values = np.broadcast_to(values, current.shape).astype(current.dtype, casting="same_kind")
        if np.isnan(values).any():
            raise ValueError(f"{column} cannot be NaN")
        if (bits := cls.declared[field].bits) < 64 and (values.astype(f"int{bits}") != values).any():
            raise ValueError(
                f"{column} was declared with bits={bits}, and so holds only whole numbers that fit in that"
            )
        limits = ranges.limits(self._world, cls.declared[field])
        if limits and len(outside := values[(values < limits[0]) | (values > limits[1])]):
            raise ValueError(f"{cls.key}.{field} runs from {limits[0]} to {limits[1]}, so it cannot be {outside[0]}")
        scenario_powers.write(self._world, self._authority, self._owned_handles(), column, values[self._is_owned()])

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

    def _combined(self, values: Array, combine: np.ufunc) -> Array:
        """From a value for each entry, one for each of the `_owned_handles`: the sum or the product of its entries'."""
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


def _level(level: object) -> int:
    number = arguments.whole(level, "the level")
    if not 1 <= number <= MOST_LEVELS:
        raise ValueError(f"the level should be from 1 to {MOST_LEVELS}, not {level}")
    return number
