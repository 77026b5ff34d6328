from typing import ClassVar

import pytest

from rts import Component, saved, setting


class HeatSink(Component):
    limit: ClassVar[int] = 3
    rate: float = 2
    modes: list[str] = setting(["slow"], "how it runs")
    heat: float = saved(0)
    vent: tuple[float, float] = saved((1, 2))


def test_annotated_attributes_are_settings_and_saved_ones_are_state():
    assert (list(HeatSink.settings()), list(HeatSink.saved_fields())) == (["rate", "modes"], ["heat", "vent"])


def test_numbers_and_saved_fields_become_columns_of_their_declared_type():
    columns = {name: (blank.dtype.kind, blank.tolist()) for name, blank in HeatSink.column_defaults().items()}
    assert columns == {
        "has_heat_sink": ("b", False),
        "heat_sink_rate": ("f", 0),
        "heat_sink_heat": ("f", 0),
        "heat_sink_vent": ("f", [1, 2]),
    }


def test_a_subclass_changes_a_default_and_leaves_its_parent_alone():
    class Radiator(HeatSink):
        rate = 5

    assert (Radiator().rate, HeatSink().rate, Radiator.key) == (5, 2, "radiator")


def test_definitions_share_no_defaults_and_cannot_be_changed():
    assert HeatSink().modes is not HeatSink().modes
    with pytest.raises(AttributeError, match="cannot be changed"):
        HeatSink().rate = 1
