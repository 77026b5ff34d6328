"""The host. It lets guests in, reads their messages, and sends everyone a turn for each tick.

A player whose link is cut, or who stalls the match for too long, is left behind. A stand-in plays the seat until that
player has come back and caught up.
"""

import math
from collections.abc import Callable
from contextlib import suppress

from rts.api.errors import ScriptError
from rts.content.diagnostics import ContentError
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.net import latency, limits, orders, states
from rts.net import messages as m
from rts.net.handshake import Handshakes, random_code, reject
from rts.net.host_lobby import HostLobby
from rts.net.link import Clock, Link, NetworkError
from rts.net.match_settings import MatchSettings
from rts.net.pacer import Pacer
from rts.net.peer import MAX_IDLE, UPDATE_BUDGET, Peer
from rts.net.roster import Member, Roster
from rts.net.state_transfer import StateTransfer
from rts.net.turns import OrderSchedule

_MAX_PER_UPDATE = 200  # of one guest's messages
_MAX_STEP = 0.25  # seconds; a longer wait between updates is not made up for
_RETURN_WAIT = 5.0  # seconds for which a match that has ended waits for a guest whose link was cut
_PINGS_PER_LOBBY = 8  # the lobby is sent again this often, since it shows the round trips
_PINGS_PER_LOBBY_IN_PLAY = 80


class Host(Peer):
    """With no `name` it takes no seat, and starts once every open seat is filled. The match stops after `ticks`."""

    _transfer: StateTransfer
    """From the start of the match."""
    _last_turn: m.Turn
    """From its end."""

    def __init__(
        self,
        settings: MatchSettings,
        code: str,
        accept: Callable[[], Link | None],
        clock: Clock,
        *,
        name: str | None = None,
        speed: float = 1.0,
        ticks: int | None = None,
    ) -> None:
        super().__init__(clock)
        self.settings = settings
        self.code = code
        self.name = m.printable(name or "")[: limits.MAX_NAME_LENGTH].strip() or "host"
        self._starts_itself = name is None
        seat = None if self._starts_itself else next(iter(settings.open_seats), None)
        me = Member(self.name, seat, clock(), is_host=True, is_ready=True, is_in_control=True)
        self._roster = Roster(me, self._apply)
        self._handshakes = Handshakes(code, accept, clock())
        self._host_lobby = HostLobby(settings, self._roster)
        self._pacer = Pacer(self._roster, speed)
        self._schedule = OrderSchedule()
        self._ticks = ticks
        self._last_tick: int | None = None
        self._pings = 0
        self._pinged_at = self._finished_at = clock()
        self._cut_at = -math.inf  # when a guest who may come back last lost its link
        self.status = self._pacer.status
        self._host_lobby.publish()

    @property
    def start_blocker(self) -> str:
        """Why the match cannot start yet."""
        if unready := self._host_lobby.unready:
            return f"Waiting for {', '.join(unready)} to be ready."
        if self.settings.has_no_opponents and not self._starts_itself:
            return "Everyone is on one team, so nobody can fight."
        return ""

    @property
    def idle_seconds(self) -> float:
        if not self.game or self.is_finished or self._pacer.is_paused or self._pacer.lagging(self.game.tick):
            return MAX_IDLE
        return min(max(1 - self.blend, 0) / self.tick_rate, MAX_IDLE)

    def start(self) -> None:
        """Leave the lobby. Stand-ins play the open seats that nobody has taken."""
        for guest in self._roster.guests:
            guest.is_in_lockstep = guest.is_in_control = guest.seat is not None
        game = self.settings.begin(self._humans(0))
        self._transfer = StateTransfer(game)
        packet = self._transfer.pack(game)
        self._set_game(game)
        self._last_tick = None if self._ticks is None else game.tick + self._ticks
        self._pacer.start()
        self._updated_at = self.clock()
        for guest in self._roster.guests:
            assert guest.link
            guest.link.send(packet)

    def remove(self, name: str) -> None:
        """Send a guest out of the lobby, and change the code so that it cannot join again."""
        self.code = self._handshakes.code = random_code()
        self.kick(name)
        self._roster.announce("The host has changed the code. To join again, you would need the new one.")

    def kick(self, name: str) -> None:
        """Go on without a guest. With the code, it can join again."""
        for guest in self._roster.guests:
            if guest.name == name:
                self._drop(guest, "was removed by the host", goodbye="The host has removed you.")

    def leave(self) -> None:
        for guest in self._roster.guests:
            assert guest.link
            reject(guest.link, "The host has left.")
            guest.link = None
        self._handshakes.close()
        self.is_closed = True

    def _update(self, now: float, seconds: float) -> None:
        for link, hello in self._handshakes.admit(now, [member.token for member in self._roster.members]):
            self._welcome(link, hello, now)
        for guest in self._roster.guests:
            self._receive_from(guest, now)
        if now >= self._pinged_at + latency.PING_EVERY:
            self._ping(now)
        if self.is_finished:
            have_all_left = not self._roster.guests and now > self._cut_at + _RETURN_WAIT
            if have_all_left or now > self._finished_at + limits.LINGER:
                self.leave()
        elif self._pacer.is_paused:
            self._pacer.charge_pause(min(seconds, _MAX_STEP))
        elif self.game:
            self._play_due(now, min(seconds, _MAX_STEP))
        elif self._starts_itself and not self._host_lobby.free_seats and not self.start_blocker:
            self.start()

    # Connections

    def _welcome(self, link: Link, hello: m.Hello, now: float) -> None:
        try:
            packet = self._transfer.pack(self.game) if self.game else None
            member = self._roster.place(hello, self.settings.open_seats, now)
        except (NetworkError, ScriptError) as error:
            reject(link, str(error)[:1000])
            return
        if member.link:  # it has noticed the cut before we have
            self._drop(member, "lost the connection", is_back=True)
        member.link = link
        member.heard_at = now
        member.acked_tick = None
        member.stall_budget = limits.STALL_BUDGET if packet else limits.STALL_BUDGET_AT_START
        orders_taken = self._schedule.orders_taken.get(member.seat or "", 0)
        member.send(m.Welcome(name=member.name, token=member.token, orders_taken=orders_taken))
        self._host_lobby.publish()
        member.send(self.status)
        role = "to watch" if member.seat is None else f"as {member.seat}"
        self._roster.announce(f"{member.name} has joined, {role}")
        if packet:
            member.has_whole_replay = False
            member.repaired_at = -1
            link.send(packet)
        if self.is_finished:
            member.send(self._last_turn)
            self._transfer.send_replay(member)

    def _drop(self, member: Member, news: str, *, goodbye: str | None = None, is_back: bool = False) -> None:
        """One who is sent a goodbye does not come back by itself, so its stand-in takes over at once."""
        assert member.link
        if goodbye is not None:
            member.send(m.Bye(reason=goodbye))
            member.is_in_control = False
        elif not is_back:
            self._cut_at = self.clock()
        member.link.close()
        member.link = None
        if member.is_in_lockstep:
            member.left_at = self.game.tick if self.game else 0
        self._pacer.stop_waiting_for(member)
        if not is_back and (not self.game or member.seat is None):
            self._roster.members.remove(member)
        if not self.is_finished:
            self._roster.announce(f"{member.name} {news}")
        self._host_lobby.publish()

    def _ping(self, now: float) -> None:
        self._pings += 1
        self._pinged_at = now
        for guest in self._roster.guests:
            guest.round_trips.pinged(self._pings, now)
        self._roster.broadcast(m.Ping(number=self._pings))
        if self._pings % (_PINGS_PER_LOBBY_IN_PLAY if self.game else _PINGS_PER_LOBBY) == 0:
            self._host_lobby.publish()

    # Messages. A request that has merely come too late is ignored.

    def _receive_from(self, member: Member, now: float) -> None:
        for _ in range(_MAX_PER_UPDATE):
            if not member.link or (packet := member.link.receive()) is None:
                break
            member.heard_at = now
            try:
                self._handle(member, member.read(packet, now, self.game.time if self.game else 0.0))
            except m.ProtocolError as error:
                goodbye = f"The host dropped you: you sent {error}."
                self._drop(member, f"was dropped for sending {error}", goodbye=goodbye)
        if member.link and member.link.is_closed:
            self._drop(member, "lost the connection")

    def _send_to_host(self, message: m.Message) -> None:
        self._handle(self._roster.host, message)

    def _handle(self, member: Member, message: m.Message) -> None:
        match message:
            case m.Say() if message.text:
                self._host_lobby.relay_chat(member, message)
            case m.Pong():
                member.round_trips.answered(message.number, self.clock())
            case m.Bye():
                self._drop(member, "has left", goodbye="")
            case m.Ready() | m.Sit() | m.Choose() if not self.game:
                self._host_lobby.handle(member, message)
            case _ if self.game:
                self._handle_in_match(member, message, self.game)

    def _handle_in_match(self, member: Member, message: m.Message, game: Game) -> None:
        may_set_pace = member.is_host or member.seat is not None
        match message:
            case m.Order() if member.seat is not None:
                orders.as_record(game.world, game.players.index(member.seat), message)  # to check it
                self._schedule.add(game, member.seat, message, self.status.delay)
            case m.Ack():
                self._pacer.acknowledge(member, message.tick, game.tick)
            case m.Pause(is_paused=True) if may_set_pace:
                self._pacer.pause(member)
            case m.Pause(is_paused=False) if may_set_pace:
                self._pacer.resume()
            case m.Speed() if may_set_pace:
                self._pacer.set_speed(member, message.speed)
            case m.Desync():
                self._repair(member, message.tick, game)
            case m.DesyncReport() if member.owes_report:
                member.owes_report = False
                self.listener.desync(f"{member.name} was out of step. {message.text}")

    def _repair(self, member: Member, tick: int, game: Game) -> None:
        try:
            self._transfer.repair(member, tick, game)
        except ScriptError:  # it comes back by itself, and then gets a state or is told why there is none
            self._drop(member, "could not be repaired")
            return
        if self.is_finished:
            self._transfer.send_replay(member)

    # Turns

    def _play_due(self, now: float, seconds: float) -> None:
        """`blend` counts the ticks that are due. Time that is lost to a stall is not made up for."""
        self._pacer.adapt_delay(now)
        self.blend += seconds * self.tick_rate
        lagging: list[Member] = []
        is_overloaded = False
        while self.blend > 1 and not (self.is_finished or lagging or is_overloaded):
            assert self.game
            lagging = self._pacer.lagging(self.game.tick)
            if not lagging:
                self.blend -= 1
                self._play_turn(self.game)
                is_overloaded = self.clock() > now + UPDATE_BUDGET and self.blend > 2
        self._pacer.note_stall([self._roster.host] if is_overloaded else lagging, now)
        self.blend = min(self.blend, 1.0 if lagging else 1 + _MAX_STEP * self.tick_rate / 2)
        for member in lagging:
            member.stall_budget -= seconds
            if member.stall_budget <= 0:
                self._drop(member, "could not keep up")

    def _play_turn(self, game: Game) -> None:
        if game.outcome or game.tick == self._last_tick:
            self._finish(game)
            return
        ticks_per_digest = round(TICK_RATE * min(self.status.speed, 1))  # a second of the match, or a real one if less
        digest = states.digest(game, is_last=False) if game.tick % ticks_per_digest == 0 else None
        humans = self._humans(game.tick)
        changed = sorted(set(humans).symmetric_difference(game.world.humans))
        due = self._schedule.take(game.tick)
        turn = m.Turn(tick=game.tick, digest=digest, humans=humans if changed else None, orders=due)
        self._roster.broadcast(turn)
        for seat in changed:
            self._roster.announce(f"{seat} is played by {'its player' if seat in humans else 'a stand-in'} from now on")
        self._play(turn)

    def _finish(self, game: Game) -> None:
        self.is_finished = True
        self._finished_at = self.clock()
        self._last_turn = m.Turn(tick=game.tick, digest=states.digest(game, is_last=True), is_last=True)
        self._roster.broadcast(self._last_turn)
        with suppress(ContentError):
            self._transfer.keep_replay(self.listener.finish_replay())
        for guest in self._roster.guests:
            self._transfer.send_replay(guest)

    def _humans(self, tick: int) -> list[str]:
        """The seats that are played from outside, in the scene's order."""
        controlled = self._roster.controlled_seats(tick)
        return [seat.name for seat in self.settings.scene.players if seat.name in controlled]
