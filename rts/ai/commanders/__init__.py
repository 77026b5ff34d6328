"""The stock behaviours. They use only what a script can use, so any of them can be copied as a start."""

from rts.ai.commanders.abilities import UseAbilities
from rts.ai.commanders.all_in import TowerRush, WorkerRush
from rts.ai.commanders.army import Defend, Scout, Strike, TrainArmy
from rts.ai.commanders.assisting import Assist
from rts.ai.commanders.attack import Assault, Withdraw
from rts.ai.commanders.build_orders import Develop
from rts.ai.commanders.counter import Counter
from rts.ai.commanders.defence import Fortify, Guard
from rts.ai.commanders.detection import Detect, Escort
from rts.ai.commanders.economy import AddSupply, Build, Gather, Repair, TrainWorkers, Upgrade
from rts.ai.commanders.evading import Evade
from rts.ai.commanders.evolving import Evolve
from rts.ai.commanders.expansion import Expand, Settle
from rts.ai.commanders.harassment import Ferry, Harass, HuntWorkers
from rts.ai.commanders.marching import Advance
from rts.ai.commanders.mazing import Wall
from rts.ai.commanders.micro import Concentrate, PullBack, StutterStep
from rts.ai.commanders.militia import Militia
from rts.ai.commanders.mustering import Muster
from rts.ai.commanders.raid_defence import KeepCourse, Shelter
from rts.ai.commanders.salvage import Salvage
from rts.ai.commanders.scouting import Recon
from rts.ai.commanders.surrender import Concede
from rts.ai.commanders.tactics import Tactics
from rts.ai.commanders.tech import Hasten, KeepSupply, Research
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
    Detect,
    Escort,
    Advance,
    Ferry,
    HuntWorkers,
    StutterStep,
    UseAbilities,
    WorkerRush,
    TowerRush,
    Concede,
    Wall,
    Arm,
    Tactics,
    Shelter,
    KeepCourse,
    Evade,
    Salvage,
)
