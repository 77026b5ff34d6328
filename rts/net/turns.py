"""The orders that the host has accepted, while they wait for their ticks."""

from collections import Counter, defaultdict

from rts.match.game import Game
from rts.net import messages as m

_MAX_WAITING = 2000  # of one seat's orders, as during a long pause


class OrderSchedule:
    def __init__(self) -> None:
        self.orders_taken: dict[str, int] = {}
        """By seat, the number of its last order."""
        self._due: defaultdict[int, list[m.SeatOrder]] = defaultdict(list)
        self._latest_ticks: dict[int, int] = {}
        self._waiting: Counter[int] = Counter()

    def add(self, game: Game, seat: str, order: m.Order, delay: int) -> None:
        """A late order goes in the next turn. A seat's orders keep their sequence, even when the delay shrinks."""
        player = game.players.index(seat)
        if order.number <= self.orders_taken.get(seat, 0) or self._waiting[player] >= _MAX_WAITING:
            return
        self.orders_taken[seat] = order.number
        tick = max(min(order.tick, game.tick + delay), game.tick, self._latest_ticks.get(player, 0))
        self._latest_ticks[player] = tick
        self._waiting[player] += 1
        self._due[tick].append(m.SeatOrder(seat=player, order=order))

    def take(self, tick: int) -> list[m.SeatOrder]:
        orders = self._due.pop(tick, [])
        self._waiting.subtract(entry.seat for entry in orders)
        return orders
