"""Where the bases, fields, ramps and roads go. They are planned for one seat, and turned for the others."""

from typing import NamedTuple

import numpy as np

from rts.content.generator.board import Board, Floats, Mask, Points, distances, length, snap, turn_by, uniform

# A seat has three sites, each a spot for a base: its start, its natural expansion and a contested one.
FIELD_COUNTS = (6, 5, 4)
CLEARINGS = (14.0, 11.0, 11.0)
PLATEAU_RADIUS = 14.5  # of the high ground round a start
MOST_UNFAIR = 1.05

_FOOT = PLATEAU_RADIUS + 3  # the nearest to a start that the middle of a road on the low ground comes
_RAMPS_APART = 14.0

# Sixteen places for a field round a base. None overlap, and all lie 7.1 to 7.2 tiles away.
_SLOTS = np.outer([1, 1j, -1, -1j], [7 + 1j, 6 + 4j, 4 + 6j, 1 + 7j]).ravel()


class Plan(NamedTuple):
    """The last axis of `bases`, `back_doors` and the roads has an entry for each seat."""

    bases: Points  # the starts, the naturals and the contested sites
    fields: list[Points]  # (seats, count) for each of those
    back_doors: Points  # on the plateau's edge
    main_roads: Points  # from the start down its ramp
    roads: Points  # all of them


def draw_plan(board: Board, bits: np.random.PCG64) -> Plan:
    """Roads meet at a gate below the start's ramp. They lead to the natural, to the centre, and past the contested
    site to the next seat's gate. Plans are drawn in batches until one has room for everything.
    """
    half = board.size / 2
    turns = board.turns

    def draw(low: float, high: float) -> Floats:
        return uniform(bits, 1024, low, high)

    while True:
        # Two or four seats have a square's corners to use; other counts are bound by a ring.
        outward = turn_by(draw(0.55, 0.7) if 4 % len(turns) == 0 else draw(0, 1))
        start = snap(outward * ((half - CLEARINGS[0] - draw(0.5, 2.5)) / board.extent(outward)))
        gate = snap(start - outward * turn_by(draw(-0.1, 0.1)) * draw(_FOOT + 1, _FOOT + 5))
        aside = turn_by(draw(0, 1))
        natural = snap(gate + aside * draw(6, 20))
        between = snap(outward * turn_by(0.5 / len(turns)), 4096)
        contested = snap(between * (draw(0.35, 1) * (half - CLEARINGS[2]) / board.extent(between)))
        beyond = between * np.where(draw(0, 1) < 0.7, 1, -1)
        door = snap(contested - beyond * 6)

        sites = np.stack([start, natural, contested], axis=1)
        facings = np.stack([outward, aside, beyond], axis=1)
        tails = np.stack([gate, gate, door, gate, gate], axis=1)
        heads = np.stack([0 * gate, door, snap(gate * turns[1]), natural, start], axis=1)
        bends = np.stack([draw(-1, 1) for _ in range(5)], axis=1)

        clusters = snap(sites + 6 * facings)

        for row in np.flatnonzero(_has_room(board, sites, clusters)):
            # The last two roads end at a site, so they may come near its fields. The very last climbs the plateau.
            low_roads = _curves(tails[row, :4], heads[row, :4], bends[row, :4], 16)
            if distances(low_roads[:, :3].ravel(), np.outer(clusters[row], turns)).min() < 9:
                continue
            if distances(low_roads.ravel(), start[row] * turns).min() < _FOOT:
                continue
            bases, fields = _settle(board, sites[row], facings[row])
            every_field = np.concatenate(fields, axis=None)
            is_below = distances(np.concatenate(fields[1:], axis=None), bases[0]).min() >= PLATEAU_RADIUS + 2
            if not is_below or not _rounds_fairly(bases, fields):
                continue
            # A back road leads to one of the two nearest contested sites or, failing that, to the natural.
            ends = snap(np.array([door[row], door[row] * turns[-1], natural[row]]))
            if back_way := _find_back_way(board, bits, bases[0], gate[row], ends, every_field):
                back_door, back_road = back_way
                roads = _curves(tails[row], heads[row], bends[row], board.size)
                every_road = np.outer(np.append(roads, back_road), turns)
                return Plan(bases, fields, board.for_each_seat(back_door), np.outer(roads[:, -1], turns), every_road)


def _find_back_way(
    board: Board, bits: np.random.PCG64, starts: Points, gate: complex, ends: Points, fields: Points
) -> tuple[complex, Points] | None:
    """A second place at which to leave the first plateau, and a road through it from the start to one of the ends."""
    ways = turn_by(uniform(bits, 24, 0, 1))
    feet = snap(starts[0] + ways * (_FOOT + 2))
    fits = (board.extent(feet) + 4 <= board.size / 2) & (length(feet - gate) >= _RAMPS_APART)
    for end in ends:
        for way, foot in zip(ways[fits], feet[fits], strict=True):
            for bend in -1.0, 1.0:
                tails = np.array([starts[0], foot])
                heads = np.array([foot, end])
                bends = np.array([0.0, bend])
                road = _curves(tails, heads, bends, 16)
                is_low = distances(road[:, 1], starts).min() >= _FOOT
                is_on_map = board.extent(road[:, 1]).max() + 3 <= board.size / 2
                if is_low and is_on_map and distances(road.ravel(), fields).min() >= 4:
                    return starts[0] + way * (PLATEAU_RADIUS - 0.5), _curves(tails, heads, bends, board.size)
    return None


def _has_room(board: Board, sites: Points, clusters: Points) -> Mask:
    """Which rows of (n, 3) sites and their clusters are on the map and apart, with the natural near home."""
    fits = (board.extent(sites) + CLEARINGS <= board.size / 2).all(axis=1)
    fits &= length(sites[:, 1] - sites[:, 0]) <= 30
    for natural in sites[:, 1:2], clusters[:, 1:2]:
        reach = length(natural - sites[:, :1] * board.turns)
        fits &= reach[:, 1:].min(axis=1) >= 1.35 * reach[:, 0]
    for ours, theirs, gap in (sites, sites, 21), (clusters, clusters, 21), (clusters, sites, 19):
        fits[fits] = _least_gap(board, ours[fits], theirs[fits]) >= gap
    return fits


def _rounds_fairly(bases: Points, site_fields: list[Points]) -> bool:
    """Whether, once on whole tiles, every seat is as near its expansions as every other."""
    _, natural, contested = site_fields
    for fields in natural, contested, np.roll(contested, 1, axis=0):
        reach = length(fields.sum(axis=1) - fields.shape[1] * bases[0])
        if reach.max() > MOST_UNFAIR * reach.min():
            return False
    return True


def _least_gap(board: Board, ours: Points, theirs: Points) -> Floats:
    """The least distance from one of `ours` to any seat's copy of `theirs`, leaving out a site's own."""
    gaps = length(ours[..., :, None, None] - theirs[..., None, :, None] * board.turns)
    own = np.arange(ours.shape[-1])
    gaps[..., own, own, 0] = np.inf
    return gaps.min(axis=(-3, -2, -1))


def _curves(tails: Points, heads: Points, bends: Floats, count: int) -> Points:
    """A column of `count` points from each tail to its head. The line winds gently, unless its bend is 0."""
    t = np.arange(count)[:, None] / (count - 1)
    sway = t * (1 - t) * (0.3 * bends + 0.7 * np.sign(bends) * (1 - 2 * t))
    return snap(tails + (heads - tails) * t + 1j * (heads - tails) * sway)


def _settle(board: Board, sites: Points, facings: Points) -> tuple[Points, list[Points]]:
    """Put a plan on whole tiles: (3, seats) spots for bases, and each site's (seats, count) fields."""
    facings = np.outer(facings, board.turns)
    slots = _SLOTS[np.argsort(-_SLOTS * facings.conjugate()[..., None], kind="stable")]
    arcs = [row[:, :count] for row, count in zip(slots, FIELD_COUNTS, strict=True)]
    ideal = np.outer(board.whole(sites), board.turns)
    bases = board.whole(ideal)
    # An expansion follows its start's rounding, and leans against its arc's, to keep the walks alike.
    middles = snap(np.array([arc.sum(axis=1) * (1 / arc.shape[1]) for arc in arcs]))
    lean = middles[1:, :1] * board.turns - middles[1:]
    bases[1:] = board.whole(ideal[1:] + 0.5 * (bases[0] - ideal[0] + lean))
    return bases, [row[:, None] + arc for row, arc in zip(bases, arcs, strict=True)]
