"""What a live match and a replay have in common in the window: a picture, a camera, a clock and a selection."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from rts.client.battlefield.visible_units import FogArrays
from rts.client.battlefield.world_view import Battlefield
from rts.client.camera import Camera
from rts.client.control.notices import Notices
from rts.client.control.player_controller import PlayerController
from rts.client.control.selection import Selection
from rts.client.game_clock import GameClock
from rts.client.income import IncomeMeter
from rts.client.sound.cues import Sound, heard
from rts.client.wounds import Wounds
from rts.match.frame import Frame, MatchInfo
from rts.sim.vision import fog_filter
from rts.sim.vision.fog_filter import Record

Dialog = Literal["menu", "help", "error", "end", "load", "settings", "wave", "surrender", "gift"]
Guide = Callable[[float], object]

_BASE_REACH = 14.0  # fields this near the start belong in the first picture
_CROWD, _CROWD_ZOOM = 300, 15.0  # with this many bodies, the camera starts further out
_MOST_SOUNDS = 32


class MatchPresenter:
    """`seat` is the player whose fog is shown, or None for no fog. Orders need a `controller`. A dialog pauses."""

    def __init__(self, match_info: MatchInfo, frame: Frame, seed: int, viewport: tuple[int, int], inset: int) -> None:
        height, width = match_info.tiles.shape
        self.seed = seed
        self.game_clock = GameClock()
        self.notices = Notices()
        self.income = IncomeMeter()
        self.wounds = Wounds()
        self.camera = Camera((width, height), viewport, inset=inset)
        self.field = Battlefield(match_info, frame, None, None)
        self.seat: int | None = None
        self.selection = Selection(self.field, None)
        self.controller: PlayerController | None = None
        self._dialog: Dialog | None = None
        self._is_from_menu = False
        self.error = ""
        self.guide: Guide | None = None
        """It moves the camera each frame, until anything else does."""
        self._guided_to = self.camera.centre
        self.sounds: deque[Sound] = deque(maxlen=_MOST_SOUNDS)
        """The battlefield's sounds that the window has yet to play."""

    @property
    def dialog(self) -> Dialog | None:
        return self._dialog

    @dialog.setter
    def dialog(self, name: Dialog | None) -> None:
        self._is_from_menu = self._dialog == "menu"
        self._dialog = name

    @property
    def blend(self) -> float:
        """How far the picture has got from the frame before to the latest one."""
        return self.game_clock.blend

    def update(self, seconds: float) -> None:
        """Let real time pass."""
        self.notices.age(min(seconds, 1.0))  # one that was posted after a long load has yet to be read
        self.selection.prune()
        if (self.camera.centre != self._guided_to).any():
            self.guide = None
        if self.guide and not self.dialog:
            self.guide(seconds)
        self._guided_to = self.camera.centre

    def lead(self, guide: Guide | None) -> None:
        self.guide = guide
        self._guided_to = self.camera.centre

    def follow(self, handle: np.ndarray) -> None:
        """Go to a unit, and stay with it whenever it is shown."""

        def guide(seconds: float) -> None:
            for position in self.field.visible_units.position[self.field.visible_units.rows_of(handle)]:
                self.camera.glide_to(position, seconds)

        guide(math.inf)
        self.lead(guide)

    def refresh(self) -> None:
        """Show what an input has changed, without waiting for a tick."""

    def close_dialog(self) -> None:
        """A dialog that was opened from the menu returns to the menu, so the game stays paused."""
        self.dialog = "menu" if self._is_from_menu else None

    def go_home(self) -> None:
        self.camera.look_at(self.home_of(self.seat or 0))

    def home_of(self, seat: int) -> np.ndarray:
        """A point that shows a seat's base and its fields."""
        visible_units = self.field.visible_units
        seats = self.field.match_info.seats
        start = np.array(seats[seat].start if seats else self.camera.centre)
        is_field = self.field.visuals.amount[visible_units.kind] > 0
        fields = visible_units.position[is_field & (np.hypot(*(visible_units.position - start).T) < _BASE_REACH)]
        return 0.7 * start + 0.3 * fields.mean(axis=0) if len(fields) else start

    def _advance(self, frame: Frame, records: Sequence[Record], fog: FogArrays) -> list[Record]:
        """Go on to a frame. Show and sound the events that its team sees, and return those."""
        visible_units = fog_filter.events_to_show(records, self.field.team)
        self.wounds.note(visible_units, self.field.visible_units)
        self.field.advance(frame, visible_units, fog)
        self.notices.show_announcements(visible_units, self.field.minimap)
        self.notices.show_team_play(visible_units, self.field.match_info, self.seat, self.field.minimap)
        self.income.note(frame)
        self.sounds += heard(visible_units, self.field.visuals, self.camera)
        return visible_units

    def _set_opening_view(self) -> None:
        if len(self.field.visible_units.handle) > _CROWD:
            self.camera.zoom_by(_CROWD_ZOOM / self.camera.zoom)
        self.go_home()
