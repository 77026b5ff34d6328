"""Who is with the host, and in which seat. A member whose link is cut keeps its seat, until someone takes it back."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from rts.engine.constants import TICK_RATE
from rts.net import limits
from rts.net import messages as m
from rts.net.handshake import is_same_secret, reject
from rts.net.latency import RoundTrips
from rts.net.limits import TokenBucket
from rts.net.link import Link, NetworkError, Packet

_SILENCE = 2.0  # seconds after which a link that seems open gives way to one that asks for its seat
_GRACE = 3 * TICK_RATE  # ticks for which a dropped seat waits for its player, before the stand-in moves its units


@dataclass(eq=False)
class Member:
    name: str
    seat: str | None
    heard_at: float
    link: Link | None = None
    """None for the host itself, and for a guest who is away."""
    is_host: bool = False
    uses_stand_in: bool = False
    is_ready: bool = False
    token: str = field(default_factory=secrets.token_urlsafe)
    acked_tick: int | None = None
    """The tick that it has said it has reached, on this link."""
    is_in_lockstep: bool = False
    """The match waits for it. That is not so of a spectator, or of a player who is still catching up."""
    is_in_control: bool = False
    """Its seat takes its orders, and has no stand-in."""
    left_at: int = 0
    """The tick at which its link was last cut."""
    stall_budget: float = limits.STALL_BUDGET_AT_START
    pause_budget: float = limits.PAUSE_BUDGET
    repaired_at: int = -1
    owes_report: bool = False
    has_whole_replay: bool = True
    round_trips: RoundTrips = field(default_factory=RoundTrips)
    _buckets: dict[limits.Rate, TokenBucket] = field(default_factory=dict)

    @property
    def is_present(self) -> bool:
        return self.is_host or self.link is not None

    def gives_way(self, now: float) -> bool:
        """Whether another connection may have its seat. After a power cut, its link seems open for a while."""
        return not self.is_host and (self.link is None or now >= self.heard_at + _SILENCE)

    def read(self, packet: Packet, now: float, match_time: float) -> m.Message:
        """Decode one of its packets, and count it against the limits. A faster match may send more, except requests."""
        if len(packet) > limits.MAX_BYTES_FROM_GUEST:
            raise m.ProtocolError("too large a message")
        self._spend(limits.MESSAGES, now + match_time, "messages")
        self._spend(limits.BYTES, now + match_time, "bytes", len(packet))
        message = m.decode(packet, m.FROM_GUEST)
        if isinstance(message, m.Order):
            self._spend(limits.ORDERS, now + match_time, "orders", limits.order_cost(packet))
        elif isinstance(message, m.Desync):
            self._spend(limits.REPAIRS, now + match_time, "requests for a repair")
        elif not isinstance(message, m.Ack | m.Pong | m.DesyncReport | m.Bye):
            self._spend(limits.REQUESTS, now, "requests")
        return message

    def send(self, message: m.Message) -> None:
        if self.link:
            self.link.send(m.encode(message))

    def as_person(self) -> m.Person:
        milliseconds = round(1000 * self.round_trips.typical)
        return m.Person(
            name=self.name, seat=self.seat, is_ready=self.is_ready, is_host=self.is_host, round_trip=milliseconds
        )

    def _spend(self, rate: limits.Rate, now: float, what: str, amount: float = 1.0) -> None:
        if rate not in self._buckets:
            self._buckets[rate] = TokenBucket(rate, now)
        if not self._buckets[rate].take(now, amount):
            raise m.ProtocolError(f"too many {what}")


class Roster:
    """`send_to_host` takes the messages for the host itself, which has no link."""

    def __init__(self, host: Member, send_to_host: Callable[[m.Message], None]) -> None:
        self.host = host
        self.members = [host]
        self._send_to_host = send_to_host

    @property
    def guests(self) -> list[Member]:
        """Those who are connected."""
        return [member for member in self.members if member.link]

    @property
    def has_room_to_watch(self) -> bool:
        return sum(member.seat is None for member in self.guests) < limits.MAX_SPECTATORS

    def send(self, member: Member, message: m.Message) -> None:
        if member.is_host:
            self._send_to_host(message)
        else:
            member.send(message)

    def broadcast(self, message: m.Message) -> None:
        packet = m.encode(message)
        for member in self.members:
            if member.link:
                member.link.send(packet)
        self._send_to_host(message)

    def announce(self, text: str) -> None:
        self.broadcast(m.Chat(name="", text=text))

    def holder_of(self, seat: str) -> Member | None:
        return next((member for member in self.members if member.seat == seat), None)

    def free_seats(self, open_seats: list[str]) -> list[str]:
        """The open seats that nobody present holds. Those whose players are away come first."""
        holders = {seat: self.holder_of(seat) for seat in open_seats}
        free = [seat for seat, holder in holders.items() if not (holder and holder.is_present)]
        return sorted(free, key=lambda seat: holders[seat] is None)

    def controlled_seats(self, tick: int) -> set[str]:
        """The seats that people and bots play. A player who has been away for too long loses control here."""
        for member in self.members:
            if not (member.is_in_lockstep or member.is_host) and tick >= member.left_at + _GRACE:
                member.is_in_control = False
        playing = (member for member in self.members if member.is_in_control and not member.uses_stand_in)
        return {member.seat for member in playing if member.seat is not None}

    def place(self, hello: m.Hello, open_seats: list[str], now: float) -> Member:
        """The member that a hello is from, whether old or new. A NetworkError says why there is no place for it."""
        for member in self.members:
            if not member.is_host and is_same_secret(member.token, hello.token):
                return member
        seat = None if hello.spectates else self._seat_for(hello, open_seats, now)
        is_full = len(self.guests) >= limits.MAX_PLAYERS + limits.MAX_SPECTATORS
        if seat is None and not self.has_room_to_watch:
            raise NetworkError("The match is full, and so are its places for spectators.")
        if seat is not None and (previous := self.holder_of(seat)):
            self.members.remove(previous)
            if previous.link:
                reject(previous.link, "Your seat has been taken from another connection.")
        elif is_full:
            raise NetworkError("The match is full.")
        member = Member(self._unused_name(hello.name or seat or "spectator"), seat, now)
        member.uses_stand_in = hello.uses_stand_in
        self.members.append(member)
        return member

    def _seat_for(self, hello: m.Hello, open_seats: list[str], now: float) -> str | None:
        if hello.seat is None:
            own = [one.seat for one in self.members if one.name == hello.name and one.seat and one.gives_way(now)]
            return next(iter([*own, *self.free_seats(open_seats)]), None)
        if hello.seat not in open_seats:
            raise NetworkError(f"There is no open seat of that name. The open ones are {', '.join(open_seats)}.")
        holder = self.holder_of(hello.seat)
        if holder and not holder.gives_way(now):
            raise NetworkError(f"{holder.name} is in the seat {hello.seat}.")
        return hello.seat

    def _unused_name(self, wanted: str) -> str:
        wanted = m.printable(wanted)[: limits.MAX_NAME_LENGTH].strip() or "player"
        taken = {member.name for member in self.members}
        name = wanted
        number = 1
        while name in taken:
            number += 1
            name = f"{wanted} {number}"
        return name
