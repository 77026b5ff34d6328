"""How far an AI defender gets against a scene's waves."""

from collections.abc import Mapping
from typing import Unpack

from rts.content.objects import SceneSource
from rts.lab import counters, statistics
from rts.lab.batch.jobs import MatchSpec
from rts.lab.batch.runner import OptionKeywords, Options, Runner
from rts.lab.pairing import distinct
from rts.lab.waves.preview import Preview, preview
from rts.modes.scripts.dry_run import CLEARED_IN


def waves(
    scene: SceneSource,
    most: int = 50,
    *,
    clear: float = CLEARED_IN,
    play: int = 0,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    **running: Unpack[OptionKeywords],
) -> Preview:
    """Preview a scene's waves. With `play`, also play so many seeds, and give each wave the share that survives it.

    A human's seat is played by its stand-in. `running` takes the keywords of `Options`.
    """
    made = preview(scene, most, clear=clear, seed=seed, overrides=overrides)
    if play and made.rows:
        with Runner(["waves", scene, play, seed, overrides], Options(**running), play) as runner:
            results = runner.play([MatchSpec(scene, seed + game, overrides or {}) for game in range(play)])
        made.games = play
        made.results_file = runner.path
        unfinished = [result.waves_survived for result in results if result.outcome in ("time-out", "stalemate")]
        made.unfinished = sum(survived < len(made.rows) for survived in unfinished)
        results = [results[game] for game in distinct([result] for result in results)]
        made.distinct_games = len(results)
        for row in made.rows[: min(unfinished, default=None)]:
            outlasted = [result.waves_survived >= row.wave or result.winner == made.defenders for result in results]
            row.survival = statistics.share(list(map(float, outlasted)))
        for row in made.rows:
            if lost := [result.lives_lost[row.wave - 1] for result in results if len(result.lives_lost) >= row.wave]:
                row.lives_lost = sum(lost) / len(lost)
            reached = (result for result in results if len(result.wave_counters) >= row.wave)
            row.counters = counters.means(result.wave_counters[row.wave - 1] for result in reached)
    return made
