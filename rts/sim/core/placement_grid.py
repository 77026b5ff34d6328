"""What the rules of placing a building are given."""

from typing import NamedTuple

from rts.engine.ecs.table import Array


class PlacementGrid(NamedTuple):
    """The ground and its buildings, as someone believes them to be."""

    is_open: Array
    centres: Array
    halves: Array
    kinds: Array
    fields: Array
    field_radii: Array
    widths: list[int]  # of the walkers to leave a way for, narrowest first
    known_to: int | None  # the team that believes it, or None for the truth
    team: int  # the builder's
