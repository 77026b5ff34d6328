"""A match being played in the window: its clock, which player is in control, and which dialog is open.

An edit or a jump puts another `Game` in the place of `game`, so nothing else should keep hold of that.
"""

from collections.abc import Callable

import numpy as np

from rts.api.errors import ScriptError
from rts.client.battlefield.visible_units import FogArrays
from rts.client.control.lone_hero import awaits_lone_hero
from rts.client.control.player_controller import PlayerController
from rts.client.control.selection import Selection
from rts.client.control.workers import send_to_gather
from rts.client.hot_reload import HotReload
from rts.client.jumping import first_wave_on_offer, has_series_of_waves
from rts.client.match_presenter import MatchPresenter
from rts.client.saves.bookmark import Bookmark
from rts.client.saves.save_folder import Entry
from rts.client.saves.save_manager import SaveManager
from rts.content.diagnostics import ContentError
from rts.match.frame import frame_of, match_info_of
from rts.match.game import Game
from rts.match.reloading import jump_to_wave
from rts.modes.surrender import allies_fight_on, surrender
from rts.modes.victory import standing_teams
from rts.sim.core import public_handles
from rts.sim.core.authority import Authority
from rts.sim.orders.kinds import PLAYER_LAYER
from rts.sim.teams.forces import has_forces

_NOT_LOST = "The match is not lost. A script that goes on failing in the same place will not pause it again."
_LAST_GOOD = "The match goes on as it was. Mend the file and save it, and this goes away."
_APPLIED = "Your edit is applied"
_MOST_DIGITS = 3  # of a wave's number


class Session(MatchPresenter):
    """`seat` is the player at the controls. For a spectator, it and `controller` are None."""

    def __init__(self, game: Game, save_manager: SaveManager, viewport: tuple[int, int], inset: int) -> None:
        super().__init__(match_info_of(game.world), frame_of(game.world), game.seed, viewport, inset)
        self.game = game
        self.save_manager = save_manager
        self.hot_reload = HotReload(save_manager.watcher_for(game))
        self.before_tick: Callable[[], object] = bool
        self.after_reload: Callable[[], object] | None = None
        """It is called when an edit to the scene's files has been applied."""
        self.wanted_wave = 1
        """The one that the "wave" dialog offers."""
        self._typed = ""
        self.saves: list[Entry] = []
        """Those that the "load" dialog offers."""
        self.last_seat = next(iter(self.humans), None)
        self._seats: dict[int | None, tuple[Selection, PlayerController | None]] = {}
        self._errors_seen: set[str] = set()
        self._beaten: set[int] = set()
        self._has_units = False
        self._may_jump = False
        self._jump_judged_at: int | None = None  # a tick
        self._standing = self._standing_teams()
        self.set_local_player(self.last_seat)
        self._set_opening_view()
        self._judge()
        save_manager.begin(game, self.notices.post, self.bookmark)

    @property
    def humans(self) -> list[int]:
        return [self.game.players.index(name) for name in self.game.world.humans]

    @property
    def is_decided(self) -> bool:
        """Whether no human has anything left to play for."""
        return bool(self.game.outcome) or self._beaten.issuperset(self.humans)

    @property
    def team_fights_on(self) -> bool:
        """Whether the seat's allies are still in the match."""
        if self.seat is None or not allies_fight_on(self.game.world, self.seat):
            return False
        return self.game.world.scene.keys.victory == "none" or self.field.team in self._standing_teams()

    @property
    def may_surrender(self) -> bool:
        is_playing = self.seat is not None and self.seat not in self._beaten and not self.game.outcome
        return is_playing and not self.game.world.scene.keys.sandbox

    @property
    def may_jump(self) -> bool:
        """Whether to offer a jump to a wave. Once offered, it stays, as a jump can also go back."""
        if not self._may_jump and self._jump_judged_at != self.game.tick:
            self._jump_judged_at = self.game.tick
            self._may_jump = has_series_of_waves(self.game)
        return self._may_jump

    def bookmark(self) -> Bookmark:
        groups = {
            seat: {digit: handles.tolist() for digit, handles in selection.groups.items()}
            for seat, (selection, _) in self._seats.items()
            if seat is not None
        }
        return Bookmark(
            seat=self.seat,
            centre=tuple(self.camera.centre.tolist()),
            zoom=self.camera.zoom,
            paused=self.game_clock.paused,
            selected=self.selection.handles.tolist(),
            groups=groups,
            out=sorted(self._beaten),
        )

    def restore(self, bookmark: Bookmark) -> None:
        """Go on as the person was when the bookmark was made. Seats that are not theirs any more are passed over."""
        self._beaten |= set(bookmark.out) & set(self.humans)
        if bookmark.seat in self.humans:
            self.set_local_player(bookmark.seat)
        for seat in set(bookmark.groups) & set(self.humans):
            selection, _ = self._controls_of(seat)
            selection.groups = {
                digit: np.unique(np.array(group, np.int64)) for digit, group in bookmark.groups[seat].items()
            }
        self.selection.select(np.array(bookmark.selected, np.int64))
        self.selection.prune()
        self.camera.zoom_by(bookmark.zoom / self.camera.zoom)
        self.camera.look_at(bookmark.centre)
        self.game_clock.paused = bookmark.paused
        # So that the camera does not go to a lone hero.
        self._has_units = bool(self.controller and self.controller.view.units)

    def offer_surrender(self) -> None:
        self.dialog = "surrender"

    def surrender(self) -> None:
        assert self.seat is not None
        surrender(self.game.world, Authority(self.seat, PLAYER_LAYER), self.seat)
        self._beaten.add(self.seat)
        self.save_manager.after_surrender()
        self.refresh()
        self.dialog = "end"
        self.notices.sounds.append("defeat")

    def set_local_player(self, seat: int | None) -> None:
        """Take a seat, with the selection and the groups that it had."""
        self.seat = seat
        self.selection, self.controller = self._controls_of(seat)
        self.last_seat = self.last_seat if seat is None else seat
        self.notices.forget()
        team = None if seat is None else self.field.match_info.seats[seat].team
        self.field.cut(frame_of(self.game.world), team, self._fog())

    def next_seat(self) -> None:
        seats = [seat for seat in self.humans if seat not in self._beaten]
        if not self.game.outcome and (others := [seat for seat in seats if seat != self.seat]):
            self.set_local_player(
                next((seat for seat in others if self.seat is not None and seat > self.seat), others[0])
            )
            self.go_home()
            self.notices.post(f"You are now {self.game.players[self.last_seat or 0]}")

    def offer_saves(self) -> None:
        self.saves = self.save_manager.save_folder.saves()
        self.dialog = "load"

    def offer_waves(self) -> None:
        self.want_wave(self.game.waves.number + 1)
        self.dialog = "wave"

    def want_wave(self, number: int) -> None:
        self.wanted_wave = max(number, first_wave_on_offer(self.game))
        self._typed = ""

    def type_wave(self, key: str) -> None:
        """The first digit takes the place of the number that was offered."""
        self._typed = str(self.wanted_wave)[:-1] if key == "BACKSPACE" else (self._typed + key)[:_MOST_DIGITS]
        self.wanted_wave = max(int(self._typed or 1), 1)

    def jump(self) -> None:
        """Go to the wave that is wanted. For one that has begun the match starts again, with other units."""
        number = self.wanted_wave
        self.dialog = None
        starts_again = number <= self.game.waves.number
        try:
            self.switch_game(jump_to_wave(self.game, number))
        except ContentError as error:
            reasons = (problem if problem.key else problem.message for problem in error.problems)
            self.error = "\n".join(f"Cannot jump: {reason}" for reason in reasons)
            self.dialog = "error"
            return
        except ScriptError as error:
            self.error = str(error)
            self.dialog = "error"
            return
        if starts_again:
            send_to_gather(self.game)
            self._seats.clear()
            self._beaten.clear()
            self.set_local_player(self.last_seat)
        self.notices.post(f"Jumped to wave {number}")

    def go_back_to(self, game: Game) -> None:
        """Pause at an earlier moment. The replay so far is finished, and another begins."""
        self.save_manager.record(game)
        self.switch_game(game)
        self._beaten.clear()
        self.notices.forget()
        self._standing = self._standing_teams()
        self.game_clock.paused = True
        self.game_clock.blend = 1.0
        if self.seat is None and self.humans:  # they had lost, and were watching
            self.set_local_player(self.last_seat)

    def step(self) -> None:
        """Pause, and play one tick."""
        self.game_clock.paused = True
        self.game_clock.blend = 1.0
        if not self.game.outcome:
            self._step()

    def switch_game(self, game: Game) -> None:
        """The camera, the selections, the groups, the speed and the charts stay."""
        is_cut = game.tick != self.game.tick
        self.game = game
        self.save_manager.switch_game(game)
        for _, controller in self._seats.values():
            if controller:
                controller.view = game.view(controller.view.name)
                controller.set_mode()
        self.field.set_scene(match_info_of(game.world))
        if is_cut:
            self.field.cut(frame_of(game.world), self.field.team, self._fog())
        self.refresh()

    def show_fault(self) -> None:
        self.notices.withdraw(_APPLIED)
        self.error = f"{self.hot_reload.fault}\n{_LAST_GOOD}"
        self.dialog = "error"

    def update(self, seconds: float) -> None:
        if not self.game.outcome and self.hot_reload.is_due(seconds):
            self._apply_edit()
        if self.game.outcome:
            self.game_clock.coast(seconds)
        elif not self.dialog:
            self.game_clock.run(seconds, self._step)
        super().update(seconds)
        if self.controller:
            self.controller.update(seconds)

    def refresh(self) -> None:
        self.field.advance(frame_of(self.game.world), (), self._fog())

    def close_dialog(self) -> None:
        """A player who is out becomes a spectator, with their team's fog for as long as the team fights on."""
        closed = self.dialog
        super().close_dialog()
        if closed == "end" and self.seat is not None and (self.game.outcome or not self.team_fights_on):
            self.set_local_player(None)
        elif closed in ("error", "load", "settings", "wave"):
            self._judge()

    def _controls_of(self, seat: int | None) -> tuple[Selection, PlayerController | None]:
        if seat not in self._seats:
            selection = Selection(self.field, seat)
            controller = (
                None
                if seat is None
                else PlayerController(self.game.view(self.game.players[seat]), selection, self.notices)
            )
            self._seats[seat] = selection, controller
        return self._seats[seat]

    def _apply_edit(self) -> None:
        if not (edited := self.hot_reload.applied_to(self.game)):
            self.show_fault()
            return
        self.switch_game(edited)
        if self.after_reload:
            self.after_reload()
        self._errors_seen.clear()
        self._may_jump = False
        self._jump_judged_at = None
        if self.dialog == "error":
            self.close_dialog()
        self.notices.post(_APPLIED)

    def _step(self) -> bool:
        """Play a tick, and return whether the next may follow."""
        self.before_tick()
        try:
            self.game.step()
        except ScriptError as error:
            self._report(error)
        self._show_tick()
        if not self.dialog:
            self._judge()
        if self.dialog == "end":
            self._sound_the_result()
        return not self.dialog

    def _show_tick(self) -> None:
        self.save_manager.after_tick()
        world = self.game.world
        records = [public_handles.in_event(world, record) for record in world.past_events]
        for record in self._advance(frame_of(world), records, self._fog()):
            if record["kind"] == "ping" and record["look"]:
                self.camera.look_at(record["position"][0])
        if self.controller:
            self.notices.show_alerts(self.controller.view, world.catalog, self.field.minimap)
            self._greet_a_lone_hero(self.controller)

    def _sound_the_result(self) -> None:
        has_won = not self.controller or self.controller.view.team == self.game.winner
        self.notices.sounds.append("victory" if has_won else "defeat")

    def _greet_a_lone_hero(self, controller: PlayerController) -> None:
        """A player who has nothing else finds their hero selected, and in view, whenever it takes the field."""
        had_units = self._has_units
        self._has_units = bool(controller.view.units) and not awaits_lone_hero(controller.view)
        if controller.has_lone_hero and not had_units:
            controller.select_hero()
            self.camera.look_at(controller.units.position[0])
            self.lead(self.guide)  # a camera that was following it still is

    def _report(self, error: ScriptError) -> None:
        """A fault that comes back every tick pauses only the first time, or the match could never go on."""
        if error.place in self._errors_seen:
            self.notices.post(f"A script is still failing: {error.name}", "refusal")
        else:
            self._errors_seen.add(error.place)
            self.error = f"{' '.join(str(error).splitlines())}\n{_NOT_LOST}"
            self.dialog = "error"

    def _judge(self) -> None:
        world = self.game.world
        if world.outcome:
            self.dialog = "end"
        elif world.scene.keys.victory != "none" and len(world.teams) > 1:
            standing = self._standing_teams()
            self._standing |= standing
            if self.seat is not None and self.field.team in self._standing - standing:
                self._beaten.add(self.seat)
                self.dialog = "end"
            elif self.seat is not None:
                self._judge_seat(self.seat)

    def _judge_seat(self, seat: int) -> None:
        """A player who has lost everything is out while their team fights on, unless they are given more."""
        world = self.game.world
        if has_forces(world, seat):
            self._beaten.discard(seat)
        elif seat not in self._beaten and world.players.spawned[seat] and allies_fight_on(world, seat):
            self._beaten.add(seat)
            self.dialog = "end"

    def _standing_teams(self) -> set[int]:
        return set(standing_teams(self.game.world))

    def _fog(self) -> FogArrays:
        if self.controller and self.field.match_info.fog:
            return self.controller.view.visible, self.controller.view.explored
        return None
