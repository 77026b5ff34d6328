"""Reading a replay."""

import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import numpy as np

from rts.api import arguments
from rts.api.scenario import Objective
from rts.content.diagnostics import CREDITS
from rts.content.map_art import MapArt
from rts.content.objects import SceneSource
from rts.content.outputs import FileError
from rts.content.resources import MOST_RESOURCES
from rts.content.scene import MOST_PLAYERS
from rts.content.tile_map import BLOCKED_LETTERS, MAX_HEIGHT, MAX_SIDE, OPEN_LETTERS
from rts.content.to_json import clock
from rts.content.validation import LARGEST_NUMBER
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.frame import NO_MISSILES, Frame, MatchInfo, Missiles, PlayerInfo, PrefabLook, Shot, UnitRows
from rts.match.game import Game
from rts.match.replay import code_hash, migrations
from rts.match.replay.fog_track import Fog, StoredFog
from rts.match.replay.hud_track import ScriptHud
from rts.match.replay.index import segments
from rts.match.replay.item_track import ItemLook
from rts.match.replay.resimulate import Resimulation, Verdict
from rts.match.replay.track import Chunk, between, joined_fields
from rts.match.storage import container
from rts.match.storage.container import CutShortError, Reader
from rts.match.storage.scripts import NamedScripts, named_by_user
from rts.sim.core.world import NO_ROWS

_LONGEST_FLIGHT = 3 * TICK_RATE


class Replay:
    """A recorded match. Watching it runs no rule and no script; `game_at` and `verify` play it again.

    One that ends early, as after a crash, plays as far as it is sound, and `fault` says what is wrong with the rest.
    """

    def __init__(self, path: str | Path, *, scene: SceneSource | None = None, scripts: NamedScripts = ()) -> None:
        self.path = Path(path)
        self._named = (scene, scripts)
        reader = Reader(self.path, container.REPLAY)
        with container.corrupt_on_error(self.path):
            self._logs = segments(reader)
            self._spans = [(number, span) for number, one in enumerate(self._logs) for span in one.spans]
            self._match_infos = list(_match_infos(one.head for one in self._logs))
            log = self._logs[-1]
            self.match_info = self._match_infos[-1]
            """The last segment's. Its prefabs are those of every earlier one, in the same order, and perhaps more."""
            if not all(_leads_to(match_info, self.match_info) for match_info in self._match_infos):
                raise ValueError("its segments are not of one match")
            self._speeds = np.array(log.head["shot_speeds"], float).reshape(len(self.match_info.kinds))
            self.seed = int(log.head["setup"]["seed"])
            self.humans = list(map(str, log.head["setup"]["humans"]))
            self.map_name = str(log.head["setup"]["scene"].get("map_name", ""))
            """Empty for a map that has no name."""
            self.rules_changed: bool = log.head["rules"] != code_hash.fingerprint()
            """Whether this version's rules or stock AI may differ from those that recorded it."""
        self.first_tick, self.last_tick = self._spans[0][1].first, log.spans[-1].last
        self.outcome = log.outcome
        self.winner = log.winner
        self.fault: FileError | None = reader.fault
        if not reader.fault and not log.is_closed:
            self.fault = CutShortError(self.path, "this file is truncated: its recording was never finished")
        self._chunk = lru_cache(maxsize=3)(self._read_chunk)
        self._announced = lru_cache(maxsize=None)(self._read_announced)

    @property
    def seconds(self) -> float:
        return (self.last_tick - self.first_tick) / TICK_RATE

    @property
    def snapshot_ticks(self) -> list[int]:
        """The ticks whose whole state is stored. `game_at` gives these whatever has changed since."""
        return [tick for log in self._logs for tick, _ in log.snapshots]

    @property
    def segment_ticks(self) -> list[int]:
        """The first tick, and each at which the scene was reloaded or jumped to a wave."""
        return [log.spans[0].first for log in self._logs]

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The ticks before and after each stretch that a jump to a wave left out."""
        seams = ((earlier.spans[-1].last, later.spans[0].first) for earlier, later in pairwise(self._logs))
        return [(before, after) for before, after in seams if before < after]

    def match_info_at(self, tick: int) -> MatchInfo:
        """`match_info`, with the map as it was at a tick."""
        then = self._match_infos[self._segment_at(tick)]
        return replace(self.match_info, tiles=then.tiles, heights=then.heights, art=then.art)

    def render(
        self,
        tick: int,
        player: str | None = None,
        *,
        size: int | tuple[int, int] = 768,
        area: Sequence[float] | None = None,
    ) -> Array:
        """A picture of a tick, as `Game.render` gives."""
        from rts.client.picture import stills

        if not self.first_tick <= arguments.whole(tick, "the tick") <= self.last_tick:
            raise self._no_such_tick(tick)
        return np.array(stills.of_replay(self, tick, player, size, area))

    def __repr__(self) -> str:
        return f"<Replay: {self.match_info.title}, {clock(self.seconds)} long>"

    def _repr_html_(self) -> str:
        from rts.notebook.matches import replay_html

        return replay_html(self)

    # The track

    def frame(self, tick: int) -> Frame:
        """What could be seen at a tick. Two frames a second are stored, and the rest are filled in."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        chunk, _ = self._chunk(self._span_at(tick))
        index = int(chunk.ticks.searchsorted(tick, "right")) - 1
        before, after = chunk.frame(index), chunk.frame(min(index + 1, len(chunk.ticks) - 1))
        recent = self.events(tick - (_LONGEST_FLIGHT if self._speeds.any() else tick - before.tick), tick)
        endings = [event for event in recent if event["kind"] in ("died", "removed")]
        dead = [event["handle"] for event in endings if event["tick"] >= before.tick]
        coming = self.events(before.tick, after.tick + 1) if tick > before.tick else []
        jumping = [event["handle"] for event in coming if event["kind"] == "teleported"]
        frame = between(before, after, tick, np.concatenate([NO_ROWS, *dead]), np.concatenate([NO_ROWS, *jumping]))
        with container.corrupt_on_error(self.path):
            return frame._replace(missiles=self._missiles([event for event in recent if event["kind"] == "shot"], tick))

    def events(self, first: int, last: int) -> list[dict[str, Any]]:
        """The event records of the ticks from `first` up to, and not including, `last`."""
        # The chunk that ends a segment also has events of the tick at which the next one starts.
        chunks = range(self._span_at(first - 1), self._span_at(last - 1) + 1)
        with container.corrupt_on_error(self.path):
            return [event for number in chunks for event in self._chunk(number)[0].events(first, last)]

    def fog(self, tick: int, team: int) -> Fog:
        """What a team saw, and had explored, at a tick."""
        if team not in range(len(self.match_info.teams)):
            raise ValueError(f"a team is given by its place in {self.match_info.teams}, from 0, and not as {team!r}")
        height, width = self.match_info.tiles.shape
        if not self.match_info.fog:
            return Fog(*np.ones((2, height, width), bool))
        chunk, fog = self._chunk(self._span_at(tick))
        return fog.at(max(int(chunk.ticks.searchsorted(tick, "right")) - 1, 0), team)

    def objectives(self, tick: int) -> dict[str, Objective]:
        """Each objective's `text` and `state` at a tick, by name."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        span = self._span_at(tick)
        stored = self._chunk(span)[0].objectives(tick)
        if stored is not None:
            return stored
        announced = (each for number in range(span + 1) for each in self._announced(number))
        return {name: objective for since, name, objective in announced if since < tick}

    def lives(self, tick: int) -> int | None:
        """How many the defender had at a tick. None in a scene that has no `lives`."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        return self._chunk(self._span_at(tick))[0].lives(tick)

    def counters(self, tick: int) -> dict[str, float | str]:
        """The value of each of the scripts' counters at a tick, by name."""
        return {name: counter["value"] for name, counter in self.script_hud(tick).counters.items()}

    def items(self, tick: int) -> dict[int, list[ItemLook]]:
        """By a unit's handle, the items that it carries at a tick. Each has a `name`, a `title` and an `icon`."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        return {handle: list(held) for handle, held in self._chunk(self._span_at(tick))[0].items.at(tick).items()}

    def script_hud(self, tick: int) -> ScriptHud:
        """The scripts' counters, buttons and choices at a tick, with all that is needed to draw them."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        return self._chunk(self._span_at(tick))[0].hud.at(tick)

    def track(self) -> dict[str, Array]:
        """Every stored frame's units, end to end: `tick`, `prefab`, `player`, their columns, and tracked fields."""
        ticks = []
        parts = []
        tracked = []
        for chunk, skip in self._chunks():
            ticks.append(chunk.ticks.repeat(np.diff(chunk.unit_starts))[chunk.unit_starts[skip] :])
            parts.append([column[chunk.unit_starts[skip] :] for column in chunk.all_units()])
            tracked.append({name: values[chunk.unit_starts[skip] :] for name, values in chunk.tracked.items()})
        columns = dict(zip(UnitRows._fields, map(np.concatenate, zip(*parts, strict=True)), strict=True))
        prefabs = np.array([kind.name for kind in self.match_info.kinds])[columns["kind"]]
        players = np.array([*(seat.name for seat in self.match_info.seats), ""])[columns["owner"]]
        columns |= joined_fields(tracked, [len(part) for part in ticks])
        return {"tick": np.concatenate(ticks), "prefab": prefabs, "player": players, **columns}

    def totals(self) -> dict[str, Array]:
        """`tick`, and for each of a player's totals a (frames, players) array.

        A resource besides credits has two, such as `resources.gas` and `earned.gas`.
        """
        parts = [(chunk.ticks[skip:], chunk.totals[skip:]) for chunk, skip in self._chunks()]
        ticks, totals = map(np.concatenate, zip(*parts, strict=True))
        return {"tick": ticks, **{name: totals[:, :, index] for index, name in enumerate(self.match_info.total_names)}}

    # Playing it again

    def changes(self) -> list[str]:
        """Why playing it again may not give the same match. It runs no script."""
        reasons = ["the rules or the stock AI may have changed since it was recorded"] if self.rules_changed else []
        return reasons + self._rerun(len(self._logs) - 1).script_changes()

    def game_at(
        self,
        tick: int,
        *,
        humans: Iterable[str] | None = None,
        since: int | None = None,
        prepare: Callable[[Game], object] = bool,
    ) -> Game:
        """The match as it was at a tick, to go on with. `humans` are the seats to take over; by default, as recorded.

        It is played again from a snapshot, no later than `since` if there is one, which `prepare` gets first.
        If changed rules or scripts no longer lead there, the error says so.
        """
        if not self.first_tick <= tick <= self.last_tick:
            raise self._no_such_tick(tick)
        game = self._rerun(self._segment_at(tick)).game_at(tick, tick if since is None else min(since, tick), prepare)
        return game if humans is None else game.fork(humans=humans)

    def verify(self) -> Verdict:
        """Simulate the match again, and name the first difference from the record.

        A segment whose scripts a later one replaced cannot be simulated, and is passed over.
        """
        scripts = [log.head["setup"]["scene"]["scripts"] for log in self._logs]
        checks = 0
        for number in (number for number, used in enumerate(scripts) if used == scripts[-1]):
            verdict = self._rerun(number).verify()
            checks += verdict.checks
            if not verdict:
                break
        return replace(verdict, checks=checks)

    def _no_such_tick(self, tick: int) -> ValueError:
        return ValueError(f"this replay runs from tick {self.first_tick} to {self.last_tick}, so it has no tick {tick}")

    def _rerun(self, segment: int) -> Resimulation:
        first = sum(len(log.spans) for log in self._logs[:segment])
        return Resimulation(
            self._logs[segment], named_by_user(*self._named), lambda number: self._chunk(first + number)[0]
        )

    def _span_at(self, tick: int) -> int:
        return max(bisect.bisect_right(self._spans, tick, key=lambda pair: pair[1].first) - 1, 0)

    def _segment_at(self, tick: int) -> int:
        return self._spans[self._span_at(tick)][0]

    def _chunks(self) -> Iterator[tuple[Chunk, int]]:
        """Each chunk, and how many of its frames the one before it already had."""
        return ((self._chunk(number)[0], min(number, 1)) for number in range(len(self._spans)))

    def _read_chunk(self, number: int) -> tuple[Chunk, StoredFog | migrations.Format1Fog]:
        span = self._spans[number][1]
        with container.corrupt_on_error(self.path):
            data = self._logs[0].reader.read(span.chunk)
            chunk = Chunk(data, self.match_info)
            if chunk.ticks[0] != span.first or chunk.ticks[-1] != span.last:
                raise ValueError("a part of the track does not fit the rest")
            if "fog" in data:
                return chunk, StoredFog(data["fog"], len(chunk.ticks), self.match_info)
            return chunk, migrations.Format1Fog(data["explored"], chunk, self.match_info)

    def _read_announced(self, number: int) -> list[tuple[int, str, Objective]]:
        span = self._spans[number][1]
        with container.corrupt_on_error(self.path):
            return migrations.announced_objectives(self._chunk(number)[0].events(span.first, span.last + 1))

    def _missiles(self, shots: list[dict[str, Any]], tick: int) -> Missiles:
        """Shots in flight are not stored: they follow from when each was fired, and at what."""
        if not shots:
            return NO_MISSILES
        handle, kind, start, aim = (
            np.concatenate([shot[key] for shot in shots]) for key in ("handle", "prefab", "position", "aim")
        )
        fired = np.repeat([shot["tick"] for shot in shots], [len(shot["handle"]) for shot in shots])
        share = self._speeds[kind] * (tick - fired) / TICK_RATE / np.maximum(np.hypot(*(aim - start).T), 1e-9)
        flying = ((share > 0) & (share < 1)).nonzero()[0]
        position = start[flying] + (aim[flying] - start[flying]) * share[flying, None]
        return Missiles(
            handle[flying] * _LONGEST_FLIGHT + fired[flying] % _LONGEST_FLIGHT, kind[flying], position, aim[flying]
        )


def _match_infos(heads: Iterable[Mapping[str, Any]]) -> Iterator[MatchInfo]:
    """Each segment's. They share the map's picture for as long as it stays the same."""
    art = None
    for head in heads:
        match_info = _match_info(head["backdrop"])
        stored = head["setup"]["scene"].get("art")
        if stored is None:
            art = None
        elif art is None or art.data != stored:
            art = MapArt.from_data(stored, match_info.tiles.shape)
        yield replace(match_info, art=art)


def _match_info(data: Mapping[str, Any]) -> MatchInfo:
    tiles = data["tiles"]
    teams = list(map(str, data["teams"]))
    seats = [
        PlayerInfo(str(s["name"]), int(s["team"]), s["colour"] and str(s["colour"]), _point(*s["start"]))
        for s in data["seats"]
    ]
    types = (str, str, str, float, bool, bool, str, float, str)
    kinds = [
        PrefabLook._make(cast(kind[name]) for cast, name in zip(types, PrefabLook._fields, strict=True))
        for kind in ({"resource": CREDITS} | stored for stored in data["kinds"])
    ]
    resources = tuple(map(str, data.get("resources", [CREDITS])))
    heights = data.get("heights", np.zeros_like(tiles))
    is_sound = (
        tiles.dtype == np.uint8
        and tiles.ndim == 2
        and 1 <= min(tiles.shape) <= max(tiles.shape) <= MAX_SIDE
        and not tiles.tobytes().translate(None, (OPEN_LETTERS + BLOCKED_LETTERS).encode())
        and resources[:1] == (CREDITS,)
        and len(set(resources)) == len(resources) <= MOST_RESOURCES
        and all(kind.resource in resources for kind in kinds)
        and (heights.dtype, heights.shape) == (tiles.dtype, tiles.shape)
        and heights.max() <= MAX_HEIGHT
        and len(teams) <= len(seats) <= MOST_PLAYERS
        and all(0 <= seat.team < len(teams) for seat in seats)
        and all(
            0 < kind.radius <= MAX_SIDE and 0 <= kind.amount <= LARGEST_NUMBER and kind.shot in get_args(Shot)
            for kind in kinds
        )
    )
    if not is_sound:
        raise ValueError("its map, players or prefabs are impossible")
    harmful = {str(name): bool(is_so) for name, is_so in dict(data.get("is_harmful", {})).items()}
    return MatchInfo(str(data["title"]), tiles, bool(data["fog"]), teams, seats, kinds, harmful, heights, resources)


def _leads_to(earlier: MatchInfo, last: MatchInfo) -> bool:
    def essence(match_info: MatchInfo) -> object:
        return match_info.tiles.shape, match_info.fog, [seat.team for seat in match_info.seats]

    return essence(earlier) == essence(last) and len(earlier.kinds) <= len(last.kinds)


def _point(x: float, y: float) -> tuple[float, float]:
    if not (0 <= x <= MAX_SIDE and 0 <= y <= MAX_SIDE):
        raise ValueError("a start is off the map")
    return float(x), float(y)
