"""`rts bench spatial`: which index should my game use?"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rts.cli import batches
from rts.cli.common import INTERRUPTED, ForceOption, JsonOption, fail, print_json, say, user_errors


def _several(metavar: str, text: str, *names: str) -> object:
    return typer.Option(*names, metavar=f"{metavar},...", help=text)


def spatial(
    sizes: Annotated[list[str] | None, _several("N", "Points in a generated workload. [default: 100,1k,10k]")] = None,
    workload: Annotated[
        list[str] | None, _several("NAME", "uniform, clustered, battle, pile or sparse. [default: all]")
    ] = None,
    query: Annotated[
        list[str] | None,
        _several(
            "NAME",
            "nearest, nearest_within, k_nearest, within, within_each, count, pairs, box, nearest_masked, "
            "nearest_one, overlaps or raycast. [default: all, and nearest in frames]",
        ),
    ] = None,
    radius: Annotated[list[str] | None, _several("R", "How far a query reaches.")] = None,
    neighbours: Annotated[
        list[str] | None, _several("N", "Or reach as far as a typical point has this many. [default: 8]")
    ] = None,
    index: Annotated[
        list[str] | None,
        _several(
            "NAME",
            "brute, kdtree, grid, scipy, pykdtree, napf, sklearn_kd, sklearn_ball, vesin, fastquadtree, geoindex, "
            "pymunk or warp. my_index.py:Name adds your own. [default: all that are installed]",
        ),
    ] = None,
    points: Annotated[
        list[str] | None, _several("FILE", "Your own points: .npy, CSV, a scene, a save or a replay.")
    ] = None,
    moving: Annotated[
        list[str] | None,
        _several(
            "SHARE", "Play frames in which this share of the points moves, as 0.1 or 10%; or a match's: recorded."
        ),
    ] = None,
    queries: Annotated[
        list[str] | None, _several("N", "How many queries are asked. [default: one for each point; 100 in a frame]")
    ] = None,
    threads: Annotated[list[str] | None, _several("N", "Threads that an index may use. [default: 1]")] = None,
    at: Annotated[float | None, typer.Option(metavar="SECONDS", help="The moment of a scene or a replay.")] = None,
    k: Annotated[int, typer.Option("--k", min=1, help="For k_nearest.")] = 8,
    repeats: Annotated[int, typer.Option(min=1, max=1000, help="The median is reported.")] = 5,
    limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Cut off an index whose build and query would take longer.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Up to 1,000,000 points, with 4 and 64 neighbours.")] = False,
    snap: Annotated[bool, typer.Option(help="Generate multiples of 1/1024, as the game's positions are.")] = True,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the points.")] = 0,
    compare: Annotated[Path | None, typer.Option(metavar="FILE", help="What --json printed on an earlier run.")] = None,
    details: Annotated[bool, typer.Option("--details", help="Show every figure, however many cases.")] = False,
    csv: batches.Csv = None,
    chart: batches.Chart = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Time spatial indexes side by side, and check their answers. With no options it takes about a minute."""
    from rich.console import Console
    from rich.progress import Progress

    from rts.cli.bench.spatial_tables import show
    from rts.lab.spatial import Stopped, benchmark
    from rts.lab.spatial.plan import listed

    inputs = [*listed(points), *listed(workload), *(name.rpartition(":")[0] for name in listed(index)), compare]
    for output in filter(None, (csv, chart)):
        if output.exists() and any(path and Path(path).exists() and output.samefile(path) for path in inputs):
            fail(f"{output}: the results would be written over this input; choose another name")
    batches.Files(csv, chart, force).check()
    if sizes and points and not workload:
        say("--sizes is for a --workload. Your points are measured at their own size.", err=True)
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, disable=not sys.stderr.isatty())
    task = bar.add_task("measuring", total=None)
    try:
        with user_errors(as_json), bar:
            standings = benchmark(
                sizes=sizes,
                workload=workload,
                query=query,
                radius=radius,
                neighbours=neighbours,
                index=index,
                points=listed(points),
                moving=moving,
                queries=queries,
                threads=threads,
                at=at,
                k=k,
                repeats=repeats,
                limit=limit,
                full=full,
                snap=snap,
                seed=seed,
                compare=compare,
                progress=lambda done, total: bar.update(task, completed=done, total=total, refresh=True),
            )
    except Stopped as stopped:
        standings = stopped.standings
        csv, chart = (None if path and path.exists() else path for path in (csv, chart))
    if as_json:
        print_json(standings.as_data())
    else:
        show(standings, details)
    if standings.rows:
        batches.Files(csv, chart, force).write(standings)
    elif csv or chart:
        say("Nothing was measured, so no file was written.", err=True)
    if not standings.is_complete:
        say("Stopped. The finished cases are reported, and no file was written over.", err=True)
        raise typer.Exit(INTERRUPTED)
