"""Numbers that kernels and rules agree on."""

TICK_RATE = 20  # ticks a second
BEAT = 5  # ticks between the slower updates: sight, aim, work
DEFAULT_SCAN = BEAT / TICK_RATE  # seconds between a unit's searches for an enemy
SNAP = 1024  # positions are multiples of 1/SNAP tile, which makes squared distances exact
HAIR = 1 / SNAP  # slack that keeps a snapped position on the right side of a boundary
EPSILON = 1e-9  # slack for rounding in timers and hit points
CORNER = 0.4143  # how much further a square's corner is than its side, as a share of the half-side
WORK_REACH = 0.35  # the widest gap across which a worker can do a chore
CONTACT_SLACK = 0.12  # how far round itself even a standing body looks for others

# Handles
SLOT_BITS = 24
SLOT_MASK = (1 << SLOT_BITS) - 1
NOBODY = 0

# A unit has one order on each layer: from a player or a script, and from its own brain.
GIVEN, BRAIN = 0, 1

# Orders. A brain may interrupt those below MOVE. The rest are direct, and those from GATHER up are chores.
# Only brains engage, and FOCUS is to engage with a target of the brain's own choosing.
NO_ORDER, ATTACK_MOVE, PATROL, ESCORT, MOVE, ATTACK, FOLLOW, HOLD, ENGAGE, FOCUS, GATHER, BUILD, REPAIR = range(13)

# Stances: how far a unit with no order goes for a fight
AUTO, AGGRESSIVE, DEFENSIVE, STAND, PASSIVE = range(5)

# Gaits: what a body is doing this tick, as far as other bodies care
RESTING, WALKING, PLANTED = range(3)

# Courses: how a walker knows where to aim
UNPLANNED, STRAIGHT, BY_FIELD, BY_SEARCH = range(4)

# Kinds of damage. A hit of kind HEALING adds health.
PHYSICAL, MAGICAL, PURE, HEALING = range(4)

# Path costs. 577/408 is the square root of 2 to 0.00015%, and whole numbers add up the same everywhere.
STEP, DIAGONAL = 408, 577
