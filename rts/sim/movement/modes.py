"""The codes of how a body moves and of how it finds its way."""

# Gaits: what a body is doing this tick, as far as other bodies care
IDLE, MOVING, ANCHORED = range(3)

# Courses: how a walker knows where to aim
UNPLANNED, STRAIGHT, BY_FIELD, BY_SEARCH = range(4)
