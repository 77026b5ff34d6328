"""A policy for units, as a brain's behaviour."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.curves import Scores
from rts.ai.policies import layout
from rts.ai.policies.network import NetworkSettings
from rts.api.candidate_notes import CANDIDATES, ScoredActions
from rts.api.units import Units
from rts.engine.ecs.schema import setting

if TYPE_CHECKING:
    from rts.ai.policies.unit_controls import UnitControls


class UnitPolicy(UnitBehaviour, NetworkSettings):
    """Each unit takes the allowed action that a [trained network](learning.md) scores highest."""

    weight: float = setting(0.5, "for every unit")
    only_in_fights: bool = setting(False, "it weighs 0 for a unit that has no enemy in sight")
    allies: int = setting(0, "how many of the nearest a unit is shown", most=layout.MOST_SHOWN)
    enemies: int = setting(0, "how many of the nearest a unit is shown", most=layout.MOST_SHOWN)
    step_seconds: float = setting(0.5, "how long a move lasts", above=0)

    def get_weight(self, units: Units) -> Scores:
        return self.weight * units.nearest_enemy.exists if self.only_in_fights else self.weight

    def execute(self, units: Units) -> None:
        from rts.ai.policies.unit_controls import whole_map  # see `_controls`

        world = units._world
        handles = units._table_handles
        arena = whole_map(world)
        controls = self._controls(len(units))
        controls.observe(world, handles, arena, world.units.spawn_order)
        scores = np.asarray(self.outputs(controls.observations), float)
        if scores.shape != controls.masks.shape or not np.isfinite(scores).all():
            raise ValueError(f"`outputs` should give finite numbers of shape {controls.masks.shape}")
        scores = np.where(controls.masks, scores, -np.inf)
        if (notes := CANDIDATES.get()) is not None:
            notes.append(ScoredActions(units._rows, layout.action_names(self.enemies), scores))
        controls.act(world, handles, arena, scores.argmax(axis=1), self.step_seconds)

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        controls = self._controls(1)
        if not self._has_own_model():
            yield from self._network_problems(controls.observations.shape[1], controls.masks.shape[1])

    def _controls(self, count: int) -> "UnitControls":
        """Their kernels are imported as a scene that has a policy loads, so that no other waits for them."""
        from rts.ai.policies.unit_controls import UnitControls

        return UnitControls(count, self.allies, self.enemies)
