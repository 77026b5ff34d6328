"""The page on which a person chooses how hard a shipped game of waves is, and sees their best scores."""

from functools import partial

from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.menu.pages import Page, Starts, start_line
from rts.client.menu.previews import Previews, blurb
from rts.client.saves.best_scores import best_score
from rts.content.files import shipped_scenes
from rts.modes.mission import DIFFICULTIES

_NOTES = {
    "easy": "Smaller waves, for a first game.",
    "normal": "It takes a plan.",
    "hard": "Larger waves, and no room for waste.",
}
_WIDTH = 300
_HEIGHT = 76


class DifficultyPage(Page):
    def __init__(self, scene: str, previews: Previews, starts: Starts) -> None:
        self._scene = scene
        self._path = shipped_scenes()[scene]
        self._blurb = blurb(self._path)
        self._previews = previews
        self._starts = starts
        self._best = {name: best_score(scene, factor) for name, factor in DIFFICULTIES.items()}
        self._chosen = "normal"

    def key(self, name: str) -> None:
        if name == "ENTER":
            self._start()
        names = list(DIFFICULTIES)
        self._chosen = names[(names.index(self._chosen) + (name == "RIGHT") - (name == "LEFT")) % len(names)]

    def draw(self, paint: Painter, room: Rect) -> None:
        frame = Rect(room.left + _WIDTH + 20, room.bottom + 76, room.width - _WIDTH - 20, room.height - 76)
        widgets.well(paint, frame)
        self._previews.draw(paint, frame.inset(2), self._path, 0, {})
        top = room.top
        for line in text_layout.wrapped(self._blurb, _WIDTH, 15):
            paint.text(line, room.left, top - 10, size=15)
            top -= 22
        for index, name in enumerate(DIFFICULTIES):
            tile = Rect(room.left, top - 10 - (index + 1) * (_HEIGHT + 8), _WIDTH, _HEIGHT)
            widgets.tile(paint, tile, is_on=name == self._chosen)
            paint.text(name.capitalize(), tile.left + 14, tile.top - 24, theme.GOLD, 18, bold=True)
            paint.text(_NOTES[name], tile.left + 14, tile.bottom + 20, size=13)
            if (best := self._best[name]) is not None:
                paint.text(f"Best: {best:,.0f}", tile.right - 14, tile.top - 24, theme.CYAN, bold=True, align="right")
            paint.spot(tile, name, partial(setattr, self, "_chosen", name))
        start_line(paint, room, "The left and right keys choose the difficulty.", self._start)

    def _start(self) -> None:
        self._starts.scene(self._scene, None, {"difficulty": self._chosen})
