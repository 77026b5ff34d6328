"""Choosing the army, by what the enemy has been seen to field."""

from rts import Prefab, View, consider, ramp, saved, setting
from rts.ai.commanders.combat_estimate import Force, census, is_soldier, joined, odds, on_offer, price, scaled, worth
from rts.ai.commanders.enemy_model import LOOKING, Watcher
from rts.ai.commanders.purchases import lacks_other_resource

_FEWEST_WORKERS = 11  # with fewer, nothing is more urgent than training more


def _is_melee(prefab: Prefab) -> bool:
    return bool(prefab.attack and prefab.attack.range < 1)


class Counter(Watcher):
    """Train whatever would do most against the enemy's army, the more urgently the further behind it is.

    It tries each soldier on offer in an estimated fight, and leaves a building idle sooner than train a poor one.
    """

    calm: float = setting(0.5, "its weight while its army is the stronger")
    wary: float = setting(0.73, "while it fears a much stronger one, or credits pile up")
    urgent: float = setting(0.77, "and while it has seen a stronger one; then it also saves up")
    horizon: float = setting(1800.0, "it judges a smaller army as if it had grown to be worth this")
    choosy: float = setting(0.5, "it trains what does this share of the good that the second best does", most=1)
    melee: float = setting(0.75, "how it rates a unit with no range, which runs ahead of its healers and dies first")
    rich: float = setting(250.0, "the credits at which it trains anything")
    every: float = setting(6.0, "seconds between choices")

    wishes: list[str] = saved([], "what is on offer, best first")
    good: int = saved(0, "how many of those are worth their price")
    chances: float = saved(1.0, "the odds of its army against the one that it expects")
    is_outgunned: bool = saved(False, "whether it would lose to one that it has seen")
    chooses_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if self._is_due(me):
            return LOOKING
        if not (choice := self._next(me)):
            return 0.0
        if self.is_outgunned and (me.can_afford(choice) or self._can_save_for(me, choice)):
            return self.urgent
        need = max(ramp(self.chances, 0.55, 0.35), ramp(me.credits, 2 * self.rich, 3 * self.rich))
        return float(consider(need=self.calm + (self.wary - self.calm) * need, can_afford=bool(me.can_afford(choice))))

    def execute(self, me: View) -> None:
        if self._is_due(me):
            self.look(me)
            self.is_outgunned = odds(me, census(me.army), self.known(me)) < 0.5 and len(me.workers) >= _FEWEST_WORKERS
            if me.time >= self.chooses_at:
                self.chooses_at = me.time + self.every
                self._choose(me)
            if me.credits < 2 * self.rich:
                return  # it won in order to look, and another behaviour may be saving up
        while (choice := self._next(me)) and me.train(choice):
            pass

    def _can_save_for(self, me: View, name: str) -> bool:
        cost = me.prefabs[name].cost
        return me.supply_used + (cost.supply if cost else 0.0) <= me.supply_cap

    def _is_due(self, me: View) -> bool:
        return me.time >= self.chooses_at or (me.time >= self.looked_at + 2 and bool(me.enemies))

    def _next(self, me: View) -> str | None:
        """The best soldier that a building is free for."""
        wishes = self.wishes if me.credits >= self.rich else self.wishes[: self.good]
        if len(me.resource_names) > 1:
            wishes = [name for name in wishes if not lacks_other_resource(me, name)]
        return next((name for name in wishes if me.producers(name, free=True)), None)

    def _choose(self, me: View) -> None:
        soldiers = [name for name, prefab in me.prefabs.items() if is_soldier(prefab)]
        ours: Force = {name: me.count(name) for name in soldiers if me.count(name)}
        size = max(worth(me, ours), self.horizon)
        ours = scaled(me, ours, size)
        batch = size / 4
        expected = self.expected(me)
        self.chances = odds(me, census(me.army), expected)
        rival = scaled(me, expected, worth(me, ours) + batch)
        now = odds(me, ours, rival)
        gain = {name: odds(me, joined(ours, {name: batch / price(me, name)}), rival) - now for name in on_offer(me)}
        gain |= {name: gain[name] * self.melee for name in gain if _is_melee(me.prefabs[name])}
        if (targets := me.enemy_buildings) and not me.can_reach(me.start, targets.position).any():
            gain |= {name: 1.0 for name in gain if me.prefabs[name].body.flying}  # nothing else can get at them
        self.wishes = sorted((name for name in gain if gain[name] > 0), key=lambda name: -gain[name])
        self.good = sum(gain[name] >= self.choosy * gain[self.wishes[:2][-1]] for name in self.wishes)
