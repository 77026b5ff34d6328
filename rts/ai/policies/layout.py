"""The numbering of a unit's features and actions. Trained networks depend on it."""

import numpy as np

FEATURES = ("present", "x", "y", "health", "max_health", "range", "damage_rate", "speed", "reload", "in_range")
PRESENT, X, Y, HEALTH, MAX_HEALTH, RANGE, DAMAGE_RATE, SPEED, RELOAD, IN_RANGE = range(len(FEATURES))

MOVE_NAMES = ("move +x", "move -x", "move +y", "move -y")
MOVES = np.array([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)])
STOP = len(MOVES)
FIRST_ATTACK = STOP + 1
MOST_SHOWN = 1024  # allies, and as many enemies


def action_names(enemies: int) -> list[str]:
    return [*MOVE_NAMES, "stop", *(f"attack {number}" for number in range(enemies))]
