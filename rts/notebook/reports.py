"""Experiments' reports, each as its verdict, its chart and a table."""

from rts.content.to_json import clock
from rts.lab import charts, counters
from rts.lab.balance import Balance
from rts.lab.duel import Duel
from rts.lab.pairing import Series
from rts.lab.spatial.results import Standings
from rts.lab.statistics import Estimate
from rts.lab.sweep import Sweep
from rts.lab.tournament import Tournament
from rts.lab.tune import Tuning
from rts.lab.waves import chart as wave_chart
from rts.lab.waves.preview import Preview
from rts.notebook import markup
from rts.notebook.markup import Bar


def duel_html(duel: Duel) -> str:
    rows = [
        {"": name, "wins": wins, "draws": duel.draws}
        | ({"thinking, ms a game second": round(duel.thinking_ms(side), 2)} if duel.is_timed else {})
        for side, (name, wins) in enumerate(zip((duel.a, duel.b), duel.wins, strict=True))
    ]
    return markup.page(
        markup.heading(f"{duel.a} wins {_share(duel.win_rate)} against {duel.b}, on {duel.scene}"),
        markup.paragraph(duel.verdict),
        _faults(duel),
        markup.table(rows),
        _chart(duel),
    )


def tournament_html(tournament: Tournament) -> str:
    rows = [
        {"": name, "Elo": round(rating.value), "95% interval": f"{rating.low:.0f} to {rating.high:.0f}"}
        for name, rating in tournament.ratings.items()
    ]
    title = f"A tournament of {len(tournament.table()):,} games, on {tournament.scene}"
    faults = _faults(*tournament.series.values())
    return markup.page(markup.heading(title), faults, markup.table(rows), _chart(tournament))


def sweep_html(sweep: Sweep) -> str:
    names = sweep.counter_names
    rows = [
        {
            **{key: str(value) for key, value in cell.values.items()},
            "games": len(cell.series.results),
            "win rate": Bar(cell.win_rate.value, _share(cell.win_rate)),
            "mean length": clock(cell.series.mean_seconds),
            **counters.columns(cell.counters, names),
        }
        for cell in sweep.cells
    ]
    title = f"The win rate of {sweep.subject}, on {sweep.scene}"
    faults = _faults(*(cell.series for cell in sweep.cells))
    return markup.page(markup.heading(title), faults, markup.table(rows), _chart(sweep))


def tuning_html(tuning: Tuning) -> str:
    rows = [{"setting": key, "before": tuning.before[key], "tuned": value} for key, value in tuning.settings.items()]
    rates = f"Tuned, it wins {_share(tuning.tuned.win_rate)}, and the original {_share(tuning.original.win_rate)}."
    return markup.page(
        markup.heading(f"{tuning.commander}, tuned against {', '.join(tuning.opponents)}"),
        markup.paragraph(f"{tuning.verdict} {rates}"),
        _faults(tuning.tuned, tuning.original),
        markup.table(rows),
        _chart(tuning),
    )


def preview_html(preview: Preview) -> str:
    if not preview.rows:
        return markup.page(markup.paragraph(f"{preview.scene.title} has no waves."))
    names = counters.names_in(row.counters for row in preview.rows)
    rows = [
        {
            "wave": row.wave,
            "name": row.name,
            "at": clock(row.seconds),
            "skipped": row.is_skipped,
            "units": row.make_up,
            "health": round(row.health),
            "damage a second": round(row.damage),
            "survived": row.survival and Bar(row.survival.value, _share(row.survival)),
            "lives lost": row.lives_lost,
            **counters.columns(row.counters, names),
        }
        for row in preview.rows
    ]
    picture = markup.image(charts.png(lambda figure: wave_chart.plot(preview, figure)), "png", "A chart of the waves")
    return markup.page(picture, markup.table(rows), markup.paragraph("More waves follow." if preview.goes_on else ""))


def balance_html(balance: Balance) -> str:
    rows = [
        {
            key.replace("_", " "): Bar(value, f"{value:.0%}") if isinstance(value, float) else value
            for key, value in row.items()
        }
        for row in balance.table()
    ]
    title = f"Fights at equal cost, {balance.fights} for each pair"
    return markup.page(markup.heading(title), markup.table(rows))


def standings_html(standings: Standings) -> str:
    rows = [
        {"index": row["index"], "wins": row["wins"], "cases": row["cases"], "time over the best": row["over_best"]}
        for row in standings.overall()
    ]
    return markup.page(markup.heading("Spatial indexes"), markup.table(rows), _chart(standings) if rows else "")


def _share(rate: Estimate) -> str:
    return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})"


def _chart(report: Duel | Tournament | Sweep | Tuning | Standings) -> str:
    return markup.image(charts.png(lambda figure: charts.plot(report, figure)), "png", "A chart of the results")


def _faults(*series: Series) -> str:
    """A commander that crashes loses its game, which must not pass for bad play."""
    faults = [next(iter(result.faults.values())) for each in series for result in each.results if result.faults]
    if not faults:
        return ""
    return markup.heading(f"Games with a fault: {len(faults):,}. The first was:") + markup.verbatim(faults[0])
