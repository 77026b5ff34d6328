"""What has lately hurt each hero that is shown, and so what killed the ones that have fallen."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from rts.client.battlefield.visible_units import VisibleUnits
from rts.engine.constants import TICK_RATE
from rts.sim.vision.fog_filter import Record

SECONDS = 15


class Attacker(NamedTuple):
    kind: int
    owner: int


class Wounds:
    def __init__(self) -> None:
        self._recent: dict[int, deque[tuple[int, Attacker | None, float]]] = {}  # by handle: tick, who, how much
        self._recaps: dict[int, list[tuple[Attacker | None, float]]] = {}

    def recap(self, handle: int) -> list[tuple[Attacker | None, float]]:
        """Who hurt a hero in the seconds before its last death, the heaviest first. None stands for all the unseen."""
        return self._recaps.get(handle, [])

    def note(self, records: Iterable[Record], shown: VisibleUnits) -> None:
        """`shown` is the picture from before these events, in which those who die in them still stand."""
        heroes = set(shown.handle[shown.level > 0].tolist())
        for record in records if heroes else ():
            if record["kind"] not in ("damaged", "died"):
                continue
            for index, handle in enumerate(record["handle"].tolist()):
                if handle in heroes and record["kind"] == "damaged":
                    rows = shown.rows_of(record["source"][[index]])
                    attacker = Attacker(shown.kind.item(rows[0]), shown.owner.item(rows[0])) if len(rows) else None
                    self._add(handle, record["tick"], attacker, record["amount"].item(index))
                elif handle in heroes:
                    self._sum_up(handle, record["tick"])

    def _add(self, handle: int, tick: int, attacker: Attacker | None, amount: float) -> None:
        recent = self._recent.setdefault(handle, deque())
        recent.append((tick, attacker, amount))
        while not _is_recent(recent[0][0], tick):
            recent.popleft()

    def _sum_up(self, handle: int, now: int) -> None:
        totals: dict[Attacker | None, float] = {}
        for tick, attacker, amount in self._recent.pop(handle, ()):
            if _is_recent(tick, now):
                totals[attacker] = totals.get(attacker, 0.0) + amount
        self._recaps[handle] = sorted(totals.items(), key=lambda pair: -pair[1])


def _is_recent(tick: int, now: int) -> bool:
    """After a rewind, a wound may lie in the future."""
    return 0 <= now - tick <= SECONDS * TICK_RATE
