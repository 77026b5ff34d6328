"""Giving up a lost game, so that a person need not hunt down every last building."""

from rts import Behaviour, View, consider, saved, setting
from rts.ai.commanders.army_queries import fighters, intruders
from rts.ai.commanders.forces import odds


class Concede(Behaviour):
    """Surrender to a person, once it has had no economy and no hope in a fight for a while, and has no ally left."""

    below: float = setting(0.1, "the odds against the enemies in its base below which it has no hope", most=1)
    seconds: float = setting(15.0, "how long that has to last")
    may_rest = True

    had_base: bool = saved(False)
    hopeless_for: float = saved(0.0)
    looks_at: float = saved(0.0)

    def on_think(self, me: View) -> None:
        if me.time >= self.looks_at:
            self.looks_at = me.time + 5
            if me.human_enemies:
                self.hopeless_for = self.hopeless_for + 5 if self._is_hopeless(me) else 0.0

    def get_weight(self, me: View) -> float:
        return float(consider(hopeless=self.hopeless_for > self.seconds))

    def execute(self, me: View) -> None:
        self.hopeless_for = 0.0
        me.surrender()

    def _is_hopeless(self, me: View) -> bool:
        bases = me.buildings.having("dropoff")
        if bases and len(me.workers) > 2:
            self.had_base = True
            return False
        if not self.had_base or me.allies or not (foes := intruders(me)):
            return False
        return odds(me, fighters(me.units), foes) < self.below
