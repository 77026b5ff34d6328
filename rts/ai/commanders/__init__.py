"""The stock behaviours. They use only what a script can use, so any of them can be copied as a start."""

from rts.ai.commanders.army import Defend, Scout, Strike, TrainArmy
from rts.ai.commanders.assisting import Assist
from rts.ai.commanders.counter import Counter
from rts.ai.commanders.economy import AddSupply, Build, Expand, Gather, Repair, TrainWorkers, Upgrade
from rts.ai.commanders.evolving import Evolve
from rts.ai.commanders.guarding import Fortify, Guard, Militia
from rts.ai.commanders.main_attack import Assault, Muster, Withdraw
from rts.ai.commanders.mazing import Wall
from rts.ai.commanders.raiding import Harass, Recon
from rts.ai.commanders.tactics import Concentrate, PullBack
from rts.ai.commanders.tech import Develop, Hasten, KeepSupply, Research, Settle
from rts.ai.commanders.towers import Arm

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
    Evolve,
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
    Assist,
    Wall,
    Arm,
)
