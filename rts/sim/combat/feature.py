"""Hit points, weapons and healers."""

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.combat import health
from rts.sim.combat.attack import Attack
from rts.sim.combat.healing import Healer
from rts.sim.combat.projectile_columns import Projectile
from rts.sim.core.features import Feature
from rts.sim.core.world import World


def _change_sides(world: World, rows: Array, player: int) -> None:
    """They drop their targets, and their new team drops them."""
    units = world.units
    handles = units.handle[rows]
    is_new_ally = units.team == world.team_of[player]
    for targets in (units.attack_target, units.attack_chase_target, units.vision_enemy):
        targets[rows] = NOBODY
        targets[is_among(targets, handles) & is_new_ally] = NOBODY
    units.healer_patient[rows] = NOBODY
    units.healer_patient[is_among(units.healer_patient, handles)] = NOBODY


COMBAT = Feature(
    components=(health.Health, Attack, Healer),
    left_behind=(
        "attack_target",
        "attack_chase*",
        "attack_exposed*",
        "attack_footing",
        "attack_damage_code",
        "healer_patient",
    ),
    tables={"projectiles": Projectile},
    on_change_owner=_change_sides,
    after_command=health.resolve_damage,
)
