"""Desire AI for heroes."""

from rts.ai.behaviour import UnitBehaviour

BEHAVIOURS: tuple[type[UnitBehaviour], ...] = ()
