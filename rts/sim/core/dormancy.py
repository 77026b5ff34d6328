"""Systems that have nothing to do in a match as it stands, and that the tick therefore passes over.

A system says so by what it returns: `DORMANT`, or the first tick at which it could have work. Calling it sooner must do
no harm, since that is what happens after a load.
"""

from enum import Enum


class Dormancy(Enum):
    DORMANT = 1


DORMANT = Dormancy.DORMANT
"""It will have nothing to do until units are added or changed, or until `world.wake_systems()`.

That is called when abilities come into use, a wave begins, a question is asked or the first shot flies.
A death wakes nothing.
"""

WakeTick = int
"""It will have nothing to do before this tick, unless one of those things happens, or units are removed."""

NEVER: WakeTick = 2**62
