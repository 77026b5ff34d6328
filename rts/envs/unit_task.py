"""The task in which each unit is an agent. An agent takes the place of its unit's brain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rts.ai.policies import layout
from rts.ai.policies.kernels import senses
from rts.ai.policies.unit_controls import Arena, UnitControls, whole_map
from rts.api import arguments
from rts.api.units import Units
from rts.content.objects import Mind, SceneSource
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.envs.kernels import steps
from rts.envs.rules import Options, Rules, default_seat, rivals, whole_ticks
from rts.envs.starts import Overrides, Replays, Starts, at_least, preview
from rts.envs.task import Task
from rts.match.game import Game
from rts.sim.core import nearby
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World
from rts.sim.orders.kinds import IS_DIRECT, PLAYER_LAYER

SELF_PLAY = "self"
_USUAL_MOST = 32  # allies, and as many enemies, unless more are asked for
_SHOWN_OF_LATECOMERS = 8  # enemies, where there are none at the start
_LONGEST_WAIT = TICK_RATE  # ticks


class UnitOptions(Options, total=False):
    allies: int | None
    enemies: int | None


@dataclass(frozen=True)
class UnitRules(Rules):
    counts: dict[str, int]
    """How many agents each of their seats has."""
    allies: int
    enemies: int


class Battle(NamedTuple):
    """How an episode stands."""

    arena: Arena
    rows: Array
    """Of all its units, oldest first."""
    losses: Array
    """By player."""
    is_over: bool
    winner: str | None


def unit_rules(
    scene: SceneSource,
    *,
    player: str | None = None,
    opponent: Mind | None = None,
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
        _wait_for_units(game, [default_seat(game, player)])
        seats = [name for name in game.players if len(_agent_rows(game.world, name))]
        if len({game.view(name).team for name in seats}) < 2:
            raise ValueError("self-play needs two teams that start with units")
    else:
        seats = [default_seat(game, player)]
        if opponent is not None:
            overrides |= {f"players.{name}.brain": opponent for name in rivals(game, seats[0])}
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
        whole_ticks(step_seconds),
        at_least(1, max_steps, "max_steps"),
        counts,
        _shown(allies, friends, "allies"),
        _shown(enemies, foes or _SHOWN_OF_LATECOMERS, "enemies"),
    )


class UnitTask(Task):
    """An agent whose unit has died stays to the end, with a blank observation, so that it shares its team's reward."""

    rules: UnitRules

    def __init__(self, rules: UnitRules) -> None:
        super().__init__(rules)
        self.agents = [f"{name}_{number}" for name, count in rules.counts.items() for number in range(count)]
        self.action_names = layout.action_names(rules.enemies)
        self._controls = UnitControls(len(self.agents), rules.allies, rules.enemies)
        self.observations = self._controls.observations
        self.masks = self._controls.masks
        self.rewards = np.zeros(len(self.agents))

        world = rules.starts.opening.world
        seats = [arguments.player(world, name) for name in rules.counts]
        self._teams = world.team_of[seats].repeat(list(rules.counts.values()))
        self._reward_factors = _reward_factors(world, self._teams)
        self._harm = np.zeros((2, len(world.teams) + 1))  # by team: before a step, and after it
        self._handles = self._agent_handles(world)
        self._handles_from: World | None = None
        self._arena = whole_map(world)  # these two are as they were at the last observation
        self._winner: str | None = None
        self._others_in_state = min(
            len(self._others(world, world.units.spawn_order)) or _SHOWN_OF_LATECOMERS, layout.MOST_SHOWN
        )
        self.state_size = (len(self.agents) + self._others_in_state) * len(layout.FEATURES)

    def unit(self, agent: str) -> Units:
        place = self.agents.index(arguments.one_of(agent, self.agents, "agent"))
        return Units(self.game.world, self._handles[place : place + 1].copy(), SCENARIO)

    def state(self) -> Array:
        """A row of features for each agent, and then for the other units, oldest first. There is no fog in it."""
        world = self.game.world
        battle = self._battle(world)
        handles = np.concatenate((self._handles, self._others(world, battle.rows)[: self._others_in_state]))
        state = np.zeros(self.state_size, np.float32)
        rows = state.reshape(-1, len(layout.FEATURES))
        senses.describe_all(world.columns, handles, battle.arena.corner, battle.arena.ground, rows)
        return state

    def winners(self) -> Array:
        teams = self.game.world.teams
        return self._teams == (teams.index(self._winner) if self._winner in teams else -1)

    def _battle(self, world: World) -> Battle:
        return Battle(
            whole_map(world), world.units.spawn_order, world.players.losses, bool(world.outcome), world.winner
        )

    def _begin(self, game: Game) -> None:
        world = game.world
        if world is not self._handles_from:
            self._handles = self._agent_handles(world)
            self._handles_from = world
        self._observe(game)

    def _act(self, game: Game, actions: Array) -> None:
        self._controls.act(game.world, self._handles, self._arena, actions, self.rules.step_seconds)

    def _observe(self, game: Game) -> bool:
        world = game.world
        self._arena, rows, losses, is_over, self._winner = self._battle(world)
        alive = self._controls.observe(world, self._handles, self._arena, rows)
        steps.reward_harm(world.columns, rows, losses, world.team_of, self._reward_factors, self._harm, self.rewards)
        if self._winner:
            winners = self.winners()
            is_self_play = len(self.rules.counts) > 1
            self.rewards += np.where(winners, 1.0, -1.0 if is_self_play else 0.0)
        return is_over or not alive

    def _mind(self, network: dict[str, Any]) -> dict[str, Any]:
        rules = self.rules
        policy = {"allies": rules.allies, "enemies": rules.enemies, "step_seconds": rules.step_seconds, **network}
        return {"behaviours": ["policy"], "think_every": rules.step_seconds, "policy": policy}

    def _agent_handles(self, world: World) -> Array:
        """If a script gives another seed fewer units, the last agents have none."""
        handles = []
        for name, count in self.rules.counts.items():
            own = world.units.handle[_agent_rows(world, name)[:count]]
            handles.append(np.pad(own, (0, count - len(own))))
        return np.concatenate(handles)

    def _others(self, world: World, rows: Array) -> Array:
        """The handles of those of these units that are no agent's, but for the neutral that are unarmed."""
        units = world.units
        is_other = (units.owner != world.neutral) | units.has_attack
        is_other[units.live_rows(self._handles)] = False
        return units.handle[rows[is_other[rows]]]


def _agent_rows(world: World, player: str) -> Array:
    rows = world.units.where("owner", arguments.player(world, player))
    return rows[world.units.has_navigation[rows] | world.units.has_attack[rows]]


def _wait_for_units(game: Game, seats: Sequence[str]) -> None:
    """A seat that starts with no unit may get some from a script as the match begins, as it gets a hero."""
    while game.tick < _LONGEST_WAIT and not all(len(_agent_rows(game.world, name)) for name in seats):
        game.step()


def _hand_over(seats: Sequence[str], game: Game) -> None:
    """The agents' units lose their brains, and any order that would silence a brain."""
    _wait_for_units(game, seats)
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
        return min(present, _USUAL_MOST)
    if at_least(0, asked, name) > layout.MOST_SHOWN:
        raise ValueError(f"{name} is {asked}, and the limit is {layout.MOST_SHOWN}")
    return int(asked)
