"""One player's view of the match: what it can see, and what it can do. People and commanders get the same."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.api.bases import Base, bases_of
from rts.api.events import Events
from rts.api.hero_view import HeroView
from rts.api.hud import PlayerHud
from rts.api.influence import InfluenceMap, Kind, influence
from rts.api.known_structures import KnownStructures, handles_of
from rts.api.planning import BuildResult, Planning, build_result
from rts.api.selection import Selection, selection_of
from rts.api.team import TeamPlay
from rts.api.units import Units
from rts.api.wave_routes import WaveRoute, wave_routes
from rts.content.diagnostics import unknown
from rts.content.factions import DEFAULT_FACTION
from rts.content.prefabs import Prefab
from rts.content.validation import Point
from rts.engine.constants import POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core import nearby, spawning
from rts.sim.core.authority import Authority
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts, building_placement, construction, gathering, production
from rts.sim.economy import commands as economy_commands
from rts.sim.orders.kinds import PLAYER_LAYER
from rts.sim.vision import fog, fog_memory
from rts.sim.vision.known_terrain import known_map
from rts.sim.waves import early_call, lives


class _ByResource(dict[str, float]):
    def __missing__(self, name: str) -> float:
        raise KeyError(unknown("resource", name, self))


class View(HeroView, Planning, PlayerHud, TeamPlay):
    """It is live: one that is kept goes on showing the present. What it refuses is false, with a `reason`."""

    _player: int

    def __init__(self, world: World, player: int) -> None:
        self._world = world
        self._player = player
        self._authority = Authority(player, PLAYER_LAYER)
        self._team = int(world.team_of[player])
        seat = world.scene.players[player]
        self.name = seat.name
        self.team = seat.team
        self.start = seat.start
        self.faction = seat.faction or DEFAULT_FACTION
        self.resource_names = world.scene.resources
        self.map_size = (world.terrain.width, world.terrain.height)
        self.prefabs: Mapping[str, Prefab] = world.scene.prefabs

    def _repr_png_(self) -> bytes:
        from rts.notebook.matches import view_png

        return view_png(self)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._world, self._player)

    @property
    def time(self) -> float:
        return self._world.tick / TICK_RATE

    @property
    def credits(self) -> float:
        return self._world.players.credits.item(self._player)

    @property
    def resources(self) -> Mapping[str, float]:
        """What it has now of each resource, with credits among them: `me.resources["gas"]`."""
        return self._by_resource(accounts.stock(self._world, self._player))

    def price(self, name: str) -> Mapping[str, float]:
        """What a prefab or research costs in each resource."""
        return self._by_resource(self._world.catalog.prices[self._world.catalog.item(name)])

    def _by_resource(self, amounts: Array) -> Mapping[str, float]:
        return MappingProxyType(_ByResource(zip(self._world.catalog.resources, amounts.tolist(), strict=True)))

    @property
    def supply_used(self) -> float:
        """It counts units in training."""
        return accounts.supply(self._world, self._player)[0]

    @property
    def supply_cap(self) -> float:
        return accounts.supply(self._world, self._player)[1]

    @property
    def supply_limit(self) -> float:
        """The most that the cap can be."""
        return self._world.scene.keys.supply_limit

    @property
    def events(self) -> Events:
        """For a commander, all that its team has seen since it last thought. For anyone else, the last tick's."""
        return Events(self._world, self._authority)

    @property
    def lives(self) -> int | None:
        """How many the defender has left. None in a scene that has no `lives`."""
        return lives.left(self._world)

    @property
    def wave_routes(self) -> list[WaveRoute]:
        """Each different way that the scene's `[[waves]]` take to a goal: its `start`, `via`, `goal` and `width`."""
        return wave_routes(self._world, self._team)

    def can_send_next_wave(self) -> CommandResult:
        return early_call.can_call(self._world, self._authority, self._player)

    def send_next_wave(self) -> CommandResult:
        """Call the next wave early, for the scene's `early_bonus`. Only the defenders of a tower defence can."""
        return early_call.send_next_wave(self._world, self._authority, self._player)

    # Units

    @property
    def units(self) -> Units:
        """Everything that the player owns."""
        return _own(self._world, self._player, None)

    @property
    def army(self) -> Units:
        """Its units that can move, but for workers. An armed worker that cannot gather is in both."""
        return _army(self._world, self._player)

    @property
    def workers(self) -> Units:
        return _own(self._world, self._player, "has_worker")

    @property
    def buildings(self) -> Units:
        return _own(self._world, self._player, "has_building")

    @property
    def title(self) -> str:
        """What the player is called on screen: its name, unless a script has given it another."""
        return self._world.mission.player_titles.get(self.name, self.name)

    @property
    def allies(self) -> Units:
        """What its team mates own."""
        rows = nearby.team_rows(self._world, self._team)
        return Units.of_rows(self._world, rows[self._world.units.owner[rows] != self._player], self._authority)

    @property
    def enemies(self) -> Units:
        """The hostile units and buildings that its team sees now."""
        return _enemies(self._world, self._player)

    @property
    def enemy_buildings(self) -> KnownStructures:
        """The hostile things that do not move, as its team sees or remembers them."""
        return KnownStructures(self._world, fog_memory.hostile(self._world, self._team))

    @property
    def fields(self) -> KnownStructures:
        """Every field is known from the start, and its amount is as last seen."""
        return KnownStructures(self._world, fog_memory.fields(self._world, self._team))

    @property
    def landmarks(self) -> KnownStructures:
        """The buildings that nobody owns, but for fields: watchtowers, rocks and camps, as its team last saw them."""
        return KnownStructures(self._world, fog_memory.landmarks(self._world, self._team))

    def workers_at(self, fields: KnownStructures) -> Array:
        """How many of the team's workers each of these fields has."""
        return gathering.workers_at(self._world, self._team, handles_of(self._world, fields))

    @property
    def bases(self) -> list[Base]:
        """Each finished drop-off that has fields near it, with its `workers` and the `room` for them. Oldest first."""
        return bases_of(self._world, self._player, self._authority)

    def count(self, name: str) -> int:
        """How many of a prefab, or of research, the player has or has paid for."""
        item, (finished, coming) = self._world.catalog.item(name), accounts.tally(self._world, self._player)
        return finished[item] + coming[item]

    def pending(self, name: str) -> int:
        """How many are paid for, and not yet finished."""
        return accounts.tally(self._world, self._player)[1][self._world.catalog.item(name)]

    def producers(self, name: str, *, free: bool = False) -> Units:
        """Its finished buildings that offer a unit or research; with `free`, those whose queue is empty."""
        world = self._world
        item = self._world.catalog.item(name)

        return _producers(world, self._player, world.catalog.made_like[item], free)

    def builders(self, name: str) -> Units:
        """Its units that can put up a building."""
        rows = construction.builders(self._world, self._player, self._world.catalog.kind(name))
        return Units.of_rows(self._world, rows, self._authority, own=True)

    # The map

    @property
    def enemy_starts(self) -> list[Point]:
        """Where its enemies started, nearest first, but for those of whom its team has found nothing left.

        That is one whose start the team has explored, and none of whose units it sees or remembers.
        """
        world, (x, y) = self._world, self.start
        rivals = {index: seat.start for index, seat in enumerate(world.scene.players) if seat.team != self.team}
        starts = list(rivals.values())
        if len(rivals) > 1:
            known = fog_memory.known_owners(world, self._team)
            explored = fog_memory.has_explored(world, self._team, np.array(starts))
            may_live = known[list(rivals)] | ~explored
            starts = [starts[place] for place in np.flatnonzero(may_live)] or starts
        return sorted(starts, key=lambda start: (start[0] - x) ** 2 + (start[1] - y) ** 2)

    @property
    def enemy_start(self) -> Point:
        """The nearest of `enemy_starts`. With no enemy at all, the player's own."""
        return next(iter(self.enemy_starts), self.start)

    @property
    def terrain(self) -> Array:
        """(height, width), and true where the map is open. Buildings do not show in it.

        A tree that has fallen still stands in it until the team sees that.
        """
        return read_only(known_map(self._world, self._team).static_walkable)

    @property
    def visible(self) -> Array:
        """(height, width), and true where its team sees now."""
        return read_only(fog.tiles(self._world, self._world.visible, self._team))

    @property
    def explored(self) -> Array:
        return read_only(fog.tiles(self._world, self._world.explored, self._team))

    def sees(self, point: Where) -> bool:
        at = arguments.destination(self._world, point)[None] + POSITION_EPSILON / 2
        return bool(fog.teams_seeing(self._world, at, np.array([POSITION_EPSILON / 4]))[0] >> self._team & 1)

    def influence(self, kind: Kind) -> InfluenceMap:
        """A map of the enemy's damage a second ("threat"), its own team's ("strength"), or the enemy's "value"."""
        return influence(self._world, self._team, kind)

    def can_reach(self, start: Where, goals: ArrayLike) -> Array:
        """For each of (n, 2) points, whether the terrain lets a walker get there from `start`."""
        world = self._world
        regions = known_map(self._world, self._team).static_grid.regions[1:-1, 1:-1]
        x, y = arguments.destination(world, start).astype(int)
        tiles = arguments.destination(world, np.reshape(goals, (-1, 2)), np.size(goals) // 2).astype(int)
        return read_only(regions[tiles[:, 1], tiles[:, 0]] == regions[y, x])

    # Spending

    def can_afford(self, name: str) -> CommandResult:
        """Whether it has the resources and the supply."""
        return accounts.can_afford(self._world, self._player, self._world.catalog.item(name))

    def is_unlocked(self, name: str) -> CommandResult:
        """Whether it has the prerequisites."""
        return accounts.is_unlocked(self._world, self._player, self._world.catalog.item(name))

    def can_train(self, name: str, *, at: Selection | None = None) -> CommandResult:
        """Whether `train` or `research` would be accepted."""
        rows = None if at is None else selection_of(self._world, at).distinct._rows
        return production.can_produce(self._world, self._player, self._world.catalog.item(name), rows)

    def can_build(self, name: str, *, at: Where | None = None) -> CommandResult:
        """Whether it could order the building; with `at`, in that very place."""
        answer = construction.can_build(self._world, self._player, self._world.catalog.kind(name))
        return answer if at is None else answer and self.can_place(name, at)

    def can_place(self, name: str, at: Where) -> CommandResult:
        """Whether the ground is fit for the building, as far as its team knows."""
        world = self._world
        kind = self._world.catalog.kind(name)
        centre = spawning.aligned(world, arguments.points(world, at), world.catalog.prefabs[kind].body.radius)
        return building_placement.can_place(world, building_placement.known_grid(world, self._player), kind, centre)

    def train(self, name: str, *, at: Selection | None = None) -> CommandResult:
        """Queue a unit where the queue is shortest, or at one of the buildings given."""
        return economy_commands.produce(
            self._world, self._authority, self._player, self._world.catalog.item(name), self._handles(at)
        )

    def research(self, name: str, *, at: Selection | None = None) -> CommandResult:
        return self.train(name, at=at)

    def build(
        self,
        name: str,
        *,
        near: Where | None = None,
        at: Where | None = None,
        by: Selection | None = None,
        queue: bool = False,
    ) -> BuildResult:
        """Have a worker put up a building: exactly `at` a point, or in a good place `near` one, or near the start.

        The result has the `site` and the `builder`.
        """
        point = arguments.destination(self._world, next(where for where in (at, near, self.start) if where is not None))
        sites_before = self._world.sites.births
        answer = economy_commands.build(
            self._world,
            self._authority,
            self._player,
            self._world.catalog.kind(name),
            point,
            at is not None,
            self._handles(by),
            bool(queue),
        )
        return build_result(self._world, self._authority, answer, sites_before)

    def _handles(self, selection: Selection | None) -> Array | None:
        return None if selection is None else selection_of(self._world, selection).distinct._table_handles


@cached("units.version")
def _own(world: World, player: int, column: str | None) -> Units:
    """A player's units for which a column is true, or all of them."""
    rows = accounts.owned(world, player)
    if column:
        rows = rows[world.units[column][rows]]
    return Units.of_rows(world, rows, Authority(player, PLAYER_LAYER), own=True)


@cached("units.version")
def _army(world: World, player: int) -> Units:
    units = world.units
    is_fighter = ~units.has_worker | (units.has_attack & (units.worker_capacity == 0))
    rows = accounts.owned(world, player)
    rows = rows[(units.has_navigation & is_fighter)[rows]]
    return Units.of_rows(world, rows, Authority(player, PLAYER_LAYER), own=True)


@cached("units.version", "fog_version")
def _enemies(world: World, player: int) -> Units:
    rows = nearby.foes(world, world.team_of.item(player), seen=True)[0].rows
    return Units.of_rows(world, rows, Authority(player, PLAYER_LAYER))


@accounts.cached_economy
def _producers(world: World, player: int, item: int, free: bool) -> Units:
    rows = production.producers(world, player, item)
    rows = rows[world.units.production_queue[rows, 0] == production.EMPTY] if free else rows
    return Units.of_rows(world, rows, Authority(player, PLAYER_LAYER), own=True)
