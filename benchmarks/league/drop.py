"""Tanks that ride an airlifter to the enemy's workers."""

import numpy as np

from rts import Behaviour, View, setting


class Drop(Behaviour):
    """Land tanks behind the enemy's fields, and lift them out when they are hurt or outmatched."""

    channel = "drop"
    may_wait = True
    hurt: float = setting(0.35, "the share of its health at which a tank is lifted out")

    def get_weight(self, me: View) -> float:
        return 1.0 if me.army.of_type("airlifter") else 0.0

    def execute(self, me: View) -> None:
        lifter = me.army.of_type("airlifter")[:1]
        tanks = me.army.of_type("tank").within(lifter.center, 12)
        base = me.enemy_buildings.of_type("base", "hive").closest_to(me.start)
        target = np.array(base.center if base else me.enemy_start)
        behind = np.array(me.fields.within(target, 10).center if me.fields.within(target, 10) else target)
        site = np.clip(target + 1.8 * (behind - target), 2, np.array(me.map_size) - 2)
        foes = me.enemies.within(lifter.center, 9)
        foes = foes[foes.armed] - foes.of_type("worker", "grub")
        aboard = lifter.cargo_used.sum()
        is_home = lifter.distance_to(me.start)[0] < 25
        if is_home and aboard < 6:
            ready = me.army.of_type("tank").closest_to(lifter.center, 2)
            ready.board(lifter)
            lifter.idle.move(me.start)
        elif tanks and not is_home:
            if foes.cost.sum() > 450 or (tanks.health_fraction.min() < self.hurt and foes):
                tanks.board(lifter)
            elif prey := me.enemies.of_type("worker", "grub").within(tanks.center, 9):
                tanks.attack(prey.closest_to(tanks.center))
            else:
                tanks.idle.attack_move(behind)
            lifter.move(tanks.center)
        elif not aboard:
            lifter.move(me.start)
        elif foes.cost.sum() > 300 and not is_home:
            lifter.move_away(foes.center, 8)
        elif lifter.distance_to(site)[0] < 4:
            lifter.unload()
        else:
            way = me.route(lifter.center, site, avoid_threat=True, flying=True)
            lifter.move(next((point for point in way if np.linalg.norm(point - lifter.center) > 3), site))
