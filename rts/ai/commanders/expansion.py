"""Expanding: when to take another base, and where."""

from math import inf

from rts import Behaviour, BuildingToBuild, Expansion, TechTree, Units, View, consider, ramp, saved, setting
from rts.ai.commanders.army_queries import distance, intruders
from rts.ai.commanders.economy import HOME_RADIUS, home_fields, toward
from rts.ai.commanders.enemy_model import Watcher
from rts.ai.commanders.forces import census, is_soldier, worth
from rts.ai.commanders.purchases import lacks_other_resource
from rts.ai.commanders.roles import own_base

_SHUNNED = 90.0  # seconds for which a site is left alone after a failure
_EXPOSED = 10.0  # seconds for which its own army stands still while it pays for a base
_TOKEN_ARMY = 400.0  # an enemy that has expanded, and has shown no more than this, is no danger
_HUNTED = 0.3  # the better odds that it wants while a swift enemy puts everything into its army
_UNDER_FLYERS = 0.6  # the odds that it wants against flyers, which will find the new base at once
_RAID = 3  # more intruders than this make it patient again
_MILITIA = 6  # the workers that it counts on against an army that it has seen
_IMPATIENCE = 0.25  # the worse odds that it accepts after a long wait
_COMMITMENT = 0.05  # the worse odds that it accepts once it has begun to save


class Expand(Behaviour):
    """Build a base by the nearest free fields, when the workers have filled those at home or emptied them.

    It saves up, which keeps behaviours of less weight from spending. A site where a base came to nothing is left
    alone for a while, and for longer each time.
    """

    building: BuildingToBuild = setting("base", "what to build")
    per_field: float = setting(2.0, "how many workers for each field mean that home is full")
    most_fields: int = setting(14, "it wants no more working fields than this")
    army: float = setting(8.0, "the army supply that it wants first, for each base that it has")
    weight: float = setting(0.62, "while it plans or saves up; with no base left, it is 1")
    every: float = setting(15.0, "seconds between plans")
    nearly_empty: float = setting(300.0, "a field with less than this left is not counted")
    sets_off: float = setting(1.0, "the share of the price at which a worker goes ahead to the site", most=1)
    may_wait = True

    site: tuple[float, ...] = saved((), "where it is saving up to build")
    pioneer: Units | None = saved(None, "the worker who has gone ahead")
    tried: tuple[float, ...] = saved((), "where it last ordered one, until that is finished or has failed")
    failures: list[tuple[float, float, float]] = saved([], "each site that failed, and when it may be tried again")
    plans_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_base(tree, self.building)}

    def get_weight(self, me: View) -> float:
        is_saving = self.site and not lacks_other_resource(me, self.building)
        is_due = is_saving or (me.time >= self.plans_at and me.workers)
        return consider(planning_or_saving=bool(is_due)) * (self.weight if me.count(self.building) else 1.0)

    def execute(self, me: View) -> None:
        if me.time >= self.plans_at:
            self.plans_at = me.time + self.every
            self._review(me)
            self.site = self.plan(me)
        if self.site and me.save_for(self.building):
            if self.pioneer:
                self.pioneer.stop()  # should the order be refused, it goes back to work
            me.build(self.building, near=self.site, by=self.pioneer or None)
            self.tried = self.site
            self.site = ()
            self.pioneer = None
        elif self.site and not self.pioneer and self._is_nearly_paid(me):
            self.pioneer = me.workers.doing("gather").closest_to(self.site)
            self.pioneer.move(toward(self.site, me.start, 3))
            self.pioneer.hold(queue=True)  # so that nothing takes it for idle
        elif self.pioneer and not self.site:
            self.pioneer.stop()
            self.pioneer = None

    def plan(self, me: View) -> tuple[float, ...]:
        """Where to build next, or nowhere."""
        if me.pending(self.building):
            return ()
        rich = int((home_fields(me, finished=False).amount > self.nearly_empty).sum())
        bases = me.count(self.building)
        is_full = len(me.workers) >= self.per_field * rich and rich < self.most_fields
        is_guarded = (me.army.supply.sum() or len(me.army)) >= self.army * min(bases, 3) or rich < 3
        has_hope = me.can_afford(self.building) or (bases and me.workers.doing("gather"))
        if not (is_full and is_guarded and has_hope):
            return ()
        enemy = me.enemy_start

        def cost(site: Expansion) -> tuple[bool, float]:
            return "credits" not in site.resources, site.distance - 0.3 * distance(site, enemy) - site.amount / 1500

        sites = (site.position for site in sorted(me.expansions, key=cost) if self._is_free(me, site))
        return next(sites, () if bases else me.start)

    def _is_nearly_paid(self, me: View) -> bool:
        return self.sets_off < 1 and me.credits >= self.sets_off * me.price(self.building)["credits"]

    def _is_free(self, me: View, site: Expansion) -> bool:
        if (
            site.owner
            or site.distance == inf
            or any(distance(site, (x, y)) < 3 and me.time < t for x, y, t in self.failures)
        ):
            return False
        if any(distance(site, start) < 1.5 * HOME_RADIUS for start in me.enemy_starts):
            return False
        seen = me.last_seen
        guards = seen[(seen.age < 20) | (seen.owner == "")].within(site, HOME_RADIUS)
        is_guarded = any(not me.prefabs[name].worker for name in guards.prefab.tolist())
        return not (is_guarded or me.enemy_buildings.within(site, 1.5 * HOME_RADIUS))

    def _review(self, me: View) -> None:
        if not self.tried or me.pending(self.building):
            return
        if not me.buildings.of_type(self.building).within(self.tried, HOME_RADIUS):
            x, y = self.tried
            times = 1 + sum((x, y) == failure[:2] for failure in self.failures)
            self.failures = [*self.failures[-20:], (x, y, me.time + _SHUNNED * times)]
        self.tried = ()


class Settle(Expand, Watcher):
    """`Expand`, but only while its army should hold off the enemy's, or its fields are running out."""

    dares: float = setting(0.8, "the odds that it wants first", most=1)
    dares_first: float = setting(0.0, "if above 0, those that do for a second base", most=1)
    matches: float = setting(0.4, "and those against the seen army alone, which do if the enemy has expanded", most=1)
    patience: float = setting(0.0, "if above 0, the seconds of waiting after which it settles for worse and worse odds")
    reserve: float = setting(3000.0, "with fewer credits than this left in its fields, it expands whatever the odds")
    army = 0.0
    every = 4.0
    weight = 0.72

    content_at: float = saved(0.0, "when it last wanted no new base")

    def plan(self, me: View) -> tuple[float, ...]:
        site = super().plan(me)
        if not site:
            self.content_at = me.time
        if site or me.time > self.looked_at + 3 * self.every:
            self.look(me)
        if not site or home_fields(me, finished=False).amount.sum() < self.reserve:
            return site
        if len(intruders(me)) > _RAID:
            self.content_at = me.time
        return site if self._is_safe(me) else ()

    def _is_safe(self, me: View) -> bool:
        is_airborne = self.is_airborne(me)
        if self.is_rushed or (len(intruders(me)) > 1 and not is_airborne):
            return False
        bases = me.count(self.building)
        is_rich = bool(me.can_afford(self.building))
        production = me.prefabs[self.building].production
        if is_rich and production and any(is_soldier(me.prefabs[name]) for name in production.trains):
            return True  # it is a barracks too
        if self.known(me) and self.safety(me, self.known(me), _MILITIA) < self.matches:
            return False
        if bases == 1 and not is_airborne and self.bases_seen > 1 and worth(me, self.known(me)) < _TOKEN_ARMY:
            return True
        needed = (self.dares_first or self.dares) if bases == 1 else self.dares
        needed -= _COMMITMENT * (bool(self.site) + is_rich + (self.bases_seen > bases))
        if is_airborne:
            needed = _UNDER_FLYERS
        elif self.is_swift(me, census(me.army)):
            needed += _HUNTED * (self.is_all_in and bases == 1)
        elif self.patience:
            needed -= _IMPATIENCE * float(ramp(me.time - self.content_at, self.patience, 2 * self.patience))
        return self.safety(me, self.expected(me, _EXPOSED)) >= needed
