"""Seeded maps that are the same from every seat.

One seat's bases and roads are planned, and turned about the centre for the others. Noise then grows
rock, lakes and woods on the ground that the plan leaves free.

A point is a complex number, x + yi from the map's centre, so a turn is a product. Both factors of
such a product are first snapped to a binary grid: it is then exact, and every CPU draws the same map.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from rts.content.tile_map import MAX_SIDE, TileMap, Tiles
from rts.engine.ecs.table import Array

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

DEFAULT_SIZES = {2: 88, 3: 112, 4: 120, 5: 144, 6: 152, 7: 160, 8: 160}
SMALLEST_SIZES = {2: 76, 3: 104, 4: 104, 5: 132, 6: 136, 7: 148, 8: 156}

# A seat has three sites, each a spot for a base: its start, its natural expansion and a contested one.
FIELD_COUNTS = (6, 5, 4)
CLEARINGS = (14.0, 11.0, 11.0)
WAY_RADIUS = 3.8
MOST_UNFAIR = 1.05

# Sixteen places for a field round a base. None overlap, and all lie 7.1 to 7.2 tiles away.
_SLOTS = np.outer([1, 1j, -1, -1j], [7 + 1j, 6 + 4j, 4 + 6j, 1 + 7j]).ravel()
_SQUARE = np.ones((3, 3), dtype=bool)
_DISC = np.array([[x * x + y * y <= 5 for x in range(-2, 3)] for y in range(-2, 3)])


def generate(players: int, seed: int, size: int | None = None, obstacles: float = 0.7) -> TileMap:
    """A square map for 2 to 8 players, whose starts are listed clockwise round the ring.

    `obstacles`, from 0 to 1, is roughly the blocked share of the ground that no base or road needs.
    At most half of the map counts as such ground, so a large map keeps its open country.
    Two and four seats match tile for tile; other counts match as nearly as tiles allow.
    """
    if players not in DEFAULT_SIZES:
        raise ValueError(f"a generated map seats 2 to 8 players, not {players}")
    size = DEFAULT_SIZES[players] if size is None else size
    smallest = SMALLEST_SIZES[players]
    if not smallest <= size <= MAX_SIDE:
        fault = "small" if size < smallest else "large"
        raise ValueError(f"size {size} is too {fault} for {players} players; use {smallest} to {MAX_SIDE}")
    if not 0 <= obstacles <= 1:
        raise ValueError(f"obstacles is a share of the free ground, from 0 to 1, not {obstacles}")

    bits = np.random.PCG64(int(seed) % 2**64)
    board = _Board(size, _turn(np.arange(players) / players))
    sites, facings, roads = _plan(board, bits)
    bases, fields = _settle(board, sites, facings)
    tiles = _landscape(board, bits, bases, np.outer(roads, board.turns), obstacles)
    return TileMap(tiles, board.places(bases[0]), board.places(np.concatenate(fields, axis=None)))


@dataclass(frozen=True)
class _Board:
    """The square of tiles, and the turn that carries the first seat to each seat."""

    size: int
    turns: Points

    @property
    def corner(self) -> complex:
        return -self.size / 2 * (1 + 1j)

    def centres(self) -> Points:
        steps = np.arange(self.size) + 0.5
        return self.corner + steps + 1j * steps[:, None]

    def whole(self, points: Points) -> Points:
        """The nearest tile corners."""
        return _snap(points - self.corner, 1) + self.corner

    def places(self, points: Points) -> tuple[tuple[float, float], ...]:
        return tuple((point.real, point.imag) for point in (points - self.corner).tolist())

    def extent(self, points: Points) -> Floats:
        """Half the side of the smallest centred square that holds a point as every seat has it."""
        extent = np.zeros(points.shape)
        for turn in self.turns:
            turned = points * turn
            extent = np.maximum(extent, np.maximum(np.abs(turned.real), np.abs(turned.imag)))
        return extent

    def index(self, points: Points) -> NDArray[np.intp]:
        """The flat index of the tile nearest each point."""
        x, y = ((part + self.size / 2).astype(np.intp) for part in (points.real, points.imag))
        return y.clip(0, self.size - 1) * self.size + x.clip(0, self.size - 1)

    def discs(self, points: Points, radius: float) -> Mask:
        """The tiles whose centres lie within `radius` of any point."""
        steps = np.arange(-int(radius) - 2, int(radius) + 2) + 0.5
        points = points.reshape(-1, 1, 1)
        near = self.whole(points) + steps + 1j * steps[:, None]
        mask = np.zeros((self.size, self.size), dtype=bool)
        mask.flat[self.index(near[_length(near - points) <= radius])] = True
        return mask

    def repeat(self, values: Array) -> Array:
        """Copy the wedge east of the centre over every other seat's."""
        source = centres = self.centres()
        for turn in self.turns[1:]:
            turned = centres * turn
            # numpy orders complex numbers by x and then by y, so a tile on a seam has one source too.
            source = np.maximum(source, turned)
        return values.ravel()[self.index(source)]


def _plan(board: _Board, bits: np.random.PCG64) -> tuple[Points, Points, Points]:
    """The first seat's three sites, the way that their fields lie from each, and points along its roads.

    Roads meet at a gate before the start. They lead to the natural, to the centre, and past the contested
    site to the next seat's gate. Plans are drawn in batches until one has room for everything.
    """
    half = board.size / 2
    turns = board.turns

    def draw(low: float, high: float) -> Floats:
        return _uniform(bits, 256, low, high)

    while True:
        # Two or four seats have a square's corners to use; other counts are bound by a ring.
        outward = _turn(draw(0.55, 0.7) if 4 % len(turns) == 0 else draw(0, 1))
        start = _snap(outward * ((half - CLEARINGS[0] - draw(0.5, 2.5)) / board.extent(outward)))
        gate = _snap(start - outward * _turn(draw(-0.1, 0.1)) * draw(15, 21))
        aside = _turn(draw(0, 1))
        natural = _snap(gate + aside * draw(6, 20))
        between = _snap(outward * _turn(0.5 / len(turns)), 4096)
        contested = _snap(between * (draw(0.35, 1) * (half - CLEARINGS[2]) / board.extent(between)))
        beyond = between * np.where(draw(0, 1) < 0.7, 1, -1)
        door = _snap(contested - beyond * 6)

        sites = np.stack([start, natural, contested], axis=1)
        facings = np.stack([outward, aside, beyond], axis=1)
        tails = np.stack([gate, gate, door, gate, gate], axis=1)
        heads = np.stack([0 * gate, door, _snap(gate * turns[1]), start, natural], axis=1)
        bends = np.stack([draw(-1, 1) for _ in range(5)], axis=1)

        clusters = _snap(sites + 6 * facings)

        for row in np.flatnonzero(_has_room(board, sites, clusters)):
            # The last two roads end at a site, so they may come near its fields.
            highways = _curves(tails[row, :3], heads[row, :3], bends[row, :3], 16)
            verge = _length(np.outer(clusters[row], turns).reshape(-1, 1) - highways).min()
            if verge >= 9 and _rounds_fairly(board, sites[row], facings[row]):
                return sites[row], facings[row], _curves(tails[row], heads[row], bends[row], board.size)


def _has_room(board: _Board, sites: Points, clusters: Points) -> Mask:
    """Which rows of (n, 3) sites and their clusters are on the map and apart, with the natural near home."""
    fits = (board.extent(sites) + CLEARINGS <= board.size / 2).all(axis=1)
    fits &= _length(sites[:, 1] - sites[:, 0]) <= 28
    for natural in sites[:, 1:2], clusters[:, 1:2]:
        reach = _length(natural - sites[:, :1] * board.turns)
        fits &= reach[:, 1:].min(axis=1) >= 1.35 * reach[:, 0]
    for ours, theirs, gap in (sites, sites, 21), (clusters, clusters, 21), (clusters, sites, 19):
        fits[fits] = _least_gap(board, ours[fits], theirs[fits]) >= gap
    return fits


def _rounds_fairly(board: _Board, sites: Points, facings: Points) -> bool:
    """Whether, once on whole tiles, every seat is as near its expansions as every other."""
    bases, (_, natural, contested) = _settle(board, sites, facings)
    for fields in natural, contested, np.roll(contested, 1, axis=0):
        reach = _length(fields.sum(axis=1) - fields.shape[1] * bases[0])
        if reach.max() > MOST_UNFAIR * reach.min():
            return False
    return True


def _least_gap(board: _Board, ours: Points, theirs: Points) -> Floats:
    """The least distance from one of `ours` to any seat's copy of `theirs`, leaving out a site's own."""
    gaps = _length(ours[..., :, None, None] - theirs[..., None, :, None] * board.turns)
    own = np.arange(ours.shape[-1])
    gaps[..., own, own, 0] = np.inf
    return gaps.min(axis=(-3, -2, -1))


def _curves(tails: Points, heads: Points, bends: Floats, count: int) -> Points:
    """`count` points along a gently winding line from each tail to its head."""
    t = np.arange(count)[:, None] / (count - 1)
    sway = t * (1 - t) * (0.3 * bends + np.copysign(0.7, bends) * (1 - 2 * t))
    return _snap(tails + (heads - tails) * t + 1j * (heads - tails) * sway).ravel()


def _settle(board: _Board, sites: Points, facings: Points) -> tuple[Points, list[Points]]:
    """Put a plan on whole tiles: (3, seats) spots for bases, and each site's (seats, count) fields."""
    facings = np.outer(facings, board.turns)
    slots = _SLOTS[np.argsort(-_SLOTS * facings.conjugate()[..., None], kind="stable")]
    arcs = [row[:, :count] for row, count in zip(slots, FIELD_COUNTS, strict=True)]
    ideal = np.outer(board.whole(sites), board.turns)
    bases = board.whole(ideal)
    # An expansion follows its start's rounding, and leans against its arc's, to keep the walks alike.
    middles = _snap(np.array([arc.sum(axis=1) * (1 / arc.shape[1]) for arc in arcs]))
    lean = middles[1:, :1] * board.turns - middles[1:]
    bases[1:] = board.whole(ideal[1:] + 0.5 * (bases[0] - ideal[0] + lean))
    return bases, [row[:, None] + arc for row, arc in zip(bases, arcs, strict=True)]


def _landscape(board: _Board, bits: np.random.PCG64, bases: Points, roads: Points, obstacles: float) -> Tiles:
    """Rock on the heights, water in the hollows and woods between, round the (3, seats) bases and roads."""
    kept = _cleared(board, bases, roads, 0)
    margin = board.size / 2 - board.extent(board.centres())
    height, growth, grain = (_noise(board, bits, cell) for cell in (20, 10, 5))

    # Obstacles shy away from what is kept, which hides its ruled outline, and gather along the rim.
    rough = np.maximum(np.abs(height), 0.7 * growth + 0.5) + 0.35 * grain
    rough += 0.25 * np.minimum(ndimage.distance_transform_edt(~kept), 4) + 0.3 * np.maximum(4 - margin, 0)
    ranked = np.append(np.sort(rough[~kept & (margin > 4)]), np.inf)
    quota = int(obstacles * min(len(ranked) - 1, int((margin > 4).sum()) // 2))
    blocked = ~kept & ((rough >= ranked[-1 - quota]) | (margin < 0))

    walkable = _smooth(board.repeat(_passages(blocked)))
    walkable = _reached(walkable & (margin > 0) | _cleared(board, bases, roads, 0.9))

    # Ground that some seats lack lies past the rim, and turns to sea.
    height += 0.2 * grain - 0.35 * np.maximum(-margin, 0)
    water = ~walkable & _smooth(height < -0.6)
    shore = ndimage.binary_dilation(water, _DISC) & (growth + grain > 0)
    dirt = board.discs(roads, 1.2) | board.discs(bases, 3.6)
    rock = ~walkable & _smooth(height > 0.6)
    scree = ndimage.binary_dilation(rock) & (growth < 0)
    kinds = [water, rock, ~walkable, dirt | scree, shore]
    return np.select(kinds, list(b"W@TGS"), ord(".")).astype(np.uint8)


def _passages(blocked: Mask) -> Mask:
    """Open ground with no slit or thin wall, which copying might shut or breach for one seat alone."""
    blocked = ~ndimage.binary_opening(~blocked, _DISC)
    cores, count = ndimage.label(ndimage.binary_erosion(blocked, _SQUARE, border_value=1))
    # Where two masses nearly touch, a clear way is cut between them.
    lowest = ndimage.minimum_filter(np.where(cores, cores, count + 1), 7)
    cuts = ndimage.binary_dilation(lowest < ndimage.maximum_filter(cores, 7), _DISC)
    return cuts | ~ndimage.binary_dilation(cores, _SQUARE)


def _cleared(board: _Board, bases: Points, roads: Points, inset: float) -> Mask:
    """The ground that the roads, the crossroads and the bases need, less `inset` tiles all round."""
    needs = [(roads, WAY_RADIUS), (np.zeros(1, dtype=complex), 7.0), *zip(bases, CLEARINGS, strict=True)]
    return np.any([board.discs(points, radius - inset) for points, radius in needs], axis=0)


def _noise(board: _Board, bits: np.random.PCG64, cell: int) -> Floats:
    """Smooth noise that every seat shares, with features about `cell` tiles across and a spread near 1."""
    side = board.size + 2 * (board.size // 4)  # Wide enough for the map at any angle.
    knot, t = np.divmod(np.arange(side), cell)
    blend = t * t * (3 * cell - 2 * t) / cell**3
    count = side // cell + 2
    values = _uniform(bits, count * count, -1, 1).reshape(count, count)
    for _ in "xy":
        values = (values[:, knot] * (1 - blend) + values[:, knot + 1] * blend).T
    # Whole numbers sum to the same total in any order, and each seat adds them in its own.
    sheet = np.rint(values * 1024).astype(np.int32).ravel()
    wider = _Board(side, board.turns)
    centres = board.centres()
    total = np.zeros(centres.shape, dtype=np.int64)
    for turn in board.turns:
        total += sheet[wider.index(centres * turn)]
    total -= total.sum() // total.size
    return total / (1.25 * max(np.abs(total).sum() / total.size, 1))


def _reached(walkable: Mask) -> Mask:
    """The part that is joined to the centre."""
    regions, _ = ndimage.label(walkable)
    return regions == regions[len(regions) // 2, len(regions) // 2]


def _smooth(mask: Mask) -> Mask:
    """Each tile sides with the majority of the nine round it."""
    return ndimage.correlate(mask.astype(np.uint8), _SQUARE, mode="nearest") >= 5


def _uniform(bits: np.random.PCG64, count: int, low: float, high: float) -> Floats:
    """Raw bits are the one random stream that numpy keeps the same from version to version."""
    return low + (high - low) / 2**16 * (bits.random_raw(count) >> 48)


def _turn(share: ArrayLike) -> Points:
    """The factor that turns a point clockwise by a share of a circle."""
    return _snap(np.exp(2j * np.pi * np.asarray(share)), 4096)


def _snap(points: Points, steps: int = 64) -> Points:
    return np.asarray(np.rint(points * steps) * (1 / steps), dtype=np.complex128)


def _length(points: Points) -> Floats:
    # `abs` calls the platform's hypot, whose last bit varies.
    return np.sqrt(points.real * points.real + points.imag * points.imag)
