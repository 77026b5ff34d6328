"""Bringing a force's rows, each of which starts as its prefab's, up to what can be seen of its units."""

from rts.engine.jit.arrays import AnyFloats2, AnyInts, Floats, Floats2, Shorts3
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns
from rts.sim.core.status_bits import CLOAKED, HIDDEN, REVEALED
from rts.sim.prediction import columns as c
from rts.sim.vision.kernels.lines import HEIGHT


@unchecked_kernel
def take_on_units(
    u: UnitColumns, rows: AnyInts, healer_rate: Floats, shields: Floats, obstacles: Shorts3, force: Floats2
) -> None:
    """`shields` has a value for every unit, or is empty."""
    for index in range(len(rows)):
        i = rows[index]
        shield = shields[i] if len(shields) else 0.0
        unit = force[index]
        unit[c.HEALTH] = 0.0 if u.states[i] & HIDDEN else u.health_current[i] + shield
        unit[c.MAX_HEALTH] = u.health_max[i] + shield
        unit[c.ARMOUR] = u.health_armour[i]
        unit[c.RESISTANCE] = u.health_magic_resistance[i]
        unit[c.REGEN] = u.health_regen[i]
        unit[c.SPEED] = u.navigation_speed[i]
        unit[c.DAMAGE] = 0.0 if u.unfinished[i] else u.attack_damage[i]
        unit[c.COOLDOWN] = u.attack_cooldown[i]
        unit[c.RANGE] = u.attack_range[i]
        unit[c.SPLASH] = u.attack_splash[i]
        unit[c.HEALING] = healer_rate[i]
        unit[c.HEIGHT] = _height_at(obstacles, u.position[i, 0], u.position[i, 1])
        if u.states[i] & (CLOAKED | REVEALED):  # by a buff
            unit[c.CLOAKED] = 0.0 if u.states[i] & REVEALED else 1.0


@kernel
def take_on_heights(points: AnyFloats2, obstacles: Shorts3, force: Floats2) -> None:
    for index in range(len(points)):
        force[index, c.HEIGHT] = _height_at(obstacles, points[index, 0], points[index, 1])


@inline
def _height_at(obstacles: Shorts3, x: float, y: float) -> float:
    """It is 0 in a scene where height does not matter."""
    if not len(obstacles):
        return 0.0
    return float(obstacles[min(int(y), len(obstacles) - 1), min(int(x), obstacles.shape[1] - 1), HEIGHT])
