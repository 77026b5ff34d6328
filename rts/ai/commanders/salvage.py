"""Getting the price of a foundation back before the enemy destroys it."""

from rts import Behaviour, Units, View, consider, setting
from rts.ai.commanders.army_queries import BASE, BODY, around, damage_a_second, opposition
from rts.ai.commanders.forces import odds

_LAST_MOMENT = 4.0  # seconds of fire: it cancels one that is this near its end, however well that is guarded
_TOWER_REACH = 7.0


class Salvage(Behaviour):
    """Cancel a foundation that is under fire and would not be saved. The sooner it does, the more comes back."""

    below: float = setting(0.4, "the odds below which the soldiers that are near cannot save one", most=1)
    lasts: float = setting(24.0, "it keeps one whose health is worth this many seconds of the enemy's fire")
    may_wait = True
    may_rest = True

    def get_weight(self, me: View) -> float:
        return 0.7 * consider(under_fire=bool(_under_fire(me)))

    def execute(self, me: View) -> None:
        for site in _under_fire(me):
            foes = site.enemies_within(BASE)
            rates = foes.threat * damage_a_second(foes)
            fire = rates[foes.gap < foes.attack_range + 1].sum()
            if site.health[0] < fire * (_LAST_MOMENT if self._is_guarded(me, site) else self.lasts):
                site.cancel()

    def _is_guarded(self, me: View, site: Units) -> bool:
        towers = me.buildings.having("attack").finished
        guards = around(me.army, site.center, 1.5 * BODY) | around(towers, site.center, _TOWER_REACH)
        return bool(guards) and odds(me, guards, opposition(me, site.center, BASE)) >= self.below


def _under_fire(me: View) -> Units:
    sites = me.buildings.unfinished
    return sites[sites.since_hit < 1.5] if sites else sites
