"""The grid's lead over the best peer, for each of its targets. Name the parts to run: by default, all of them.

python benchmarks/spatial.py points frames circles single masks threads memory

On a busy machine, `--processor-time` compares that and not the wall's.
"""

import sys
import time
import tracemalloc
from importlib.util import find_spec

import numpy as np

from rts.lab.spatial import benchmark
from rts.lab.spatial.backends import BUILT_IN
from rts.lab.spatial.results import grouped
from rts.spatial import INDEX_NAMES, GridIndex

CLOCK = "processor_ms" if "--processor-time" in sys.argv else "total_ms"
WORKLOADS = "uniform,clustered,battle"
# Of the peers, only those that come first somewhere are run.
PARTS = {
    "points": (2.0, "scipy,pykdtree,napf,vesin,warp", {"query": "nearest,k_nearest,within,pairs"}),
    "frames": (2.0, "pykdtree,napf,fastquadtree", {"moving": "1%,10%,100%"}),
    "circles": (2.0, "geoindex,pymunk", {"query": "overlaps,raycast"}),
    "single": (1.0, "kdtree,scipy,fastquadtree", {"query": "nearest_one", "queries": 3000}),
    "masks": (2.0, "pykdtree,napf", {"query": "nearest_masked"}),
}


def leads(target, peers, options):
    installed = [name for name in peers.split(",") if find_spec(BUILT_IN[name][2])]
    found = benchmark(sizes="10k,100k", workload=WORKLOADS, index=["grid", *installed], limit=2, **options)
    cases = grouped(found.rows, lambda row: (row["query"], row["setting"], row["workload"], row["n"]))
    for (query, setting, workload, size), rows in sorted(cases.items()):
        own = {row["index"]: row for row in rows if row["rank"]}
        line = f"{query + ' ' + setting:27}{workload:10}{size:8,}  grid {own['grid'][CLOCK]:8.3f} ms"
        if others := [row for name, row in own.items() if name not in INDEX_NAMES]:
            grid, best = own["grid"], min(others, key=lambda row: row[CLOCK])
            lead = best[CLOCK] / grid[CLOCK]
            line += f"  {lead:5.2f}x {best['index']}{'' if lead >= target else ', MISSED'}"
            if grid["worst_ms"]:
                line += f"; worst frames {grid['worst_ms']:.2f} and {best['worst_ms']:.2f} ms"
            if query in ("raycast", "nearest_one"):
                line += f"; without the builds {best['query_ms'] / grid['query_ms']:.2f}x"
        if "kdtree" in own and "scipy" in own:
            line += f"; kdtree {own['scipy'][CLOCK] / own['kdtree'][CLOCK]:.2f}x scipy"
        print(line, *(f"[{row['index']}: {row['status']}]" for row in rows if not row["rank"]))


def threads():
    """The target is 1.7x. It needs two idle cores."""
    queries = "nearest,k_nearest,within,pairs,raycast"
    found = benchmark(sizes="100k", workload=WORKLOADS, index="grid", query=queries, threads="1,2", repeats=9)
    for gain in found.gains_from_threads():
        print("{query:10}{workload:10} query {query_gain:.2f}x, with the build {gain:.2f}x".format_map(gain))


def memory():
    """A million moves, and then a point that flies far away."""
    random = np.random.default_rng(0)
    index = GridIndex(random.uniform(0, 100, (10_000, 2)))
    tracemalloc.start()
    for frame in range(1, 2001):
        index.move(random.choice(10_000, 500, replace=False), random.uniform(0, 100, (500, 2)))
        index.nearest_one(50, 50)
        if frame in (200, 2000):
            print(f"after {500 * frame:,} moves: {tracemalloc.get_traced_memory()[0] / 1e6:.2f} MB")
    tracemalloc.stop()
    queries = random.uniform(0, 100, (10_000, 2))
    for place in (50, 1e4, 1e9):
        started = time.process_time()
        index.move(0, (place, place))
        assert index.nearest_one(place, place) == (0, 0)
        found = time.process_time()
        index.nearest(queries)
        print(f"moved to {place:g}: found in {1000 * (found - started):.2f} ms;", end=" ")
        print(f"10,000 other queries then take {1000 * (time.process_time() - found):.2f} ms")


if __name__ == "__main__":
    for part in [word for word in sys.argv[1:] if not word.startswith("-")] or [*PARTS, "threads", "memory"]:
        if part in PARTS:
            leads(*PARTS[part])
        else:
            {"threads": threads, "memory": memory}[part]()
