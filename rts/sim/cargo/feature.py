"""Transports and garrisons."""

from rts.sim.cargo import fates
from rts.sim.cargo.components import Cargo
from rts.sim.core.features import Feature

CARGO = Feature(components=(Cargo,), is_optional=True, on_remove=fates.abandon, on_change_owner=fates.hand_over)
