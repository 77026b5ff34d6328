"""Answering what an army alone cannot: cloaked enemies, and raids from the air."""

from rts import BuildingToBuild, PrefabName, TechTree, View, saved, setting
from rts.ai.commanders.army_queries import BODY, army_supply, near
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import census
from rts.ai.commanders.purchases import order
from rts.ai.commanders.roles import own_defence, own_unit_with
from rts.ai.commanders.tech import Saver, can_put_up


class Detect(Saver):
    """Keep a detector with a large army. Once it has met cloaks or flyers, keep more, and a tower at each base."""

    detector: PrefabName = setting("spotter_drone", "the unit that detects")
    tower: BuildingToBuild = setting("turret", "what to build among the workers")
    army: float = setting(30.0, "the army supply at which it wants a detector in any case")
    every: float = setting(4.0, "seconds between looks for signs")
    weight = 0.78

    met_cloaks: bool = saved(False)
    met_raiders: bool = saved(False, "flyers or cloaks have attacked its workers")
    wanted: str = saved("")
    site: tuple[float, ...] = saved(())
    looks_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"detector": own_unit_with(tree, self.detector, "detector"), "tower": own_defence(tree, self.tower)}

    def on_think(self, me: View) -> None:
        if me.time >= self.looks_at:
            self.looks_at = me.time + self.every
            self._read_signs(me)
            self.wanted = self._choose(me)

    def wish(self, me: View) -> str | None:
        return self.wanted or None

    def buy(self, me: View, name: str) -> object:
        answer = order(me, name, self.site or me.start)
        if answer:
            self.wanted = ""
        return answer

    def _read_signs(self, me: View) -> None:
        units = me.units
        if not (hit := units[units.since_hit < 1.5]):
            return
        enemies = me.enemies
        is_from_nowhere = ~near(hit.position, me.last_seen.position, 15) & ~near(hit.position, enemies.position, 15)
        has_cloaks = any("cloak" in me.prefabs[name].parts for name in census(me.last_seen))
        at_home = near(hit.position, me.buildings.position, BODY)
        if has_cloaks or (is_from_nowhere & (at_home | (hit.since_hit < 0.5))).any():
            self.met_cloaks = True
        by_flyers = near(hit.position, enemies.position[enemies.flying & enemies.armed], 7)
        if (hit.has("worker") & at_home & (is_from_nowhere | by_flyers)).any():
            self.met_raiders = True

    def _choose(self, me: View) -> str:
        if self.met_raiders and can_put_up(me, self.tower) and not me.pending(self.tower):
            towers = me.buildings.of_type(self.tower).position
            for base in me.bases:
                if base.workers > 4 and not near(base.building.position, towers, 7)[0]:
                    fields = me.fields.closest_to(base.building, 4)
                    self.site = tuple(toward(base.building.center, fields.center, 3).tolist())
                    return self.tower
        supply = army_supply(me)
        count = (supply >= self.army) + self.met_cloaks * (1 + (supply >= self.army))
        is_wanted = me.count(self.detector) < count and can_put_up(me, self.detector)
        return self.detector if is_wanted and me.supply_used + 1 < me.supply_cap else ""
