"""Towers' targeting."""

from rts.sim.core.features import Feature
from rts.sim.targeting.components import Targeting

TARGETING = Feature(components=(Targeting,), is_optional=True)
