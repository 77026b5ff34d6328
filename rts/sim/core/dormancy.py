"""Systems that have nothing to do in a match as it stands, and that the tick therefore passes over."""

from enum import Enum


class Dormancy(Enum):
    DORMANT = 1


DORMANT = Dormancy.DORMANT
"""A system returns this when it will have nothing to do until units are added or changed, or abilities come into use.

It is called again after the next `world.units.invalidate()` or `world.bring_in_abilities()`. A death wakes nobody.
"""
