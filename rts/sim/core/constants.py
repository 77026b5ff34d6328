"""Periods and distances that several features share."""

from rts.engine.constants import TICK_RATE

SLOW_TICK_PERIOD = 5  # ticks between the slower updates: sight, aim, work
DEFAULT_SCAN = SLOW_TICK_PERIOD / TICK_RATE  # seconds between a unit's searches for an enemy
CORNER = 0.4143  # how much further a square's corner is than its side, as a share of the half-side
WORK_REACH = 0.35  # the widest gap across which a worker can do a chore
BOARDING_GAP = 1.0  # the widest gap across which a unit gets into a carrier
CONTACT_SLACK = 0.12  # how far round itself even a standing body looks for others

# Values of `seen_by`, which has a bit for each team
EVERYONE = -1
NO_ONE = 0
