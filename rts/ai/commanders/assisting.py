"""Helping allies."""

from rts import Behaviour, View, consider, saved, setting

_ARRIVED = 6.0  # tiles
_ROUNDING = 1e-6


class Assist(Behaviour):
    """Send the army to where an ally has pinged "attack" or "defend", but not while its own base is being hit."""

    calm: float = setting(5.0, "the seconds for which none of its buildings must have been hit")
    may_rest = True

    answered: float = saved(-1.0, "the time of the latest ping that it has answered")

    def get_weight(self, me: View) -> float:
        if not self._calls(me):
            return 0.0
        return 0.9 * consider(army=me.army, is_safe=not (me.buildings.since_hit < self.calm).any())

    def execute(self, me: View) -> None:
        self.answered, place = self._calls(me)[-1]
        me.army[me.army.distance_to(place) > _ARRIVED].attack_move(place)
        me.ping(me.army.center)  # so that the ally sees where help sets out from

    def _calls(self, me: View) -> list[tuple[float, tuple[float, float]]]:
        """The time and the place of each ping that is still to be answered."""
        calls = [
            (me.time - ping.age, ping.at) for ping in me.pings if ping.player != me.name and ping.purpose != "look"
        ]
        return [(time, place) for time, place in calls if time > self.answered + _ROUNDING]
