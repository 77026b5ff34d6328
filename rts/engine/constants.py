"""The units of time and distance."""

TICK_RATE = 20  # ticks a second
SUBTILES = 1024  # positions are multiples of 1/SUBTILES tile, which makes squared distances exact
POSITION_EPSILON = 1 / SUBTILES  # slack that keeps a snapped position on the right side of a boundary
EPSILON = 1e-9  # slack for rounding in timers and hit points
