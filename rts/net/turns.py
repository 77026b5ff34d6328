"""The host's making of turns: orders wait here for their ticks, and states are kept to repair guests from."""

from collections import Counter, defaultdict
from contextlib import suppress

from rts.api.errors import ScriptError
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.net import messages as m
from rts.net.states import State

_STATES_KEPT = 8
_MOST_WAITING = 2000  # of one seat's orders, as during a long pause


class TurnMaker:
    def __init__(self) -> None:
        self.orders_taken: dict[str, int] = {}
        """By seat, the number of its last order."""
        self.states: dict[int, State] = {}
        """By tick, those of the latest turns that had a digest."""
        self._due: defaultdict[int, list[m.SeatOrder]] = defaultdict(list)
        self._latest_ticks: dict[int, int] = {}
        self._waiting: Counter[int] = Counter()

    def add(self, game: Game, seat: str, order: m.Order, delay: int) -> None:
        """A late order goes in the next turn. A seat's orders keep their sequence, even when the delay shrinks."""
        player = game.players.index(seat)
        if order.number <= self.orders_taken.get(seat, 0) or self._waiting[player] >= _MOST_WAITING:
            return
        self.orders_taken[seat] = order.number
        tick = max(min(order.tick, game.tick + delay), game.tick, self._latest_ticks.get(player, 0))
        self._latest_ticks[player] = tick
        self._waiting[player] += 1
        self._due[tick].append(m.SeatOrder(seat=player, order=order))

    def next_turn(self, game: Game, humans: list[str], speed: float, *, is_last: bool) -> m.Turn:
        """It has a digest once in a second of the match, and at least once in a real one."""
        digest = self._keep_state(game) if is_last or game.tick % round(TICK_RATE * min(speed, 1)) == 0 else None
        if is_last:
            return m.Turn(tick=game.tick, digest=digest, is_last=True)
        orders = self._due.pop(game.tick, [])
        self._waiting.subtract(entry.seat for entry in orders)
        changed = None if humans == game.world.humans else humans
        return m.Turn(tick=game.tick, digest=digest, humans=changed, orders=orders)

    def _keep_state(self, game: Game) -> str | None:
        with suppress(ScriptError):  # a script holds something that cannot be saved, for now
            self.states[game.tick] = state = State.of(game)
            if len(self.states) > _STATES_KEPT:
                del self.states[min(self.states)]
            return state.digest
        return None
