"""Seconds from launch to exit of each command that needs no window, on a usual job and on one ten times as large.

Run `python benchmarks/commands.py`. Batches have one worker, and each figure is from one run.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time

SHORT = "--seconds 120 --workers 1"
TUNING = "--against rush --vary strike.first --games 2 --check-games 2"
JOBS = [  # a command, and the two sizes that go in its braces
    ("run skirmish --seconds {} --record {}.replay --save {}.save", 50, 500),
    ("run {}.save --seconds 1", 50, 500),
    ("replay {}.replay --json", 50, 500),
    ("replay {}.replay --verify", 50, 500),
    ("why {}.replay --at {}", 50, 500),
    ("replay 500.replay --video {}.gif --to {} --speed 10", 20, 200),
    ("new start{}", 1, 2),
    ("check {}", "skirmish", "skirmish classic survival lanes dungeon battle sandbox rescue start1 start2"),
    ("waves survival --waves {}", 20, 200),
    (f"duel skirmish normal rush --games {{}} {SHORT}", 4, 40),
    (f"tournament skirmish normal rush boom --games {{}} {SHORT}", 2, 20),
    (f"sweep skirmish --vary opening.credits=100,400 --games {{}} {SHORT}", 2, 20),
    (f"tune skirmish normal --candidates {{}} --out {{}}.toml {SHORT} {TUNING}", 5, 50),
    ("bench tick --units {} --ticks 20 --repeats 1 --index kdtree", 5000, 50_000),
    ("bench nav crossing --army {} --errands {}", 100, 1000),
    ("bench spatial --workload clustered --query within --index kdtree,grid --sizes {}", 10_000, 100_000),
]


def seconds(line: str) -> float:
    with tempfile.TemporaryDirectory() as data:  # or a batch would reuse an earlier one's results
        started, command = time.perf_counter(), [sys.executable, "-m", "rts", *shlex.split(line)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"XDG_DATA_HOME": data})
        return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job, *sizes in JOBS:
            figures = (seconds(job.replace("{}", str(size))) for size in sizes)
            print(*(f"{figure:6.1f}" for figure in figures), job.replace("{}", str(sizes[0]))[:80], flush=True)
