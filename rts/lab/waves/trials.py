"""How far an AI defender gets against a scene's waves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rts.lab import odds
from rts.lab.batch.jobs import Fixture
from rts.lab.batch.runner import Options, Runner
from rts.lab.waves.preview import Preview, preview


def waves(
    scene: str | Path,
    most: int = 50,
    *,
    clear: float = 30.0,
    play: int = 0,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    **running: Any,
) -> Preview:
    """Preview a scene's waves. With `play`, also play so many seeds, and give each wave the share that survives it.

    A human's seat is played by its stand-in. `running` takes the keywords of `Options`.
    """
    made = preview(scene, most, clear=clear, seed=seed, overrides=overrides)
    if play and made.rows:
        with Runner(["waves", str(scene), play, seed, overrides], Options(**running), play) as runner:
            results = runner.play([Fixture(str(scene), seed + game, overrides or {}) for game in range(play)])
        made.games, made.results_file = play, runner.path
        for row in made.rows:
            row.survival = odds.share([float(result.waves_survived >= row.wave) for result in results])
    return made
