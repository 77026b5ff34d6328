"""Sparse and narrow columns, against a table that stores the same columns plainly."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import saved
from rts.engine.ecs.snapshot import digest
from rts.engine.ecs.table import Table


class Cargo(Component, sparse=True):
    seats: int = 4
    hatch: tuple[float, float] = saved((0.0, 1.0))


class Gears(Component):
    current: int = saved(1, bits=8)


class Winch(Component, sparse=True):
    rope: float = saved(0.0)


COLUMNS = Cargo.column_defaults() | Winch.column_defaults() | Gears.column_defaults()
PLAIN = {name: np.array(blank) for name, blank in COLUMNS.items()}
ROWS = st.lists(st.integers(0, 200), max_size=30)
STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "add carriers", "remove", "write", "write one", "mask", "reload"]), ROWS),
    max_size=30,
)


def apply(table, verb, numbers):
    rows = np.array(numbers, np.int64) % len(table) if len(table) else np.zeros(0, np.int64)
    if verb == "add":
        table.add(len(numbers), gears_current=len(numbers))
    elif verb == "add carriers":
        table.add(len(numbers), table.template(Cargo().starting_values()), cargo_hatch=(-0.0, 1.0))
    elif verb == "remove":
        table.remove(np.unique(rows))
    elif verb == "write":
        table.cargo_seats[rows] += rows
        table.winch_rope[rows // 2] += 1
    elif verb == "write one" and len(rows):
        table.cargo_hatch[int(rows[0]), 1] = len(rows)
    elif verb == "mask":
        table.cargo_hatch[table.cargo_seats > 3] = (2.0, len(rows))
    elif verb == "reload":
        table.restore(table.snapshot())


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(STEPS)
def test_how_columns_are_stored_changes_neither_their_values_nor_the_digest(steps):
    compact, plain = Table(COLUMNS), Table(PLAIN)
    for verb, numbers in steps:
        apply(compact, verb, numbers)
        apply(plain, verb, numbers)
        for name in COLUMNS:
            assert np.array_equal(compact[name][compact.spawn_order], plain[name][plain.spawn_order])
        assert digest(compact.snapshot()) == digest(plain.snapshot())


def test_only_those_with_a_value_take_up_room_even_after_a_reload_and_much_turnover():
    table = Table(COLUMNS)
    table.add(100)
    for _ in range(200):
        table.remove(table.add(5, cargo_seats=2))
    table.add(3, cargo_seats=2)
    table.restore(table.snapshot())
    assert len(table.side_tables["cargo"]) == 3
    assert table.side_tables["cargo"].capacity < 50
    assert table.row_bytes == 8 + 8 + 4 + 1 + 1  # the handle, its slot, the link, and the gears with their flag


def test_a_write_that_would_be_lost_in_a_copy_is_an_error():
    table = Table(COLUMNS)
    table.add(2)
    with pytest.raises(ValueError, match="read-only"):
        table.cargo_hatch[:, 0][1] = 5.0
    with pytest.raises(ValueError, match="read-only"):
        table.cargo_hatch[1][0] = 5.0


def test_a_stored_number_too_large_for_its_column_is_refused():
    plain = Table(PLAIN)
    plain.add(1, gears_current=257)
    with pytest.raises(ValueError, match="gears_current"):
        Table(COLUMNS).restore(plain.snapshot())


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(STEPS, STEPS)
def test_a_copy_goes_on_as_its_original_would_and_leaves_that_alone(before, after):
    original = Table(COLUMNS)
    for step in before:
        apply(original, *step)
    at_the_copy = digest(original.snapshot())
    twin = original.copy()
    for step in after:
        apply(twin, *step)
    assert digest(original.snapshot()) == at_the_copy
    for step in after:
        apply(original, *step)
    assert digest(twin.snapshot()) == digest(original.snapshot())
    assert np.array_equal(twin.spawn_order, original.spawn_order)
