"""A match being played in the window: its clock, whose eyes and hands it has, and which dialog is open."""

from typing import Literal

import numpy as np

from rts.api.errors import ScriptError
from rts.client.battlefield.picture import Battlefield, FogArrays
from rts.client.camera import Camera
from rts.client.control.choice import Choice
from rts.client.control.command import Command
from rts.client.control.notices import Notices
from rts.client.pace import Pace
from rts.match.frame import backdrop_of, frame_of
from rts.match.game import Game
from rts.modes.victory import standing_teams

Dialog = Literal["menu", "help", "error", "end"]

_BASE_REACH = 14.0  # fields this near the start belong in the first picture
_CROWD, _CROWD_ZOOM = 300, 15.0  # with this many bodies, the camera starts further out


class Session:
    """`seat` is the player at the controls. For a spectator, it and `command` are None. A dialog stops the clock."""

    def __init__(self, game: Game, viewport: tuple[int, int], inset: int) -> None:
        self.game, self.pace, self.notices = game, Pace(), Notices()
        self.camera = Camera(game.map_size, viewport, inset=inset)
        self.field = Battlefield(backdrop_of(game.world), frame_of(game.world), None, None)
        self.dialog: Dialog | None = None
        self.error = ""
        self.humans = [game.players.index(name) for name in game.world.humans]
        self.last_seat = next(iter(self.humans), None)
        self._seats: dict[int | None, tuple[Choice, Command | None]] = {}
        self._errors_seen: set[str] = set()
        self._beaten: set[int] = set()
        self._standing = set(standing_teams(game.world).tolist())
        self.sit(self.last_seat)
        if len(self.field.shown.handle) > _CROWD:
            self.camera.zoom_by(_CROWD_ZOOM / self.camera.zoom)
        self.go_home()

    def sit(self, seat: int | None) -> None:
        """Take a seat, with the selection and the groups that it had."""
        if seat not in self._seats:
            choice = Choice(self.field, seat)
            command = None if seat is None else Command(self.game.view(self.game.players[seat]), choice, self.notices)
            self._seats[seat] = choice, command
        self.seat, (self.choice, self.command) = seat, self._seats[seat]
        self.last_seat = self.last_seat if seat is None else seat
        self.notices.showing, self.notices.last_alert = [], None
        team = None if seat is None else self.field.backdrop.seats[seat].team
        self.field.cut(frame_of(self.game.world), team, self._fog())

    def next_seat(self) -> None:
        seats = [seat for seat in self.humans if seat not in self._beaten]
        if not self.game.outcome and (others := [seat for seat in seats if seat != self.seat]):
            self.sit(next((seat for seat in others if self.seat is not None and seat > self.seat), others[0]))
            self.go_home()
            self.notices.post(f"You are now {self.game.players[self.last_seat or 0]}")

    def go_home(self) -> None:
        """Look at the player's base. A spectator looks at the first seat's."""
        shown, seats = self.field.shown, self.field.backdrop.seats
        if seats:
            start = np.array(seats[self.seat or 0].start)
            is_field = self.field.looks.amount[shown.kind] > 0
            fields = shown.position[is_field & (np.hypot(*(shown.position - start).T) < _BASE_REACH)]
            self.camera.look_at(0.7 * start + 0.3 * fields.mean(axis=0) if len(fields) else start)

    def update(self, seconds: float) -> None:
        """Let real time pass."""
        self.notices.age(seconds)
        if self.game.outcome:
            self.pace.coast(seconds)
        elif not self.dialog:
            self.pace.run(seconds, self._step)
        self.choice.prune()
        if self.command:
            self.command.update(seconds)

    def refresh(self) -> None:
        """Show what an order has changed, without waiting for a tick."""
        self.field.advance(frame_of(self.game.world), (), self._fog())

    def close_dialog(self) -> None:
        """Who is out of the match goes on as a spectator."""
        closed, self.dialog = self.dialog, None
        if closed == "end" and self.seat is not None:
            self.sit(None)
        elif closed == "error":
            self._judge()

    def _step(self) -> bool:
        """Play a tick, and return whether the next may follow."""
        try:
            self.game.step()
        except ScriptError as error:
            self._report(str(error))
        world = self.game.world
        self.field.advance(frame_of(world), world.past_events, self._fog())
        if self.command:
            self.notices.listen(self.command.view, world.catalog, self.field.minimap)
        if not self.dialog:
            self._judge()
        return not self.dialog

    def _report(self, message: str) -> None:
        """A fault that comes back every tick pauses only the first time, or the match could never go on."""
        place = message.partition(" at tick ")[0]
        if place in self._errors_seen:
            self.notices.post(f"A script is still failing: {place.rpartition(', in ')[2]}", "refusal")
        else:
            self._errors_seen.add(place)
            self.error, self.dialog = message, "error"

    def _judge(self) -> None:
        world = self.game.world
        if world.outcome:
            self.dialog = "end"
        elif world.scene.keys.victory != "none" and len(world.teams) > 1:
            standing = set(standing_teams(world).tolist())
            self._standing |= standing
            if self.seat is not None and self.field.team in self._standing - standing:
                self._beaten.add(self.seat)
                self.dialog = "end"

    def _fog(self) -> FogArrays:
        if self.command and self.field.backdrop.fog:
            return self.command.view.visible, self.command.view.explored
        return None
