"""Cloaks and detectors. They have no system: the fog asks who is concealed, whenever it is brought up to date."""

from rts.content.scene import Scene
from rts.engine.ecs.table import Array
from rts.sim.cloaking import cloaks
from rts.sim.cloaking.components import Cloak, Detector
from rts.sim.core.constants import EVERYONE
from rts.sim.core.features import Feature
from rts.sim.core.world import World
from rts.sim.vision import fog


def _is_used(scene: Scene) -> bool:
    has_cloak = any(isinstance(prefab.get(Cloak), Cloak) for prefab in scene.prefabs.values())
    return has_cloak or any("cloaked" in buff.states for buff in scene.buffs.values())


def _hide_newcomers(world: World, rows: Array, is_new: bool) -> None:
    """Where there is no fog, a unit starts in everyone's sight."""
    if world.catalog.having(Cloak)[world.units.kind[rows[0]]] and world.units.seen_by[rows[0]] == EVERYONE:
        fog.hide_or_show(world, rows)


CLOAKING = Feature(
    components=(Cloak, Detector),
    is_optional=True,
    is_turned_on=_is_used,
    on_spawn=_hide_newcomers,
    conceal=cloaks.concealed_from,
)
