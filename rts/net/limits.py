"""How much a peer may send. The host drops a guest who passes a limit, so a guest keeps itself well within them."""

from typing import NamedTuple

MAX_PLAYERS = 8
MAX_SPECTATORS = 16
MAX_NAME_LENGTH = 24
MAX_CHAT_LENGTH = 240
MAX_CODE_LENGTH = 100
MAX_HELLO_BYTES = 2048
MAX_BYTES_FROM_GUEST = 2**20
MAX_BYTES_FROM_HOST = 2**28  # a snapshot or a replay, packed
MAX_STATE_BYTES = 2**30  # and a snapshot, unpacked
BYTES_PER_ORDER = 4000  # a larger order counts as several

STALL_BUDGET = 10.0  # seconds for which one player can hold the match still
STALL_BUDGET_AT_START = 90.0  # the first match on a machine compiles the simulation
LINGER = 60.0  # seconds after the end, in which guests can finish and fetch the replay
PAUSE_BUDGET = 600.0  # seconds for which a guest may keep the match paused, in all


class Rate(NamedTuple):
    per_second: float
    burst: float


MESSAGES = Rate(200, 2000)
BYTES = Rate(300_000, 4 * MAX_BYTES_FROM_GUEST)
ORDERS = Rate(60, 600)
REQUESTS = Rate(4, 40)  # chat, pauses, speeds and choices in the lobby
JOINS = Rate(2, 32)  # of all guests together, since each may cost a snapshot
REPAIRS = Rate(2, 10)


class TokenBucket:
    """With a `share` below 1, it keeps to that much of the rate."""

    def __init__(self, rate: Rate, now: float, share: float = 1.0) -> None:
        self._rate = Rate(rate.per_second * share, rate.burst * share)
        self._left = self._rate.burst
        self._time = now

    def take(self, now: float, amount: float = 1.0) -> bool:
        self._left = min(self._left + max(now - self._time, 0) * self._rate.per_second, self._rate.burst)
        self._time = now
        if amount > self._left:
            return False
        self._left -= amount
        return True


def order_cost(packet: str | bytes) -> float:
    return 1 + len(packet) // BYTES_PER_ORDER
