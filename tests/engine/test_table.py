"""The table, against a plain dict."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rts.engine.ecs.table import Table
from rts.engine.jit.arrays import Ints
from rts.engine.jit.columns import Columns

BLANKS = {"number": np.array(7), "point": np.zeros(2), "flag": np.array(False)}
STEPS = st.lists(
    st.tuples(st.just("add"), st.integers(0, 40))
    | st.tuples(st.just("remove"), st.sets(st.integers(0, 80)))
    | st.tuples(st.just("reload"), st.none()),
    max_size=25,
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(STEPS)
def test_handles_keep_their_values_through_growth_removal_reuse_and_reloading(steps):
    table, model, dead = Table(BLANKS), {}, []
    for verb, argument in steps:
        if verb == "add":
            numbers = len(model) + len(dead) + np.arange(argument)
            points = np.stack((numbers, -numbers), axis=1)
            rows = table.add(argument, number=numbers, point=points, flag=numbers % 9 == 8)
            born = dict(zip(table.handle[rows].tolist(), numbers.tolist(), strict=True))
            assert len(born) == argument and not born.keys() & {0, *model, *dead}
            model |= born
        elif verb == "remove":
            doomed = [handle for place, handle in enumerate(model) if place in argument]
            table.remove(table.rows_of(np.array(doomed[::-1], np.int64)))
            dead += doomed
            model = {handle: number for handle, number in model.items() if handle not in doomed}
        else:
            state, table = table.snapshot(), Table(BLANKS)
            table.restore(state)
        rows = table.rows_of(np.array(list(model), np.int64))
        assert sorted(rows.tolist()) == list(range(len(model))) and len(table) == len(table.flag) == len(model)
        assert table.number[rows].tolist() == list(model.values())
        assert table.point[rows].tolist() == [[number, -number] for number in model.values()]
        assert table.handle[table.spawn_order].tolist() == list(model) == sorted(model)
        assert (table.rows_of(np.array([0, *dead])) == -1).all()
        assert table.number[table.having("flag")].tolist() == [number for number in model.values() if number % 9 == 8]
        assert table.where("number", 5).tolist() == [row for row in rows if table.number[row] == 5]
        assert not any(table.buffers[name][-1].any() for name in BLANKS)


def test_a_reloaded_table_gives_out_the_same_handles_as_the_original():
    table, twin = Table(BLANKS), Table(BLANKS)
    table.add(100)
    table.remove(np.arange(10, 90))
    twin.restore(table.snapshot())
    table.add(200), twin.add(200)
    assert table.handle.tolist() == twin.handle.tolist()


def test_a_new_row_has_nothing_of_the_one_before_it():
    table = Table(BLANKS)
    table.remove(table.add(3, number=1, flag=True))
    table.add(1)
    table.add(1, table.template({"point": (1, 2)}))
    assert (table.number.tolist(), table.flag.tolist()) == ([7, 7], [False, False])
    assert table.point.tolist() == [[0, 0], [1, 2]]


def test_a_kernels_view_and_derived_rows_follow_growth():
    class Bundle(Columns):
        number: Ints

    table = Table(BLANKS)
    table.add(2, flag=[False, True])
    assert table.having("flag").tolist() == [1] and table.view(Bundle).number[0] == 7
    table.add(500, flag=True)
    table.view(Bundle).number[501] = 9
    assert table.number[501] == 9 and len(table.having("flag")) == 501


def test_a_removal_raises_the_version_and_only_an_addition_counts_as_an_edit():
    table = Table(BLANKS)
    table.add(5)
    version, edits = table.version, table.edits
    table.remove(np.array([0, 1]))
    assert (table.version > version, table.edits) == (True, edits)
    table.add(1)
    assert table.edits > edits


def test_slots_that_are_set_aside_are_kept_for_those_that_come_back():
    table = Table(BLANKS)
    table.add(4, number=[0, 1, 2, 3])
    gone = table.handle[[2, 0]]
    table.remove(np.array([2, 0]))
    table.reserve_slots(gone)
    table.add(50, number=9)
    table.add(2, handle=gone, number=[2, 0])
    assert table.number[table.spawn_order].tolist() == [0, 1, 2, 3] + [9] * 50
    assert table.rows_of(table.handle).tolist() == list(range(54))
