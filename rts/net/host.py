"""The host. It lets guests in, keeps the clock, and sends everyone a turn for each tick.

It waits only for players who are in step. One whose link is cut, or who holds the match still for too long, is left
behind, and a stand-in plays the seat until that player has come back and caught up.
"""

from collections.abc import Callable
from contextlib import suppress

from rts.api.errors import ScriptError
from rts.content.diagnostics import ContentError
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.plain_data import Snapshot
from rts.match.storage import saves, scripts
from rts.net import limits, orders, pacing, states
from rts.net import messages as m
from rts.net.door import Door, turn_away
from rts.net.link import Clock, Link, NetworkError, Packet
from rts.net.peer import UPDATE_BUDGET, Peer
from rts.net.plan import OWN_CHOICES, Plan
from rts.net.room import Member, Room
from rts.net.states import State
from rts.net.turns import TurnMaker

_GRACE = 3 * TICK_RATE  # ticks for which a dropped seat waits for its player, before the stand-in moves its units
_MOST_IN_AN_UPDATE = 200  # of one guest's messages
_LONGEST_STEP = 0.25  # seconds; a longer wait between updates is not made up for
_NAME_AFTER = 0.3  # seconds of waiting, before whoever causes it is named
_NAME_FOR = 1.0
_LINGER = 20.0  # seconds after the end, in which guests can finish
_LOBBY_EVERY = 8  # pings; it shows the round trips
_LOBBY_EVERY_IN_PLAY = 80
_FASTEST_ASKED = 8.0


class Host(Peer):
    """With no `name` it takes no seat, and starts once every open seat is filled. The match stops after `ticks`."""

    def __init__(
        self,
        plan: Plan,
        code: str,
        accept: Callable[[], Link | None],
        clock: Clock,
        *,
        name: str | None = None,
        speed: float = 1.0,
        ticks: int | None = None,
    ) -> None:
        super().__init__(clock)
        self.plan = plan
        self.code = code
        self.name = m.printable(name or "")[: limits.LONGEST_NAME].strip() or "host"
        self.status = m.Status(speed=speed)
        self._starts_itself = name is None
        seat = None if self._starts_itself else next(iter(plan.open_seats), None)
        self._me = Member(self.name, seat, clock(), is_host=True, is_ready=True, is_in_control=True)
        self._room = Room(self._me)
        self._door = Door(code, accept, clock())
        self._turns = TurnMaker()
        self._delay = pacing.Delay()
        self._ticks = ticks
        self._last_tick: int | None = None
        self._setup: Snapshot = {}
        self._pauser: Member | None = None
        self._pings = 0
        self._pinged_at = self._finished_at = self._moved_at = self._named_at = clock()
        self._replay: bytes | None = None
        self._describe_plan()

    @property
    def objection(self) -> str:
        """Why the match cannot start yet."""
        unready = [one.name for one in self._room.guests if one.seat is not None and not one.is_ready]
        if unready:
            return f"Waiting for {', '.join(unready)} to be ready."
        is_one_team = len({seat.team for seat in self.plan.scene.players}) == 1 < len(self.plan.scene.players)
        if is_one_team and self.plan.scene.keys.victory != "none" and not self._starts_itself:
            return "Everyone is on one team, so nobody can fight."
        return ""

    @property
    def idle_seconds(self) -> float:
        if not self.game or self.is_finished or self._pauser or self._laggards():
            return 0.05
        return min(max(1 - self.blend, 0) / self.tick_rate, 0.05)

    def start(self) -> None:
        """Leave the lobby. Stand-ins play the open seats that nobody has taken."""
        for member in self._room.guests:
            member.is_in_step = member.is_in_control = member.seat is not None
        game = self.plan.begin(self._humans())
        self._setup = saves.setup_of(game.world)
        packet = states.pack(State.of(game), self._setup)
        self._set_game(game)
        self._last_tick = None if self._ticks is None else game.tick + self._ticks
        self._delay.set(self._worst_round_trip(), self.status.speed)
        self._set_status(delay=self._delay.ticks)
        self._updated = self._moved_at = self.clock()
        for member in self._room.guests:
            assert member.link
            member.link.send(packet)

    def remove(self, name: str) -> None:
        """Send a guest away. With the code, it could join again."""
        for member in self._room.guests:
            if member.name == name:
                self._drop(member, "was removed by the host", farewell="The host has removed you.")

    def leave(self) -> None:
        for member in self._room.guests:
            assert member.link
            turn_away(member.link, "The host has left.")
            member.link = None
        self._door.close()
        self.is_closed = True

    def _update(self, now: float, seconds: float) -> None:
        for link, hello in self._door.admit(now, [member.token for member in self._room.members]):
            self._welcome(link, hello, now)
        for member in self._room.guests:
            self._listen_to(member, now)
        if now >= self._pinged_at + pacing.PING_EVERY:
            self._ping(now)
        if self.is_finished:
            if not self._room.guests or now > self._finished_at + _LINGER:
                self.leave()
        elif self.game:
            self._keep_time(now, min(seconds, _LONGEST_STEP))
        elif self._starts_itself and not self._room.free_seats(self.plan.open_seats) and not self.objection:
            self.start()

    # Coming and going

    def _welcome(self, link: Link, hello: m.Hello, now: float) -> None:
        try:
            packet = states.pack(State.of(self.game), self._setup) if self.game else None
            member = self._room.place(hello, self.plan.open_seats, now)
        except (NetworkError, ScriptError) as error:
            turn_away(link, str(error)[:1000])
            return
        if member.link:  # it has noticed the cut before we have
            self._drop(member, "lost the connection", is_back=True)
        member.link = link
        member.heard_at = now
        member.played = None
        member.patience = pacing.PATIENCE
        orders_taken = self._turns.orders_taken.get(member.seat or "", 0)
        member.send(m.Welcome(name=member.name, token=member.token, orders_taken=orders_taken))
        self._show_lobby()
        member.send(self.status)
        self._announce(f"{member.name} has joined, {f'as {member.seat}' if member.seat else 'to watch'}")
        if not packet:
            member.patience = pacing.PATIENCE_AT_START
            return
        member.has_whole_replay = False
        member.repaired_at = -1
        link.send(packet)
        if self.is_finished:
            self._send_ending(member)

    def _drop(self, member: Member, what: str, *, farewell: str | None = None, is_back: bool = False) -> None:
        """One who is given a farewell does not come back by itself. Its stand-in takes over at once."""
        assert member.link
        if farewell is not None:
            member.send(m.Bye(reason=farewell))
        member.link.close()
        member.link = None
        member.is_in_step = False
        member.is_in_control &= farewell is None
        member.left_at = self.game.tick if self.game else 0
        if not is_back and (not self.game or member.seat is None):
            self._room.members.remove(member)
        if self._pauser is member:
            self._set_pauser(None)
        if not self.is_finished:
            self._announce(f"{member.name} {what}")
        self._show_lobby()

    def _listen_to(self, member: Member, now: float) -> None:
        for _ in range(_MOST_IN_AN_UPDATE):
            if not member.link or (packet := member.link.receive()) is None:
                break
            member.heard_at = now
            try:
                self._handle(member, self._read(member, packet))
            except m.ProtocolError as error:
                self._drop(
                    member, f"was dropped for sending {error}", farewell=f"The host dropped you: you sent {error}."
                )
        if member.link and member.link.is_closed:
            self._drop(member, "lost the connection")

    def _read(self, member: Member, packet: Packet) -> m.Message:
        now = self._allowance_time
        if len(packet) > limits.LARGEST_FROM_GUEST:
            raise m.ProtocolError("too large a message")
        member.spend(limits.MESSAGES, now, "messages")
        member.spend(limits.BYTES, now, "bytes", len(packet))
        message = m.decode(packet, m.FROM_GUEST)
        if isinstance(message, m.Order):
            member.spend(limits.ORDERS, now, "orders", limits.order_cost(packet))
        elif isinstance(message, m.Differs):
            member.spend(limits.REPAIRS, now, "requests for a repair")
        elif not isinstance(message, m.Played | m.Pong | m.Report | m.Bye):
            member.spend(limits.REQUESTS, self.clock(), "requests")
        return message

    # What members ask for. A request that has merely come too late is ignored.

    def _tell_host(self, message: m.Message) -> None:
        self._handle(self._me, message)

    def _handle(self, member: Member, message: m.Message) -> None:
        may_set_pace = self.game and (member.is_host or member.seat is not None)
        match message:
            case m.Say() if message.text:
                self._pass_on(member, message)
            case m.Pong():
                member.round_trips.answered(message.number, self.clock())
            case m.Bye():
                self._drop(member, "has left", farewell="")
            case m.Ready() | m.Sit() | m.Choose() if not self.game:
                self._arrange(member, message)
            case m.Order() if self.game and member.seat is not None:
                orders.as_record(self.game.world, self.game.players.index(member.seat), message)
                self._turns.add(self.game, member.seat, message, self._delay.ticks)
            case m.Played() if self.game:
                self._note_progress(member, message.tick)
            case m.Pause() if may_set_pace and (member.pause_left > 0 or not message.is_paused):
                self._set_pauser(member if message.is_paused else None)
            case m.Speed() if may_set_pace and message.speed != self.status.speed:
                speed = min(message.speed, _FASTEST_ASKED)
                self._delay.set(self._worst_round_trip(), speed)
                self._set_status(speed=speed, delay=self._delay.ticks)
                self._announce(f"{member.name} set the speed to {speed:g}x")
            case m.Differs() if self.game:
                self._repair(member, message.tick)
            case m.Report() if member.owes_report:
                member.owes_report = False
                self.listener.desync(f"{member.name} was out of step. {message.text}")

    def _arrange(self, member: Member, message: m.Ready | m.Sit | m.Choose) -> None:
        if isinstance(message, m.Ready):
            member.is_ready = message.is_ready
        elif isinstance(message, m.Sit):
            if message.seat is None or message.seat in self._room.free_seats(self.plan.open_seats):
                member.seat = message.seat
        elif member.is_host or (message.seat == member.seat is not None and message.key in OWN_CHOICES):
            try:
                self.plan.choose(message.seat, message.key, message.value)
            except NetworkError as error:
                self._tell(member, m.Chat(name="", text=str(error)[:1000]))
                return
            self._reseat()
            for guest in self._room.guests if message.seat is None else ():
                guest.is_ready = False  # it is another match now
            self._describe_plan()
            return
        self._show_lobby()

    def _reseat(self) -> None:
        """Those whose seats have closed get others, if there are any."""
        for member in self._room.members:
            if member.seat is not None and member.seat not in self.plan.open_seats:
                member.seat = next(iter(self._room.free_seats(self.plan.open_seats)), None)

    def _note_progress(self, member: Member, tick: int) -> None:
        assert self.game
        if tick > self.game.tick:
            raise m.ProtocolError("a tick that has not been played")
        before = tick if member.played is None else member.played
        member.patience = pacing.refilled(member.patience, max(tick - before, 0))
        member.played = max(tick, before)
        if member.seat is not None and not member.is_in_step and not self._is_behind(member):
            member.is_in_step = member.is_in_control = True

    def _repair(self, member: Member, tick: int) -> None:
        """Send the state at that tick or, if it is no longer kept, the present one."""
        assert self.game and member.link
        if not member.repaired_at < tick <= self.game.tick:
            raise m.ProtocolError("a request for a repair that it cannot need")
        with suppress(ScriptError):
            state = self._turns.states.get(tick) or State.of(self.game)
            member.repaired_at = tick
            member.owes_report = True
            member.has_whole_replay = False
            member.link.send(states.pack(state, self._setup))
            if self.is_finished:
                self._send_replay(member)

    # The clock

    def _keep_time(self, now: float, seconds: float) -> None:
        if pauser := self._pauser:
            self._moved_at = now
            pauser.pause_left -= 0 if pauser.is_host else seconds
            if pauser.pause_left <= 0:
                self._set_pauser(None)
                self._announce(f"{pauser.name} has used up their time for pausing")
            return
        self._delay.adapt(self._worst_round_trip(), self.status.speed, now)
        self.blend += seconds * self.tick_rate
        is_too_slow = False
        while self.blend > 1 and not (self.is_finished or self._laggards() or is_too_slow):
            self.blend -= 1
            self._next_turn()
            is_too_slow = self.clock() > now + UPDATE_BUDGET
        self._account_for_delay(now, seconds, is_too_slow)

    def _account_for_delay(self, now: float, seconds: float, is_too_slow: bool) -> None:
        """Name whoever keeps the match from its speed, and stop waiting for one who has done so for too long."""
        laggards = self._laggards() if self.blend > 1 and not self.is_finished else []
        causes = [member.name for member in laggards] or ([self.name] if is_too_slow and self.blend > 2 else [])
        self.blend = min(self.blend, 1.0 if laggards else 1 + _LONGEST_STEP * self.tick_rate / 2)
        waiting_for = self.status.waiting_for
        if causes and now > self._moved_at + _NAME_AFTER:
            waiting_for = causes
        if causes:
            self._named_at = now
        elif now > self._named_at + _NAME_FOR or (waiting_for and now > self._named_at + _NAME_AFTER):
            waiting_for = []
        if now > self._named_at + _NAME_AFTER:
            self._moved_at = now
        self._set_status(waiting_for=waiting_for, delay=self._delay.ticks)
        for member in laggards:
            member.patience -= seconds
            if member.patience <= 0:
                self._drop(member, "could not keep up")

    def _next_turn(self) -> None:
        game = self.game
        assert game
        is_last = bool(game.outcome) or game.tick == self._last_tick
        humans = self._humans()
        turn = self._turns.next_turn(game, humans, self.status.speed, is_last=is_last)
        self._broadcast(turn)
        if is_last:
            self._finish(turn)
            return
        for seat in set(humans).symmetric_difference(game.world.humans):
            self._announce(f"{seat} is played by {'its player' if seat in humans else 'a stand-in'} from now on")
        self._play(turn)

    def _finish(self, turn: m.Turn) -> None:
        self.is_finished = True
        self._finished_at = self.clock()
        self._last_turn = turn
        with suppress(OSError, ContentError):
            path = self.listener.finish_replay()
            if path and path.stat().st_size <= limits.LARGEST_FROM_HOST:
                self._replay = path.read_bytes()
        for member in self._room.guests:
            self._send_replay(member)

    def _send_ending(self, member: Member) -> None:
        member.send(self._last_turn)
        self._send_replay(member)

    def _send_replay(self, member: Member) -> None:
        """One who has missed a part gets the host's replay. An empty packet says that none is coming."""
        assert member.link
        member.link.send(b"" if member.has_whole_replay else self._replay or b"")

    def _humans(self) -> list[str]:
        """The seats that are played from outside, in the scene's order."""
        tick = self.game.tick if self.game else 0
        for member in self._room.members:
            if not (member.is_in_step or member.is_host) and tick >= member.left_at + _GRACE:
                member.is_in_control = False
        held = {one.seat for one in self._room.members if one.is_in_control and not one.uses_stand_in}
        return [seat.name for seat in self.plan.scene.players if seat.name in held]

    def _is_behind(self, member: Member) -> bool:
        assert self.game
        return member.played is None or self.game.tick - member.played > self._delay.lead(self.status.speed)

    def _laggards(self) -> list[Member]:
        return [member for member in self._room.members if member.is_in_step and self._is_behind(member)]

    def _worst_round_trip(self) -> float:
        return max((member.round_trips.usual for member in self._room.guests if member.is_in_step), default=0.0)

    # Telling everyone

    def _broadcast(self, message: m.Message) -> None:
        packet = m.encode(message)
        for member in self._room.members:
            if member.link:
                member.link.send(packet)
        self._hear(message)

    def _pass_on(self, speaker: Member, said: m.Say) -> None:
        """A spectator's allies are the other spectators."""
        teams: dict[str | None, str] = {seat.name: seat.team for seat in self.plan.scene.players}
        for member in self._room.members:
            if not said.to_allies or teams.get(member.seat) == teams.get(speaker.seat):
                self._tell(member, m.Chat(name=speaker.name, text=said.text, to_allies=said.to_allies))

    def _tell(self, member: Member, message: m.Message) -> None:
        if member.is_host:
            self._hear(message)
        else:
            member.send(message)

    def _announce(self, text: str) -> None:
        self._broadcast(m.Chat(name="", text=text))

    def _ping(self, now: float) -> None:
        self._pings += 1
        self._pinged_at = now
        for member in self._room.guests:
            member.round_trips.pinged(self._pings, now)
        self._broadcast(m.Ping(number=self._pings))
        if self._pings % (_LOBBY_EVERY_IN_PLAY if self.game else _LOBBY_EVERY) == 0:
            self._show_lobby()

    def _set_pauser(self, member: Member | None) -> None:
        self._pauser = member
        self._set_status(paused_by=member.name if member else "")

    def _set_status(self, **changes: object) -> None:
        if any(getattr(self.status, key) != value for key, value in changes.items()):
            self._broadcast(self.status.model_copy(update=changes))

    def _describe_plan(self) -> None:
        scene = self.plan.scene
        used = [m.Script.model_validate(entry) for entry in scripts.describe(scripts.scripts_of(scene))]
        self.lobby = m.Lobby(
            title=scene.title[:200], choices=self.plan.choices, seats=self.plan.seats, people=[], scripts=used
        )
        self._show_lobby()

    def _show_lobby(self) -> None:
        assert self.lobby
        people = [member.as_person() for member in self._room.members if member.is_present]
        self._broadcast(self.lobby.model_copy(update={"people": people}))
