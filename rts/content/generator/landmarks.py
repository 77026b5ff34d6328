"""Where each seat's watchtower and guarded camp go. Each takes the best of many random places."""

from typing import NamedTuple

import numpy as np

from rts.content.generator.board import Board, Points, distances, length, snap, turn_by, uniform
from rts.content.generator.plan import PLATEAU_RADIUS, Plan

CLEARING = 5.0  # the radius of the open ground round each

_TRIES = 1600
_ROAD_SAMPLES = 150  # how many of each seat's points along its roads are measured from
_GUARD_POSTS = np.array([2 + 1j, -2 - 1j])


class Landmarks(NamedTuple):
    """The last axis of each has an entry for each seat."""

    towers: Points
    camps: Points
    guards: Points
    trails: Points  # from the towers and the camps to the nearest road


def place_landmarks(board: Board, bits: np.random.PCG64, plan: Plan) -> Landmarks | None:
    """None if the plan has no room for them."""
    roads = plan.roads[:: max(len(plan.roads) // _ROAD_SAMPLES, 1)].ravel()
    low_roads = roads[distances(roads, plan.bases[0]) > PLATEAU_RADIUS + 3]
    fields = np.concatenate(plan.fields, axis=None)
    reach = board.size / 2 - 3
    spots = board.whole(uniform(bits, _TRIES, -reach, reach) + 1j * uniform(bits, _TRIES, -reach, reach))
    spots = spots[board.extent(spots) <= reach]

    # A tower stands about as far from one start as from the next.
    between = snap(plan.bases[0, 0] * turn_by(0.5 / len(board.turns)))
    posts = board.whole(
        between * uniform(bits, _TRIES // 16, 0.15, 1.2) + snap(2 * turn_by(uniform(bits, _TRIES // 16, 0, 1)))
    )
    posts = posts[board.extent(posts) <= reach]
    needs = [
        distances(posts, plan.bases[0]) - PLATEAU_RADIUS - CLEARING - 1,
        distances(posts, plan.bases[1:]) - 7.5,
        distances(posts, fields) - 5,
    ]
    posts = posts[np.min(needs, axis=0) >= 0]
    if not len(posts):
        return None
    room = [
        length(posts - posts * board.turns[1]) / 2 - 6,
        3 - np.abs(distances(posts, low_roads) - 7),  # beside a road, and not in its way
    ]
    towers = board.for_each_seat(posts[np.min(room, axis=0).clip(max=2).argmax()])

    # Guards see 7 tiles, so a camp keeps away from where workers dig and armies pass.
    limits = (plan.bases[0], 25), (plan.bases[1:], 12), (fields, 11.5), (towers, 11)
    for places, least in limits:
        spots = spots[distances(spots, places) >= least]
    spots = spots[length(spots - spots * board.turns[1]) >= 11]
    from_roads = distances(spots, low_roads)
    if not (from_roads >= 7).any():
        return None
    camps = board.for_each_seat(spots[from_roads.clip(max=13).argmax()])
    guards = camps + board.whole(np.outer(_GUARD_POSTS, board.turns) + board.corner) - board.corner

    trails = []
    for place in towers[0], camps[0]:
        road = low_roads[length(low_roads - place).argmin()]
        trails.append(snap(place + (road - place) * (np.arange(board.size) / board.size)))
    if distances(np.concatenate(trails), plan.bases[0]).min() < PLATEAU_RADIUS + 2:
        return None
    return Landmarks(towers, camps, guards, np.outer(trails, board.turns))
