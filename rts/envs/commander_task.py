"""The task in which the agent is a commander. Its actions scale the weights of the scheduler's behaviours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rts.ai.behaviour import Behaviour
from rts.ai.policies import commanders
from rts.content.diagnostics import quote
from rts.content.extending import commander_in
from rts.content.objects import Mind, SceneSource
from rts.content.scene import Player, Scene
from rts.content.tech_tree import TechTree
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.envs.rules import Options, Rules, default_seat, rivals, whole_ticks
from rts.envs.starts import Overrides, Replays, Starts, at_least, preview
from rts.envs.task import Task
from rts.match.game import Game
from rts.sim.core.authority import SCENARIO

_POLICY = "policy"


class CommanderOptions(Options, total=False):
    commander: Mind | None
    discrete: bool


@dataclass(frozen=True)
class CommanderRules(Rules):
    seat: str
    commander: dict[str, Any]
    """Its table, in which the policy has no network."""


def commander_rules(
    scene: SceneSource,
    *,
    player: str | None = None,
    commander: Mind | None = None,
    opponent: Mind | None = None,
    discrete: bool = False,
    step_seconds: float = 2.0,
    max_steps: int = 900,
    overrides: Overrides | None = None,
    record: str | Path | None = None,
    record_every: int = 1,
) -> CommanderRules:
    step_ticks = whole_ticks(step_seconds)
    game = preview(scene, overrides)
    seat = default_seat(game, player)
    overrides = dict(overrides or {})
    if opponent is not None:
        overrides |= {f"players.{name}.commander": opponent for name in rivals(game, seat)}
    if commander is not None:
        overrides[f"players.{seat}.commander"] = commander
    loaded = preview(scene, overrides).world.scene
    table = _commanders_table(loaded, next(each for each in loaded.players if each.name == seat))
    table[_POLICY] |= {"discrete": bool(discrete), "step_seconds": step_ticks / TICK_RATE}
    key = f"players.{seat}.commander"
    overrides = {path: value for path, value in overrides.items() if not f"{path}.".startswith(f"{key}.")}
    return CommanderRules(
        Starts(scene, overrides | {key: table}),
        Replays(record, record_every),
        step_ticks,
        at_least(1, max_steps, "max_steps"),
        seat,
        table,
    )


class CommanderTask(Task):
    """No action is masked: a behaviour that cannot run does not, whatever its factor."""

    rules: CommanderRules

    def __init__(self, rules: CommanderRules) -> None:
        super().__init__(rules)
        policy = self._policy(rules.starts.opening)
        self.is_discrete = policy.discrete
        self.agents = [rules.seat]
        self.action_names = list(policy.scales)
        self.feature_names = policy.feature_names()
        self.observations = np.zeros((1, len(self.feature_names)), np.float32)
        self.masks = np.ones((1, len(self.action_names)), np.int8)
        self.rewards = np.zeros(1)

    def checked(self, actions: Sequence[Any], where: str = "") -> Array:
        if self.is_discrete:
            return super().checked(actions, where)
        try:
            numbers = np.array(actions, float)
        except (TypeError, ValueError):
            numbers = np.zeros(0)
        if numbers.shape != self.masks.shape or not np.isfinite(numbers).all():
            wanted = f"a finite number for each of its {len(self.action_names)} behaviours"
            raise ValueError(f"{self.agents[0]}{where}: an action should be {wanted}, not {quote(actions[0])}")
        return numbers.clip(-1.0, 1.0)

    def winners(self) -> Array:
        return np.array([self.game.world.winner == self.game.view(self.rules.seat).team])

    def _begin(self, game: Game) -> None:
        self.observations[0] = self._policy(game).observation(game.view(self.rules.seat))

    def _act(self, game: Game, actions: Array) -> None:
        commanders.set_factors(game.world, SCENARIO, self.rules.seat, self._policy(game).factors_of(actions[0]))

    def _observe(self, game: Game) -> bool:
        self._begin(game)
        is_decided = game.world.winner or game.world.outcome == "defeat"  # a mission can be lost to nobody
        self.rewards[:] = np.where(self.winners(), 1.0, -1.0) if is_decided else 0.0
        return bool(game.world.outcome)

    def _mind(self, network: dict[str, Any]) -> dict[str, Any]:
        table = self.rules.commander
        parent = table["extends"]
        if isinstance(parent, str):  # a file's name has to hold away from the scene's folder
            parent = commander_in(self.rules.starts.opening.world.scene.file.parent.absolute(), parent)
        return table | {"extends": parent, _POLICY: table[_POLICY] | network}

    def _policy(self, game: Game) -> commanders.CommanderPolicy:
        policy = game.world.commanders[self.rules.seat].policy
        assert policy is not None
        return policy


def _commanders_table(scene: Scene, seat: Player) -> dict[str, Any]:
    """The seat's commander or stand-in, with a policy that has no network in place of any that it had."""
    parts = seat.commander.parts if seat.commander else ()
    kept = [part for part in parts if not issubclass(part.cls, commanders.CommanderPolicy)]
    scaled = [part.name for part in kept if issubclass(part.cls, Behaviour)]
    if not scaled:
        raise ValueError(f'{seat.name} has no commander with behaviours; give it one, as in `commander="normal"`')
    shown = {"resources": list(scene.resources), "prefabs": _prefabs_in_play(scene)}
    return {
        "extends": _with_objects(seat.commander_as_written, scene),
        "behaviours": [*(part.name for part in kept), _POLICY],
        _POLICY: {"scales": scaled, **shown, "sizes": [], "parameters": ""},
    }


def _with_objects(value: object, scene: Scene) -> object:
    """A scene holds names in place of the classes that it was given. This has the classes again."""
    if isinstance(value, dict):
        return {key: _with_objects(item, scene) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_objects(item, scene) for item in value]
    objects = scene.registry.objects
    return objects[value].definition if isinstance(value, str) and value in objects else value


def _prefabs_in_play(scene: Scene) -> list[str]:
    """Those that a player starts with or can come to have, and those that the waves bring."""
    start = [placement.prefab for placement in scene.placements if placement.player]
    tree = TechTree(scene.prefabs, scene.research, start)
    groups = [group for wave in scene.mission.waves for group in wave.groups]
    in_waves = {*(group.prefab for group in groups), *(pick.prefab for group in groups for pick in group.pool)}
    return [name for name in scene.prefabs if name in tree.names or name in tree.morphs or name in in_waves]
