"""Our speed targets, measured beside the outside peers in one run, in turns and on one core.

    python -m venv ../peers && ../peers/bin/pip install jaxmarl pyrvo
    python benchmarks/peers.py --python ../peers/bin/python

The spatial indexes and their peers have `rts bench spatial`, and the small scenes have small_matches.py.
"""

import argparse
import operator
import os
import shutil
import sys
from collections.abc import Callable
from statistics import median
from subprocess import run
from typing import NamedTuple

from turns import in_turns

from rts.lab import machine

VERSIONS = """
from importlib.metadata import distributions
found = [each for name in ("jaxmarl", "jax", "pyrvo") for each in distributions(name=name)]
print("; ".join(f"{each.name} {each.version}" for each in found))
"""


class Target(NamedTuple):
    """A figure, or the ratio of two, and the bound that it should keep."""

    title: str
    figures: list[str]
    holds: Callable[[float, float], bool]
    bound: float


class Work(NamedTuple):
    jobs: dict[str, list[str]]
    targets: list[Target]


def works(options: argparse.Namespace) -> dict[str, Work]:
    def ours(*arguments: object) -> list[str]:
        return [sys.executable, "ours.py", *map(str, arguments)]

    def theirs(*arguments: object) -> list[str]:
        return [options.python, "theirs.py", *map(str, arguments)]

    seconds, ticks = (0.3, 5) if options.quick else (1, 50)
    smax, rvo = "SMAX, x real time", "pyrvo, 10,000 agents, ms a step"
    marines = "marines, x real time"
    small, large, memory = "10,000 units, ms a tick", "100,000 units, ms a tick", "100,000 units, peak MB"
    battle = "1,264 units, x real time"
    helps, starts = "rts --help, s", "rts run skirmish, one tick and exit, s"
    return {
        "marines": Work(
            {smax: theirs("smax", seconds), marines: ours("marines")},
            [Target("ours over SMAX", [marines, smax], operator.ge, 4)],
        ),
        "crowd": Work(
            {rvo: theirs("pyrvo", ticks), small: ours("tick", 10_000, ticks)},
            [Target("pyrvo's step over our whole tick", [rvo, small], operator.ge, 3)],
        ),
        "scale": Work(
            {
                small: ours("tick", 10_000, ticks),
                large: ours("tick", 100_000, ticks),
                memory: ours("memory", 100_000, ticks),
            },
            [
                Target("ms a tick", [large], operator.le, 50),
                Target("peak MB", [memory], operator.lt, 1000),
                Target("cost over 10,000 units'", [large, small], operator.le, 15),
            ],
        ),
        "battle": Work({battle: ours("battle", 1264, 30)}, [Target("x real time", [battle], operator.ge, 100)]),
        "start": Work(
            {helps: ours("command", "--help"), starts: ours("command", "run", "skirmish", "--seconds", 0.05)},
            [Target("s to help", [helps], operator.le, 0.3), Target("s to a tick", [starts], operator.le, 1.2)],
        ),
    }


def report(work: Work, rounds: int, *, is_whole: bool) -> None:
    medians = {}
    for name, figures in in_turns(work.jobs, rounds).items():
        if isinstance(figures, str):
            print(f"  {name}: {figures}")
        else:
            medians[name] = median(figures)
            print(f"  {name}: {medians[name]:.4g} ({min(figures):.4g} to {max(figures):.4g})")
    for target in work.targets if is_whole else ():
        result = "not measured"
        if all(name in medians for name in target.figures):
            value = medians[target.figures[0]] / (medians[target.figures[1]] if target.figures[1:] else 1)
            result = f"{value:.3g}, {'met' if target.holds(value, target.bound) else 'MISSED'}"
        print(f"  => {target.title}, target {target.bound:g}: {result}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="marines, crowd, scale, battle or start (default: all)")
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    parser.add_argument("--quick", action="store_true", help="only see that everything runs")
    options = parser.parse_args()
    known = works(options)
    if unknown := set(options.only) - set(known):
        parser.error(f"unknown work {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    if not shutil.which(options.python):
        parser.error(f"cannot run {options.python}")
    if options.rounds < 1:
        parser.error("--rounds should be 1 or more")
    print(machine.in_words(machine.describe()))
    print(run([options.python, "-c", VERSIONS], capture_output=True, text=True).stdout.strip() or "no peers found")
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    else:
        print("This system cannot hold a process to one core, so SMAX may use several.")
    for name in options.only or known:
        print(name, flush=True)
        report(known[name], 1 if options.quick else options.rounds, is_whole=not options.quick)


if __name__ == "__main__":
    main()
