"""The columns of `world.projectiles`. This file imports no rules, so that kernels can import it."""

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.views import ColumnsOf


class Projectile(Schema):
    position: tuple[float, float] = saved((0.0, 0.0))
    aim: tuple[float, float] = saved((0.0, 0.0))
    target: int = saved(NOBODY)
    speed: float = saved(0.0, most=float("inf"))
    amount: float = saved(0.0)
    code: int = saved(0)
    splash: float = saved(0.0)
    source: int = saved(NOBODY)
    kind: int = saved(0, "its shooter's", indexes="prefabs")
    owner: int = saved(0, indexes="players")


class Missiles(ColumnsOf, declared=Projectile):
    """The projectiles as kernels take them."""
