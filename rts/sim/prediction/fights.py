"""From two forces to a prediction."""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.prediction import kernels
from rts.sim.prediction.columns import GROUP_WIDTH
from rts.sim.prediction.kernels import Model

MODEL = Model(
    approach=4.0,
    depth=0.2,
    crowding=0.25,
    front=1.6,
    surround=1.0,
    scatter=0.4,
    last_stand=0.4,
    overkill=0.5,
    shell_overkill=0.3,
    splash=0.4,
    splash_crowd=4.0,
    nearness=0.3,
    suitability=1.0,
    unarmed=0.3,
    too_close=0.4,
    kiting=0.5,
    healing=1.0,
    healed_share=0.7,
    spell_burst=0.7,
    spell_rate=0.5,
    uphill=0.3,
)
SHARPNESS = (4.0, 4.0)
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
