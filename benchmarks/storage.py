"""Saves and replays: their processor time, size and cost to a tick. Run `python benchmarks/storage.py`."""

import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import rts
from rts.lab import machine, tick_bench


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def saving(folder: Path, units: int) -> dict[str, float]:
    game, path = tick_bench.battle(units), folder / "battle.save"
    game.run(5)
    return {
        "save_s": median(seconds(lambda: game.save(path)) for _ in range(5)),
        "load_s": median(seconds(lambda: rts.load(path)) for _ in range(5)),
        "megabytes": path.stat().st_size / 1e6,
    }


def recording(game: rts.Game, path: Path, ticks: int, turn: int) -> dict[str, float]:
    """Play a match and its twin in turns, one of them recorded, so that both meet the same noise."""
    twin, plain, recorded = game.fork(), 0.0, 0.0
    with game.record(path):
        for _ in range(ticks // turn):
            plain += seconds(lambda: twin.run(ticks=turn))
            recorded += seconds(lambda: game.run(ticks=turn))
    assert twin.digest() == game.digest()
    replay, places = rts.Replay(path), random.Random(0)
    targets = [places.randint(replay.first_tick, replay.last_tick) for _ in range(40)]
    seeks = [seconds(lambda tick=tick: (replay.frame(tick), replay.fog(tick, 0))) for tick in targets]
    return {
        "game_minutes": replay.seconds / 60,
        "megabytes": path.stat().st_size / 1e6,
        "added_to_a_tick": recorded / plain - 1,
        "open_s": seconds(lambda: rts.Replay(path)),
        "median_seek_s": median(seeks),
        "worst_seek_s": max(seeks),
        "take_over_s": median(seconds(lambda tick=tick: replay.game_at(tick)) for tick in targets[:3]),
    }


def long_skirmish(seed: int) -> rts.Game:
    """Rich fields and strong buildings keep both sides fighting for all twenty minutes."""
    sturdy = {f"prefabs.{name}.health.regen": 500 for name in ("base", "barracks", "factory", "depot", "lab", "turret")}
    return rts.load(
        "skirmish", seed, {"victory": "none", "prefabs.field.resource.amount": 5000, **sturdy}, autoplay=True
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report = {f"{units:,} units saved": saving(folder, units) for units in (10_000, 100_000)}
        runs = [recording(long_skirmish(seed), folder / "a.replay", 24_000, 200) for seed in range(3)]
        report["skirmish recorded"] = {key: median(run[key] for run in runs) for key in runs[0]}
        report["10,000 units recorded"] = recording(tick_bench.battle(10_000), folder / "b.replay", 420, 20)
    rounded = {title: {key: round(value, 3) for key, value in figures.items()} for title, figures in report.items()}
    print(json.dumps({"machine": machine.describe(), **rounded}, indent=2))


if __name__ == "__main__":
    main()
