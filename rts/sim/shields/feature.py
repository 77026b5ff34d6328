"""Regenerating shields."""

from rts.sim.core.features import Feature
from rts.sim.shields import shields
from rts.sim.shields.components import Shield

SHIELDS = Feature(components=(Shield,), is_optional=True, modify_damage=shields.absorb)
