"""From two forces to a prediction."""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.prediction import kernels
from rts.sim.prediction.columns import GROUP_WIDTH
from rts.sim.prediction.kernels import Model

MODEL = Model(
    approach=7.69,
    depth=0.0639,
    crowding=0.266,
    front=0.951,
    surround=3.13,
    scatter=1.77,
    last_stand=0.569,
    overkill=0.165,
    shell_overkill=0.0462,
    splash=0.448,
    splash_crowd=4.98,
    nearness=0.313,
    suitability=1.7,
    unarmed=0.0206,
    too_close=0.646,
    kiting=1.01,
    healing=0.974,
    healed_share=1.05,
    spell_burst=0.529,
    spell_rate=0.0573,
    uphill=0.63,
    ambush=0.321,
    brawl=0.855,
    stagger=0.0563,
    air_splash=1.98,
    bunching=0.214,
    stuns=0.49,
    footwork=0.809,
    stutter=0.433,
    healer_focus=0.127,
    rotation=0.336,
    chasing=0.0745,
)
SHARPNESS = (4.90, 0.83)
"""The log-odds of a win are `a * lead + b * lead ** 3`, where the lead is the difference in the health that is left."""


class Prediction(NamedTuple):
    """What would come of a fight to the end."""

    win: float
    """The chance, from 0 to 1, that the first force beats the second."""
    ours_left: float
    """The share of the first force's health that would be left."""
    theirs_left: float
    """The same, of the second."""
    seconds: float
    """How long it would take."""


def predict(ours: Array, theirs: Array, bonus: Array, model: Model = MODEL) -> Prediction:
    """The forces are tables of `rts.sim.prediction.columns`, and `bonus` is the catalog's."""
    most = min(len(ours) + len(theirs), 4 * len(bonus))  # each side may have each prefab, cloaked and not
    result = np.empty(3)
    kernels.fight(ours, theirs, bonus, model, np.empty((most, GROUP_WIDTH)), np.empty((most + 1, most)), result)
    ours_left, theirs_left, seconds = result.tolist()
    if not seconds and not (ours_left and theirs_left):  # a side has nobody
        return Prediction((1 + ours_left - theirs_left) / 2, ours_left, theirs_left, 0.0)
    return Prediction(chance(ours_left - theirs_left), ours_left, theirs_left, seconds)


def chance(lead: float, sharpness: tuple[float, float] = SHARPNESS) -> float:
    """The logistic curve. It does without `math.exp`, whose last digit differs between machines."""
    small = (sharpness[0] + sharpness[1] * lead * lead) * lead / 64
    odds = small + math.sqrt(1 + small * small)
    for _ in range(6):
        odds *= odds
    return odds / (1 + odds)
