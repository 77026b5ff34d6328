"""Charts of experiments and benchmarks. The file's suffix chooses the format."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypedDict

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike

from rts.content import outputs
from rts.lab import formats, statistics
from rts.lab.duel import Duel
from rts.lab.spatial.results import Row, Standings, grouped, series_of
from rts.lab.statistics import Estimate
from rts.lab.sweep import Sweep
from rts.lab.tournament import Tournament
from rts.lab.tune import Tuning
from rts.spatial.arrays import Floats

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#999999"
_MARKERS = "osD^vP<>X"
# Names from users' files are text, and never mathematics.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "axes.spines.top": False, "axes.spines.right": False}
_FONTS = "DejaVu Sans", "Microsoft YaHei", "Hiragino Sans GB", "Noto Sans CJK JP", "WenQuanYi Micro Hei"


class _LineStyle(TypedDict):
    color: str
    marker: str
    markersize: float


def draw(report: Duel | Tournament | Sweep | Tuning | Standings, path: str | Path, *, force: bool = False) -> None:
    """It replaces an earlier chart, but no other file unless `force` is given."""
    write(lambda figure: plot(report, figure), path, force=force)


def plot(report: Duel | Tournament | Sweep | Tuning | Standings, figure: Figure) -> None:
    match report:
        case Standings():
            _standings(report, figure)
        case Duel():
            _duel(report, *figure.subplots(1, 2))
        case Tournament():
            _tournament(report, *figure.subplots(1, 2))
        case Sweep():
            _sweep(report, *figure.subplots(1, 2))
        case Tuning():
            _tuning(report, *figure.subplots(1, 2))


def write(fill: Callable[[Figure], None], path: str | Path, *, force: bool = False) -> None:
    """Write the chart that `fill` plots."""
    path = Path(path)
    outputs.write(path, formats.CHART, _encoded(fill, formats.chart_format(path)), force=force)


def png(fill: Callable[[Figure], None]) -> bytes:
    return _encoded(fill, "png")


def _encoded(fill: Callable[[Figure], None], file_format: str) -> bytes:
    fonts = [name for name in _FONTS if name in get_font_names()]  # each letter comes from the first that has it
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((11, 4.2), dpi=110, layout="constrained")
        fill(figure)
        picture = io.BytesIO()
        figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _standings(standings: Standings, figure: Figure) -> None:
    """A log-log panel for each series of sizes. With several workloads and queries, each workload has a row."""
    panels = grouped(standings.rows, series_of)
    workloads = len({series.workload for series in panels})
    across = len(panels) // workloads if 1 < workloads < len(panels) else min(len(panels), 4)
    down = math.ceil(len(panels) / across)
    figure.set_size_inches(max(3 * across, 6.5) + 1.5, max(2.5 * down, 4) + 0.5)
    styles = {
        name: _LineStyle(color=f"C{number}", marker=_MARKERS[number % len(_MARKERS)], markersize=4)
        for number, name in enumerate(standings.lacking)
    }
    for number, (series, rows) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, number)
        axes.set_title(f"{series.workload}\n{', '.join(filter(None, series[1:]))}", fontsize="medium")
        _times(axes, rows, styles)
    figure.legend(
        [Line2D([], [], **style) for style in styles.values()], styles, loc="outside right upper", frameon=False
    )
    figure.supxlabel("points", fontsize="medium")
    figure.supylabel("ms to build and query, or of a frame: the median, and the spread", fontsize="medium")


def _times(axes: Axes, rows: list[Row], styles: dict[str, _LineStyle]) -> None:
    for name, own in grouped((row for row in rows if row["rank"]), lambda row: row["index"]).items():
        sizes, times, lows, highs = ([row[key] for row in own] for key in ("n", "total_ms", "least_ms", "most_ms"))
        axes.plot(sizes, times, **styles[name])
        axes.vlines(sizes, lows, highs, color=styles[name]["color"], alpha=0.5)
    faults = dict.fromkeys(f"{row['index']}: {row['status']}" for row in rows if not row["rank"])
    axes.text(0.03, 0.97, "\n".join(faults), transform=axes.transAxes, va="top", fontsize="x-small", color="dimgrey")
    axes.set(xscale="log", yscale="log", xlim=(rows[0]["n"] / 1.5, rows[-1]["n"] * 1.5))
    axes.set_xticks(sorted({row["n"] for row in rows}))
    low, high = axes.get_ylim()
    axes.set_ylim(10 ** math.floor(math.log10(low)), 10 ** math.ceil(math.log10(high)))
    axes.grid(alpha=0.25)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))  # as `--sizes` takes them: 10k, 1M
    axes.yaxis.set_major_formatter("{x:,.10g}")  # a log axis would write its numbers as mathematics
    for axis in axes.xaxis, axes.yaxis:
        axis.set_minor_formatter(NullFormatter())


def _duel(duel: Duel, left: Axes, right: Axes) -> None:
    scores = duel.pair_scores
    pairs = np.unique(np.linspace(1, len(scores), 200).round().astype(int))
    band(left, 2 * pairs, [statistics.share(scores[:count]) for count in pairs], BLUE)
    _rate_axis(left, f"{duel.a} against {duel.b}", "games played")
    minutes = np.array([result.seconds / 60 for result in duel.results])
    points = np.array(duel.scores)
    groups = [minutes[points == value] for value in (1, 0, 0.5)]
    labels = [f"won by {duel.a}", f"won by {duel.b}", "drawn"]
    right.hist(groups, bins=15, stacked=True, color=[BLUE, ORANGE, GREY], label=labels)
    right.set(title="Length of the games", xlabel="game minutes", ylabel="games")
    right.legend(frameon=False)


def _tournament(tournament: Tournament, left: Axes, right: Axes) -> None:
    names = list(tournament.ratings)
    table = tournament.cross_table
    values, lows, highs = np.transpose(list(tournament.ratings.values()))
    left.errorbar(
        values, range(len(names)), xerr=np.abs([values - lows, highs - values]), fmt="o", color=BLUE, capsize=4
    )
    left.set_yticks(range(len(names)), names)
    left.set(title="Ratings, with 95% intervals", xlabel="Elo", ylim=(len(names) - 0.5, -0.5))
    rates = [[table[a][b].value if a != b else np.nan for b in names] for a in names]
    _grid(right, np.array(rates), names, names)
    right.set(title="Win rate of each row against each column")


def _sweep(sweep: Sweep, left: Axes, right: Axes) -> None:
    """The first key runs along the axis, and each combination of the others has a line."""
    (key, values), *others = sweep.grid.items()
    is_numeric = all(type(value) in (int, float) for value in values)
    order = np.array(values).argsort() if is_numeric else np.arange(len(values))
    x = [values[i] if is_numeric else str(values[i]) for i in order]
    lines = len(sweep.cells) // len(values)
    for line in range(lines):
        cells = [sweep.cells[line::lines][i] for i in order]
        band(left, x, [cell.win_rate for cell in cells], f"C{line}", marker="o")
        right.plot(x, [cell.series.mean_seconds / 60 for cell in cells], marker="o", color=f"C{line}")
    if others:
        labels = [", ".join(f"{name} = {cell.values[name]}" for name, _ in others) for cell in sweep.cells[:lines]]
        right.legend(right.get_lines(), labels, frameon=False, fontsize="small")
    _rate_axis(left, f"Win rate of {sweep.subject}", key)
    right.set(title="Mean length of the games", xlabel=key, ylabel="game minutes")


def _tuning(tuning: Tuning, left: Axes, right: Axes) -> None:
    rates = [trial["win_rate"] for trial in tuning.trials]
    left.plot(range(1, len(rates) + 1), rates, "o", color=GREY)
    left.step(range(1, len(rates) + 1), np.maximum.accumulate(rates), where="post", color=BLUE)
    _rate_axis(left, "The search, on its own seeds", "candidate")
    values, lows, highs = np.transpose([tuning.original.win_rate, tuning.tuned.win_rate])
    right.bar(["original", "tuned"], values, yerr=[values - lows, highs - values], color=[GREY, BLUE], capsize=6)
    _rate_axis(right, "On fresh seeds, with 95% intervals", "")


def band(axes: Axes, x: ArrayLike, rates: Sequence[Estimate], colour: str, marker: str | None = None) -> None:
    values, lows, highs = np.transpose(rates)
    axes.plot(x, values, color=colour, marker=marker)
    axes.fill_between(x, lows, highs, color=colour, alpha=0.15, linewidth=0)


def _rate_axis(axes: Axes, title: str, across: str) -> None:
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set(title=title, xlabel=across, ylabel="win rate", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _grid(axes: Axes, rates: Floats, rows: list[str], columns: list[str]) -> None:
    axes.imshow(rates, cmap="RdBu", vmin=-0.3, vmax=1.3, aspect="auto")
    axes.set_xticks(range(len(columns)), columns, rotation=30, ha="right")
    axes.set_yticks(range(len(rows)), rows)
    for row, column in np.argwhere(np.isfinite(rates)):
        axes.text(column, row, f"{rates[row, column]:.0%}", ha="center", va="center")
