"""Answering what an army alone cannot: cloaked enemies, and raids from the air."""

import numpy as np

from rts import Behaviour, BuildingToBuild, PrefabName, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import BODY, army_supply, around, heart, near
from rts.ai.commanders.enemy_model import may_have_cloaks
from rts.ai.commanders.purchases import order
from rts.ai.commanders.roles import buildings_for, own_defence, own_unit_with
from rts.ai.commanders.tech import Saver, can_put_up
from rts.ai.commanders.tower_sites import COVER, among_workers, work_place

_WEAPON_RANGE = 9.0  # a hit with no enemy this near came from one that is hidden


class Detect(Saver):
    """Keep a detector with a large army, or once the enemy could have cloaks. Once it has met some, keep more.

    When its workers are attacked from the air or from hiding, it puts a tower among them.
    """

    detector: PrefabName = setting("spotter_drone", "the unit that detects")
    needs: list[PrefabName] = setting([], "the buildings that it takes, in order; by default it finds them")
    tower: BuildingToBuild = setting("turret", "what to build among the workers")
    army: float = setting(30.0, "the army supply at which it wants a detector in any case")
    every: float = setting(3.0, "seconds between looks for signs")
    weight = 0.78

    fears_cloaks: bool = saved(False, "it has seen a building that unlocks a cloaked soldier")
    mysteries: int = saved(0, "how often it has been hit by nothing that it could see")
    met_cloaks: bool = saved(False)
    met_raiders: bool = saved(False, "flyers or cloaks have attacked its workers")
    wanted: str = saved("")
    base: Units | None = saved(None, "where the tower is to go")
    looks_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        detector = own_unit_with(tree, self.detector, "detector")
        needs = self.needs or buildings_for(tree, [detector])
        return {"detector": detector, "needs": needs, "tower": own_defence(tree, self.tower)}

    def on_think(self, me: View) -> None:
        if me.time >= self.looks_at:
            self.looks_at = me.time + self.every
            self._read_signs(me)
            self.wanted = self._choose(me)

    def wish(self, me: View) -> str | None:
        return self.wanted or None

    def buy(self, me: View, name: str) -> object:
        answer = among_workers(me, name, self.base) if name == self.tower and self.base else order(me, name, me.start)
        if answer:
            self.wanted = ""
        return answer

    def _read_signs(self, me: View) -> None:
        self.fears_cloaks = self.fears_cloaks or may_have_cloaks(me)
        units = me.units
        if not (hit := units[units.since_hit < 1]):
            return
        enemies = me.enemies
        seen = me.last_seen
        culprits = np.concatenate((enemies.position, seen.position[seen.age < 3]))
        is_from_nowhere = ~near(hit.position, culprits, _WEAPON_RANGE)
        at_home = near(hit.position, me.buildings.position, BODY)
        self.mysteries += bool(is_from_nowhere.any())  # one may be a shot from a cliff, or the last of a dead gun
        if enemies.having("cloak") or self.mysteries > (1 if self.fears_cloaks else 3):
            self.met_cloaks = True
        by_flyers = near(hit.position, enemies.position[enemies.flying & enemies.armed], 7)
        if (hit.has("worker") & at_home & ((is_from_nowhere & self.met_cloaks) | by_flyers)).any():
            self.met_raiders = True

    def _choose(self, me: View) -> str:
        is_blind = self.met_cloaks and not me.count(self.detector) and not me.count(self.tower)
        if (self.met_raiders or is_blind) and can_put_up(me, self.tower) and self._has_few_towers(me):
            towers = me.buildings.of_type(self.tower)
            for base in me.bases:
                if base.workers > 4 and not around(towers, work_place(me, base.building), COVER):
                    self.base = base.building
                    return self.tower
        is_large = army_supply(me) >= self.army
        count = (is_large or self.fears_cloaks or self.met_cloaks) + self.met_cloaks
        if me.count(self.detector) >= count:
            return ""
        name = next((name for name in self.needs if not me.count(name)), self.detector)
        return name if can_put_up(me, name) and me.supply_used + 1 <= me.supply_cap else ""

    def _has_few_towers(self, me: View) -> bool:
        return not me.pending(self.tower) and me.count(self.tower) < len(me.buildings.having("dropoff")) + 2


class Escort(Behaviour):
    """Keep each unarmed detector over the middle of the army, where it sees most and is hardest to reach."""

    every: float = setting(4.0, "seconds between orders")
    may_wait = True
    may_rest = True

    orders_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.4 * consider(due=me.time >= self.orders_at and bool(me.army.having("detector")))

    def execute(self, me: View) -> None:
        self.orders_at = me.time + self.every
        army = me.army
        eyes = army[army.has("detector") & ~army.armed & ~army.has("healer")]
        eyes -= eyes.doing("move")
        if eyes and (soldiers := army[army.armed & ~army.flying]):
            fighting = soldiers[soldiers.since_hit < self.every]
            body = around(soldiers, heart(fighting or soldiers), BODY)
            eyes.follow(body.closest_to(body.center))
