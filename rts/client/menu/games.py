"""The menu's first page: a picture for each of the main games, and the way back into the latest save."""

from collections.abc import Callable
from functools import partial

from rts.client.hud import theme, widgets
from rts.client.hud.dialogs import BUTTON_HEIGHT
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.menu.pages import Page, Starts, scene_card
from rts.client.menu.previews import Previews, blurb
from rts.client.saves.best_scores import best_score
from rts.client.saves.save_folder import all_saves
from rts.content.files import shipped_scenes
from rts.modes.mission import DIFFICULTIES

_GAMES = ("skirmish", "maze", "survival", "lanes", "dungeon", "sandbox")
_COLUMNS = 3
_ROWS = 2
_FOOTER = BUTTON_HEIGHT + 10


class GamesPage(Page):
    def __init__(self, previews: Previews, starts: Starts, open_page: Callable[[str], Page]) -> None:
        self._previews = previews
        self._starts = starts
        self._open_page = open_page
        scenes = shipped_scenes()
        self._games = [(name, scenes[name], blurb(scenes[name])) for name in _GAMES]
        self._records = {name: _record(name) for name in _GAMES}
        self._latest = next(iter(all_saves()), None)

    def key(self, name: str) -> None:
        """Enter starts a skirmish, and a digit begins its seed."""
        if name == "ENTER" or name.isdigit():
            self._open_page("Skirmish").key(name)

    def draw(self, paint: Painter, room: Rect) -> None:
        width = (room.width + 8) // _COLUMNS
        height = (room.height - _FOOTER + 8) // _ROWS
        for index, (name, path, words) in enumerate(self._games):
            row, column = divmod(index, _COLUMNS)
            card = Rect(room.left + column * width, room.top - (row + 1) * height + 8, width - 8, height - 8)
            scene_card(paint, card, self._previews, path, words, self._records[name])
            paint.spot(card, f"play {name}", partial(self._open_page, name.capitalize()))
        button = Rect(room.right - 220, room.bottom, 220, BUTTON_HEIGHT)
        paint.text("Enter starts a skirmish.", room.left, button.middle[1], theme.FAINT)
        if self._latest:
            tip = [("Load the latest save", theme.GOLD), (self._latest.detail, theme.TEXT)]
            widgets.button(paint, button, "Continue", partial(self._starts.save, self._latest.path), tip)


def _record(scene: str) -> str:
    """The best score at the hardest difficulty that has one, or nothing."""
    for name, factor in reversed(DIFFICULTIES.items()):
        if (best := best_score(scene, factor)) is not None:
            return f"Best on {name}: {best:,.0f}"
    return ""
