"""What a commander that learns is shown. It all comes from the player's view, and so through the fog."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rts.api.last_seen import SeenUnits
from rts.api.units import Units
from rts.api.view import View
from rts.engine.ecs.table import Array

# The amounts that are shown as 0.5. An amount x is shown as x / (x + this).
_TYPICAL_SECONDS = 600.0
_TYPICAL_SUPPLY = 50.0
_TYPICAL_LIVES = 10.0
_TYPICAL_STOCK = 300.0
_TYPICAL_COUNT = 5.0


def feature_names(resources: Sequence[str], prefabs: Sequence[str], behaviours: Sequence[str]) -> list[str]:
    return [
        *("time", "supply used", "supply cap", "lives", "own advance", "enemy advance"),
        *resources,
        *(f"own {name}" for name in prefabs),
        *(f"enemy {name}" for name in prefabs),
        *(f"weight of {name}" for name in behaviours),
    ]


def observe(me: View, resources: Sequence[str], prefabs: Sequence[str], weights: Sequence[float]) -> Array:
    """The features, each from -1 to 1. A resource or a prefab that the scene lacks is shown as 0."""
    enemies = me.last_seen
    known = Counter([*enemies.prefab.tolist(), *me.enemy_buildings.prefab.tolist()])
    stock: Mapping[str, float] = dict(me.resources)
    features = [
        _squashed(me.time, _TYPICAL_SECONDS),
        _squashed(me.supply_used, _TYPICAL_SUPPLY),
        _squashed(me.supply_cap, _TYPICAL_SUPPLY),
        _squashed(me.lives or 0, _TYPICAL_LIVES),
        _advance(me, me.army),
        _advance(me, enemies),
        *(_squashed(stock.get(name, 0.0), _TYPICAL_STOCK) for name in resources),
        *(_squashed(me.count(name) if name in me.prefabs else 0, _TYPICAL_COUNT) for name in prefabs),
        *(_squashed(known[name], _TYPICAL_COUNT) for name in prefabs),
        *weights,
    ]
    return np.clip(np.array(features, np.float32), -1.0, 1.0)


def _squashed(amount: float, typical: float) -> float:
    return amount / (abs(amount) + typical)


def _advance(me: View, army: Units | SeenUnits) -> float:
    """Where an army's middle is: -1 at the player's start, and 1 at its enemy's. It is 0 for no army."""
    if not army:
        return 0.0
    x, y = army.center.tolist()
    from_home, from_enemy = ((x - start[0]) ** 2 + (y - start[1]) ** 2 for start in (me.start, me.enemy_start))
    return (from_home - from_enemy) / max(from_home + from_enemy, 1.0)
