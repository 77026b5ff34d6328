"""What lasts for one frame: projectiles, lines, range circles, a heat map and the building ghost."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.client.render.effects import ACID_TINT
from rts.client.render.rows import NO_ROWS, SIZE, TINT, A, B, Effect, Mark, Rows, Spell, View, rows, tint_of
from rts.client.render.sprite_rows import GUN, TURRET, sprite_rows

GREEN = (102, 255, 115)
RED = (255, 70, 56)
YELLOW = (255, 226, 80)
WHITE = (255, 255, 255)
BLUE = (110, 200, 255)

_ROUND = np.exp(1j * np.linspace(0, 2 * np.pi, 73)).view(np.float64).reshape(-1, 2)
_DASH, _BARB = 7, 7  # pixels
_BARB_ANGLE = 0.5  # radians
_HOTTEST = 0.62  # the heat map's greatest opacity


class Projectile(IntEnum):
    """How a projectile looks."""

    SHELL = 0
    MISSILE = 1
    ACID = 2


class Overlay:
    """Make one for each frame, add to it, and pass it to `Renderer.draw`.

    Points are (n, 2) arrays or single points, in tiles. Colours are RGB from 0 to 255, one or one for each.
    """

    def __init__(self) -> None:
        self._projectiles = [NO_ROWS]
        self._lines = [NO_ROWS]
        self._footprints = [NO_ROWS]
        self._ghosts = [NO_ROWS]
        self._arrows = [NO_ROWS]
        self._circles = [NO_ROWS]
        self.signs = [NO_ROWS]
        """Spell rows."""
        self.wash: tuple[NDArray[np.uint8], Rows] | None = None
        """A heat map's texels, and the row that shows them."""

    def projectiles(self, position: ArrayLike, direction: ArrayLike, style: ArrayLike = Projectile.SHELL) -> None:
        """Projectiles in flight. `direction` holds unit vectors."""
        missile = np.equal(style, Projectile.MISSILE)
        head = np.reshape(position, (-1, 2))
        tail = head - np.reshape(direction, (-1, 2)) * np.where(missile, 1.3, 0.7).reshape(-1, 1)
        batch = rows(tail, head, size=0.14, kind=Effect.SHELL + missile, tint=(1, 0.6, 0.2, 1))
        batch[np.broadcast_to(np.equal(style, Projectile.ACID), len(batch)), TINT] = ACID_TINT
        self._projectiles.append(batch)

    def lines(self, a: ArrayLike, b: ArrayLike, colour: ArrayLike = GREEN, *, dashed: bool = True) -> None:
        """Waypoint and rally lines from `a` to `b`, with a dot at `b`. They run under the bodies."""
        tint = tint_of(colour, 0.7)
        self._lines.append(rows(a, b, size=0.75, kind=Mark.LINE, extra=_DASH * dashed, tint=tint))
        self._lines.append(rows(b, size=3.5, kind=Mark.DOT, tint=tint))

    def route(self, corners: NDArray[np.floating], colour: ArrayLike, *, dashed: bool = False) -> None:
        """A line through some points, with a dot at each end. It runs under the bodies."""
        tint = tint_of(colour, 0.8)
        self._lines.append(rows(corners[:-1], corners[1:], size=1.5, kind=Mark.LINE, extra=_DASH * dashed, tint=tint))
        self._lines.append(rows(corners[[0, -1]], size=6, kind=Mark.DOT, tint=tint))

    def circles(self, centre: ArrayLike, radius: ArrayLike, colour: ArrayLike = WHITE, *, bold: bool = False) -> None:
        """Range circles. They lie over the bodies, or a maze would hide them."""
        # Short lines, because one quad as large as the circle would be slow to fill.
        rim = np.reshape(centre, (-1, 1, 2)) + np.reshape(radius, (-1, 1, 1)) * _ROUND
        tint = np.broadcast_to(tint_of(colour, 0.9 if bold else 0.5), (len(rim), 4)).repeat(len(_ROUND) - 1, axis=0)
        self._circles.append(rows(rim[:, :-1], rim[:, 1:], size=0.75, kind=Mark.LINE, tint=tint))

    def outline(self, corners: NDArray[np.floating], colour: ArrayLike) -> None:
        """A polygon."""
        self._lines.append(
            rows(corners, np.roll(corners, 1, axis=0), size=1.2, kind=Mark.LINE, tint=tint_of(colour, 0.9))
        )

    def arrows(self, a: ArrayLike, b: ArrayLike, colour: ArrayLike) -> None:
        """Arrows from `a` to `b`, over the bodies."""
        self._arrows.append(rows(a, b, size=0.9, kind=Mark.LINE, tint=tint_of(colour, 0.85)))

    def sign(self, kind: Spell, at: ArrayLike, radius: ArrayLike, colour: ArrayLike, phase: float = 0.0) -> None:
        """A buff's mark on bodies, or an area that is being aimed."""
        self.signs.append(rows(at, size=radius, kind=kind, phase=phase, tint=tint_of(colour, 1)))

    def tiles(self, centres: ArrayLike, colour: ArrayLike) -> None:
        self._footprints.append(rows(centres, size=0.5, kind=Mark.TILE, tint=tint_of(colour, 1)))

    def heat(self, shares: NDArray[np.floating], cell: float, colour: ArrayLike) -> None:
        """Tint the ground by a (rows, columns) grid of shares from 0 to 1, whose cells are `cell` tiles a side."""
        texels = (shares * 255).astype(np.uint8)[..., None].repeat(4, axis=2)
        corner = np.multiply(shares.shape[::-1], cell)
        self.wash = texels, rows((0, 0), corner, phase=1, extra=1, tint=tint_of(colour, _HOTTEST))

    def ghost(self, centre: ArrayLike, radius: float, shape: int, *, allowed: bool) -> None:
        """A building about to be placed, over its footprint's tiles: green if it may go there, else red."""
        colour = GREEN if allowed else RED
        side = max(round(2 * radius), 1)
        self.tiles(np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2 + np.asarray(centre), colour)
        self._phantom(centre, radius, shape, tint_of(colour, 0.7))

    def site(self, centre: ArrayLike, radius: float, shape: int) -> None:
        """A building that is paid for, and that a worker is on its way to."""
        self._phantom(centre, radius, shape, tint_of(WHITE, 0.4))

    def marker(self, at: ArrayLike, age: float, *, attack: bool = False) -> None:
        """A sign that closes on where an order points as `age` goes from 0 to 1: green to move, red to attack."""
        tint = tint_of(RED if attack else GREEN, 1)
        self._projectiles.append(rows(at, size=0.9, kind=Effect.ORDER, phase=age, tint=tint))

    def _phantom(self, centre: ArrayLike, radius: float, shape: int, tint: ArrayLike) -> None:
        for cell in (shape, GUN) if shape == TURRET else (shape,):
            ghost = sprite_rows(centre, (1, 0), radius, cell, 0)
            ghost[:, TINT] = tint
            self._ghosts.append(ghost)

    def arrow_marks(self, view: View) -> Rows:
        """Each arrow's shaft, and its two barbs, which keep their size on the screen."""
        if len(self._arrows) == 1:
            return NO_ROWS
        shafts = np.concatenate(self._arrows)
        shafts = shafts[(shafts[:, A] != shafts[:, B]).any(axis=1)]
        shafts[:, SIZE] *= view.pixel
        back = np.arctan2(*(shafts[:, A] - shafts[:, B]).T[::-1])
        angles = np.concatenate((back - _BARB_ANGLE, back + _BARB_ANGLE))
        barbs = np.tile(shafts, (2, 1))
        barbs[:, A] = barbs[:, B] + np.column_stack((np.cos(angles), np.sin(angles))) * _BARB * view.pixel
        return np.concatenate((shafts, barbs))

    def circle_marks(self, view: View) -> Rows:
        marks = np.concatenate(self._circles)
        marks[:, SIZE] *= view.pixel
        return marks

    def layers(self, view: View) -> tuple[Rows, Rows, Rows, Rows]:
        """Rows: marks for lines, effects for projectiles, sprites for ghosts, and marks for their tiles."""
        lines = np.concatenate(self._lines)
        projectiles = np.concatenate(self._projectiles)
        lines[:, SIZE] *= view.pixel
        projectiles = projectiles.compress(view.shows(projectiles[:, A], 2.0), axis=0)
        projectiles[:, SIZE] = np.maximum(projectiles[:, SIZE], 1.5 * view.pixel)
        return lines, projectiles, np.concatenate(self._ghosts), np.concatenate(self._footprints)
