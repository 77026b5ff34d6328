"""A policy for a commander, as one of its behaviours. It gives no orders: it scales the weights of the others."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from rts.ai.behaviour import Behaviour
from rts.ai.policies import commander_senses
from rts.ai.policies.network import NetworkSettings
from rts.api.view import View
from rts.engine.constants import EPSILON
from rts.engine.ecs.schema import saved, setting
from rts.engine.ecs.table import Array
from rts.sim.core.commands import scenario_power
from rts.sim.core.world import World

if TYPE_CHECKING:
    from rts.ai.world import AiWorld

_PUT_FIRST = 1000.0  # the factor of the one behaviour that a discrete action names


class CommanderPolicy(Behaviour, NetworkSettings):
    """It never runs itself. At each step a [trained network](learning.md) scales the other behaviours' weights."""

    scales: list[str] = setting([], "the behaviours, in the order of the network's outputs")
    discrete: bool = setting(False, "the highest output puts its behaviour first; otherwise each is a factor, less 1")
    resources: list[str] = setting([], "those whose stock it is shown")
    prefabs: list[str] = setting([], "those whose numbers it is shown")
    step_seconds: float = setting(2.0, "how often it decides", above=0)

    factors: dict[str, float] = saved({}, "by behaviour")
    next_step: int = saved(0, "the first step for which it has not decided")

    may_wait = True

    def get_weight(self, me: View) -> float:
        return 0.0

    def execute(self, me: View) -> None:
        """With a weight of 0, it never wins."""

    def on_think(self, me: View) -> None:
        """With no network it leaves the factors alone, for an environment to set."""
        step = int(me.time / self.step_seconds + EPSILON)
        if step >= self.next_step and (self.sizes or self._has_own_model()):
            self.next_step = step + 1
            outputs = np.asarray(self.outputs(self.observation(me)[None]), float)
            if outputs.shape != (1, len(self.scales)) or not np.isfinite(outputs).all():
                raise ValueError(f"`outputs` should give finite numbers of shape {(1, len(self.scales))}")
            factors = self.factors_of(outputs[0].argmax() if self.discrete else outputs[0].clip(-1.0, 1.0))
            self.factors = dict(zip(self.scales, factors.tolist(), strict=True))

    def observation(self, me: View) -> Array:
        world = cast("AiWorld", me._world)
        latest = dict(zip(world.commanders[me.name].names, world.players.mind_weights[me._player], strict=False))
        weights = [latest.get(name, 0.0) for name in self.scales]
        return commander_senses.observe(me, self.resources, self.prefabs, weights)

    def feature_names(self) -> list[str]:
        return commander_senses.feature_names(self.resources, self.prefabs, self.scales)

    def factors_of(self, action: Array | np.integer) -> Array:
        """An action's factor for each behaviour that it scales."""
        if self.discrete:
            return np.where(np.arange(len(self.scales)) == action, _PUT_FIRST, 1.0)
        return 1.0 + np.asarray(action, float)

    def factors_for(self, behaviours: Sequence[str]) -> list[float]:
        return [self.factors.get(name, 1.0) for name in behaviours]

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        if (self.sizes or self.parameters or not self.scales) and not self._has_own_model():
            yield from self._network_problems(len(self.feature_names()), len(self.scales))


@scenario_power()
def set_factors(world: World, seat: str, factors: Array) -> None:
    """Decide in place of the network of a seat's policy."""
    commander = cast("AiWorld", world).commanders.get(seat)
    if not commander or not commander.policy or factors.shape != (len(commander.policy.scales),):
        raise ValueError(f"{seat} has no commander whose policy takes these factors")
    commander.policy.factors = dict(zip(commander.policy.scales, factors.astype(float).tolist(), strict=True))
