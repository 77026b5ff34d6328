"""Messages to the player: refusals, news, alerts, and what a scenario announces."""

from collections import deque
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from rts.api.events import Event
from rts.api.view import View
from rts.client.control.lone_hero import awaits_lone_hero, has_lone_hero
from rts.client.render.minimap import Minimap
from rts.content.diagnostics import CREDITS
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.frame import MatchInfo
from rts.sim.core.catalog import Catalog
from rts.sim.core.result import CommandResult
from rts.sim.vision.fog_filter import Record

Tone = Literal["news", "refusal", "alert", "story", "warning", "onslaught", "success", "ping", "gift", "ally"]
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
_ALLY_SECONDS = 30.0  # an ally raises one alert for its base, and one for its forces, in this time
_ALLY = (255, 160, 64)
_MINED_OUT_SECONDS = 60.0  # a base's workers find out one by one
PINGS = {
    "look": ("look here", (110, 226, 236)),
    "attack": ("attack here", (255, 120, 220)),
    "defend": ("defend here", (130, 170, 255)),
}
"""By purpose, a player's ping's words and colour."""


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
        self._mined_out: list[tuple[float, Array]] = []
        self._ally_alerts: dict[tuple[str, bool], float] = {}  # by ally, and whether it was for its base, when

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

    def show_team_play(self, records: Iterable[Record], info: MatchInfo, seat: int | None, minimap: Minimap) -> None:
        """Tell of pings and gifts. It too serves a replay."""
        for record in records:
            if record["kind"] not in ("pinged", "gift") or record["owner"][0] >= len(info.seats):
                continue
            sender = info.seats[record["owner"][0]].name
            if record["kind"] == "pinged":
                words, colour = PINGS.get(record["purpose"], PINGS["look"])
                self.post(f"{sender}: {words}", "ping")
                self.last_alert = record["position"][0]
                minimap.ping(self.last_alert, record["tick"] / TICK_RATE, colour)
            elif record["owner"][0] != seat:  # the giver was told at the click
                recipient = "you" if seat is not None and record["to"] == info.seats[seat].name else record["to"]
                resource = record["resource"].replace("_", " ")
                self.post(f"{sender} gave {recipient} {record['amount']:,.0f} {resource}", "gift")

    def show_alerts(self, view: View, catalog: Catalog, minimap: Minimap) -> None:
        """Post alerts for the last tick's events."""
        self._show_own_alerts(view, catalog, minimap)
        for event in view.events.of_kind("damaged", "mined_out"):
            if event.kind == "mined_out":
                self._show_mined_out(view, event, minimap)
            elif allies := view.team_mates:
                self._show_allies_alerts(view, allies, event, minimap)

    def _show_mined_out(self, view: View, event: Event, minimap: Minimap) -> None:
        if _first_new(event.position, self._mined_out, view.time, _MINED_OUT_SECONDS) is not None:
            what = "A base is mined out" if event.resource == CREDITS else f"A base is out of {event.resource}"
            fate = "Its workers are moving on." if event.moved_on else "Its workers have nowhere to go."
            self.post(f"{what.replace('_', ' ')}. {fate}", "warning")
            self.last_alert = event.position[0]
            minimap.ping(self.last_alert, view.time, _LOOK_HERE)

    def _show_allies_alerts(self, view: View, allies: list[str], event: Event, minimap: Minimap) -> None:
        """A fight that the player is in raises none. Nor do units for a lone hero, whose allies always fight."""
        owners = event.owner
        prefabs = event.prefab
        for ally in allies:
            for name in np.unique(prefabs[owners == ally]).tolist():
                is_base = bool(view.prefabs[name].building or view.prefabs[name].worker)
                if 0 <= view.time - self._ally_alerts.get((ally, is_base), -np.inf) < _ALLY_SECONDS:
                    continue
                place = event.position[(owners == ally) & (prefabs == name)][:1]
                is_shared = _first_new(place, self._fights[:], view.time, _ALERT_SECONDS) is None
                if is_shared or (not is_base and _is_lone_hero(view)):
                    continue
                self._ally_alerts[ally, is_base] = view.time
                self.post(f"{ally}'s {'base is' if is_base else 'forces are'} under attack", "ally")
                self.last_alert = place[0]
                minimap.ping(place, view.time, _ALLY)

    def _show_own_alerts(self, view: View, catalog: Catalog, minimap: Minimap) -> None:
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
            elif event.kind == "finished" and is_building and catalog.costs[catalog.item(event.prefab[mine[0]])].time:
                self.post(f"{catalog.title(catalog.item(event.prefab[mine[0]]))} is complete")
                minimap.ping(event.position[mine], view.time, _GOOD_NEWS)
            elif event.kind == "damaged" and _is_lone_hero(view):
                continue  # their eyes are on it already
            elif event.kind == "damaged" and (row := self._new_fight(event.position[mine], view.time)) is not None:
                prefab = view.prefabs[event.prefab[mine[row]]]
                who = "base is" if prefab.building else "workers are" if prefab.worker else "forces are"
                self.post(f"Your {'hero is' if prefab.hero else who} under attack", "alert")
                self.last_alert = event.position[mine[row]]
                minimap.ping(self.last_alert, view.time)

    def _new_fight(self, places: Array, now: float) -> int | None:
        return _first_new(places, self._fights, now, _ALERT_SECONDS)


def _is_lone_hero(view: View) -> bool:
    """Living or fallen."""
    return has_lone_hero(view) or awaits_lone_hero(view)


def _first_new(places: Array, alerts: list[tuple[float, Array]], now: float, seconds: float) -> int | None:
    """The first of these places that no alert of the last so many seconds covers. It is added to the `alerts`."""
    alerts[:] = [alert for alert in alerts if 0 <= now - alert[0] < seconds]
    is_new = np.ones(len(places), bool)
    for _, centre in alerts:
        is_new &= np.hypot(*(places - centre).T) > _ALERT_TILES
    if not is_new.any():
        return None
    row = int(is_new.argmax())
    alerts.append((now, places[row]))
    return row
