"""The main menu. It opens on the main games, where Enter alone begins a skirmish."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rts.client.camera import Camera
from rts.client.control.notices import Notices
from rts.client.hud import dialogs, messages, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Layout, Rect
from rts.client.input_state import InputState
from rts.client.menu.difficulty import DifficultyPage
from rts.client.menu.games import GamesPage
from rts.client.menu.heroes import DungeonPage, HeroesPage
from rts.client.menu.mods import ModsPage
from rts.client.menu.network import HostPage, JoinPage, name_field
from rts.client.menu.pages import (
    FilesPage,
    Page,
    ReplaysPage,
    SandboxPage,
    ScenesPage,
    SettingsPage,
    SkirmishPage,
    Starts,
)
from rts.client.menu.previews import Previews
from rts.client.menu.skirmish import Skirmish
from rts.client.render import Bodies
from rts.client.render.renderer import Renderer
from rts.client.render.terrain import Terrain
from rts.client.saves.save_folder import all_replays, all_saves, all_scenes
from rts.client.screen import Screen
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.files import shipped_maps
from rts.content.maps import read_map_file

_LARGEST, _SIDEBAR = (1240, 720), 220  # pixels
_NOBODY = Bodies(np.zeros((0, 2)), np.zeros((0, 2)), np.zeros(0), np.zeros(0, int), np.zeros(0, int))


class MenuScreen(Screen):
    """A window keeps one, so a skirmish stays as it was last set up."""

    def __init__(self, input_state: InputState, paint: Painter, starts: Starts) -> None:
        super().__init__(input_state, paint, Notices())
        ground = read_map_file(next(iter(shipped_maps().values())), SourceLocation(""), Diagnostics())
        assert ground
        self._scenery = Renderer(ground.tiles, heights=ground.heights)
        self._camera = Camera((ground.width, ground.height), (1, 1))
        self._scenery.set_fog(np.zeros_like(ground.open), np.ones_like(ground.open))
        self.previews = previews = Previews(Terrain(ground.tiles))
        played = Skirmish(is_watched=False)
        watched = Skirmish(is_watched=True)
        name = name_field()
        self._host_page = HostPage(name, starts)
        join_page = JoinPage(name, starts)
        self._pages: dict[str, Callable[[], Page]] = {
            "Play": lambda: GamesPage(previews, starts, self.open),
            "Skirmish": lambda: SkirmishPage(played, previews, starts),
            "Maze": lambda: DifficultyPage("maze", previews, starts),
            "Survival": lambda: DifficultyPage("survival", previews, starts),
            "Lanes": lambda: HeroesPage(starts),
            "Dungeon": lambda: DungeonPage(starts),
            "Host": self._host_page.refreshed,
            "Join": lambda: join_page,
            "Sandbox": lambda: SandboxPage(all_scenes(), starts),
            "Scenes": lambda: ScenesPage(previews, starts),
            "Mods": lambda: ModsPage(starts),
            "Watch AI against AI": lambda: SkirmishPage(watched, previews, starts),
            "Load": lambda: FilesPage(all_saves(), starts.save, "Nothing is saved yet."),
            "Replays": lambda: ReplaysPage(all_replays(), starts.replay, "Every match that you play will be here."),
            "Settings": lambda: SettingsPage(input_state.settings),
        }
        self._quit = starts.quit
        self.error = ""
        self.open("Play")

    def open(self, name: str) -> Page:
        self._page = self._pages[name]()
        self.name = name
        return self._page

    def offer_to_host_latest_save(self) -> None:
        self._host_page.choose_latest_save()
        self.open("Host")

    def show_error(self, message: str) -> None:
        self.error = message

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        self._layout = Layout(size, (1, 1))
        camera = self._camera
        camera.resize(size)
        camera.zoom_by(max(32, *np.divide(size, camera.map_size)) / camera.zoom)
        camera.look_at(np.divide(camera.map_size, 2))

    def update(self, seconds: float) -> None:
        self.notices.age(min(seconds, 1.0))

    def key(self, name: str) -> None:
        names = list(self._pages)
        if self.error:
            self.error = "" if name in ("ENTER", "ESCAPE") else self.error
        elif name in ("UP", "DOWN"):
            self.open(names[(names.index(self.name) + (1 if name == "DOWN" else -1)) % len(names)])
        else:
            self._page.key(name)

    def type(self, letters: str) -> None:
        if not self.error:
            self._page.type(letters)

    def draw_scenery(self) -> None:
        self._scenery.draw(self._camera, _NOBODY, 0.0)

    def draw(self) -> None:
        paint = self.paint
        window = self._layout.window
        paint.begin(self._size, None if self.error else self.input_state.pointer)
        self.draw_scenery()
        width, height = min(window.width - 48, _LARGEST[0]), min(window.height - 72, _LARGEST[1])
        whole = Rect((window.width - width) // 2, (window.height - height) // 2 - 12, width, height)
        self._sidebar(whole._replace(width=_SIDEBAR))
        widgets.panel(paint, panel := whole._replace(left=whole.left + _SIDEBAR + 20, width=width - _SIDEBAR - 20))
        paint.fill(Rect(panel.left, panel.top - 3, panel.width, 3), theme.CYAN)
        paint.text(self.name.upper(), panel.left + 24, panel.top - 32, theme.CYAN, 22, bold=True, shadow=True)
        self.previews.may_make = True
        self._page.draw(paint, panel.inset(24)._replace(height=height - 86))
        if self.error:
            dialogs.cover(paint, self._layout, self.input_state.pointer)
            heading = {"Host": "CANNOT HOST", "Join": "CANNOT JOIN"}.get(self.name, "CANNOT OPEN THAT")
            dialogs.error(paint, self._layout, heading, self.error, {"Close": partial(self.show_error, "")})
        margin = window._replace(bottom=whole.top, height=window.top - whole.top - 2)
        messages.notices_in_a_strip(paint, margin, self.notices)
        widgets.tooltip(paint, self._layout)
        paint.flush()

    def _sidebar(self, rect: Rect) -> None:
        paint = self.paint
        paint.text("RTS", rect.left, rect.top - 26, theme.GOLD, 60, bold=True, shadow=True)
        paint.text("SANDBOX", rect.left + 2, rect.top - 76, theme.TEXT, 36, bold=True, shadow=True)
        rows = [["Host", "Join"] if name == "Host" else [name] for name in self._pages if name != "Join"]
        step = min((rect.height - 210) // (len(rows) - 1), 48)  # in a low window, they close up above Quit
        for index, names in enumerate(rows):
            width = (rect.width + 6) // len(names)
            for column, name in enumerate(names):
                button = Rect(rect.left + column * width, rect.top - 160 - step * index, width - 6, step - 6)
                widgets.button(paint, button, name, partial(self.open, name), is_on=name == self.name)
        widgets.button(paint, rect._replace(height=44), "Quit", self._quit)
