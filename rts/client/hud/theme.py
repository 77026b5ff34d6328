"""The HUD's colours, and where its parts lie. Pixels count from the window's bottom left."""

from typing import NamedTuple

from rts.client.input_state import Pixel

Ink = tuple[int, int, int] | tuple[int, int, int, int]

PANEL = (23, 29, 39)
WELL = (11, 15, 21)
RAISED = (44, 55, 72)
HOVERED = (66, 83, 108)
EDGE = (70, 86, 110)
SHADE = (5, 8, 12)
TEXT = (232, 238, 245)
FAINT = (146, 160, 180)
DIMMED = (128, 128, 136)
GOLD = (255, 208, 92)
CYAN = (110, 226, 236)
GOOD = (104, 226, 110)
BAD = (255, 104, 88)
WHITE = (255, 255, 255)
MANA = (110, 160, 255)

LEAST_SIZE = (1024, 640)
_USUAL_SIZE = (1880, 1000)
TOP_BAR = 36
CONSOLE = 176  # the height of the minimap's panel
MARGIN = 9
PADDING = 6  # between a panel's edge and what it holds
GAP = 4
BUTTON = 50
CARD_COLUMNS = 6
_SELECTION = (500, 124)


class Rect(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def middle(self) -> Pixel:
        return self.left + self.width / 2, self.bottom + self.height / 2

    def contains(self, at: Pixel | None) -> bool:
        return at is not None and self.left <= at[0] < self.right and self.bottom <= at[1] < self.top

    def inset(self, by: float) -> "Rect":
        return Rect(self.left + by, self.bottom + by, self.width - 2 * by, self.height - 2 * by)

    def cell(self, index: int, columns: int, side: float) -> "Rect":
        """A square of a grid that starts at the top left."""
        row, column = divmod(index, columns)
        return Rect(self.left + column * (side + GAP), self.top - side - row * (side + GAP), side, side)


class Layout:
    """The battlefield fills the window under the top bar, and panels lie over its bottom corners."""

    def __init__(self, size: tuple[int, int], map_size: tuple[int, int]) -> None:
        width, height = size
        self.window = Rect(0, 0, width, height)
        self.top_bar = Rect(0, height - TOP_BAR, width, TOP_BAR)
        self.battlefield = Rect(0, 0, width, height - TOP_BAR)
        side = CONSOLE - 2 * PADDING
        self.minimap = Rect(PADDING, PADDING, round(side * min(max(map_size[0] / map_size[1], 1.0), 1.3)), side)
        left = self.minimap.right + PADDING
        self.console = Rect(left, 0, width - left, CONSOLE)
        """All that is beside the minimap. A replay's controls and the sandbox's tools lie within it."""
        self.selection = Rect(left, 0, min(_SELECTION[0], self.card(1).left - left), _SELECTION[1])
        """The panel of one selected thing. That of many is no wider."""

    def card(self, rows: int) -> Rect:
        """The panel of a command card that has so many rows of buttons."""
        width = grid_length(CARD_COLUMNS, BUTTON) + 2 * PADDING
        height = grid_length(rows, BUTTON) + 2 * PADDING if rows else 0
        return Rect(self.window.right - width, 0, width, height)


def grid_length(cells: int, side: float) -> float:
    return cells * (side + GAP) - GAP


def scale_for(size: tuple[int, int], percent: int, desktop_scale: float = 1.0) -> float:
    """How many of a window's pixels make one of the HUD's. It is never so many that the HUD would not fit."""
    suited = min(4 * side // usual for side, usual in zip(size, _USUAL_SIZE, strict=True)) / 4
    wanted = desktop_scale * percent / 100 if percent else max(suited, desktop_scale)
    return max(min(wanted, size[0] / LEAST_SIZE[0], size[1] / LEAST_SIZE[1]), 1.0)


def health_ink(fraction: float) -> Ink:
    return GOOD if fraction >= 2 / 3 else GOLD if fraction >= 1 / 3 else BAD
