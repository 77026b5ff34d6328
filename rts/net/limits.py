"""How much a peer may send. The host drops a guest who passes a limit, so a guest keeps itself well within them."""

from typing import NamedTuple

MOST_PLAYERS = 8
MOST_SPECTATORS = 16
LONGEST_NAME = 24
LONGEST_CHAT = 240
LONGEST_CODE = 100
LARGEST_HELLO = 2048  # bytes
LARGEST_FROM_GUEST = 2**20
LARGEST_FROM_HOST = 2**28  # a snapshot or a replay, packed
LARGEST_STATE = 2**30  # and a snapshot, unpacked
BYTES_AN_ORDER = 4000  # a larger order counts as several


class Rate(NamedTuple):
    a_second: float
    at_once: float


MESSAGES = Rate(200, 2000)
BYTES = Rate(300_000, 4 * LARGEST_FROM_GUEST)
ORDERS = Rate(60, 600)
REQUESTS = Rate(4, 40)  # chat, pauses, speeds and choices in the lobby
JOINS = Rate(2, 32)  # of all guests together, since each may cost a snapshot
REPAIRS = Rate(2, 10)


class Allowance:
    """A token bucket. With a `share` below 1, it keeps to that much of the rate."""

    def __init__(self, rate: Rate, now: float, share: float = 1.0) -> None:
        self._rate = Rate(rate.a_second * share, rate.at_once * share)
        self._left = self._rate.at_once
        self._time = now

    def take(self, now: float, amount: float = 1.0) -> bool:
        self._left = min(self._left + max(now - self._time, 0) * self._rate.a_second, self._rate.at_once)
        self._time = now
        if amount > self._left:
            return False
        self._left -= amount
        return True


def order_cost(packet: str | bytes) -> float:
    return 1 + len(packet) // BYTES_AN_ORDER
