"""What monsters' minds cost. Run `python benchmarks/monsters.py`.

5,000 monsters stand in 200 packs, each round a champion that fights back. Every monster has the standard states, three
rules and a group, and thinks four times a second. The dead are replaced, so the count holds. A second kind also has a
list of skills, and roams.

The baseline is the same bodies with no brain, in the aggressive stance. They fight too, so the difference is all that
the minds add to a tick, with the walking, the casts and the buffs that they cause.
"""

import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import rts

PACKS, PACK, PITCH = 200, 25, 26
SECONDS, WARM_UP = 20, 4
SCENE = """
victory = "none"
map = { size = [520, 260] }
players = { blue = {}, red = {} }

[prefabs.champion]
body = { radius = 0.5 }
health = { max = 1e6 }
navigation = { speed = 3 }
vision = { range = 9 }
attack = { range = 4, damage = 15, cooldown = 0.5 }

[prefabs.mindless]
body = { radius = 0.38 }
health = { max = 100 }
navigation = { speed = 3, stance = "aggressive" }
vision = { range = 9 }
attack = { range = 0.35, damage = 7, cooldown = 1 }

[prefabs.monster]
extends = "mindless"
navigation.stance = "auto"

[prefabs.monster.brain]
monster = {}
group = { bearings = 8, attackers = 4, turn = 2 }
rules.rage = { when = { input = "health", below = 0.6 }, once = true, action = { do = "add_buff", buff = "enraged" } }
rules.run = { when = [{ input = "health", below = 0.3 }, { input = "target_distance", below = 2 }], action = "flee" }
rules.spit = { when = { input = "target_distance", at_least = 2 }, cooldown = 15, action = { do = "cast", ability = "spit" } }

[prefabs.skilled_monster]
extends = "monster"
brain = { skills.use = ["bite"], roam = { radius = 3 } }

[abilities]
bite = { target = "unit", range = 0.5, cooldown = 6, cast_time = 0.2, effects = [{ damage = 10 }] }
spit = { target = "unit", range = 6, cast_time = 0.3, effects = [{ damage = 5 }] }
"""  # noqa: E501


class Arena:
    def __init__(self, scene: Path, prefab: str) -> None:
        self.game, self._prefab = rts.load(scene), prefab
        self._centres = [(PITCH * (pack % 20 + 0.5), PITCH * (pack // 20 + 0.5)) for pack in range(PACKS)]
        for centre in self._centres:
            self.game.spawn("champion", at=centre, player="blue")
        self._champions, self._random = self.game.units, np.random.default_rng(0)
        self.ticks, self.thinking, self.events = [], 0.0, Counter()
        for brain in self.game.world.brains:
            brain.think = self._clocked(brain.think)

    def play(self) -> None:
        """One second. Between seconds, and off the clock, packs are made up and a tenth of the champions step aside."""
        game, units = self.game, self.game.units
        for pack, (x, y) in enumerate(self._centres):
            if missing := PACK - len(units.tagged(str(pack))):
                game.spawn(self._prefab, missing, at=(x - 6, y), player="red", tag=str(pack))
        moves = self._random.random(PACKS) < 0.1
        self._champions[moves].move((self._centres + self._random.uniform(-3, 3, (PACKS, 2)))[moves])
        for _ in range(20):
            started = time.process_time()
            game.step()
            self.ticks.append(time.process_time() - started)
            for event in game.events.of_kind("shot", "cast", "died"):
                self.events[event.kind] += int((event.owner == "red").sum())

    def restart_clock(self) -> None:
        self.ticks, self.thinking, self.events = [], 0.0, Counter()

    def _clocked(self, think):
        def run():
            started = time.process_time()
            think()
            self.thinking += time.process_time() - started

        return run


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (scene := Path(folder) / "packs.toml").write_text(SCENE, encoding="utf-8")
        arenas = {prefab: Arena(scene, prefab) for prefab in ("mindless", "monster", "skilled_monster")}
    for second in range(WARM_UP + SECONDS):
        for arena in arenas.values():
            if second == WARM_UP:
                arena.restart_clock()
            arena.play()
    means = {prefab: 1000 * statistics.mean(arena.ticks) for prefab, arena in arenas.items()}
    for prefab, arena in arenas.items():
        thinking, slowest = 1000 * arena.thinking / len(arena.ticks), 1000 * max(arena.ticks)
        did = ", ".join(f"{count:,} {kind}" for kind, count in sorted(arena.events.items()))
        print(f"{prefab}: {means[prefab]:.2f} ms a tick, {means[prefab] - means['mindless']:+.2f} on the baseline")
        print(f"  {thinking:.2f} ms of it is thinking, and the slowest took {slowest:.1f}; {did}")
