"""A network match in the window. The peer plays the ticks, whatever dialog is open, and the session shows them."""

from pathlib import Path

from rts.client.control.workers import send_to_gather
from rts.client.game_clock import SPEEDS, GameClock
from rts.client.match_presenter import MatchPresenter
from rts.client.saves.desync_log import DesyncLog
from rts.client.saves.save_manager import SaveManager
from rts.client.session import Session
from rts.match.game import Game
from rts.modes.surrender import surrender
from rts.net.peer import Listener, Peer
from rts.sim.core.authority import Authority
from rts.sim.orders.kinds import PLAYER_LAYER


class SharedClock(GameClock):
    """It shows the match's pause and speed. Changing either asks the host."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.speeds = SPEEDS
        self.speed = peer.status.speed
        self.blend = 1.0
        self.kept = 1.0

    @property
    def paused(self) -> bool:
        return bool(self._peer.status.paused_by)

    @paused.setter
    def paused(self, is_paused: bool) -> None:
        self._peer.pause(is_paused)

    def change_speed(self, steps: int) -> None:
        if others := [speed for speed in self.speeds[::steps] if (speed - self.speed) * steps > 0]:
            self._peer.set_speed(others[0])


class NetworkSession(Session, Listener):
    def __init__(self, peer: Peer, save_manager: SaveManager, viewport: tuple[int, int], inset: int) -> None:
        assert peer.game
        self.peer = peer
        self.has_stopped = False
        """The match has stopped with no result, and has been saved if that was possible."""
        self.is_saved = False
        self._desyncs = DesyncLog()
        self._has_surrendered = False
        super().__init__(peer.game, save_manager, viewport, inset)
        self.game_clock = SharedClock(peer)
        peer.listener = self
        if peer.seat is not None and self.game.tick == 0:
            send_to_gather(self.game, [peer.seat])

    @property
    def humans(self) -> list[int]:
        """Only the seat of the person at this window."""
        return [] if self.peer.seat is None else [self.game.players.index(self.peer.seat)]

    @property
    def may_jump(self) -> bool:
        return False

    @property
    def may_surrender(self) -> bool:
        return super().may_surrender and not self.has_stopped

    def surrender(self) -> None:
        assert self.seat is not None
        answer = surrender(self.game.world, Authority(self.seat, PLAYER_LAYER), self.seat)
        self._has_surrendered = self.notices.report_result(answer)
        self.dialog = None
        if self._has_surrendered:
            self.peer.pause(False)  # or it would wait for the next tick

    def update(self, seconds: float) -> None:
        peer = self.peer
        peer.update()
        self.game_clock.speed = peer.status.speed
        if self.game.outcome:
            self.game_clock.coast(seconds)
        else:
            self.game_clock.blend = min(peer.blend, 1.0)
        if (peer.is_closed or peer.is_finished) and not (self.game.outcome or self.has_stopped):
            self.has_stopped = True
            self.is_saved = self.save_manager.save("saved")
            self.save_manager.end()
            self.dialog = "error"
        MatchPresenter.update(self, seconds)
        if self.controller:
            self.controller.update(seconds)

    def after_tick(self) -> None:
        self._show_tick()
        was_over = self.dialog == "end"
        if self._has_surrendered and not self.peer.pending:
            self._has_surrendered = False
            self._beaten.update(self.humans)
            self.dialog = "end"
        elif not was_over:
            self._judge()
        if self.dialog == "end" and not was_over:
            self._sound_the_result()

    def switch_game(self, game: Game) -> None:
        if self.game.outcome and not game.outcome:  # only this machine's match had ended, and it has been repaired
            self.dialog = None
            self.save_manager.record(game)
        super().switch_game(game)
        if game.outcome:
            self.dialog = "end"

    def refused(self, reason: str) -> None:
        self.notices.post(reason, "refusal")

    def script_failed(self, message: str) -> None:
        self.notices.post(message, "alert")

    def desync(self, report: str) -> None:
        self.notices.post(self._desyncs.add(self.game, report), "warning")

    def finish_replay(self) -> Path | None:
        self.save_manager.end()
        return self.save_manager.replay
