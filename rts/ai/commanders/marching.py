"""Moving the army as one body."""

import numpy as np

from rts import Squad, SquadBehaviour, saved, setting
from rts.ai.commanders.army_queries import (
    BATTLEFIELD,
    BODY,
    around,
    at_command,
    distance,
    heart,
    hostile,
    near,
    send,
)


class Advance(SquadBehaviour):
    """March on the squad's goal as one body, and close in on any army that is met."""

    squad = "army"
    every: float = setting(2.0, "seconds between orders")
    may_wait = True
    may_rest = True

    orders_at: float = saved(0.0)

    def get_weight(self, squad: Squad) -> float:
        return 0.5

    def execute(self, squad: Squad) -> None:
        if squad.me.time >= self.orders_at:
            self.orders_at = squad.me.time + self.every
            march(squad)


def march(squad: Squad) -> None:
    """The body goes at its slowest pace. Those ahead of it fall back on it, and those behind catch up."""
    me = squad.me
    units = squad.units
    units = units[at_command(units) & (units.speed > 0) & ~units.morphing]
    if not units or squad.goal is None:
        return
    goal = np.array(squad.goal)
    middle = heart(units)
    foes = around(hostile(me), middle, BATTLEFIELD)
    foes = foes[foes.armed & ~foes.flying & ~foes.has("worker")] if foes else foes
    if len(foes) > 2:
        send(units[~units.target.exists], heart(foes), 5)
        return
    is_together = units.distance_to(middle) <= BODY + np.sqrt(len(units)) / 2
    body = units[is_together]
    rest = units[~is_together]
    is_calm = not body.nearest_enemy
    may_wait = is_calm and me.time % 30 < 20  # but not for ever, since some may be unable to come
    if may_wait and len(around(rest, middle, 3 * BODY)) > len(body) / 3:
        send(units, middle)
        return
    is_sent = near(body.destination, goal[None], BODY) & (body.order != "idle")
    if not is_calm:
        body[~is_sent & ~body.target.exists].attack_move(goal)
    elif not is_sent[body.armed | ~body.armed.any()].all():
        body.attack_move(goal, together=True)
    if rest:
        is_ahead = may_wait & (rest.distance_to(goal) < distance(middle, goal))
        send(rest[is_ahead], middle)
        send(rest[~is_ahead], goal)
