"""A commander that plays the dungeon when there is no window, with whichever hero it is given."""

from typing import Any

import numpy as np

from rts import Behaviour, View, saved

ROOMS = ("hall", "kennels", "crypt", "gallery", "barracks", "spring", "throne")
CHESTS = {2: "kennels_chest", 3: "crypt_chest", 4: "gallery_chest", 6: "spring_chest"}
"""By how many rooms have been cleared."""
SEARCH = np.array([(6, 0), (0, 4), (-6, 0), (0, -4)])
"""Where it looks for the last of a room's monsters, from the room's middle."""


class Delve(Behaviour):
    """Attack-move to the chest that has just appeared, and then to the room that has just opened."""

    looted: int = saved(0)
    searched: int = saved(0)

    def get_weight(self, me: View) -> float:
        return 0.5 * bool(me.choices or me.units.idle or me.units.doing("hold"))

    def execute(self, me: View) -> None:
        hero = me.units.tagged("hero")
        cleared = int(me.counters["Rooms cleared"])
        for question in me.choices.values():
            me.answer(next(iter(question.options)))
        if not hero:
            return
        if cleared in CHESTS and self.looted < cleared:
            hero.attack_move(CHESTS[cleared])
            if hero.distance_to(CHESTS[cleared])[0] < 2.2:
                self.looted = cleared
        elif foes := me.enemies.within(hero, 12):
            hero.attack_move(foes.closest_to(hero))
        elif hero.distance_to(ROOMS[cleared])[0] > 2:
            hero.attack_move(ROOMS[cleared])
        else:
            hero.attack_move(hero.center + SEARCH[self.searched % len(SEARCH)])
            self.searched += 1


class Cast(Behaviour):
    """In a fight, cast whatever would help: on itself if it is hurt, and otherwise at the nearest enemy."""

    def get_weight(self, me: View) -> float:
        return 0.8 * bool(self._next_cast(me))

    def execute(self, me: View) -> None:
        if cast := self._next_cast(me):
            me.units.tagged("hero").cast(*cast)

    def _next_cast(self, me: View) -> Any:
        hero = me.units.tagged("hero")
        if not hero or not (foe := hero.nearest_enemy).exists[0] or hero.casting[0] or not (spells := hero.spells):
            return None
        facts = spells.facts
        is_aimed = facts.at_unit | facts.at_point
        mends = facts.helps & (hero.health_fraction[0] < 0.6)
        strikes = facts.harms & (foe.gap[0] <= np.where(is_aimed, facts.range, facts.radius).clip(max=7))
        for place in np.flatnonzero(mends | strikes):
            target = None if not is_aimed[place] else hero if mends[place] else foe
            if hero.can_cast(spells.name[place], target)[0]:
                return spells.name[place], target
        return None


class Dodge(Behaviour):
    """Step off the ground that an enemy has marked, and stay off it until the blow has landed."""

    until: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return float(me.time < self.until or bool(self._ways_out(me)))

    def execute(self, me: View) -> None:
        for point, seconds in self._ways_out(me)[:1]:
            hero = me.units.tagged("hero")
            hero.move(point)
            hero.hold(queue=True)
            self.until = me.time + seconds

    def _ways_out(self, me: View) -> list[tuple[Any, float]]:
        """For each mark that the hero stands on, the nearest point outside it, and the seconds until it lands."""
        marks = me.events.of_kind("telegraphed")
        if not marks or not (hero := me.units.tagged("hero")):
            return []
        ways = []
        for mark in marks:
            for start, end, radius, delay in zip(mark.position, mark.aim, mark.radius, mark.delay, strict=True):
                along = end - start
                share = ((hero.center - start) * along).sum() / max(np.square(along).sum(), 0.01)
                nearest = start + along * np.clip(share, 0, 1)
                away = hero.center - nearest
                if length(away) < radius + 0.6:
                    if length(away) < 0.3:  # sideways, as seen from the nearest enemy
                        away = (hero.center - hero.nearest_enemy.position[0])[::-1] * (1, -1)
                    ways.append((nearest + away / max(length(away), 0.01) * (radius + 1), float(delay)))
        return ways


def length(vector: Any) -> float:
    return float(np.sqrt(np.square(vector).sum()))
