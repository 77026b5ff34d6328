"""What a player's view offers a commander for making plans: memory, predictions, a budget and squads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from rts.api import arguments, predicting, squads
from rts.api.arguments import Where
from rts.api.geography import Geography
from rts.api.last_seen import SeenUnits
from rts.api.predicting import Force
from rts.api.selection import Selection
from rts.api.squads import Squad
from rts.api.units import Units
from rts.content.validation import Point
from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached
from rts.sim.core.authority import Authority
from rts.sim.core.result import CommandResult
from rts.sim.core.world import NO_ROWS, World
from rts.sim.economy import accounts
from rts.sim.intel import last_seen
from rts.sim.orders.kinds import BUILD, PLAYER_LAYER
from rts.sim.prediction import columns, fights
from rts.sim.prediction.fights import Prediction

if TYPE_CHECKING:
    from rts.api.view import View


@dataclass(frozen=True, eq=False, kw_only=True)
class BuildResult(CommandResult):
    """What `me.build` gives."""

    site: Point | None
    """The centre of the building to be; None if it was refused."""
    builder: Units
    """The worker that was sent; empty if it was refused."""


def build_result(world: World, authority: Authority, answer: CommandResult, sites_before: int) -> BuildResult:
    """`sites_before` is how many sites there had ever been before the command."""
    sites = world.sites
    if not answer or sites.births == sites_before or not sites.size:
        return BuildResult(answer.reason, site=None, builder=Units(world, NO_ROWS, authority))
    newest = sites.handle.argmax()
    site = sites.handle[newest]
    units = world.units
    queued = world.queued
    is_going = (units.order_kind[:, PLAYER_LAYER] == BUILD) & (units.order_target[:, PLAYER_LAYER] == site)
    handles = np.union1d(units.handle[is_going], queued.unit[(queued.kind == BUILD) & (queued.target == site)])
    x, y = sites.position[newest].tolist()
    return BuildResult(site=(x, y), builder=Units(world, handles, authority, may_repeat=False))


class Planning(Geography):
    @property
    def last_seen(self) -> SeenUnits:
        """The enemy units that move, as its team sees them now or last saw them.

        One is forgotten when the team sees it die, or after five minutes out of sight.
        """
        return SeenUnits(self._world, last_seen.known(self._world, self._team))

    def predict(self, ours: Force, theirs: Force, *, handled: bool = False, theirs_handled: bool = False) -> Prediction:
        """What would come of two forces meeting head on, and fighting to the end: `me.predict(a, b).win`.

        A force is a selection, a squad, sightings, `last_seen` or `enemy_buildings` or a part of those, counts such as
        `{"ranger": 8}`, or a list of any of these. Counts in `ours` have the player's research. With `handled`, its
        guns focus their fire and step back between shots, as the `tactics` behaviour has them do. `theirs_handled`
        says the same of the other force.
        """
        world = self._world
        first = predicting.table_of(world, self._team, ours, self._player)
        second = predicting.table_of(world, self._team, theirs, None)
        if handled:
            first[:, columns.HANDLED] = 1
        if theirs_handled:
            second[:, columns.HANDLED] = 1
        return fights.predict(first, second, world.catalog.bonus)

    def roll(self, name: str) -> float:
        """A number from 0 to 1 that depends only on the seed, the player and the name: `me.roll("opening")`."""
        return rng.uniform(self._world.seed, f"roll {arguments.text(name)}", self._player).item()

    def save_for(self, name: str | Mapping[str, float]) -> CommandResult:
        """Whether it can pay for a prefab or research, or has amounts such as `{"credits": 400, "gas": 50}`.

        If not, those amounts are held for the rest of this think, so that weaker behaviours cannot spend them.
        """
        world = self._world
        catalog = world.catalog
        if world.scoring:
            raise RuntimeError("get_weight only reads; save up in execute")
        if not isinstance(name, Mapping):
            item = catalog.item(name)
            return accounts.save_for(world, self._player, catalog.prices[item], catalog.title(item))
        price = np.zeros(len(catalog.resources))
        for resource, amount in name.items():
            price[catalog.resource(resource)] = arguments.amount(amount, f"the amount of {resource}")
        return accounts.save_for(world, self._player, price, "the reserve")

    @property
    def behaviours(self) -> Sequence[str]:
        """The names of its commander's behaviours. A person has none."""
        return _behaviour_names(self._world, self._player)

    @property
    def squads(self) -> list[Squad]:
        """Its commander's squads, oldest first."""
        state = self._world.commander_states.get(self._player)
        records = state.squads.items() if state else ()
        return [Squad(cast("View", self), number) for number, record in records if record["units"]]

    def squads_named(self, name: str) -> list[Squad]:
        return [squad for squad in self.squads if squad.name == name]

    @property
    def free_army(self) -> Units:
        """Those of its army that are in no squad."""
        army = cast("View", self).army
        taken = np.zeros(len(self._world.units), bool)
        for squad in self.squads:
            taken[squad.units._rows] = True
        return army[~taken[army._rows]]

    def form_squad(self, name: str, units: Selection, goal: Where | None = None) -> Squad:
        """Make a squad of these units, which leave any other. It has the `SquadBehaviour`s whose `squad` is this name.

        It first decides in this same think. With no unit of the player's, no squad is formed, and the result is false.
        """
        return squads.form(cast("View", self), name, units, goal)


@cached()
def _behaviour_names(world: World, player: int) -> tuple[str, ...]:
    commander = world.scene.players[player].commander
    is_playing = player in world.commander_states
    return tuple(part.name for part in commander.parts) if commander and is_playing else ()
