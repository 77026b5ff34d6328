"""Stumps, and the effect that makes them."""

from typing import ClassVar

from rts.content.effects import Tiles
from rts.engine.ecs.schema import setting
from rts.sim.abilities.effect import Effect, Impacts
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.trees import trees


class FellTrees(Effect):
    """Fells every tree that a circle round the point touches."""

    needs_unit: ClassVar[bool] = False

    fell_trees: Tiles = setting(doc="its radius")

    def land(self, world: World, impacts: Impacts) -> None:
        trees.fell(world, impacts.point, impacts.value(self.fell_trees))


TREES = Feature(effects=(FellTrees,), tables={"stumps": trees.Stump})
