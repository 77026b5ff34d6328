"""Who is with the host, and in which seat. A member whose link is cut keeps its seat, until someone takes it back."""

import secrets
from dataclasses import dataclass, field

from rts.net import limits
from rts.net import messages as m
from rts.net.door import is_same_secret
from rts.net.limits import Allowance
from rts.net.link import Link, NetworkError
from rts.net.pacing import PATIENCE_AT_START, RoundTrips

_SILENCE = 2.0  # seconds after which a link that seems open gives way to one that asks for its seat
_LONGEST_PAUSE = 600.0  # seconds for which a guest may keep the match paused, in all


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
    played: int | None = None
    """The tick that it has said it has reached, on this link."""
    is_in_step: bool = False
    """The match waits for it. That is not so of a spectator, or of a player who is still catching up."""
    is_in_control: bool = False
    """Its seat takes its orders, and has no stand-in."""
    left_at: int = 0
    """The tick at which its link was last cut."""
    patience: float = PATIENCE_AT_START
    pause_left: float = _LONGEST_PAUSE
    repaired_at: int = -1
    owes_report: bool = False
    has_whole_replay: bool = True
    round_trips: RoundTrips = field(default_factory=RoundTrips)
    _allowances: dict[limits.Rate, Allowance] = field(default_factory=dict)

    @property
    def is_present(self) -> bool:
        return self.is_host or self.link is not None

    def spend(self, rate: limits.Rate, now: float, what: str, amount: float = 1.0) -> None:
        if rate not in self._allowances:
            self._allowances[rate] = Allowance(rate, now)
        if not self._allowances[rate].take(now, amount):
            raise m.ProtocolError(f"too many {what}")

    def send(self, message: m.Message) -> None:
        if self.link:
            self.link.send(m.encode(message))

    def as_person(self) -> m.Person:
        milliseconds = round(1000 * self.round_trips.usual)
        return m.Person(
            name=self.name, seat=self.seat, is_ready=self.is_ready, is_host=self.is_host, round_trip=milliseconds
        )


class Room:
    def __init__(self, host: Member) -> None:
        self.members = [host]

    @property
    def guests(self) -> list[Member]:
        """Those who are connected."""
        return [member for member in self.members if member.link]

    def holder_of(self, seat: str) -> Member | None:
        return next((member for member in self.members if member.seat == seat), None)

    def free_seats(self, open_seats: list[str]) -> list[str]:
        """The open seats that nobody present holds. Those whose players are away come first."""
        holders = {seat: self.holder_of(seat) for seat in open_seats}
        free = [seat for seat, holder in holders.items() if not (holder and holder.is_present)]
        return sorted(free, key=lambda seat: holders[seat] is None)

    def place(self, hello: m.Hello, open_seats: list[str], now: float) -> Member:
        """The member that a hello is from, whether old or new. A NetworkError says why there is no place for it."""
        guests = [member for member in self.members if not member.is_host]
        if returning := next((one for one in guests if is_same_secret(one.token, hello.token)), None):
            return returning
        seat = None if hello.spectates else self._seat_for(hello, open_seats, now)
        if seat is None and sum(one.seat is None for one in guests) >= limits.MOST_SPECTATORS:
            raise NetworkError("The match is full, and so are its places for spectators.")
        if seat is not None and (before := self.holder_of(seat)):
            self.members.remove(before)
            if before.link:
                before.send(m.Bye(reason="Your seat has been taken from another connection."))
                before.link.close()
        member = Member(self._unused(hello.name[: limits.LONGEST_NAME] or seat or "spectator"), seat, now)
        member.uses_stand_in = hello.uses_stand_in
        self.members.append(member)
        return member

    def _seat_for(self, hello: m.Hello, open_seats: list[str], now: float) -> str | None:
        if hello.seat is None:
            free = self.free_seats(open_seats)
            own = [one.seat for one in self.members if one.name == hello.name and one.seat in free]
            return next(iter([*own, *free]), None)
        if hello.seat not in open_seats:
            raise NetworkError(f"There is no open seat of that name. The open ones are {', '.join(open_seats)}.")
        holder = self.holder_of(hello.seat)
        if holder and (holder.is_host or (holder.link and now < holder.heard_at + _SILENCE)):
            raise NetworkError(f"{holder.name} is in the seat {hello.seat}.")
        return hello.seat

    def _unused(self, name: str) -> str:
        name = m.printable(name)[: limits.LONGEST_NAME].strip() or "player"
        taken = {member.name for member in self.members}
        return next(one for one in (name, *(f"{name} {n}" for n in range(2, len(taken) + 3))) if one not in taken)
