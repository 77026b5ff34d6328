"""Desire AI for heroes, in two layers on the one scheduler.

A hero's mode is the strongest of its `Mode` behaviours. `UseAbilities` then gives each ability a desire and a target,
given that mode and how strongly it is wanted, and outranks the modes whenever it wants anything.
"""

from rts.ai.behaviour import UnitBehaviour
from rts.ai.desires.abilities import CastAtRandom, UseAbilities
from rts.ai.desires.blackboard import HeroBlackboard
from rts.ai.desires.cast_candidates import CastCandidates
from rts.ai.desires.desire import Desire
from rts.ai.desires.jungle import JungleMode
from rts.ai.desires.mode import Mode
from rts.ai.desires.modes import (
    AttackMode,
    DefendMode,
    FarmMode,
    GankMode,
    HelpMode,
    LaneMode,
    PushMode,
    RetreatMode,
    RoamMode,
)
from rts.ai.desires.shopping import BuyBack, BuyItems, CallCourier

__all__ = [
    "BEHAVIOURS",
    "BuyBack",
    "BuyItems",
    "CallCourier",
    "CastCandidates",
    "Desire",
    "HeroBlackboard",
    "Mode",
    "UseAbilities",
]

BEHAVIOURS: tuple[type[UnitBehaviour], ...] = (
    LaneMode, FarmMode, PushMode, DefendMode, AttackMode, RoamMode, GankMode, HelpMode, RetreatMode, JungleMode,
    UseAbilities, CastAtRandom,
)  # fmt: skip
