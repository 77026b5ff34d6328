"""What every unit has."""

from rts.sim.core.body import Body, Look
from rts.sim.core.features import Feature
from rts.sim.core.spawning import Origin

CORE = Feature(
    components=(Body, Look),
    unit_state={Origin: ""},
    left_behind=("position", "facing", "half_extent", "team"),
)
