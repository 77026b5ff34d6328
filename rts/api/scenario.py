"""The whole match, with no fog and every power: what a script's system is given, and what a `Game` extends."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar, get_args, overload

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.events import Events
from rts.api.heroes import Fallen
from rts.api.hud import ScenarioHud
from rts.api.paths import Paths
from rts.api.standings import HeroDeath, Standing, hero_deaths, standings
from rts.api.units import Units
from rts.api.view import View
from rts.api.waves import Waves
from rts.content.prefabs import Prefab
from rts.content.validation import Point
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.abilities.definitions import Ability, Buff
from rts.sim.core import announcements, off_map, scenario_powers
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World
from rts.sim.economy import commands as economy_commands
from rts.sim.items import commands as item_commands
from rts.sim.items import tables as item_tables
from rts.sim.items.definitions import Item
from rts.sim.trees import commands as tree_commands
from rts.sim.waves import lives

T = TypeVar("T")
State = Literal["open", "done", "failed"]


class Objective(NamedTuple):
    text: str
    state: State


class Random:
    """Draws that follow from the match's seed, and go on from where they were in a saved game."""

    def __init__(self, world: World) -> None:
        self._world = world

    @overload
    def random(self, size: None = None) -> float: ...
    @overload
    def random(self, size: int) -> Array: ...
    def random(self, size: int | None = None) -> float | Array:
        """A number in [0, 1), or an array of them."""
        draws = scenario_powers.draw(self._world, SCENARIO, 1 if size is None else arguments.whole(size, "the size"))
        return float(draws[0]) if size is None else draws

    @overload
    def uniform(self, low: float = 0.0, high: float = 1.0, size: None = None) -> float: ...
    @overload
    def uniform(self, low: float, high: float, size: int) -> Array: ...
    @overload
    def uniform(self, low: float = 0.0, high: float = 1.0, *, size: int) -> Array: ...
    def uniform(self, low: float = 0.0, high: float = 1.0, size: int | None = None) -> float | Array:
        return low + (high - low) * self.random(size)

    @overload
    def integers(self, low: int, high: int | None = None, size: None = None) -> int: ...
    @overload
    def integers(self, low: int, high: int | None, size: int) -> Array: ...
    @overload
    def integers(self, low: int, high: int | None = None, *, size: int) -> Array: ...
    def integers(self, low: int, high: int | None = None, size: int | None = None) -> int | Array:
        """From `low` up to, and not including, `high`; or from 0 up to `low`."""
        low, high = (0, low) if high is None else (low, high)
        if not -(2**53) <= low < high <= 2**53:
            raise ValueError(f"whole numbers cannot be drawn from {low} up to {high}")
        draws = np.floor(self.uniform(low, high, size)).astype(np.int64)
        return int(draws) if size is None else draws

    def choice(self, options: Sequence[T]) -> T:
        if not len(options):
            raise ValueError("there is nothing to choose from; test it with `if` first")
        return options[self.integers(len(options))]


class Scenario(Paths, ScenarioHud):
    dt = 1 / TICK_RATE
    """The seconds in a tick."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._views = [View(world, player) for player in range(len(world.scene.players))]
        self.random = Random(world)
        self.waves = Waves(world)
        self.seed = world.seed
        self.title = world.scene.title
        self.places: Mapping[str, Point] = world.scene.places
        self.prefabs: Mapping[str, Prefab] = world.scene.prefabs
        self.abilities: Mapping[str, Ability] = world.scene.abilities
        self.buffs: Mapping[str, Buff] = world.scene.buffs
        self.items: Mapping[str, Item] = world.scene.items
        self.map_size = (world.terrain.width, world.terrain.height)

    @property
    def players(self) -> list[str]:
        return [player.name for player in self._world.scene.players]

    @property
    def tick(self) -> int:
        return self._world.tick

    @property
    def time(self) -> float:
        return self._world.time

    @property
    def outcome(self) -> str | None:
        """None while the match goes on, and then "victory", "defeat", "mutual destruction" or "stalemate"."""
        return self._world.outcome

    @property
    def winner(self) -> str | None:
        """A team's name."""
        return self._world.winner

    @property
    def units(self) -> Units:
        """Every unit, building and field."""
        return Units.of_rows(self._world, self._world.units.spawn_order, SCENARIO)

    @property
    def fallen(self) -> Fallen:
        """Every hero that is waiting to come back."""
        return Fallen.of(self._world, off_map.fallen(self._world))

    @property
    def standings(self) -> list[Standing]:
        """The scoreboard: for each player that has had a hero, its level, kills, deaths, assists, gold and items."""
        return standings(self._world)

    @property
    def hero_deaths(self) -> list[HeroDeath]:
        """Every one so far, the oldest first. Each is listed from the tick after it."""
        return hero_deaths(self._world)

    @property
    def events(self) -> Events:
        return Events(self._world, SCENARIO)

    def view(self, player: str) -> View:
        """What that player sees and can do."""
        return self._views[arguments.player(self._world, player)]

    def spawn(
        self, prefab: str, count: int = 1, *, at: Where, player: str | None = None, tag: str | None = None
    ) -> Units:
        """Add units, packed on open ground round a point. Resources and neutral prefabs need no player."""
        world = self._world
        kind = self._world.catalog.kind(prefab)
        if player is None and not world.catalog.prefabs[kind].may_be_neutral:
            raise ValueError(f"say whose the {prefab} is, with player=")
        if not isinstance(tag, str | None):
            raise TypeError(f"a tag should be text, not {tag!r}")
        owner = world.neutral if player is None else arguments.player(world, player)
        handles = scenario_powers.spawn(
            world, SCENARIO, kind, owner, arguments.whole(count, "the count"), arguments.place(world, at), tag
        )
        return Units(world, handles, SCENARIO, may_repeat=False)

    def drop_item(self, item: str, at: Where) -> Units:
        """Leave an item on the ground, for the first that comes by with room. Return the unit that it lies in."""
        world = self._world
        handles = item_commands.place_item(world, SCENARIO, item_tables.number(world, item), arguments.place(world, at))
        return Units(world, handles, SCENARIO, may_repeat=False)

    def fell_trees(self, at: Where, radius: float = 0.0) -> int:
        """Fell every tree whose tile a circle touches, and return how many that is."""
        world = self._world
        return tree_commands.fell_trees(
            world, SCENARIO, arguments.place(world, at), arguments.amount(radius, "the radius")
        )

    @property
    def humans(self) -> list[str]:
        """The seats that people play just now."""
        return list(self._world.humans)

    def set_title(self, player: str, title: str) -> None:
        """Give a player a name to be shown by. Scripts and files still know it by its own."""
        seat = arguments.player(self._world, player)
        scenario_powers.set_title(self._world, SCENARIO, seat, arguments.text(title))

    def add_credits(self, player: str, amount: float) -> None:
        """A negative amount takes credits away, down to 0."""
        size = arguments.amount(abs(amount), "the amount")
        economy_commands.add_credits(
            self._world, SCENARIO, arguments.player(self._world, player), math.copysign(size, amount)
        )

    def add_resource(self, player: str, resource: str, amount: float) -> None:
        """Give a player some of any resource. A negative amount takes it away, down to 0."""
        world = self._world
        world.catalog.resource(resource)
        size = arguments.amount(abs(amount), "the amount")
        economy_commands.add_resource(
            world, SCENARIO, arguments.player(world, player), str(resource), math.copysign(size, amount)
        )

    def win(self, team: str) -> None:
        """End the match in favour of a team, or of a player's team."""
        scenario_powers.end(self._world, SCENARIO, "victory", self._team(team))

    def lose(self, team: str) -> None:
        """End the match against a team, or a player's team. If there is just one other, that wins."""
        others = [other for other in self._world.teams if other != self._team(team)]
        scenario_powers.end(self._world, SCENARIO, *(("victory", others[0]) if len(others) == 1 else ("defeat", None)))

    def say(self, text: str, *, at: Where | None = None, to: str | None = None) -> None:
        """Show a message to everyone, or to a player's team. With `at`, that place is marked on the minimap."""
        place = None if at is None else arguments.destination(self._world, at)
        announcements.say(self._world, SCENARIO, arguments.text(text), place, self._audience(to))

    def ping(self, at: Where, *, to: str | None = None, look: bool = False) -> None:
        """Mark a place on the minimap. With `look`, the camera goes there too."""
        announcements.ping(
            self._world, SCENARIO, arguments.destination(self._world, at), self._audience(to), bool(look)
        )

    def objective(self, name: str, text: str | None = None, *, state: State | None = None) -> None:
        """Add an objective, or change the text or the state of the one that has this name."""
        known = self.objectives
        if text is None:
            text = known[arguments.one_of(name, known, "objective")].text
        if name not in known and len(known) >= announcements.MOST_OBJECTIVES:
            raise ValueError(f"the limit is {announcements.MOST_OBJECTIVES} objectives; use a name again")
        state = arguments.one_of(state or (known[name].state if name in known else "open"), get_args(State), "state")
        announcements.set_objective(self._world, SCENARIO, arguments.text(name), arguments.text(text), str(state))

    @property
    def objectives(self) -> dict[str, Objective]:
        return {name: Objective(**fields) for name, fields in self._world.mission.objectives.items()}

    @property
    def difficulty(self) -> float:
        """The scene's `difficulty`, as a factor: 1 is normal."""
        return self._world.scene.mission.difficulty

    @property
    def lives(self) -> int | None:
        """How many the defender has left. None in a scene that has no `lives`."""
        return lives.left(self._world)

    def add_lives(self, count: int) -> None:
        """A negative count takes lives away. At 0, the defender loses."""
        if self.lives is None:
            raise ValueError("this scene has no `lives`; give it some, as in `lives = 20`")
        size = min(arguments.whole(abs(count), "the count"), lives.MOST_LIVES)
        lives.add_lives(self._world, SCENARIO, size if count > 0 else -size)

    def _team(self, name: str) -> str:
        teams = {player.name: player.team for player in self._world.scene.players} | {t: t for t in self._world.teams}
        return teams[arguments.one_of(name, teams, "team")]

    def _audience(self, player: str | None) -> int | None:
        return None if player is None else arguments.player(self._world, player)
