"""A unit's own shield. This file imports no rules, so that kernels and predictions of damage can import it."""

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Stat, saved, setting
from rts.engine.ecs.views import ColumnsOf


class Shield(Component, sparse=True):
    """Takes damage in place of health, after armour, and grows back. A building's works once it is finished."""

    max: float = setting(doc="how much it absorbs when full, as it is at first", stat=Stat(pool="shield_current"))
    regen: float = setting(2.0, "how much grows back a second", stat=True)
    delay: float = setting(7.0, "seconds after the unit was last hit until it starts to", stat=True)

    current: float = saved(0.0, least=0, visible="everyone")


class ShieldColumns(ColumnsOf, declared=Shield):
    """The side table, which is indexed by a unit's place there and not by its row."""
