"""The scheduler's one rule: which behaviour wins."""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.jit.arrays import Floats, Floats2, Ints, Ints2
from rts.engine.jit.compiler import inline, select, unchecked_kernel
from rts.sim.orders.kinds import AI_LAYER, ATTACK_MOVE, IS_DIRECT, MOVE, NO_ORDER, PLAYER_LAYER

IDLE = -1


class Agents(NamedTuple):
    running: Ints  # by row: the behaviour that won last time, or -1
    places: Ints  # for each of a batch's rows, its place in the side table that holds the three below
    weights: Floats2  # the latest weights
    others: Ints2  # like `running`, for each channel after the first
    ready_at: Floats2  # the tick at which each behaviour's cooldown is over


class BehaviourParams(NamedTuple):
    """One value a behaviour."""

    multiplier: Floats
    rank: Floats
    commitment: Floats
    channel: Ints


class DecisionBatch(NamedTuple):
    """One think. The tables are (behaviours, rows)."""

    rows: Ints
    weights: Floats2
    noise: Floats2  # it may be empty; if not, it is left holding the scores, which are 0 for what cannot run
    winners: Ints  # by channel, and then by row
    grouped: Ints  # the rows of the winners, sorted by behaviour
    ends: Ints  # by behaviour: where its rows end in `grouped`; all zeros to begin with


@unchecked_kernel
def choose(agents: Agents, orders: Ints2, tuning: BehaviourParams, now: DecisionBatch, tick: int) -> int:
    """Find each row's winner in each channel, and make it the running one.

    `orders` is the units' `order_kind`, or empty for other agents.
    Return the first behaviour that gave a weight that is not finite, having changed nothing; else -1.
    """
    for behaviour in range(len(now.weights)):
        is_finite = True
        for index in range(len(now.rows)):
            is_finite &= now.weights[behaviour, index] - now.weights[behaviour, index] == 0
        if not is_finite:
            return behaviour
    for index in range(len(now.rows)):
        i = now.rows[index]
        winner = _strongest(agents, tuning, now, index, 0, agents.running[i], tick)
        if len(orders):
            winner = _take_over(agents, orders, i, agents.places[index], winner)
        agents.running[i] = now.winners[index] = winner
        if winner != IDLE:
            now.ends[winner] += 1
    for channel in range(1, len(now.winners) // len(now.rows)):
        for index in range(len(now.rows)):
            place = agents.places[index]
            winner = _strongest(agents, tuning, now, index, channel, agents.others[place, channel - 1], tick)
            if len(orders) and IS_DIRECT[orders[now.rows[index], PLAYER_LAYER]]:
                winner = IDLE
            agents.others[place, channel - 1] = now.winners[channel * len(now.rows) + index] = winner
            if winner != IDLE:
                now.ends[winner] += 1
    start = 0
    for behaviour in range(len(now.ends)):
        now.ends[behaviour], start = start, start + now.ends[behaviour]
    for first in range(0, len(now.winners), len(now.rows)):
        for index in range(len(now.rows)):
            winner = now.winners[first + index]
            if winner != IDLE:
                now.grouped[now.ends[winner]] = now.rows[index]
                now.ends[winner] += 1
    return -1


@inline
def _strongest(
    agents: Agents, tuning: BehaviourParams, now: DecisionBatch, index: int, channel: int, incumbent: int, tick: int
) -> int:
    """Who wins is hard to predict, so this has no branch on it."""
    place = np.uint64(agents.places[index])
    winner = IDLE
    best_rank = -math.inf
    best = 0.0
    for behaviour in range(len(now.weights)):
        weight = agents.weights[place, behaviour] = now.weights[behaviour, index]
        if (weight == 0 and not len(now.noise)) or tuning.channel[behaviour] != channel:
            continue
        rank = tuning.rank[behaviour]
        running = behaviour == incumbent
        score = weight * tuning.multiplier[behaviour]
        can_run = (score > 0) & (tick + EPSILON >= agents.ready_at[place, behaviour])
        noise = now.noise[behaviour, index] if len(now.noise) else 0.0
        score += select(running, tuning.commitment[behaviour], 0.0) + noise
        wins = can_run & ((rank > best_rank) | (rank == best_rank) & ((score > best) | (score == best) & running))
        winner = select(wins, behaviour, winner)
        best_rank = select(wins, rank, best_rank)
        best = select(wins, score, best)
        if len(now.noise):
            now.noise[behaviour, index] = score if can_run else 0.0
    return winner


@inline
def _take_over(agents: Agents, orders: Ints2, i: int, place: int, winner: int) -> int:
    """A direct order silences the brain. A new winner ends the old one's order, and so does a chase's weight
    falling to nothing; a walk that nothing replaces goes on to its end."""
    running = agents.running[i]
    doing = orders[i, AI_LAYER]
    winner = IDLE if IS_DIRECT[orders[i, PLAYER_LAYER]] else winner
    if winner != running and (
        winner != IDLE or (agents.weights[place, running] <= 0 and doing != MOVE and doing != ATTACK_MOVE)
    ):
        orders[i, AI_LAYER] = NO_ORDER
    return winner
