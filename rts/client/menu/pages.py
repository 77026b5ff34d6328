"""What the main menu shows beside its buttons. A page is a class with `draw`, and perhaps `key`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from rts.client.art.palette import PLAYER_COLOURS
from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.dialogs import BUTTON_HEIGHT, file_row
from rts.client.hud.painter import Painter
from rts.client.hud.settings_page import settings_page
from rts.client.hud.theme import Rect
from rts.client.menu.previews import Previews, blurb
from rts.client.menu.skirmish import Skirmish
from rts.client.network.connection import Connection
from rts.client.saves.save_folder import Entry
from rts.client.saves.summaries import summary_of
from rts.client.settings import Settings
from rts.content.ai_config import HUMAN
from rts.content.files import shipped_scenes

T = TypeVar("T")

_ROW = 33
_CARD = (216, 212)


class Starts(NamedTuple):
    """Callbacks that leave the menu. Given no seed, `scene` picks one at random."""

    scene: Callable[[str, int | None, Mapping[str, object]], object]
    save: Callable[[Path], object]
    replay: Callable[[Path], object]
    quit: Callable[[], object]
    connect: Callable[[Callable[[], Connection]], object]


class Page:
    def draw(self, paint: Painter, room: Rect) -> None:
        raise NotImplementedError

    def key(self, name: str) -> None:
        pass

    def type(self, letters: str) -> None:
        pass


class SkirmishPage(Page):
    def __init__(self, skirmish: Skirmish, previews: Previews, starts: Starts) -> None:
        self._skirmish = skirmish
        self._previews = previews
        self._starts = starts

    def key(self, name: str) -> None:
        if name == "ENTER":
            self._start()
        self._skirmish.type(name)

    def draw(self, paint: Painter, room: Rect) -> None:
        plan = self._skirmish
        side = min(room.width - 484, room.height - 76)
        frame = Rect(room.right - side, room.top - side, side, side)
        seed = int(plan.seed or 0)
        widgets.well(paint, frame)
        self._previews.draw(paint, frame.inset(2), shipped_scenes()["skirmish"], seed, plan.overrides())
        if not plan.seed:
            note = "The seed decides who starts where."
            paint.text(note, frame.middle[0], frame.bottom - 14, theme.FAINT, 12, align="centre")

        def field(line: float, name: str, width: int = 368) -> Rect:
            rect = Rect(room.left + 96, room.top - 28 - line * _ROW, width, 28)
            paint.text(name, room.left + 14 * (line > 3), rect.middle[1], bold=True)
            return rect

        widgets.stepper(paint, field(0, "Map"), "map", plan.map, plan.maps, plan.choose_map)
        counts = range(2, plan.most + 1)
        widgets.stepper(paint, field(1, "Players"), "players", plan.count, counts, partial(setattr, plan, "count"))
        widgets.well(paint, rect := field(2, "Seed"))
        ink = theme.GOLD if plan.seed else theme.FAINT
        paint.text(plan.seed or "Random, or type a number", *rect.middle, ink, align="centre")
        for line, seat in enumerate(plan.seats):
            rect = field(line + 3.5, seat.name.capitalize(), 124)
            paint.fill(Rect(room.left, rect.bottom + 6, 7, 16), PLAYER_COLOURS[seat.name])
            choose = partial(setattr, seat, "commander")
            widgets.stepper(paint, rect, seat.name, seat.commander, plan.commanders, choose, _who)
            rect = rect._replace(left=rect.right + 6, width=118)
            choose = partial(setattr, seat, "faction")
            factions = list(plan.factions)
            widgets.stepper(paint, rect, f"{seat.name} faction", seat.faction, factions, choose, plan.faction_title)
            rect = rect._replace(left=rect.right + 6, width=114)
            choose = partial(setattr, seat, "team")
            teams = range(1, max(plan.count, seat.team) + 1)
            widgets.stepper(paint, rect, f"{seat.name} team", seat.team, teams, choose, "Team {}".format)
        start_line(
            paint, room, plan.objection or "Destroy every enemy building.", self._start, is_on=not plan.objection
        )

    def _start(self) -> None:
        plan = self._skirmish
        if not plan.objection:
            self._starts.scene("skirmish", int(plan.seed) if plan.seed else None, plan.overrides())


class _Paged(Page):
    def __init__(self) -> None:
        self._pages = widgets.Pages()

    def _in_view(self, paint: Painter, room: Rect, things: Sequence[T], most: int) -> Sequence[T]:
        return self._pages.in_view(paint, Rect(room.right - 200, room.bottom - 8, 200, 28), things, most)


class ScenesPage(_Paged):
    def __init__(self, previews: Previews, starts: Starts) -> None:
        super().__init__()
        self._previews = previews
        self._starts = starts
        self._scenes = [(name, path, blurb(path)) for name, path in shipped_scenes().items()]

    def draw(self, paint: Painter, room: Rect) -> None:
        columns, rows = max(int(room.width // _CARD[0]), 1), max(int((room.height - 24) // _CARD[1]), 1)
        width, height = (room.width + 8) // columns, (room.height - 24) // rows
        for index, (name, path, words) in enumerate(self._in_view(paint, room, self._scenes, columns * rows)):
            row, column = divmod(index, columns)
            card = Rect(room.left + column * width, room.top - (row + 1) * height + 8, width - 8, height - 8)
            scene_card(paint, card, self._previews, path, words)
            paint.spot(card, name, partial(self._starts.scene, name, None, {}))


class FilesPage(_Paged):
    def __init__(self, entries: list[Entry], choose: Callable[[Path], object], if_none: str) -> None:
        super().__init__()
        self._entries = entries
        self._choose = choose
        self._if_none = if_none

    def key(self, name: str) -> None:
        if name == "ENTER" and self._entries:
            self._choose(self._entries[0].path)

    def draw(self, paint: Painter, room: Rect) -> None:
        if not self._entries:
            paint.text(self._if_none, *room.middle, theme.FAINT, 15, align="centre")
        for index, entry in enumerate(self._in_view(paint, room, self._entries, max(int(room.height // 38) - 1, 1))):
            rect = Rect(room.left, room.top - 38 * index - 32, room.width, 32)
            file_row(paint, rect, entry, self._details(entry), f"file {index}", self._choose)

    def _details(self, entry: Entry) -> Sequence[str]:
        return [entry.detail]


class ReplaysPage(FilesPage):
    def _details(self, entry: Entry) -> Sequence[str]:
        return summary_of(entry)


class SandboxPage(FilesPage):
    def __init__(self, entries: list[Entry], starts: Starts) -> None:
        super().__init__(
            entries, lambda path: starts.scene(str(path), None, {}), "The scenes that you save will be here."
        )
        self._start = partial(starts.scene, "sandbox", None, {})

    def key(self, name: str) -> None:
        if name == "ENTER":
            self._start()

    def draw(self, paint: Painter, room: Rect) -> None:
        words = "Place units, paint the map, and tune minds as they fight."
        start_line(paint, room._replace(bottom=room.top - BUTTON_HEIGHT - 6), words, self._start, "New sandbox")
        super().draw(paint, room._replace(height=room.height - 60))


class SettingsPage(Page):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def draw(self, paint: Painter, room: Rect) -> None:
        settings_page(paint, room, self._settings)


def scene_card(paint: Painter, card: Rect, previews: Previews, path: Path, words: str, record: str = "") -> None:
    """A scene's map, with its title, any best score and some words under that."""
    widgets.tile(paint, card)
    widgets.well(paint, frame := card.inset(7)._replace(bottom=card.bottom + 78, height=card.height - 85))
    title = previews.draw(paint, frame.inset(1), path, 0, {})
    paint.text(title, frame.left, frame.bottom - 15, theme.GOLD, 16, bold=True, room=frame.width)
    if record:
        widgets.label(paint, record, frame.middle[0], frame.bottom + 15, theme.CYAN, 12)
    for line, text in enumerate(text_layout.wrapped(words, frame.width, 12)[:3]):
        paint.text(text, frame.left, frame.bottom - 35 - 15 * line, size=12)


def start_line(
    paint: Painter, room: Rect, words: str, start: Callable[[], object], label: str = "Start", *, is_on: bool = True
) -> None:
    """Along the bottom of a room: a sentence, and the button that Enter presses."""
    button = Rect(room.right - 220, room.bottom, 220, BUTTON_HEIGHT + 6)
    widgets.button(paint, button, f"{label} (Enter)", start, is_on=is_on)
    paint.text(words, room.left, button.middle[1], theme.GOLD)


def _who(commander: str) -> str:
    return "You" if commander == HUMAN else commander.capitalize()
