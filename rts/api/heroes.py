"""Selections that gain levels, learn and come back from death."""

from dataclasses import dataclass

import numpy as np

from rts.api.arguments import read_only
from rts.api.casters import Casters
from rts.api.selection import owner_names
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import off_map, public_handles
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
        return cls(
            handle=public_handles.of(world, fallen.unit[rows]),
            prefab=world.catalog.name_of[fallen.kind[rows]],
            owner=owner_names(world, fallen.owner[rows]),
            level=fallen.hero_level[rows],
            back_in=(fallen.returns[rows] - world.tick) / TICK_RATE,
        )


class Heroes(Casters):
    """The part of `Units` that is about heroes."""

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
        return Fallen.of(world, rows[is_among(world.off_map.unit[rows], self._handles)])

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

    def _learning(self, name: str) -> tuple[Array, CommandResult]:
        world = self._world
        rows = self._private_rows
        if name in world.scene.buffs and name not in world.scene.abilities:
            return heroes.can_choose(world, rows, world.ability_catalog.buff(name))
        return heroes.can_learn(world, rows, world.ability_catalog.ability(name))
