"""The task in which each unit is an agent. An agent takes the place of its unit's brain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypedDict

import numpy as np

from rts.api import arguments
from rts.api.units import Units
from rts.content.objects import SceneSource
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.envs import layout
from rts.envs.kernels import senses, steps
from rts.envs.starts import Overrides, Replays, Starts, at_least, preview
from rts.envs.task import Task, play_until
from rts.envs.unit_controls import UnitControls
from rts.match.game import Game
from rts.sim.core import nearby
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World
from rts.sim.orders.kinds import IS_DIRECT, PLAYER_LAYER

SELF_PLAY = "self"
_MOST_SHOWN = 32  # allies, and as many enemies, unless more are asked for
_SHOWN_OF_LATECOMERS = 8  # enemies, where there are none at the start
_LIMIT_SHOWN = 1024


class UnitOptions(TypedDict, total=False):
    player: str | None
    opponent: object
    step_seconds: float
    max_steps: int
    allies: int | None
    enemies: int | None
    overrides: Overrides | None
    record: str | Path | None
    record_every: int


@dataclass(frozen=True)
class UnitRules:
    """What all the matches of one environment share."""

    starts: Starts
    replays: Replays
    counts: dict[str, int]
    """How many agents each of their seats has."""
    allies: int
    enemies: int
    step_ticks: int
    max_steps: int


def unit_rules(
    scene: SceneSource,
    *,
    player: str | None = None,
    opponent: object = None,
    step_seconds: float = 0.5,
    max_steps: int = 100,
    allies: int | None = None,
    enemies: int | None = None,
    overrides: Overrides | None = None,
    record: str | Path | None = None,
    record_every: int = 1,
) -> UnitRules:
    game = preview(scene, overrides)
    overrides = dict(overrides or {})
    if opponent == SELF_PLAY:
        seats = [name for name in game.players if len(_agent_rows(game.world, name))]
        if len({game.view(name).team for name in seats}) < 2:
            raise ValueError("self-play needs two teams that start with units")
    else:
        seats = [default_seat(game, player)]
        if opponent is not None:
            rivals = [name for name in game.players if game.view(name).team != game.view(seats[0]).team]
            overrides |= {f"players.{name}.brain": opponent for name in rivals}
    starts = Starts(scene, overrides, seats, partial(_hand_over, seats))
    world = starts.opening.world
    counts = {name: len(_agent_rows(world, name)) for name in seats}
    if not all(counts.values()):
        raise ValueError(f"{seats[0]} starts with no unit that moves or shoots; name another seat with `player`")

    teams = [world.team_of.item(arguments.player(world, name)) for name in seats]
    friends = max(len(nearby.team_rows(world, team)) - 1 for team in teams)
    foes = max(len(nearby.foes(world, team, seen=False)[0].rows) for team in teams)
    return UnitRules(
        starts,
        Replays(record, record_every),
        counts,
        _shown(allies, friends, "allies"),
        _shown(enemies, foes or _SHOWN_OF_LATECOMERS, "enemies"),
        _whole_ticks(step_seconds),
        at_least(1, max_steps, "max_steps"),
    )


def default_seat(game: Game, player: str | None) -> str:
    """The seat that was asked for, or else the human's, or else the first."""
    if not game.players:
        raise ValueError("this scene has no players")
    return game.view(next(iter([*game.humans, *game.players])) if player is None else player).name


class UnitTask(Task):
    """An agent whose unit has died stays to the end, with a blank observation, so that it shares its team's reward."""

    def __init__(self, rules: UnitRules) -> None:
        super().__init__(rules.starts, rules.replays, rules.max_steps)
        self._rules = rules
        self.agents = [f"{name}_{number}" for name, count in rules.counts.items() for number in range(count)]
        self.action_names = layout.action_names(rules.enemies)
        self._controls = UnitControls(len(self.agents), rules.allies, rules.enemies)
        self.masks = self._controls.masks
        self.rewards = np.zeros(len(self.agents))

        world = rules.starts.opening.world
        seats = [arguments.player(world, name) for name in rules.counts]
        self._teams = world.team_of[seats].repeat(list(rules.counts.values()))
        self._reward_factors = _reward_factors(world, self._teams)
        self._harm = np.zeros((2, len(world.teams) + 1))  # by team: before a step, and after it
        self._handles = self._agent_handles(world)
        self._handles_from: World | None = None
        self._others_in_state = min(len(self._others(world)) or _SHOWN_OF_LATECOMERS, _LIMIT_SHOWN)
        self.state_size = (len(self.agents) + self._others_in_state) * len(layout.FEATURES)

    @property
    def observations(self) -> Array:
        return self._controls.observations

    def unit(self, agent: str) -> Units:
        place = self.agents.index(arguments.one_of(agent, self.agents, "agent"))
        return Units(self.game.world, self._handles[place : place + 1].copy(), SCENARIO)

    def state(self) -> Array:
        """A row of features for each agent, and then for the other units, oldest first. There is no fog in it."""
        world = self.game.world
        handles = np.concatenate((self._handles, self._others(world)[: self._others_in_state]))
        state = np.zeros(self.state_size, np.float32)
        rows = state.reshape(-1, len(layout.FEATURES))
        senses.describe_all(world.columns, handles, world.terrain.static_walkable, rows)
        return state

    def winners(self) -> Array:
        world = self.game.world
        return self._teams == (world.teams.index(world.winner) if world.winner in world.teams else -1)

    def _begin(self, game: Game) -> None:
        world = game.world
        if world is not self._handles_from:
            self._handles = self._agent_handles(world)
            self._handles_from = world
        self._controls.observe(world, self._handles)
        self._measure_harm(world)

    def _play(self, game: Game, actions: Array) -> bool:
        world = game.world
        ticks = self._rules.step_ticks
        self._controls.act(world, self._handles, actions, ticks / TICK_RATE)
        play_until(game, world.tick + ticks)
        alive = self._controls.observe(world, self._handles)
        self._measure_harm(world)
        if world.winner:
            winners = self.winners()
            is_self_play = len(self._rules.counts) > 1
            self.rewards += np.where(winners, 1.0, -1.0 if is_self_play else 0.0)
        return bool(world.outcome) or not alive

    def _measure_harm(self, world: World) -> None:
        """Reward each agent for the harm that has been done since the last call."""
        steps.reward_harm(
            world.columns,
            world.units.spawn_order,
            world.players.losses,
            world.team_of,
            self._reward_factors,
            self._harm,
            self.rewards,
        )

    def _agent_handles(self, world: World) -> Array:
        """If a script gives another seed fewer units, the last agents have none."""
        handles = []
        for name, count in self._rules.counts.items():
            own = world.units.handle[_agent_rows(world, name)[:count]]
            handles.append(np.pad(own, (0, count - len(own))))
        return np.concatenate(handles)

    def _others(self, world: World) -> Array:
        """The handles of the units that are no agent's, but for the neutral that are unarmed."""
        units = world.units
        rows = units.spawn_order
        handles = units.handle[rows[(units.owner[rows] != world.neutral) | units.has_attack[rows]]]
        return handles[~np.isin(handles, self._handles)]


def _agent_rows(world: World, player: str) -> Array:
    rows = world.units.where("owner", arguments.player(world, player))
    return rows[world.units.has_navigation[rows] | world.units.has_attack[rows]]


def _hand_over(seats: Sequence[str], game: Game) -> None:
    """The agents' units lose their brains, and any order that would silence a brain."""
    world = game.world
    rows = np.concatenate([_agent_rows(world, name) for name in seats])
    Units.of_rows(world, rows, SCENARIO).set_brain(None)
    Units.of_rows(world, rows[IS_DIRECT[world.units.order_kind[rows, PLAYER_LAYER]]], SCENARIO).stop()


def _reward_factors(world: World, teams: Array) -> Array:
    """By agent and then by team, the reward for a unit's worth of harm to that team.

    All the enemies that there are at the start are worth 1. In self-play, all of the agent's own team are worth -1.
    """
    everyone = np.arange(len(world.teams) + 1)
    sizes = np.bincount(world.units.team, minlength=len(everyone))
    is_own = teams[:, None] == everyone
    is_enemy = ~is_own & (everyone < len(world.teams))
    factors = is_enemy / np.maximum(is_enemy @ sizes, 1)[:, None]
    return factors - is_own / sizes[teams, None] if np.ptp(teams) else factors


def _shown(asked: int | None, present: int, name: str) -> int:
    if asked is None:
        return min(present, _MOST_SHOWN)
    if at_least(0, asked, name) > _LIMIT_SHOWN:
        raise ValueError(f"{name} is {asked}, and the limit is {_LIMIT_SHOWN}")
    return int(asked)


def _whole_ticks(seconds: float) -> int:
    ticks = arguments.amount(seconds, "step_seconds") * TICK_RATE
    if ticks < 1 or abs(ticks - round(ticks)) > 1e-6:
        raise ValueError(f"step_seconds should be a whole number of ticks of {1 / TICK_RATE} s, not {seconds}")
    return round(ticks)
