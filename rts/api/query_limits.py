"""The limit on a question about pairs of units, whose answer can grow with the square of their number."""

from rts.engine.ecs.table import Array
from rts.sim.core.nearby import Nearby

MOST_PAIRS = 40_000_000  # at about 100 bytes each, while the answer is worked out

Question = tuple[Nearby, Array, Array]
"""Whom to look among, from which points, and how far."""


def require_room_for(*questions: Question) -> None:
    """Refuse questions whose pairs would not fit in memory together, before any is answered."""
    if sum(len(among.rows) * len(points) for among, points, _ in questions) > MOST_PAIRS:
        require_room(sum(among.estimate(points, reach, MOST_PAIRS) for among, points, reach in questions))


def require_room(pairs: float) -> None:
    if pairs > MOST_PAIRS:
        raise ValueError(
            f"the answer would be too large for memory, at over {MOST_PAIRS:,} pairs of units: "
            "use a shorter distance, or ask about fewer units at a time"
        )
