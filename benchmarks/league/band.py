"""An army that strikes wherever the enemy is weak, and keeps its soldiers alive."""

import numpy as np
from numpy.typing import NDArray

from rts import Behaviour, Prefab, Units, View, saved, setting

Array = NDArray[np.float64]


def damage_rate(shooter: Prefab, victim: Prefab) -> float:
    """The damage a second that one prefab does to another."""
    gun = shooter.attack
    if gun is None or gun.targets == ("ground" if victim.body.flying else "air"):
        return 0.0
    bonus = np.prod(
        [factor for name, factor in gun.bonus.items() if name == victim.name or name in victim.body.classes]
    )
    return gun.damage * bonus / gun.cooldown / (1 + 0.06 * victim.health.armour)


def gaps(a: Array, b: Array) -> Array:
    """The distance from each point of `a` to each of `b`."""
    return np.hypot(a[:, None, 0] - b[None, :, 0], a[:, None, 1] - b[None, :, 1])


def unit_vector(v: Array) -> Array:
    return v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-6)


class Band(Behaviour):
    """Lead soldiers to the best target that is poorly guarded, and away from guards that are too strong."""

    channel = "army"
    may_wait = True
    kinds: tuple[str, ...] = setting((), "the prefabs that it leads; default: all")
    least: float = setting(300.0, "what the band has to be worth before it first sets out")
    dares: float = setting(0.7, "the guards that it takes on, as a share of its own strength")
    hurt: float = setting(0.4, "the share of its health at which a soldier steps back")
    reach: float = setting(9.0, "how near a target an enemy counts as its guard")
    homely: float = setting(3.0, "how much more it wants a target that is by its own buildings")
    is_out: bool = saved(False)
    is_fighting: bool = saved(False)
    stop: int = saved(0)

    def get_weight(self, me: View) -> float:
        return 1.0 if me.army else 0.0

    def execute(self, me: View) -> None:
        band = me.army.of_type(*self.kinds) if self.kinds else me.army
        fighters = band[band.armed]
        if not fighters:
            band.move(me.start)
            return
        self.is_out = self.is_out or bool(fighters.cost.sum() >= self.least)
        places = fighters.position
        middle = places[
            np.argmax((gaps(places, places) < 7).sum(axis=1) - 0.001 * fighters.distance_to(me.enemy_start))
        ]
        core = fighters.within(middle, 9)
        goal, is_fleeing = self.choose(me, core, band.within(middle, 10) - core)
        self.tend(band - fighters, core)
        self.fight(me, core, goal, is_fleeing)
        self.fight(me, fighters - core, core.center, False)

    def choose(self, me: View, core: Units, healers: Units) -> tuple[Array, bool]:
        """Where to go, and whether that is a flight."""
        middle = core.center
        seen = me.last_seen[(me.last_seen.age < 12)]
        known = me.enemy_buildings
        names = [*seen.prefab, *known.prefab]
        if not names:
            return self.search(me, middle), False
        places = np.concatenate([seen.position, known.position])
        health = np.concatenate([seen.health, known.health])
        kinds, counts = np.unique(core.prefab, return_counts=True)
        ours = [(me.prefabs[kind], count / len(core)) for kind, count in zip(kinds, counts, strict=True)]
        rows = {name: self.rate(me.prefabs[name], ours) for name in set(names)}
        harm, harmed, value, heals = np.array([rows[name] for name in names]).T
        life = health / np.maximum(harmed, 3)
        is_worker = np.isin(names, ("worker", "grub"))
        strength = np.sqrt(harm * life) * np.where(is_worker, 0.2, 1)
        support = heals * np.sqrt(14 * life) * 0.5
        own = np.sqrt(core.health).sum() + 0.7 * np.sqrt(healers.health).sum()
        is_home = gaps(places, me.buildings.position).min(axis=1) < 11
        dares = self.dares * (1.2 if self.is_fighting else 1) * np.where(is_home, 1.4, 1)
        near = gaps(places, places) < self.reach
        guards = near @ strength
        guards += np.minimum(near @ support, guards * 0.6)
        distance = np.linalg.norm(places - middle, axis=1)
        is_danger = (guards > own * dares) & (strength > 0) & ~is_worker
        is_open = (guards <= own * dares) & (harmed > 0) & (is_home | self.is_out)
        is_open[: len(seen)] &= (seen.age < 1) | (distance[: len(seen)] > 7)
        is_mobile = np.arange(len(names)) < len(seen)
        score = (
            is_open * value * np.where(is_home & is_mobile & (harm + ~is_worker > 0), self.homely, 1) / (distance + 8)
        )
        goal = places[score.argmax()] if score.any() else self.search(me, middle)
        is_close = is_danger & (distance < np.where(is_mobile, 10.5, 9.5))
        self.is_fighting = bool(not is_close.any() and (strength[distance < 8] > 0).any())
        if not is_close.any():
            return goal, False
        if not core.flying.all():
            return np.array(me.start), bool(np.linalg.norm(middle - me.start) > 6)
        return self.skirt(me, middle, places[is_close], goal), True

    def rate(self, foe: Prefab, ours: list[tuple[Prefab, float]]) -> tuple[float, float, float, float]:
        """What a foe does to our average soldier, what that does to it, its worth as a target, and whether it heals."""
        harm = sum(damage_rate(foe, own) * share for own, share in ours)
        harmed = sum(damage_rate(own, foe) * share for own, share in ours)
        if foe.building is not None:
            value = 0.9 if foe.attack else 0.6 if foe.dropoff else 0.25
        elif foe.navigation and foe.navigation.speed > ours[0][0].navigation.speed and not harm:
            value = 0.05
        else:
            value = 1.5 if harm else 1.0
        return harm, harmed, value, float(foe.healer is not None)

    def skirt(self, me: View, middle: Array, dangers: Array, goal: Array) -> Array:
        """A point that flyers can go to, clear of the dangers and toward the goal."""
        turns = np.arange(16) * np.pi / 8
        points = np.clip(middle + 6 * np.stack([np.cos(turns), np.sin(turns)], axis=1), 1, np.array(me.map_size) - 1)
        clearance = np.minimum(gaps(points, dangers).min(axis=1), 12)
        return points[np.argmax(clearance - 0.25 * np.linalg.norm(points - goal, axis=1))]

    def search(self, me: View, middle: Array) -> Array:
        """Wait at home, or tour the sites where the enemy may be."""
        if not self.is_out:
            return np.array(me.bases[-1].building.center if me.bases else me.start)
        sites = sorted(me.expansions, key=lambda site: np.linalg.norm(np.array(site.position) - me.enemy_start))
        if me.enemy_buildings:
            sites = sites[:4]
        site = np.array(sites[self.stop % len(sites)].position)
        if np.linalg.norm(site - middle) < 12:
            self.stop += 1
        return site

    def tend(self, healers: Units, core: Units) -> None:
        """Keep the unarmed just behind the most hurt."""
        if not healers:
            return
        patient = core.position[core.health_fraction.argmin()]
        foe = healers.nearest_enemy
        behind = unit_vector(patient - foe.position) * (foe.exists & (foe.threat > 0))[:, None]
        posts = patient + 2.5 * behind
        is_far = np.linalg.norm(healers.position - posts, axis=1) > 2
        healers[is_far].move(posts[is_far])
        healers[~is_far].doing("move").stop()

    def fight(self, me: View, units: Units, goal: Array, is_fleeing: bool) -> None:
        """Shoot when ready, step back when hurt or chased by shorter weapons, and otherwise go to the goal."""
        if not units:
            return
        pairs = units.enemies_within(8)
        who, size = pairs.unit, len(units)
        reach = units.attack_range[who]
        is_threat = (pairs.threat > 0) & (pairs.gap < pairs.attack_range + 1.5)
        push = np.zeros((size, 2))
        np.add.at(push, who[is_threat], unit_vector(units.position[who] - pairs.position)[is_threat])
        is_reloading = units.ready_in > 0.2
        outranges = pairs.count(is_threat & (pairs.attack_range + 0.9 < reach)) > 0
        fraction = units.health_fraction
        is_hurt = (fraction < self.hurt) & (fraction < fraction.mean() + 0.01) & (pairs.count(is_threat) > 0)
        backs = is_hurt | (outranges & is_reloading)
        rate = np.where(
            pairs.threat > 0, pairs.attack_damage * pairs.threat / np.maximum(pairs.attack_cooldown, 0.1), 0
        )
        worth = rate + np.where(pairs.is_building, 0.5, 6) + 10 * (pairs.is_of("medic") | pairs.is_of("lantern"))
        worth *= pairs.advantage / (pairs.health + 10) / (1 + np.maximum(pairs.gap - reach, 0)) ** 2
        is_there = np.linalg.norm(pairs.position - goal, axis=1) < 6
        stride = 0 if is_fleeing else np.where(is_there | (rate > 5), 5, np.where(pairs.is_building, -99, 0.5))
        worth *= pairs.gap <= reach + stride
        shoots = (pairs.count(worth > 0) > 0) & ~backs & ~(is_fleeing & is_reloading)
        targets = pairs.best(worth * shoots[who], overkill=False)
        units.attack(targets)
        limit = np.array(me.map_size) - 1
        if backs.any():
            units[backs].move(np.clip(units.position + 3 * unit_vector(push), 1, limit)[backs])
        rest = units[~backs & ~shoots]
        rest = rest[np.linalg.norm(rest.destination - goal, axis=1) > 1.5]
        if rest:
            rest.move(np.tile(np.clip(goal, 1, limit), (len(rest), 1)))
