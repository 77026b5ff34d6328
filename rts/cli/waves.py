"""`rts waves`: what a scene's waves will do."""

import math
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers, percent
from rts.cli.common import (
    ForceOption,
    JsonOption,
    SetOption,
    fail,
    overrides_of,
    print_json,
    print_table,
    say,
    user_errors,
)
from rts.content.to_json import clock, figure

if TYPE_CHECKING:
    from rts.lab.waves.preview import Preview

_MOST_ASSUMED = 10


def waves(
    scene: SceneArgument,
    most: Annotated[int, typer.Option("--waves", min=1, max=10_000, help="Show at most this many.")] = 50,
    clear: Annotated[
        float, typer.Option(min=0.1, help="The seconds that the defender is taken to need for each.")
    ] = 30,
    play: Annotated[int, typer.Option(min=0, metavar="N", help="Also play N seeds against an AI defender.")] = 0,
    seed: Seed = 0,
    settings: SetOption = None,
    chart: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .png, .svg or .pdf. [default: SCENE.waves.png, but for --json]"),
    ] = None,
    csv: Csv = None,
    seconds: Seconds = 3600,
    think_limit: ThinkLimit = 10,
    workers: Workers = None,
    cluster: Cluster = None,
    results: Results = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Preview the waves: each one's time, make-up, health and damage, and the routes on the map."""
    from rts.lab.formats import write_csv
    from rts.lab.waves.trials import waves

    if not math.isfinite(clear):
        fail(f"--clear should be a finite number, not {clear}")
    chart = chart or (None if as_json else Path(f"{Path(scene).resolve().stem}.waves.png"))
    batches.Files(csv, chart, force).check(results)
    with batches.running() as progress, user_errors(as_json):
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        preview = waves(scene, most, clear=clear, play=play, seed=seed, overrides=overrides_of(settings), **options)
    if as_json:
        print_json(preview.as_data())
    else:
        _show(preview)
    with user_errors():
        if csv and preview.rows:
            write_csv(preview.table(), csv, force=force)
        if chart and preview.rows:
            from rts.lab.waves.chart import draw

            draw(preview, chart, force=force)
            say(f"The chart and the routes are in {chart}", err=as_json)


def _print_waves(preview: "Preview") -> None:
    from rts.lab import counters

    names = counters.names_in(row.counters for row in preview.rows)
    headings = ["wave", "time", "units", "health", "damage/s"]
    if preview.games:
        headings.append("survive")
    has_lives = preview.games and preview.scene.keys.lives
    if has_lives:
        headings.append("lives lost")
    lines = []
    for row in preview.rows:
        line = [f"{row.wave} {row.name}".strip(), clock(row.seconds)]
        line += [f"{amount:,.0f}" for amount in (row.units.total(), row.health, row.damage)]
        if preview.games:
            line.append(percent(row.survival) if row.survival else "unknown")
        if has_lives:
            line.append("unknown" if row.lives_lost is None else f"{row.lives_lost:,.1f}")
        line += [figure(row.counters.get(name, "")) for name in names]
        line.append("skipped" if row.is_skipped else row.make_up)
        lines.append(line)
    print_table([*headings, *names, "make-up"], lines)


def _show(preview: "Preview") -> None:
    if not preview.rows:
        say(f"{preview.scene.title} has no waves. A script's are its spawns for an enemy side that has no commander.")
    else:
        _print_waves(preview)
        more = " More follow; --waves shows them." if preview.goes_on else ""
        say(f"Seed {preview.seed}. Each wave is taken to be cleared {preview.clear:g} s after it is out.{more}")
    if preview.scene.mission.director:
        say("The director saw a defender that loses nothing, so it will decide otherwise in play.")
    for seconds, wait in preview.assumed[:_MOST_ASSUMED]:
        say(f"At {clock(seconds)}, the wait for {wait} is taken to be over.")
    if preview.games:
        shares = [1.0, *(row.survival.value for row in preview.rows if row.survival)]
        drop, worst = max(((a - b, -wave) for wave, (a, b) in enumerate(pairwise(shares), 1)), default=(0, 0))
        verdict = f"Wave {-worst} ends the most: {drop:.0%}." if drop else "None of these waves ends one."
        cut_off = f" {preview.unfinished} ran out of time; --seconds gives more." if preview.unfinished else ""
        say(f"{preview.games} games. {verdict}{cut_off} Every result is in {preview.results_file}")
        batches.show_repeats(preview.games, preview.distinct_games)
