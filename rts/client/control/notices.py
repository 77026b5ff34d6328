"""Messages to the player: refusals, news, alerts, and what a scenario announces."""

from collections import deque
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from rts.api.view import View
from rts.client.render import Minimap
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.catalog import Catalog
from rts.sim.core.result import CommandResult
from rts.sim.vision.fog_filter import Record

Tone = Literal["news", "refusal", "alert", "story", "warning", "onslaught", "success"]
"""Each is also the name of a sound."""

SECONDS = 5.0
_MOST = 4
_ECHO = 0.5  # a notice that comes again within this many seconds makes no sound
_ALERT_SECONDS, _ALERT_TILES = 12.0, 20.0  # one fight raises one alert in this time and distance
_GOOD_NEWS = (110, 240, 130)
_LOOK_HERE = (255, 226, 80)
_READING = 0.04  # seconds more for each letter of a scenario's message
_ANNOUNCED: dict[str, Tone] = {
    "message": "story", "ping": "story", "objective": "story", "wave_warned": "warning", "wave_started": "onslaught",
    "wave_cleared": "success", "wave_skipped": "news",
}  # fmt: skip
_OF_HEROES: dict[str, tuple[str, Tone]] = {
    "interrupted": ("was interrupted", "refusal"), "levelled": ("has gained a level", "news"),
    "respawned": ("is back", "news"),
}  # fmt: skip
_SETTLED: dict[str, Tone] = {"done": "success", "failed": "alert"}


class Notice(NamedTuple):
    text: str
    tone: Tone
    age: float = 0.0


class Notices:
    def __init__(self) -> None:
        self.active: list[Notice] = []
        self.last_alert: Array | None = None
        self.sounds: deque[str] = deque(maxlen=_MOST)
        """The names of those that the window has yet to play."""
        self._fights: list[tuple[float, Array]] = []

    def post(self, text: str, tone: Tone = "news") -> None:
        if not any(old.text == text and old.age < _ECHO for old in self.active):
            self.sounds.append(tone)
        notice = Notice(text, tone, -min(_READING * len(text), SECONDS) if tone == "story" else 0.0)
        self.withdraw(text)
        self.active = [*self.active, notice][-_MOST:]

    def withdraw(self, text: str) -> None:
        self.active = [old for old in self.active if old.text != text]

    def forget(self) -> None:
        """Drop every notice, after a change of player or a jump in time."""
        self.active = []
        self.last_alert = None

    def report_result(self, answer: CommandResult) -> bool:
        """Whether an order was accepted. If not, the player is told why."""
        if not answer:
            self.post(answer.reason, "refusal")
        return bool(answer)

    def age(self, seconds: float) -> None:
        self.active = [old._replace(age=old.age + seconds) for old in self.active if old.age + seconds < SECONDS]

    def show_announcements(self, records: Iterable[Record], minimap: Minimap) -> None:
        """Tell of what a scenario has announced to a team. It needs only the records, so it serves a replay too."""
        for record in records:
            if record["kind"] in _ANNOUNCED:
                if record["text"]:
                    self.post(record["text"], _SETTLED.get(record.get("state", ""), _ANNOUNCED[record["kind"]]))
                if record["is_placed"] and (record["text"] or record["kind"] == "ping"):
                    self.last_alert = record["position"][0]
                    minimap.ping(record["position"], record["tick"] / TICK_RATE, _LOOK_HERE)
            elif record["kind"] == "leaked" and record["lives"].any():
                self.post("An enemy has got through", "alert")
                self.last_alert = record["position"][0]
                minimap.ping(self.last_alert, record["tick"] / TICK_RATE)

    def show_alerts(self, view: View, catalog: Catalog, minimap: Minimap) -> None:
        """Post alerts for the last tick's events."""
        for event in view.events.of_kind(
            "damaged", "refused", "researched", "finished", "interrupted", "levelled", "respawned"
        ):
            mine = np.flatnonzero(event.owner == view.name)
            if not len(mine):
                continue
            is_building = view.prefabs[event.prefab[mine[0]]].building
            if event.kind == "refused":
                self.post(event.reason, "refusal")
            elif event.kind in _OF_HEROES and view.prefabs[event.prefab[mine[0]]].hero:
                words, tone = _OF_HEROES[event.kind]
                self.post(f"{catalog.title(catalog.item(event.prefab[mine[0]]))} {words}", tone)
            elif event.kind == "researched":
                self.post(f"{catalog.title(catalog.item(event.item))} is researched")
            elif event.kind == "finished" and is_building:
                self.post(f"{catalog.title(catalog.item(event.prefab[mine[0]]))} is complete")
                minimap.ping(event.position[mine], view.time, _GOOD_NEWS)
            elif event.kind == "damaged" and len(view.units) == 1 and view.units.is_hero[0]:
                continue  # their eyes are on it already
            elif event.kind == "damaged" and (row := self._new_fight(event.position[mine], view.time)) is not None:
                prefab = view.prefabs[event.prefab[mine[row]]]
                who = "base is" if prefab.building else "workers are" if prefab.worker else "forces are"
                self.post(f"Your {'hero is' if prefab.hero else who} under attack", "alert")
                self.last_alert = event.position[mine[row]]
                minimap.ping(self.last_alert, view.time)

    def _new_fight(self, places: Array, now: float) -> int | None:
        """The first of these places that no recent alert covers."""
        self._fights = [fight for fight in self._fights if 0 <= now - fight[0] < _ALERT_SECONDS]
        is_new = np.ones(len(places), bool)
        for _, centre in self._fights:
            is_new &= np.hypot(*(places - centre).T) > _ALERT_TILES
        if not is_new.any():
            return None
        row = int(is_new.argmax())
        self._fights.append((now, places[row]))
        return row
