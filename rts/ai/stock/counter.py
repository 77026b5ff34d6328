"""Choosing the army, by what the enemy has been seen to field."""

from rts.ai.considerations import consider
from rts.ai.curves import ramp
from rts.ai.stock.forces import Force, is_soldier, joined, odds, on_offer, price, scaled, worth
from rts.ai.stock.watching import LOOKING, Watcher
from rts.api.view import View
from rts.ecs.schema import saved, setting


class Counter(Watcher):
    """Train whatever would do most against the enemy's army, the more urgently the further behind it is.

    It tries each soldier on offer in an estimated fight, and leaves a building idle sooner than train a poor one.
    """

    calm: float = setting(0.5, "its weight while its army is the stronger")
    urgent: float = setting(0.73, "and while the enemy's is much stronger")
    horizon: float = setting(1800.0, "it judges a smaller army as if it had grown to be worth this")
    choosy: float = setting(0.5, "it trains what does at least this share of the good that the best does", most=1)
    rich: float = setting(250.0, "the credits at which it trains anything")
    every: float = setting(6.0, "seconds between choices")

    wishes: list[str] = saved([], "what is on offer, best first")
    good: int = saved(0, "how many of those are worth their price")
    chances: float = saved(1.0, "the odds of its army against the enemy's")
    chooses_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if self._is_due(me):
            return LOOKING
        if not self._next(me):
            return 0.0
        return self.calm + (self.urgent - self.calm) * consider(need=self._urge(me))

    def execute(self, me: View) -> None:
        if self._is_due(me):
            self.look(me)
            if me.time >= self.chooses_at:
                self.chooses_at = me.time + self.every
                self._choose(me)
            if self._urge(me) < 1:
                return
        while (choice := self._next(me)) and me.train(choice):
            pass

    def _urge(self, me: View) -> float:
        return float(max(ramp(self.chances, 0.55, 0.35), ramp(me.credits, 2 * self.rich, 3 * self.rich)))

    def _is_due(self, me: View) -> bool:
        return me.time >= self.chooses_at or (me.time >= self.looked_at + 2 and bool(me.enemies))

    def _next(self, me: View) -> str | None:
        """The best soldier that a building is free for and that the supply allows. It waits for that one's price."""
        for name in self.wishes if me.credits >= self.rich else self.wishes[: self.good]:
            if me.producers(name, free=True):
                return name if me.can_afford(name) else None
        return None

    def _choose(self, me: View) -> None:
        soldiers = [name for name, prefab in me.prefabs.items() if is_soldier(prefab)]
        ours: Force = {name: me.count(name) for name in soldiers if me.count(name)}
        size = max(worth(me, ours), self.horizon)
        ours, batch = scaled(me, ours, size), size / 4
        self.chances = self.safety(me)
        rival = scaled(me, self.expected(me), worth(me, ours) + batch)
        now = odds(me, ours, rival)
        gain = {name: odds(me, joined(ours, {name: batch / price(me, name)}), rival) - now for name in on_offer(me)}
        self.wishes = sorted((name for name in gain if gain[name] > 0), key=lambda name: -gain[name])
        self.good = sum(gain[name] >= self.choosy * gain[self.wishes[0]] for name in self.wishes)
