"""One who has joined. It plays the host's turns, checks its digests, and comes back by itself when its link is cut.

The host is not trusted either: its messages are checked, and its states pass the checks of a save.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from rts.api.errors import ScriptError
from rts.content import outputs
from rts.content.diagnostics import ContentError
from rts.content.importing import ScriptFile
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.match.storage import container
from rts.match.storage.scripts import StoredScript
from rts.net import desync, limits, states
from rts.net import messages as m
from rts.net.link import Clock, Link, NetworkError
from rts.net.peer import MAX_IDLE, UPDATE_BUDGET, Peer

_RETRY_EVERY = 0.3  # seconds
_RETRY_FOR = 30.0
_RETRY_REFUSED_FOR = 3.0  # nothing listens there any more, so the host has most likely gone
_MAX_SILENCE = 120.0  # the host's first match compiles the simulation
_NAME_HOST_AFTER = 0.7
_STALE_ORDER = 5 * TICK_RATE  # ticks after which an order that was lost is not sent again
_MAX_TURNS = 100_000  # that may wait to be played
_MAX_PER_UPDATE = 2000  # packets
_CATCH_UP = 0.05  # how much faster it plays with one turn waiting; that grows with the square of their number


class Guest(Peer):
    """`open_link` opens a link to the host, and the first connection is tried for `wait` seconds.

    One with no window plays each turn as it comes, and is always ready. One with a window evens out the turns'
    arrival.
    """

    def __init__(
        self,
        open_link: Callable[[], Link],
        clock: Clock,
        code: str,
        *,
        name: str = "",
        seat: str | None = None,
        spectates: bool = False,
        uses_stand_in: bool = False,
        has_window: bool = False,
        scripts: Sequence[ScriptFile] = (),
        wait: float = 0.0,
    ) -> None:
        super().__init__(clock)
        self._hello = m.Hello(
            version=m.version(),
            code=m.printable(code)[: limits.MAX_CODE_LENGTH],
            name=m.printable(name)[: limits.MAX_NAME_LENGTH],
            seat=seat and m.printable(seat)[: limits.MAX_CODE_LENGTH],
            spectates=spectates,
            uses_stand_in=uses_stand_in,
        )
        self._open_link = open_link
        self._has_window = has_window
        self._scripts = list(scripts)
        self._wait = wait
        self._turns: deque[m.Turn] = deque()
        self._is_admitted = False  # on this link
        self._wants_state = False  # on this link, it has yet to have one
        self._is_desynced = False  # it has asked for a repair
        self._desynced_at = 0  # the tick whose digest last differed
        self._repair: Game | None = None  # the host's match, for when this one reaches its tick
        self._acked_tick: int | None = None  # the last tick that the host was told of
        self._replay: bytes | None = None
        self._orders_taken = 0  # as the last welcome said
        self._lost_at = self._heard_at = self._turn_at = self._retry_at = clock()
        self._link: Link | None = self._connect()

    @property
    def stall_message(self) -> str:
        if self.is_finished or self.is_closed or not self.lobby:
            return ""
        if not self._is_admitted:
            return "The connection is lost. Trying again..."
        if self.game and not super().stall_message and self.clock() > self._turn_at + _NAME_HOST_AFTER:
            return f"Waiting for {next((one.name for one in self.lobby.people if one.is_host), 'the host')}"
        return super().stall_message

    @property
    def idle_seconds(self) -> float:
        is_loaded = self.game and self._acked_tick is None and self._is_admitted and not self._wants_state
        return 0.0 if is_loaded or (self._turns and not self._is_waiting_for_repair) else MAX_IDLE

    def leave(self) -> None:
        if not self.is_closed:
            self._close("")

    def _update(self, now: float, seconds: float) -> None:
        had_game = self.game is not None
        try:
            self._receive(now)
            if had_game and not self.is_closed:  # or else its listener has yet to see the match
                self._play_due(now, seconds)
        except m.ProtocolError as error:
            self._close(f"The host sent {error}.")
        except (NetworkError, ContentError) as error:
            self._close(str(error))
        if not self.is_closed:
            self._check_link(self.clock())

    # The link

    def _connect(self) -> Link:
        link = self._open_link()
        link.send(m.encode(self._hello))
        self._heard_at = self.clock()
        return link

    def _send_to_host(self, message: m.Message) -> None:
        if self._link and self._is_admitted:
            self._link.send(m.encode(message))

    def _check_link(self, now: float) -> None:
        link = self._link
        if self.is_finished and (self._replay is not None or now > self._heard_at + limits.LINGER):
            self._keep_replay()
            self._close("")
        elif link is None:
            self._link = self._connect() if now >= self._retry_at else None
        elif link.is_closed and not (self._turns and not self._is_waiting_for_repair):
            self._retry(link.error, now)
        elif now > self._heard_at + _MAX_SILENCE:
            self._close("The host has stopped answering.")

    def _retry(self, error: Exception | None, now: float) -> None:
        if self._is_admitted:
            self._lost_at = now
        self._is_admitted = False
        self._link = None
        self._retry_at = now + (_RETRY_EVERY if now > self._lost_at else 0)
        is_refused = isinstance(error, ConnectionRefusedError)
        if self.lobby and now > self._lost_at + (_RETRY_REFUSED_FOR if is_refused else _RETRY_FOR):
            self._close("The host has gone.")
        elif not self.lobby and (now >= self._lost_at + self._wait or (error and not is_refused)):
            cause = "nobody is hosting there" if is_refused else str(error or "") or "it does not answer"
            self._close(f"Cannot reach the host: {cause}.")

    def _close(self, error: str) -> None:
        if self._link:
            self._send_to_host(m.Bye())
            self._link.close()
        self._link = None
        self.is_closed = True
        self.error = "" if self.is_finished else error

    # What the host sends

    def _receive(self, now: float) -> None:
        for _ in range(_MAX_PER_UPDATE):
            if not self._link or (packet := self._link.receive()) is None:
                return
            self._heard_at = now
            if isinstance(packet, bytes):
                self._take_bytes(packet)
            else:
                self._handle(m.decode(packet, m.FROM_HOST), now)

    def _handle(self, message: m.Message, now: float) -> None:
        match message:
            case m.Welcome():
                self._enter(message)
            case m.Bye():
                self._play_out()
                self._keep_replay()
                self._close(message.reason or "The host has left.")
            case m.Ping():
                self._send_to_host(m.Pong(number=message.number))
            case m.Turn() if self.is_finished:  # it has come back only for the replay
                pass
            case m.Turn():
                if len(self._turns) >= _MAX_TURNS:
                    raise NetworkError("This machine cannot keep up with the match.")
                self._turns.append(message)
                self._turn_at = now
            case m.Lobby():
                self._check_lobby(message)
                self._apply(message)
                if not (self._has_window or self.game or not self.me or self.me.is_ready):
                    self.set_ready(True)
            case _:
                self._turn_at = now if isinstance(message, m.Status) else self._turn_at
                self._apply(message)

    def _enter(self, welcome: m.Welcome) -> None:
        self.name = welcome.name
        self._hello = self._hello.model_copy(update={"token": welcome.token})
        self._is_admitted = self._wants_state = True
        self._order_number = max(self._order_number, welcome.orders_taken)
        self._orders_taken = welcome.orders_taken

    def _check_lobby(self, lobby: m.Lobby) -> None:
        if not self.lobby or lobby.scripts != self.lobby.scripts:
            needed = [cast(StoredScript, script.model_dump()) for script in lobby.scripts]
            self.listener.check_scripts(states.require_scripts(needed, self._scripts))
        seat = next((person.seat for person in lobby.people if person.name == self.name), None)
        if self.game and seat is not None and seat not in self.game.players:
            raise m.ProtocolError("a seat that the scene does not have")

    def _take_bytes(self, packet: bytes) -> None:
        if not packet.startswith(states.TAG):
            self._replay = packet
            return
        if not (self._wants_state or self._is_waiting_for_repair):
            raise m.ProtocolError("a state that was not asked for")
        game = states.unpack(packet, self._scripts, self.game.world.scene if self.game else None)
        if self.seat is not None and self.seat not in game.players:
            raise m.ProtocolError("a seat that the scene does not have")
        if not self._wants_state:
            self._repair = game
            self._replay = None  # the host sends it again, now that ours is known to be wrong
            return
        self._wants_state = self._is_desynced = False
        self._repair = self._acked_tick = None
        self._turns.clear()
        # From now on it comes back as what it is, even if the host has forgotten it.
        self._hello = self._hello.model_copy(update={"seat": self.seat, "spectates": self.seat is None})
        self._set_game(game)
        self._turn_at = self.clock()
        self._send_lost_orders(game.tick)

    def _send_lost_orders(self, tick: int) -> None:
        lost = [one for one in self.pending if one.number > self._orders_taken and one.tick + _STALE_ORDER > tick]
        self.pending = deque(lost)
        for order in lost:
            self._send_to_host(order)

    # Playing

    @property
    def _is_waiting_for_repair(self) -> bool:
        return self._is_desynced and self._repair is None

    def _play_due(self, now: float, seconds: float) -> None:
        self.blend += seconds * self.tick_rate * self._catch_up_factor() if self._has_window else len(self._turns)
        while self.blend > 1 and self._play_next():
            self.blend -= 1
            if self.clock() > now + UPDATE_BUDGET:
                break
        self.blend = min(self.blend, 1.0)
        assert self.game
        tick = self.game.tick
        every = min(2 * max(self.status.speed, 1), 8)
        if not self._wants_state and (self._acked_tick is None or tick >= self._acked_tick + every):
            self._acked_tick = tick
            self._send_to_host(m.Ack(tick=tick))

    def _catch_up_factor(self) -> float:
        """A late turn leaves it a little behind, which absorbs the next. It makes that up slowly, and more quickly."""
        waiting = len(self._turns) / max(self.status.speed, 1)
        return 1 + _CATCH_UP * waiting**2

    def _play_out(self) -> None:
        """Play every turn that has come, so that a save is of the latest tick."""
        while self.game and self._play_next():
            pass

    def _play_next(self) -> bool:
        assert self.game
        if self._repair and self._repair.tick <= self.game.tick:
            self._take_repair(self._repair)
        if not self._turns or self._is_waiting_for_repair or self.is_finished:
            return False
        turn = self._turns[0]
        if turn.tick != self.game.tick or not set(turn.humans or ()) <= set(self.game.players):
            raise m.ProtocolError("a turn that does not follow the last")
        if turn.digest and not self._is_desynced and turn.digest != states.digest(self.game, turn.is_last):
            self._is_desynced = True
            self._desynced_at = turn.tick
            self._send_to_host(m.Desync(tick=turn.tick))
            return False
        self._turns.popleft()
        if turn.is_last:
            self.is_finished = True
        else:
            self._play(turn)
        return True

    def _take_repair(self, hosts: Game) -> None:
        assert self.game
        found = f"At tick {hosts.tick}, a script held something that cannot be saved."
        with suppress(ScriptError):
            found = desync.explain(self.game, hosts)
        report = m.printable(f"It showed at tick {self._desynced_at}. {found}")[:4000]
        self._repair = None
        self._is_desynced = False
        if self._turns:  # its digest is of the state that has just come
            self._turns[0] = self._turns[0].model_copy(update={"digest": None})
        self._set_game(hosts)
        self._send_to_host(m.DesyncReport(text=report))
        self.listener.desync(f"{self.name} was out of step. {report}")

    def _keep_replay(self) -> None:
        """The host's replay takes the place of one that lacks a part."""
        if self.is_finished and (path := self.listener.finish_replay()) and self._replay:
            with suppress(ContentError):
                if self._replay.startswith(path.read_bytes()[:8]):
                    outputs.write(path, container.OUTPUTS[container.REPLAY], self._replay)
