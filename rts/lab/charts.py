"""Charts of experiments. The file's suffix chooses the format."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rts.lab import odds
from rts.lab.duel import Duel
from rts.lab.odds import Estimate
from rts.lab.sweep import Sweep
from rts.lab.tournament import Tournament
from rts.lab.tune import Tuning

_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#999999"
# Names from users' files are text, and never mathematics.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "axes.spines.top": False, "axes.spines.right": False}


def draw(report: Duel | Tournament | Sweep | Tuning, path: str | Path) -> None:
    drawings: dict[type, Any] = {Duel: _duel, Tournament: _tournament, Sweep: _sweep, Tuning: _tuning}
    with _panels(path) as (left, right):
        drawings[type(report)](report, left, right)


@contextmanager
def _panels(path: str | Path) -> Iterator[Any]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((11, 4.2), dpi=110, layout="constrained")
        yield figure.subplots(1, 2)
        figure.savefig(path)


def _duel(duel: Duel, left: Any, right: Any) -> None:
    scores = duel.pair_scores
    pairs = np.unique(np.linspace(1, len(scores), 200).round().astype(int))
    _band(left, 2 * pairs, [odds.share(scores[:count]) for count in pairs], _BLUE)
    _rate_axis(left, f"{duel.a} against {duel.b}", "games played")
    minutes, points = np.array([result.seconds / 60 for result in duel.results]), np.array(duel.scores)
    groups, labels = (
        [minutes[points == value] for value in (1, 0, 0.5)],
        [f"won by {duel.a}", f"won by {duel.b}", "drawn"],
    )
    right.hist(groups, bins=15, stacked=True, color=[_BLUE, _ORANGE, _GREY], label=labels)
    right.set(title="Length of the games", xlabel="game minutes", ylabel="games")
    right.legend(frameon=False)


def _tournament(tournament: Tournament, left: Any, right: Any) -> None:
    names, table = list(tournament.ratings), tournament.cross_table
    values, lows, highs = np.transpose(list(tournament.ratings.values()))
    left.errorbar(
        values, range(len(names)), xerr=np.abs([values - lows, highs - values]), fmt="o", color=_BLUE, capsize=4
    )
    left.set_yticks(range(len(names)), names)
    left.set(title="Ratings, with 95% intervals", xlabel="Elo", ylim=(len(names) - 0.5, -0.5))
    rates = [[table[a][b].value if a != b else np.nan for b in names] for a in names]
    _grid(right, np.array(rates), names, names)
    right.set(title="Win rate of each row against each column")


def _sweep(sweep: Sweep, left: Any, right: Any) -> None:
    """The first key runs along the axis, and each combination of the others has a line."""
    (key, values), *others = sweep.grid.items()
    is_numeric = all(type(value) in (int, float) for value in values)
    order = np.argsort(values) if is_numeric else np.arange(len(values))
    x, lines = [values[i] if is_numeric else str(values[i]) for i in order], len(sweep.cells) // len(values)
    for line in range(lines):
        cells = [sweep.cells[line::lines][i] for i in order]
        _band(left, x, [cell.win_rate for cell in cells], f"C{line}", marker="o")
        right.plot(x, [cell.series.mean_seconds / 60 for cell in cells], marker="o", color=f"C{line}")
    if others:
        labels = [", ".join(f"{name} = {cell.values[name]}" for name, _ in others) for cell in sweep.cells[:lines]]
        right.legend(right.get_lines(), labels, frameon=False, fontsize="small")
    _rate_axis(left, f"Win rate of {sweep.subject}", key)
    right.set(title="Mean length of the games", xlabel=key, ylabel="game minutes")


def _tuning(tuning: Tuning, left: Any, right: Any) -> None:
    rates = [trial["win_rate"] for trial in tuning.trials]
    left.plot(range(1, len(rates) + 1), rates, "o", color=_GREY)
    left.step(range(1, len(rates) + 1), np.maximum.accumulate(rates), where="post", color=_BLUE)
    _rate_axis(left, "The search, on its own seeds", "candidate")
    values, lows, highs = np.transpose([tuning.original.win_rate, tuning.tuned.win_rate])
    right.bar(["original", "tuned"], values, yerr=[values - lows, highs - values], color=[_GREY, _BLUE], capsize=6)
    _rate_axis(right, "On fresh seeds, with 95% intervals", "")


def _band(axes: Any, x: Any, rates: Sequence[Estimate], colour: str, **style: Any) -> None:
    values, lows, highs = np.transpose(rates)
    axes.plot(x, values, color=colour, **style)
    axes.fill_between(x, lows, highs, color=colour, alpha=0.15, linewidth=0)


def _rate_axis(axes: Any, title: str, across: str) -> None:
    axes.axhline(0.5, color=_GREY, linestyle=":", linewidth=1)
    axes.set(title=title, xlabel=across, ylabel="win rate", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _grid(axes: Any, rates: Any, rows: list[str], columns: list[str]) -> None:
    axes.imshow(rates, cmap="RdBu", vmin=-0.3, vmax=1.3, aspect="auto")
    axes.set_xticks(range(len(columns)), columns, rotation=30, ha="right")
    axes.set_yticks(range(len(rows)), rows)
    for row, column in np.argwhere(np.isfinite(rates)):
        axes.text(column, row, f"{rates[row, column]:.0%}", ha="center", va="center")
