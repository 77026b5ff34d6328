"""A kernel's view follows from a class's declarations."""

import numba

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import saved, setting
from rts.engine.ecs.table import Table
from rts.engine.ecs.views import ColumnsOf


class Barrier(Component):
    regen: float = setting(1.0)
    left: float = saved(5.0)
    layers: int = saved(2, bits=8)
    centre: tuple[float, float] = saved((0.0, 3.0))
    history: tuple[int, ...] = saved((0, 0, 0))


class Cloak(Component, sparse=True):
    charge: int = saved(0, bits=8)


class BarrierColumns(ColumnsOf, declared=Barrier): ...


class CloakColumns(ColumnsOf, declared=Cloak): ...


@numba.njit
def recharge(b, count):
    for row in range(count):
        if b.has_barrier[row]:
            b.barrier_left[row] += b.barrier_regen[row] * b.barrier_layers[row] + b.barrier_centre[row, 1]


def test_a_kernel_reads_and_writes_a_components_columns_as_the_table_grows():
    table = Table(Barrier.column_defaults())
    view = table.view(BarrierColumns)
    table.add(100)
    table.add(1, has_barrier=True, barrier_regen=10)
    recharge(view, len(table))
    assert table.barrier_left.tolist() == [5] * 100 + [5 + 10 * 2 + 3]


def test_a_sparse_components_view_is_of_its_side_table():
    table = Table(Cloak.column_defaults())
    side = table.side_tables["cloak"]
    places = side.claim(table.add(3)[1:])
    side.view(CloakColumns).cloak_charge[places] = 7
    assert table.cloak_charge[:].tolist() == [0, 7, 7]
