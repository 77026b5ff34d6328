"""Early gambles with workers: all of them as an army, or a crew that builds towers in the enemy's base."""

import numpy as np

from rts import Array, BuildingToBuild, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army import Hunter
from rts.ai.commanders.army_queries import BASE, BODY, around, distance, heart, hostile, opposition, send
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import odds
from rts.ai.commanders.roles import own_base, own_defence


class WorkerRush(Hunter):
    """Send nearly all the workers at the enemy's, once. Those that are left go back to work if it fails."""

    size: int = setting(9, "how many workers it wants first")
    stay: int = setting(1, "how many of them go on gathering")
    gives_up: float = setting(0.3, "the odds at which they come home", most=1)
    cooldown = 1.0
    may_wait = True

    mob: Units | None = saved(None)
    has_gone: bool = saved(False)

    def get_weight(self, me: View) -> float:
        return consider(under_way_or_ready=bool(self.mob) or (not self.has_gone and len(me.workers) >= self.size))

    def execute(self, me: View) -> None:
        if not self.mob:
            self.has_gone = True
            self.mob = me.workers[self.stay :]
            self.mob.attack_move(me.enemy_start, together=True)
            return
        middle = heart(self.mob)
        foes = around(hostile(me), middle, BASE)
        foes = foes[foes.armed].finished
        goal = heart(foes) if foes else self.next_goal(me, self.mob)
        if goal is None or (foes and odds(me, self.mob, foes) < self.gives_up):
            self.mob.move(me.start)
            self.mob = None
        else:
            send(self.mob, goal, 3)
            self.mob.idle.attack_move(goal)


class TowerRush(Hunter):
    """Walk a crew to the enemy's base, and put up towers there, each nearer than the last. It mends them under fire."""

    building: BuildingToBuild = setting("turret", "what to build")
    crew: int = setting(3, "how many workers go", least=1)
    leaves_at: float = setting(8.0, "the time at which they go")
    first: float = setting(13.0, "tiles from the enemy's base to the first tower")
    step: float = setting(3.5, "how much nearer each later one stands")
    most: int = setting(6, "it stops when it has ordered this many")
    outpost: float = setting(0.0, "if towers need a base near them: tiles from the enemy's to the one that it builds")
    base: BuildingToBuild = setting("base", "what that is")
    may_wait = True

    builders: Units | None = saved(None)
    ordered: int = saved(0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"building": own_defence(tree, self.building), "base": own_base(tree, self.base)}

    def get_weight(self, me: View) -> float:
        is_on = me.time >= self.leaves_at and self.ordered < self.most and len(me.workers) > self.crew + 2
        return 0.9 * consider(under_way=bool(is_on or me.pending(self.building)))

    def execute(self, me: View) -> None:
        towers = me.buildings.of_type(self.building)
        outposts = me.buildings.of_type(self.base).within(me.enemy_start, self.outpost + BODY)
        name = self.base if self.outpost and not outposts else self.building
        site = _on_the_way_in(me, self.outpost) if name == self.base else self._next_site(me, towers)
        crew = self.builders or me.workers[:0]
        if len(crew) < self.crew - 1 and len(me.workers) > self.crew + 2:
            crew = self.builders = crew | (me.workers - crew).doing("gather")[: self.crew - len(crew)]
        free = crew - crew.doing("build")
        needy = outposts.unfinished or towers.unfinished or towers[towers.health_fraction < 0.8]
        needy = needy[~needy.get("building", "grows").astype(bool)]
        if needy:
            (free - free.doing("repair")).repair(needy)
            return
        astray = free.idle | free.doing("gather")
        astray.move(toward(site, me.start, 3))
        astray.hold(queue=True)  # so that nothing takes them for idle
        is_there = bool(around(free, site, 2 * BODY))
        is_lost = self.ordered and not (towers or outposts) and len(opposition(me, site, BASE)[0]) > self.crew
        if is_lost:
            self.ordered = self.most
            crew.move(me.start)
        elif me.is_unlocked(name) and me.pending(name) < 1 + (name != self.base) and self.ordered < self.most:
            can_begin = me.save_for(name) and is_there and not outposts.unfinished
            if can_begin and me.build(name, near=site, by=free.closest_to(site)):
                self.ordered += 1

    def _next_site(self, me: View, towers: Units) -> Array:
        enemy = np.array(me.enemy_start)
        if towers:
            nearest = towers.closest_to(enemy).center
            return toward(enemy, nearest, max(distance(enemy, nearest) - self.step, 6))
        return _on_the_way_in(me, self.first)


def _on_the_way_in(me: View, tiles: float) -> Array:
    """The point on the way to the enemy's base that is this far from it."""
    enemy = me.enemy_start
    far = [point for point in me.path(enemy, me.start) if distance(point, enemy) >= tiles]
    return np.array(far[0]) if far else toward(enemy, me.start, tiles)
