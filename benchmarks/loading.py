"""What a match costs before its first tick: a load, a fork and a batch's game. Run `python benchmarks/loading.py`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import rts
from rts.lab.batch import bundling

MARINES = """
[map]
size = [32, 32]

[players.blue]
[players.red]

[prefabs.marine]
body = { radius = 0.375 }
health = { max = 45 }
navigation = { speed = 3.15 }
vision = { range = 9 }
attack = { range = 5, damage = 6, cooldown = 0.61 }

[[units]]
prefab = "marine"
player = "blue"
at = [8, 16]
count = 27

[[units]]
prefab = "marine"
player = "red"
at = [24, 16]
count = 30
"""


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    work()  # the first call also loads the kernels and the shipped prefabs
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * median(times)


def write_scene(folder: Path, more_prefabs: int) -> Path:
    prefabs = [f'[prefabs.p{n}]\nextends = "marine"\nattack.damage = {n + 1}\n' for n in range(more_prefabs)]
    path = folder / f"marines-{more_prefabs}.toml"
    path.write_text(MARINES + "".join(prefabs), encoding="utf-8")
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        marines = write_scene(folder, 0)
        skirmish = rts.load("skirmish", autoplay=True)
        skirmish.run(120)
        cases: dict[str, Callable[[], object]] = {
            "loading 27 marines against 30": partial(rts.load, marines),
            "forking them": rts.load(marines).fork,
            "loading a skirmish": partial(rts.load, "skirmish"),
            "forking it after two minutes": skirmish.fork,
            "starting a batch's game of the dungeon": partial(bundling.unbundle, bundling.bundle("dungeon", 0, {}), 0),
        }
        for title, work in cases.items():
            print(f"{title}: {milliseconds(work, 100):.2f} ms")
        few = milliseconds(partial(rts.load, write_scene(folder, 190)), 9)
        many = milliseconds(partial(rts.load, write_scene(folder, 1900)), 9)
        print(f"loading 190 prefabs: {few:.0f} ms; 1,900: {many:.0f} ms, which is {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
