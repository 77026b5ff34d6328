"""Handling each soldier in a fight: whom it shoots, and where it steps while it reloads."""

import numpy as np

from rts import Array, Behaviour, Records, Sightings, Units, View, consider, setting
from rts.ai.commanders.army_queries import BODY, LONGEST_STEP, at_command, damage_a_second, open_ends
from rts.ai.commanders.forces import ARMOUR

_CLOSE_QUARTERS = 2.0  # a weapon with less range cannot keep its distance, and has few targets to choose from
_LUNGE = 1.6  # how far such a soldier steps for a better one
_LOOK = 8.0  # the gap within which it always takes an enemy into account
_SEARCH = 13.0  # and the same for a soldier that has only a harmless building to hit
_STEP = 0.9 * LONGEST_STEP  # the longest that it orders
_SHORTEST_STEP = 0.25  # seconds of reloading that are worth using
_EDGE = 0.5  # how far beyond an enemy's range a spent soldier keeps
_MELEE_EDGE = 1.2  # the same in close quarters, where the enemy is only a step away
_AT_POST = 1.5  # how near its place a healer has to be
_CARE = 20.0  # tiles: a healer prefers a patient this much nearer as much as one that is nearly dead
_STROLL = 0.2  # a factor on a unit or a tower that is further off, for a soldier that has only a building to hit
_HARMLESS = 0.35  # a factor on a gun that cannot hit the soldier who is choosing
_BAIT = 3.0  # a target is not worth chasing under a tower that does this many times its damage
_SPARE_HITS = 3.0  # those that others are likely to waste on a target, which makes a dying one less of a prize
_AHEAD = np.array([[1.0], [0.7], [0.7], [0.0], [0.0]])  # the ways that a step may turn: straight on, and then
_ASIDE = np.array([[0.0], [0.7], [-0.7], [1.0], [-1.0]])  # further and further to each side


class Tactics(Behaviour):
    """Focus fire, back away from shorter weapons between shots, and step a soldier out of the line before it dies.

    Healers keep behind those that they heal.
    """

    reach: float = setting(2.5, "how far a heavy gun steps forward for a better target")
    heavy: float = setting(12.0, "the damage a hit that makes a gun heavy; a lighter one would lose too many shots")
    support: float = setting(18.0, "the damage a second that an unarmed soldier is taken to be worth")
    margin: float = setting(3.0, "how near the edge of an enemy's range is too near")
    doom: float = setting(3.0, "a hurt soldier steps back when those who are shooting it need only this many seconds")
    hurt: float = setting(0.5, "the share of its health at which it is hurt", most=1)
    spent: float = setting(0.35, "the share of its health at which it keeps out of range, if others have more", most=1)
    behind: float = setting(2.5, "how far behind its patient a healer stands")
    repeat_every = 0.25
    may_wait = True
    may_rest = True

    def get_weight(self, me: View) -> float:
        return 0.1 * consider(enemy_in_sight=bool(me.enemies and me.army.nearest_enemy))

    def execute(self, me: View) -> None:
        units = me.army
        units = units[units.nearest_enemy.exists & at_command(units) & ~units.morphing]
        is_wasted = units.target.is_building & ~units.target.armed
        look = np.maximum(units.attack_range + self.reach, np.where(is_wasted, _SEARCH, _LOOK))
        foes = units.enemies_within(look, bounded=True)
        if not foes:
            return
        fire = damage_a_second(foes)
        targets = self._targets(units, foes, fire, is_wasted)
        harm = fire * foes.threat
        is_near = (harm > 0) & (foes.gap < foes.attack_range + self.margin)
        steps = self._steps(units, foes, harm, is_near)
        if (moves := steps > 0).any():
            away = _away_from(units, foes, is_near * harm)[moves] * steps[moves, None]
            movers = units[moves]
            back = movers.nearest_enemy.position
            movers.move(_open_ground(me, movers, away))
            movers.attack_move(back, queue=True)
        if (is_healer := ~moves & ~units.armed & units.has("healer")).any():
            self._tend(units[is_healer], me.army)
        turns = ~moves & targets.exists & (units.order != "move") & (targets.handle != units.target.handle)
        if turns.any():
            guns = units[turns]
            targets = targets[turns]
            guns.attack(targets)
            guns.attack_move(targets.position, queue=True)

    def _tend(self, healers: Units, army: Units) -> None:
        """Step each healer toward the far side of the soldier that needs it most."""
        if not (soldiers := army[army.armed]):
            return
        here = healers.position
        apart = np.sqrt(np.square(here[:, None] - soldiers.position).sum(axis=2))
        patients = soldiers.position[(soldiers.health_fraction + apart / _CARE).argmin(axis=1)]
        enemy = healers.nearest_enemy
        ways = patients + _directions(patients - enemy.position) * self.behind * (enemy.threat > 0)[:, None] - here
        lengths = np.sqrt(np.square(ways).sum(axis=1))
        if (goes := (lengths > _AT_POST) & (apart.min(axis=1) < BODY)).any():
            steps = _directions(ways) * np.minimum(lengths, _STEP)[:, None]
            healers[goes].move((here + steps)[goes])

    def _targets(self, units: Units, foes: Records, fire: Array, is_wasted: Array) -> Sightings:
        """For each soldier, the enemy whose death takes the most off the field for each shot."""
        reach = units.attack_range[foes.unit]
        danger = fire * np.where(foes.threat > 0, 1, _HARMLESS)
        worth = np.where(foes.armed, danger, self.support * (foes.speed > 0)) + 0.1
        walk = np.maximum(foes.gap - reach, 0.0)
        stride = (self.reach * (units.attack_damage >= self.heavy))[foes.unit]
        ease = np.where(reach < _CLOSE_QUARTERS, (walk <= _LUNGE) / (1 + 2 * walk), (walk <= stride) / (1 + walk))
        is_worth_a_walk = is_wasted[foes.unit] & (foes.armed | (foes.speed > 0))
        is_covering = (foes.speed == 0) & (foes.threat > 0) & (foes.gap < foes.attack_range)
        if is_covering.any():  # nobody is to follow a worker round under a tower
            is_worth_a_walk |= is_covering & (fire > _BAIT * damage_a_second(units.target)[foes.unit])
        ease = np.maximum(ease, is_worth_a_walk * _STROLL / (1 + np.maximum(foes.gap, 0.0)))
        return foes.best((foes.advantage > 0) * ease * worth / (foes.hits_to_kill + _SPARE_HITS))

    def _steps(self, units: Units, foes: Records, harm: Array, is_near: Array) -> Array:
        """How far each is to step back."""
        reach = units.attack_range
        own_reach = reach[foes.unit]
        is_pressed = is_near & (foes.speed > 0) & (foes.attack_range < own_reach - 1) & (foes.gap < own_reach - 0.3)
        if is_pressed.any():  # but not by one that has stopped to fight someone else
            is_pressed &= foes.is_shooting_it | foes.velocity.any(axis=1)
        free_for = np.where(units.get("attack", "on_the_move"), 1.0, np.minimum(units.ready_in, 1.0))
        kites = (foes.count(is_pressed) > 0) & (free_for > _SHORTEST_STEP)
        incoming = np.bincount(foes.unit, harm * foes.is_shooting_it, len(units)) / (1 + ARMOUR * units.armour)
        is_doomed = (units.health + units.shield < self.doom * incoming) & (units.health_fraction < self.hurt)
        flees = (is_doomed & (reach >= _CLOSE_QUARTERS)) | (~units.armed & (incoming > 0))
        fraction = units.health_fraction
        if (is_spent := fraction < min(self.spent, fraction.mean())).any():
            edge = np.where(own_reach < _CLOSE_QUARTERS, _MELEE_EDGE, _EDGE)
            flees |= is_spent & (foes.count((harm > 0) & (foes.gap < foes.attack_range + edge)) > 0)
        if flees.any():  # a gun with a target leaves only between shots, or it would be run down without firing
            has_target = (reach >= _CLOSE_QUARTERS) & (foes.count((foes.advantage > 0) & (foes.gap <= own_reach)) > 0)
            kites |= flees & has_target & (free_for > _SHORTEST_STEP)
            flees &= ~has_target
        seconds = np.where(flees, np.maximum(free_for, 0.5), kites * free_for)
        return np.minimum(units.speed * seconds, _STEP)


def _away_from(units: Units, foes: Records, harm: Array) -> Array:
    """For each unit, the direction that leads away from harm. Nearer enemies count for more."""
    x, y = (units.position[foes.unit] - foes.position).T * (harm / (1 + foes.gap * foes.gap))
    return _directions(np.stack((np.bincount(foes.unit, x, len(units)), np.bincount(foes.unit, y, len(units))), axis=1))


def _directions(ways: Array) -> Array:
    return ways / np.maximum(np.sqrt(np.square(ways).sum(axis=1)), 1e-6)[:, None]


def _open_ground(me: View, units: Units, steps: Array) -> Array:
    """Where each step ends. A walker turns aside from a wall, by as little as it can."""
    here = units.position
    ahead = steps[:, None]
    ends = here[:, None] + _AHEAD * ahead + _ASIDE * ahead[..., ::-1] * (-1, 1)
    inside, is_open = open_ends(me, ends, units.flying[:, None])
    return inside[np.arange(len(here)), is_open.argmax(axis=1)]
