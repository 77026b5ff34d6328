"""A match being played in the window: its clock, whose eyes and hands it has, and which dialog is open."""

from rts.api.errors import ScriptError
from rts.client.battlefield.picture import FogArrays
from rts.client.chronicle import Chronicle
from rts.client.control.choice import Choice
from rts.client.control.command import Command
from rts.client.keeping.keeper import Keeper
from rts.client.keeping.shelf import Entry
from rts.client.showing import Showing
from rts.match.frame import backdrop_of, frame_of
from rts.match.game import Game
from rts.modes.victory import standing_teams

_NOT_LOST = "The match is not lost. A script that goes on failing in the same place will not pause it again."


class Session(Showing):
    """`seat` is the player at the controls. For a spectator, it and `command` are None."""

    def __init__(self, game: Game, keeper: Keeper, viewport: tuple[int, int], inset: int) -> None:
        super().__init__(backdrop_of(game.world), frame_of(game.world), game.seed, viewport, inset)
        self.game, self.keeper, self.chronicle = game, keeper, Chronicle(game)
        self.saves: list[Entry] = []
        """Those that the "load" dialog offers."""
        self.humans = [game.players.index(name) for name in game.world.humans]
        self.last_seat = next(iter(self.humans), None)
        self._seats: dict[int | None, tuple[Choice, Command | None]] = {}
        self._errors_seen: set[str] = set()
        self._beaten: set[int] = set()
        self._standing = set(standing_teams(game.world).tolist())
        self.sit(self.last_seat)
        self._frame_the_opening()
        self._judge()
        keeper.begin(game, self.notices.post)

    @property
    def is_decided(self) -> bool:
        """Whether no human has anything left to play for."""
        return bool(self.game.outcome) or self._beaten.issuperset(self.humans)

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

    def offer_saves(self) -> None:
        self.saves, self.dialog = self.keeper.shelf.saves(), "load"

    def update(self, seconds: float) -> None:
        if self.game.outcome:
            self.pace.coast(seconds)
        elif not self.dialog:
            self.pace.run(seconds, self._step)
        super().update(seconds)
        if self.command:
            self.command.update(seconds)

    def refresh(self) -> None:
        self.field.advance(frame_of(self.game.world), (), self._fog())

    def close_dialog(self) -> None:
        """Who is out of the match goes on as a spectator."""
        closed, self.dialog = self.dialog, None
        if closed == "end" and self.seat is not None:
            self.sit(None)
        elif closed in ("error", "load", "settings"):
            self._judge()

    def _step(self) -> bool:
        """Play a tick, and return whether the next may follow."""
        try:
            self.game.step()
        except ScriptError as error:
            self._report(str(error))
        self.keeper.after_tick()
        self.chronicle.after_tick()
        world = self.game.world
        self._advance(frame_of(world), world.past_events, self._fog())
        if self.command:
            self.notices.listen(self.command.view, world.catalog, self.field.minimap)
        if not self.dialog:
            self._judge()
        if self.dialog == "end":
            has_won = not self.command or self.command.view.team == self.game.winner
            self.notices.sounds.append("victory" if has_won else "defeat")
        return not self.dialog

    def _report(self, message: str) -> None:
        """A fault that comes back every tick pauses only the first time, or the match could never go on."""
        place = message.partition(" at tick ")[0]
        if place in self._errors_seen:
            self.notices.post(f"A script is still failing: {place.rpartition(', in ')[2]}", "refusal")
        else:
            self._errors_seen.add(place)
            self.error, self.dialog = f"{' '.join(message.splitlines())}\n{_NOT_LOST}", "error"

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
