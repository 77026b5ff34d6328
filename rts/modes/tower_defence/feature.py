"""The rules that a scene turns on with `mazing` and `lives`."""

from rts.modes.tower_defence import mazing
from rts.modes.tower_defence.leaks import Leak
from rts.sim.core.features import Feature

MAZING = Feature(
    is_optional=True,
    is_turned_on=lambda scene: scene.keys.mazing,
    placement_rule=mazing.can_place,
    on_spawn=mazing.reroute_on_spawn,
    on_remove=mazing.reroute_on_removal,
)

LIVES = Feature(components=(Leak,), is_optional=True, is_turned_on=lambda scene: scene.keys.lives is not None)
