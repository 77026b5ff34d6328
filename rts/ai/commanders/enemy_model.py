"""Remembering the enemy's army after it has gone back into the fog, and guessing at the part never seen."""

from math import fsum
from statistics import median_high

import numpy as np

from rts import Behaviour, View, saved, setting
from rts.ai.commanders.army_queries import BASE, near
from rts.ai.commanders.combat_estimate import Force, census, is_soldier, joined, odds, on_offer, price, scaled, worth

LOOKING = 0.85  # the weight of a look that is due, which has to beat saving up
_POINT_BLANK = 7.5  # an enemy that vanishes this near one of the player's units has died
_STALE = 60.0  # the most seconds of unseen growth that it adds to an army
_OPENING = 30.0  # seconds before anyone has soldiers


def _invested(me: View) -> float:
    """What one enemy is known to have put into new bases and their workers, and so not into soldiers."""
    if not (known := me.enemy_buildings):
        return 0.0
    names = known.prefab[~near(known.position, np.reshape(me.enemy_starts, (-1, 2)), BASE)].tolist()
    return fsum(1.5 * price(me, name) for name in names if me.prefabs[name].dropoff) / len(me.enemy_starts)


class Watcher(Behaviour):
    """A behaviour that notes the enemy soldiers in sight whenever it calls `look`."""

    memory: float = setting(150.0, "seconds until it forgets an enemy that it has not seen again")
    fears: float = setting(8.0, "the credits a second that it takes the enemy to spend on soldiers, seen or not")
    most_feared: float = setting(2500.0, "and the most that it takes on trust")

    seen: dict[int, tuple[float, float, float, str, str]] = saved(
        {}, "by handle: when it was last seen, where, its prefab and its owner"
    )
    fallen: dict[str, float] = saved({}, "the enemies that it has seen die")
    looked_at: float = saved(0.0)

    def look(self, me: View) -> None:
        enemies = me.enemies
        seen = self.seen
        if enemies:
            names = enemies.prefab.tolist()
            soldiers = {name for name in set(names) if is_soldier(me.prefabs[name])}
            notes = zip(enemies.handle.tolist(), enemies.position.tolist(), names, enemies.owner.tolist(), strict=True)
            seen |= {handle: (me.time, x, y, name, owner) for handle, (x, y), name, owner in notes if name in soldiers}
        if gone := [handle for handle, note in seen.items() if note[0] == self.looked_at < me.time]:
            places = np.array([seen[handle][1:3] for handle in gone])
            for handle in np.array(gone)[near(places, me.units.position, _POINT_BLANK)].tolist():
                name = seen.pop(handle)[3]
                self.fallen[name] = self.fallen.get(name, 0.0) + 1
        for handle in [handle for handle, note in seen.items() if note[0] < me.time - self.memory]:
            del seen[handle]
        self.looked_at = me.time

    def known(self, me: View) -> Force:
        """The largest army that it remembers any one enemy to have."""
        armies: dict[str, Force] = {}
        for _, _, _, name, owner in self.seen.values():
            army = armies.setdefault(owner, {})
            army[name] = army.get(name, 0.0) + 1
        return max(armies.values(), key=lambda army: worth(me, army), default={})

    def expected(self, me: View) -> Force:
        """That army as it may be by now: as large as it fears, with a little of all that the player can train."""
        known = self.known(me)
        offers = on_offer(me)
        fallen = worth(me, self.fallen)
        seen = worth(me, known)
        away = min(me.time - median_high(note[0] for note in self.seen.values()), _STALE) if known else 0
        feared = min(self.fears * (me.time - _OPENING) - fallen - _invested(me), self.most_feared)
        if me.visible.all():
            away = feared = 0
        mix = joined(known, self.fallen, min(300 / max(fallen, 1), 1))  # the dead are a hint of what comes next
        mix = joined(mix, {name: 1 / price(me, name) for name in offers}, (100 + seen / 5) / max(len(offers), 1))
        return scaled(me, mix, max(seen + self.fears * away, feared, 1))

    def safety(self, me: View) -> float:
        """The odds of the player's army, if the army that it expects should come."""
        return odds(me, census(me.army), self.expected(me))
