"""The stock behaviours. They use only what a script can use, so any of them can be copied as a start."""

from rts.ai.stock.base import AddSupply, Build, Expand, Gather, Repair, TrainWorkers, Upgrade
from rts.ai.stock.campaign import Assault, Muster, Withdraw
from rts.ai.stock.counter import Counter
from rts.ai.stock.guarding import Fortify, Guard, Militia
from rts.ai.stock.investing import Develop, Hasten, KeepSupply, Research, Settle
from rts.ai.stock.raiding import Harass, Recon
from rts.ai.stock.tactics import Concentrate, PullBack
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
    KeepSupply,
    Develop,
    Research,
    Settle,
    Hasten,
    Counter,
    Muster,
    Assault,
    Withdraw,
    Guard,
    Fortify,
    Militia,
    Recon,
    Harass,
    Concentrate,
    PullBack,
)
