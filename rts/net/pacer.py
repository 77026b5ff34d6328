"""The pace of a hosted match: its speed, its pause, its input delay, and waiting for players who are behind.

The host waits only for players who are in lockstep. Each has a budget of seconds for which it may stall the match,
which fills again as it plays.
"""

from rts.engine.constants import TICK_RATE
from rts.net import limits
from rts.net import messages as m
from rts.net.latency import InputDelay
from rts.net.roster import Member, Roster

_MAX_CHOSEN_SPEED = 8.0
_REFILL_PER_TICK = 4 / TICK_RATE  # seconds; so a machine that manages a quarter of real time is waited for
_STALL_SECONDS = 0.3  # a stall is named once it has lasted so long, and is over once it has been gone for so long


class Pacer:
    def __init__(self, roster: Roster, speed: float) -> None:
        self.status = m.Status(speed=speed)
        self._roster = roster
        self._delay = InputDelay()
        self._paused_by: Member | None = None
        self._stall_began: float | None = None
        self._last_stalled = 0.0

    @property
    def is_paused(self) -> bool:
        return self._paused_by is not None

    def start(self) -> None:
        self._reset_delay()

    def set_speed(self, member: Member, speed: float) -> None:
        speed = min(speed, _MAX_CHOSEN_SPEED)
        if speed != self.status.speed:
            self._publish(speed=speed)
            self._reset_delay()
            self._roster.announce(f"{member.name} set the speed to {speed:g}x")

    def pause(self, member: Member) -> None:
        if member.pause_budget > 0:
            self._paused_by = member
            self._stall_began = None
            self._publish(paused_by=member.name)

    def resume(self) -> None:
        self._paused_by = None
        self._publish(paused_by="")

    def charge_pause(self, seconds: float) -> None:
        member = self._paused_by
        if member and not member.is_host:
            member.pause_budget -= seconds
            if member.pause_budget <= 0:
                self.resume()
                self._roster.announce(f"{member.name} has used up their time for pausing")

    def stop_waiting_for(self, member: Member) -> None:
        member.is_in_lockstep = False
        if self._paused_by is member:
            self.resume()

    def acknowledge(self, member: Member, acked_tick: int, tick: int) -> None:
        """A guest has reached `acked_tick`. A player who has caught up is waited for again, and gets its seat back."""
        if acked_tick > tick:
            raise m.ProtocolError("a tick that has not been played")
        before = acked_tick if member.acked_tick is None else member.acked_tick
        member.acked_tick = max(acked_tick, before)
        refill = (member.acked_tick - before) * _REFILL_PER_TICK
        member.stall_budget = min(member.stall_budget + refill, limits.STALL_BUDGET)
        if member.seat is not None and not self._is_behind(member, tick):
            member.is_in_lockstep = True
            member.is_in_control = True

    def lagging(self, tick: int) -> list[Member]:
        """The players for whom the host must wait before it plays this tick."""
        return [member for member in self._roster.members if member.is_in_lockstep and self._is_behind(member, tick)]

    def adapt_delay(self, now: float) -> None:
        self._delay.adapt(self._worst_round_trip(), self._planned_speed, now)
        self._publish(delay=self._delay.ticks)

    def note_stall(self, culprits: list[Member], now: float) -> None:
        """Name whoever keeps the match below its speed. Short waits that follow closely count as one stall."""
        if culprits:
            if self._stall_began is None:
                self._stall_began = now
            self._last_stalled = now
            if now > self._stall_began + _STALL_SECONDS:
                self._publish(waiting_for=[member.name for member in culprits])
        elif now > self._last_stalled + _STALL_SECONDS:
            self._stall_began = None
            self._publish(waiting_for=[])

    @property
    def _planned_speed(self) -> float:
        """The speed for which the delay and the lead allow. Above it, a bot's orders would come minutes late."""
        return min(self.status.speed, _MAX_CHOSEN_SPEED)

    def _is_behind(self, member: Member, tick: int) -> bool:
        max_lead = self._delay.ticks + TICK_RATE * max(self._planned_speed / 4, 1)
        return member.acked_tick is None or tick - member.acked_tick > max_lead

    def _reset_delay(self) -> None:
        self._delay.set(self._worst_round_trip(), self._planned_speed)
        self._publish(delay=self._delay.ticks)

    def _worst_round_trip(self) -> float:
        return max((guest.round_trips.typical for guest in self._roster.guests if guest.is_in_lockstep), default=0.0)

    def _publish(self, **changes: object) -> None:
        if any(getattr(self.status, key) != value for key, value in changes.items()):
            self.status = self.status.model_copy(update=changes)
            self._roster.broadcast(self.status)
