"""What six behaviours cost over 10,000 fighting units, thinking on every tick. Run `python benchmarks/brains.py`."""

import statistics
import time

from rts.lab import tick_bench

SIX = {
    "behaviours": ["engage", "focus_fire", "kite", "retreat", "flinch", "stand"],
    "flinch": {
        "action": {"do": "move_away", "distance": 2},
        "considerations": [{"input": "health", "logistic": [0.6, 0.1]}, {"input": "since_hit", "below": 0.3}],
    },
    "stand": {
        "weight": 0.6,
        "action": "hold",
        "considerations": [{"input": "enemy_health", "linear": [0.3, 0]}, {"input": "enemy_distance", "below": 4}],
    },
}
TICKS = 200


def measure(units: int, *, inspected: bool) -> tuple[float, float, str]:
    """The ms a tick for all that the brains do, the part of that which is their `execute`, and the digest."""
    game = tick_bench.battle(units, brain=SIX)
    game.run(ticks=tick_bench.APPROACH_TICKS)
    brain, spent = game.world.brains[-1], {"think": 0.0, "execute": 0.0}

    def clocked(name, function):
        def run(*arguments):
            started = time.process_time()
            function(*arguments)
            spent[name] += time.process_time() - started

        return run

    brain.think = clocked("think", brain.think)
    for behaviour in brain.behaviours:
        vars(behaviour)["execute"] = clocked("execute", behaviour.execute)
    inspector = game.inspect(game.units[0])
    if not inspected:
        inspector.close()
    game.run(ticks=TICKS)
    return 1000 * spent["think"] / TICKS, 1000 * spent["execute"] / TICKS, game.digest()


if __name__ == "__main__":
    for count, inspected in ((10_000, False), (10_000, True), (100_000, False)):
        runs = [measure(count, inspected=inspected) for _ in range(5 if count < 100_000 else 1)]
        whole, acting = (statistics.median(run[part] for run in runs) for part in (0, 1))
        print(
            f"{count:,} units, inspector {'open' if inspected else 'closed'}: {whole:.2f} ms a tick, "
            f"{whole - acting:.2f} to score and choose and {acting:.2f} to act; digest {runs[0][2]}"
        )
