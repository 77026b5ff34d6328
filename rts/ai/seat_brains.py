"""Giving a seat's `brain` to its new units."""

from rts.engine.ecs.table import Array
from rts.sim.core.features import Feature
from rts.sim.core.world import World


def _give_brain(world: World, rows: Array, is_new: bool) -> None:
    units = world.units
    if not is_new or not len(rows) or units.owner[rows[0]] == world.neutral:
        return
    seat = world.scene.players[units.owner[rows[0]]]
    kind = units.kind[rows[0]]
    prefab = world.catalog.prefabs[kind]
    is_soldier = prefab.attack and prefab.navigation and not (prefab.worker or prefab.hero)
    is_chosen = world.catalog.classes[kind].intersection(seat.brain_for) if seat.brain_for else is_soldier
    if seat.brain and is_chosen:
        units.mind_brain[rows] = world.catalog.brains.index(seat.brain) + 1 if seat.brain.parts else 0
        units.invalidate()


SEAT_BRAINS = Feature(
    on_spawn=_give_brain, is_optional=True, is_turned_on=lambda scene: any(seat.brain for seat in scene.players)
)
