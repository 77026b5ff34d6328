"""The stock behaviours. They use only what a script can use, so any of them can be copied as a start."""

from rts.ai.stock.base import AddSupply, Build, Expand, Gather, Repair, TrainWorkers, Upgrade
from rts.ai.stock.fighting import Engage, FocusFire, Kite, Mend, Retreat
from rts.ai.stock.war import Defend, Scout, Strike, TrainArmy

COMMANDER_BEHAVIOURS = (
    Gather,
    TrainWorkers,
    AddSupply,
    Build,
    Repair,
    Expand,
    Upgrade,
    TrainArmy,
    Scout,
    Defend,
    Strike,
)
UNIT_BEHAVIOURS = (Engage, FocusFire, Kite, Retreat, Mend)
