"""The picture of a preview: who comes, how strong they are, who survives them, and which way they go."""

from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rts.lab.charts import BLUE, GREY, ORANGE, band, write
from rts.lab.waves.preview import Preview

_MOST_KINDS = 9
_MOST_ROUTES = 200


def draw(preview: Preview, path: str | Path, *, force: bool = False) -> None:
    write(lambda figure: plot(preview, figure), path, force=force)


def plot(preview: Preview, figure: Figure) -> None:
    figure.set_size_inches(12, 7)
    figure.suptitle(preview.scene.title)
    panels = [_make_up, _strength, _survival if preview.games else _times]
    axes = figure.subplot_mosaic([[str(row), "map"] for row in range(3)], width_ratios=(3, 2))
    numbers = [row.wave for row in preview.rows]
    for row, panel in enumerate(panels):
        panel(axes[str(row)], preview, numbers)
        axes[str(row)].set_xlim(0.4, len(numbers) + 0.6)
        axes[str(row)].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes["2"].set_xlabel("wave")
    _routes(axes["map"], preview)


def _make_up(axes: Axes, preview: Preview, numbers: list[int]) -> None:
    kinds = [name for name, _ in sum((row.units for row in preview.rows), Counter[str]()).most_common()]
    layers = [[name] for name in kinds[:_MOST_KINDS]]
    if len(kinds) > _MOST_KINDS:
        layers.append(kinds[_MOST_KINDS:])
    below = np.zeros(len(numbers))
    bars = []
    for names in layers:
        counts = [sum(row.units[name] for name in names) for row in preview.rows]
        bars.append(axes.bar(numbers, counts, bottom=below))
        below = below + counts
    labels = [names[0] if len(names) == 1 else "others" for names in layers]
    axes.legend(bars, labels, frameon=False, ncols=4, fontsize="small", loc="upper left")
    axes.set(ylabel="units", ylim=(0, 1.35 * max(below.max(), 1)))


def _strength(axes: Axes, preview: Preview, numbers: list[int]) -> None:
    other = axes.twinx()
    other.spines.right.set_visible(True)
    for side, name, label, colour in ((axes, "health", "health", BLUE), (other, "damage", "damage a second", ORANGE)):
        side.plot(numbers, [getattr(row, name) for row in preview.rows], ".-", color=colour)
        side.set_ylabel(label, color=colour)
        side.set_ylim(bottom=0)


def _times(axes: Axes, preview: Preview, numbers: list[int]) -> None:
    axes.plot(numbers, [row.seconds / 60 for row in preview.rows], ".-", color=GREY)
    axes.set_ylabel("minute at which it comes")


def _survival(axes: Axes, preview: Preview, numbers: list[int]) -> None:
    if shares := [row.survival for row in preview.rows if row.survival]:
        band(axes, numbers[: len(shares)], shares, BLUE, marker=".")
    axes.set(ylabel=f"survive it, of {preview.games} games", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _routes(axes: Axes, preview: Preview) -> None:
    layout = preview.scene.layout
    neutral = len(preview.scene.players)
    ground = ListedColormap(["#55524d", "#efebe0"])
    axes.imshow(layout.open, cmap=ground, vmin=0, vmax=1, extent=(0, layout.width, layout.height, 0))
    for x, y, half, owner in preview.buildings:
        axes.add_patch(Rectangle((x - half, y - half), 2 * half, 2 * half, color=GREY if owner == neutral else BLUE))
    for points, _ in preview.paths()[:_MOST_ROUTES]:
        axes.plot(*points.T, color=ORANGE, alpha=0.5, linewidth=1.5)
        axes.plot(*points[0], "o", *points[-1], "X", color=ORANGE)
    for name, point in preview.scene.places.items():
        axes.annotate(name, point, (4, 4), textcoords="offset points", fontsize="small", backgroundcolor="#ffffffb0")
    axes.set_title("Routes, from each dot to its cross", fontsize="medium")
