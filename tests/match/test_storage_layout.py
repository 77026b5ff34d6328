"""What every unit pays for, and what only a few do."""

import numpy as np
from worlds import match

import rts


def test_a_skirmish_unit_s_row_stays_small():
    """A new column that few units use belongs in a sparse class."""
    assert rts.load("skirmish").world.units.row_bytes <= 854


def test_a_sparse_component_adds_nothing_to_the_row():
    script = "import rts\nclass Lamp(rts.Component, sparse=True):\n    oil: float = rts.saved(0.0)"
    assert match(script=script).world.units.row_bytes == match().world.units.row_bytes


def test_only_units_with_a_component_have_a_row_in_its_side_table():
    game = rts.load("skirmish")
    game.run(seconds=5)
    for world in (game.world, game.fork().world):
        side_tables = world.units.side_tables
        assert 0 < len(side_tables["production"]) <= np.count_nonzero(game.units.has("production"))
        assert len(side_tables["hero"]) == len(side_tables["monster_blackboard"]) == 0


def test_a_narrow_column_is_read_at_full_width():
    assert rts.load("skirmish").units.get("navigation", "blocked_ticks").dtype == np.int64
