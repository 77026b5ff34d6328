"""Morphs, upgrades and teleports. The powers and the effects work in any scene; only upgrades need the system."""

from rts.engine.ecs.table import Array
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.morphing import effects, under_way
from rts.sim.morphing.components import Morph, MorphUnderWay


def _refund_old_owner(world: World, rows: Array, player: int) -> None:
    under_way.cancel(world, rows)


MORPHING = Feature(
    components=(Morph,),
    effects=(effects.Morph, effects.Teleport, effects.Blink),
    tables={"morphs": MorphUnderWay},
    is_optional=True,
    on_remove=under_way.cancel,
    on_change_owner=_refund_old_owner,
)
