"""A scene's waves, as its scripts really spawn them in a dry run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rts.api import arguments
from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.objects import SceneSource
from rts.content.scene import Scene
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.lab import counters
from rts.lab.statistics import Estimate
from rts.match.loading import is_stored, load
from rts.modes.scripts.dry_run import CLEARED_IN, DryRun
from rts.modes.waves import routes
from rts.sim.abilities import mitigation
from rts.sim.core.event_buffer import Record
from rts.sim.core.world import World
from rts.sim.movement.terrain import Terrain
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER

MOST_WAVES = 10_000


class March(NamedTuple):
    """A route, and the kind of body that takes it."""

    radius: float
    flies: bool
    stops: tuple[tuple[float, ...], ...]


@dataclass
class Row:
    wave: int
    name: str
    seconds: float
    is_skipped: bool
    units: Counter[str] = field(default_factory=Counter)
    health: float = 0.0
    """The units' total, shields included."""
    damage: float = 0.0
    """The units' total damage per second."""
    survival: Estimate | None = None
    """The share of the matches played in which the defender outlasted it."""
    lives_lost: float | None = None
    """In a scene that has `lives`, the mean over the matches played that got as far as this wave."""
    counters: dict[str, float] = field(default_factory=dict)
    """The means of the scripts' counters in those matches, when the next wave began or the match ended."""

    @property
    def make_up(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.units.items())


@dataclass(repr=False)
class Preview:
    scene: Scene
    seed: int
    clear: float
    rows: list[Row]
    marches: dict[March, list[int]]
    """The numbers of the waves that make each march."""
    buildings: Array
    """(n, 4): the centre, the half side and the owner of each that is there at the start."""
    assumed: list[tuple[float, str]]
    """Each wait that was taken to be over, once, with the first time at which it was."""
    goes_on: bool
    defenders: str
    """The defenders' team."""
    games: int = 0
    distinct_games: int = 0
    """Those that count in the shares. The rest repeat them."""
    unfinished: int = 0
    """The games that were cut off. No share is given for a wave that one of them had not got past."""
    results_file: Path | None = None

    def __repr__(self) -> str:
        return f"<Preview: {len(self.rows)} waves of {self.scene.title}>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import preview_html

        return preview_html(self)

    def paths(self) -> list[tuple[Array, list[int]]]:
        """Each march as (n, 2) points along its shortest way over the terrain, with its waves."""
        terrain = Terrain(self.scene.layout.open)
        paths = []
        for (radius, flies, stops), waves in self.marches.items():
            points = [np.array(stops[:1])]
            for stop in map(np.array, stops[1:]):
                leg = None if flies else routes.way(terrain, radius, points[-1][-1], stop)
                points.append(stop[None] if leg is None else leg)
            paths.append((np.concatenate(points), waves))
        return paths

    def table(self) -> list[dict[str, object]]:
        lines = []
        names = counters.names_in(row.counters for row in self.rows)
        for row in self.rows:
            line: dict[str, object] = {
                "wave": row.wave,
                "name": row.name,
                "seconds": row.seconds,
                "skipped": row.is_skipped,
                "count": row.units.total(),
                "health": row.health,
                "damage_per_second": row.damage,
                "make_up": row.make_up,
            }
            if self.games:
                line["survived"], line["low"], line["high"] = row.survival or (None, None, None)
            if self.games and self.scene.keys.lives:
                line["lives_lost"] = row.lives_lost
            lines.append(line | counters.columns(row.counters, names))
        return lines

    def as_data(self) -> dict[str, object]:
        return {
            "scene": self.scene.title,
            "seed": self.seed,
            "clear_seconds": self.clear,
            "games": self.games,
            "distinct_games": self.distinct_games,
            "unfinished": self.unfinished,
            "waves": [
                line | {"units": dict(row.units), "counters": row.counters}
                for line, row in zip(self.table(), self.rows, strict=True)
            ],
            "routes": [{"waves": waves, "points": list(stops)} for (_, _, stops), waves in self.marches.items()],
            "assumed": [{"seconds": seconds, "wait": wait} for seconds, wait in self.assumed],
            "goes_on": self.goes_on,
        }


def preview(
    scene: SceneSource,
    waves: int = 50,
    *,
    clear: float = CLEARED_IN,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
) -> Preview:
    """Up to so many waves, each of which is taken to be cleared `clear` seconds after its last unit came out."""
    if not 1 <= arguments.whole(waves, "the number of waves") <= MOST_WAVES:
        raise ValueError(f"a preview has from 1 to {MOST_WAVES:,} waves, not {waves:,}")
    if is_stored(scene):
        raise ContentError(
            [Diagnostic(str(scene), "", "waves are previewed from a scene, not from a save or a replay")]
        )
    world = load(scene, seed, overrides, autoplay=True).world
    units = world.units
    standing = world.units.having("half_extent")
    buildings = np.column_stack((units.position[standing], units.half_extent[standing], units.owner[standing]))
    dry_run = DryRun(world, world.script_host, arguments.amount(clear, "the time to clear a wave"))
    defenders = world.scene.players[world.waves.defender].team if world.scene.players else ""
    report = Preview(world.scene, seed, clear, [], {}, buildings, [], False, defenders)
    for _ in dry_run:
        for event in world.past_events:
            if event["kind"] in ("wave_started", "wave_skipped") and event["wave"] <= waves:
                _note(report, event)
        for event in world.past_events:
            if event["kind"] == "spawned":
                _count(report, world, units.live_rows(event["handle"]))
        report.goes_on = world.waves.wave > waves
        if report.goes_on and all(wave["is_out"] for n, wave in world.waves.open_waves.items() if n <= waves):
            break
    report.assumed = [(tick / TICK_RATE, wait) for tick, wait in dry_run.assumed]
    return report


def _note(report: Preview, event: Record) -> None:
    """A wave has begun or been skipped. One that had begun counts as skipped only if nobody came."""
    is_skipped = event["kind"] == "wave_skipped"
    if is_skipped and (begun := [row for row in report.rows if row.wave == event["wave"]]):
        begun[0].is_skipped = not begun[0].units
    else:
        report.rows.append(Row(event["wave"], event["name"], event["tick"] / TICK_RATE, is_skipped))


def _count(report: Preview, world: World, rows: Array) -> None:
    """One spawn's units, which are alike."""
    units = world.units
    queued = world.queued
    rows = rows[(units.wave[rows] > 0) & (units.wave[rows] <= len(report.rows))]
    if not len(rows):
        return
    first = rows[0]
    row = report.rows[units.wave[rows[0]] - 1]
    row.units[world.catalog.names[units.kind[first]]] += len(rows)
    row.health += float((units.health_max[rows] + mitigation.shields(world)[rows]).sum())
    row.damage += float((units.attack_damage[rows] / np.maximum(units.attack_cooldown[rows], 1e-3)).sum())
    if units.order_kind[first, PLAYER_LAYER] != NO_ORDER:
        later = queued.spawn_order[queued.unit[queued.spawn_order] == units.handle[first]]
        stops = (
            np.floor([units.position[first], units.order_group_goal[first, PLAYER_LAYER], *queued.group_goal[later]])
            + 0.5
        )
        march = March(float(units.radius[first]), bool(units.flying[first]), tuple(map(tuple, stops.tolist())))
        if report.marches.setdefault(march, [])[-1:] != [row.wave]:
            report.marches[march].append(row.wave)
