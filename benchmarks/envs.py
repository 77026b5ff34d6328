"""The learning environments' steps a second, beside SMAX's, in turns and on one core.

    python -m venv ../peers && ../peers/bin/pip install jaxmarl
    python benchmarks/envs.py --python ../peers/bin/python

Each side plays random allowed actions against its own opponent, from a Python loop that gets every observation and
mask as numpy arrays. Resets are included. A step is half a second of one match, for all of its agents.
"""

import argparse
import os
import sys
from statistics import median

from turns import in_turns

from rts.lab import machine

SCENARIOS = ("2s3z", "10m_vs_11m", "27m_vs_30m")
VECTOR_TARGETS = {"10m_vs_11m": 1, "27m_vs_30m": 2}
SINGLE_TARGET = 2


def measure(scenario: str, options: argparse.Namespace) -> None:
    seconds = str(options.seconds)
    batches = options.batches if scenario in VECTOR_TARGETS else []
    jobs = {
        "parallel_env": [sys.executable, "envs_ours.py", "single", scenario, seconds],
        "vector_env": [sys.executable, "envs_ours.py", "vector", scenario, str(options.matches), seconds],
        **{
            f"SMAX, {n} at once": [options.python, "envs_theirs.py", "smax", scenario, n, seconds]
            for n in ["1", *batches]
        },
    }
    medians = {}
    for name, figures in in_turns(jobs, options.rounds).items():
        if isinstance(figures, str):
            sys.exit(f"  {name}: {figures}")
        medians[name] = median(figures)
        print(f"  {name}: {medians[name]:,.0f} ({min(figures):,.0f} to {max(figures):,.0f})")
    judge("one match over SMAX's", medians["parallel_env"] / medians["SMAX, 1 at once"], SINGLE_TARGET)
    if batches:
        best = max(figure for name, figure in medians.items() if name.startswith("SMAX"))
        judge("the vector over SMAX's best batch", medians["vector_env"] / best, VECTOR_TARGETS[scenario])


def judge(title: str, ratio: float, target: float) -> None:
    print(f"  => {title}, target {target}: {ratio:.2f}, {'met' if ratio >= target else 'MISSED'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has jaxmarl")
    parser.add_argument("--matches", type=int, default=16, help="in our vector environment")
    parser.add_argument("--batches", nargs="*", default=["16", "64"], help="the sizes of SMAX's batches")
    parser.add_argument("--seconds", type=float, default=1.0, help="CPU time for each figure")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    options = parser.parse_args()
    print(machine.in_words(machine.describe()))
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    else:
        print("This system cannot hold a process to one core, so SMAX may use several.")
    for scenario in options.scenarios:
        print(f"{scenario}, steps a CPU second", flush=True)
        measure(scenario, options)


if __name__ == "__main__":
    main()
