"""What the host and a guest have in common: the match, the lobby, the chat, and what a player can ask for.

The match changes only in `_play`, by turns that are the same for everyone. A command that the local player gives is
answered at once as the match stands, and is then sent to the host, which puts it in a turn.
"""

from abc import ABC, abstractmethod
from collections import deque
from pathlib import Path

from rts.api.errors import ScriptError
from rts.content.importing import ScriptFile
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.match.reloading import change_seats
from rts.net import limits, orders
from rts.net import messages as m
from rts.net.limits import TokenBucket
from rts.net.link import Clock
from rts.sim.core import commands
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.result import YES, CommandResult

UPDATE_BUDGET = 0.03  # seconds of ticks in one update, so that messages and frames are not kept waiting
MAX_IDLE = 0.05  # seconds between updates, at most
_OWN_SHARE = 0.5  # of each limit, which leaves room for messages that the network bunches together
_CHAT_LINES = 200


class Listener:
    """Hears what happens to a peer's match. The window and the command line each have one."""

    def check_scripts(self, scripts: list[ScriptFile]) -> None:
        """A guest has learnt which scripts the match uses, and is not yet ready. A ContentError makes it leave."""

    def think(self) -> None:
        """A tick is about to be played, and its orders have been given."""

    def after_tick(self) -> None:
        pass

    def switch_game(self, game: Game) -> None:
        """Another `Game` has taken the last one's place, and its recording, after a change of seats or a repair."""

    def refused(self, reason: str) -> None:
        """An order of this player's could not be carried out when its tick came."""

    def script_failed(self, message: str) -> None:
        """A script of the scene has failed, in a place where it had not before. The match goes on."""

    def desync(self, report: str) -> None:
        """A guest's match differed from the host's, and has been repaired. The host and that guest hear of it."""

    def finish_replay(self) -> Path | None:
        """The match is over. Close its recording, and return the file if there is one."""
        return None


class Peer(ABC):
    """Call `update` often: in each frame, or whenever a packet comes or `idle_seconds` have passed."""

    def __init__(self, clock: Clock) -> None:
        self.listener = Listener()
        self.name = ""
        self.lobby: m.Lobby | None = None
        self.status = m.Status()
        self.chat: deque[tuple[float, m.Chat]] = deque(maxlen=_CHAT_LINES)
        """Each line, and when it came."""
        self.game: Game | None = None
        """None in the lobby. The object is replaced now and then; see `Listener.switch_game`."""
        self.blend = 1.0
        """How far the picture has got from the tick before, at 0, to the latest one, at 1."""
        self.pending: deque[m.Order] = deque()
        """This player's orders that have not taken effect yet."""
        self.is_finished = False
        """The match has been played to its end."""
        self.is_closed = False
        """Nothing more will happen."""
        self.error = ""
        """Why it closed before the match was finished."""
        self.clock = clock
        self._updated_at = clock()
        self._order_number = 0
        self._orders = TokenBucket(limits.ORDERS, self._updated_at, _OWN_SHARE)
        self._requests = TokenBucket(limits.REQUESTS, self._updated_at, _OWN_SHARE)
        self._script_errors: set[str] = set()

    @property
    def me(self) -> m.Person | None:
        return next((person for person in self.lobby.people if person.name == self.name), None) if self.lobby else None

    @property
    def seat(self) -> str | None:
        """None for a spectator."""
        return self.me.seat if self.me else None

    @property
    def tick_rate(self) -> float:
        """Ticks a second."""
        return TICK_RATE * self.status.speed

    @property
    def stall_message(self) -> str:
        """Why the match is standing still, if it is."""
        if self.is_finished or self.is_closed:
            return ""
        if self.status.paused_by:
            return f"Paused by {self.status.paused_by}"
        return f"Waiting for {', '.join(self.status.waiting_for)}" if self.status.waiting_for else ""

    @property
    @abstractmethod
    def idle_seconds(self) -> float:
        """How long `update` has nothing to do, unless a packet comes."""

    def update(self) -> None:
        now = self.clock()
        seconds = now - self._updated_at
        self._updated_at = now
        if not self.is_closed:
            self._update(now, seconds)

    @abstractmethod
    def leave(self) -> None: ...

    def say(self, text: str, *, to_allies: bool = False) -> None:
        if line := m.printable(text)[: limits.MAX_CHAT_LENGTH]:
            self._request(m.Say(text=line, to_allies=to_allies))

    def set_ready(self, is_ready: bool) -> None:
        self._request(m.Ready(is_ready=is_ready))

    def sit(self, seat: str | None) -> None:
        self._request(m.Sit(seat=seat))

    def choose(self, seat: str | None, key: str, value: str) -> None:
        self._request(m.Choose(seat=seat, key=key, value=value))

    def pause(self, is_paused: bool) -> None:
        self._request(m.Pause(is_paused=is_paused))

    def set_speed(self, speed: float) -> None:
        self._request(m.Speed(speed=speed))

    def give(self, record: CommandRecord) -> CommandResult:
        """Send a command of this player's, unless the match as it stands would refuse it."""
        assert self.game
        return commands.check(self.game.world, record) and self.send_order(record)

    def send_order(self, record: CommandRecord) -> CommandResult:
        assert self.game
        world = self.game.world
        if self.is_finished or self.is_closed:
            return CommandResult("The match has stopped")
        if self.seat is None or record.issuer.player != self.game.players.index(self.seat):
            return CommandResult("That is not your seat")
        if self.seat not in world.humans:
            return CommandResult("Your stand-in is playing until you have caught up")
        if orders.is_for_nobody(record.arguments):
            return YES
        try:
            order = orders.as_order(record, self._order_number + 1, world.tick + self.status.delay)
            orders.as_record(world, self.game.players.index(self.seat), order)
        except ValueError:
            return CommandResult("That order cannot be sent over the network")
        packet = m.encode(order)
        if len(packet.encode()) > limits.MAX_BYTES_FROM_GUEST:
            return CommandResult("That is too many units for one order")
        if not self._orders.take(self._rate_limit_time, limits.order_cost(packet)):
            return CommandResult("That is too many orders at once")
        self._order_number += 1
        self.pending.append(order)
        self._send_to_host(order)
        return YES

    @abstractmethod
    def _update(self, now: float, seconds: float) -> None: ...

    @abstractmethod
    def _send_to_host(self, message: m.Message) -> None: ...

    @property
    def _rate_limit_time(self) -> float:
        """Rate limits refill with real time and with the match's, since a faster match has more to send."""
        return self.clock() + (self.game.time if self.game else 0.0)

    def _request(self, message: m.Message) -> None:
        if self._requests.take(self.clock()):
            self._send_to_host(message)

    def _apply(self, message: m.Message) -> None:
        match message:
            case m.Lobby():
                self.lobby = message
            case m.Status():
                self.status = message
            case m.Chat():
                self.chat.append((self.clock(), message))

    def _set_game(self, game: Game) -> None:
        old = self.game
        self.game = game
        game.world.send_command = self.give
        if old:
            if old.recorder:
                old.recorder.switch_game(game)
            self.listener.switch_game(game)

    def _play(self, turn: m.Turn) -> None:
        assert self.game
        if turn.humans is not None:
            self._set_game(change_seats(self.game, turn.humans))
        game = self.game
        for entry in turn.orders:
            answer = orders.carry_out(game.world, orders.as_record(game.world, entry.seat, entry.order))
            if game.players[entry.seat] == self.seat:
                while self.pending and self.pending[0].number <= entry.order.number:
                    self.pending.popleft()
                if not answer:
                    self.listener.refused(answer.reason)
        self.listener.think()
        try:
            game.step()
        except ScriptError as error:  # it fails alike everywhere, and the tick has been finished without it
            if error.place not in self._script_errors:
                self._script_errors.add(error.place)
                self.listener.script_failed(" ".join(str(error).splitlines()))
        self.listener.after_tick()
