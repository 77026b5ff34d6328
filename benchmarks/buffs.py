"""What buffs and displacement add to a tick: 10,000 units with three buffs each, 1,000 of them displaced.

Two matches take turns, a tick at a time. In both, every unit is walking. In one, every unit also has a slow, damage
over time and a shield, whose timers are spread out and which are given again as they end, and 1,000 are always in a
knockback. The times are of this process's CPU.
"""

import time

import numpy as np

from rts import load

UNITS, DISPLACED, TICKS = 10_000, 1_000, 200
LIFE, FLIGHT = 100, 10  # ticks that a buff and a knockback last
BUFFS = {
    "chill": {"multiply": {"navigation": {"speed": 0.8}}, "add": {"health": {"armour": 2}}},
    "poison": {"each_pulse": [{"damage": 1}]},
    "ward": {"shield": 500, "on_end": [{"heal": 10}]},
}


def crowd():
    pawn = {"body": {"radius": 0.4}, "health": {"max": 1000}, "navigation": {"speed": 3.0}}
    scene = {"fog": False, "victory": "none", "map": {"size": [400, 400]}, "players": {"blue": {}}}
    game = load(scene | {"prefabs": {"pawn": pawn}, "buffs": BUFFS})
    for x, y in np.mgrid[60:260:20, 100:300:20].reshape(2, -1).T:
        game.spawn("pawn", UNITS // 100, at=(x, y), player="blue")
    game.units.move(game.units.position + np.array([100, 0]))
    return game, game.units


def main():
    (plain, _), (game, units) = crowd(), crowd()
    times = []
    for tick in range(LIFE + TICKS):
        buffed = units[tick % LIFE :: LIFE]
        shoved = units[tick * (DISPLACED // FLIGHT) % UNITS :][: DISPLACED // FLIGHT]
        origins = shoved.position - (0, 1)
        start = time.process_time()
        plain.step()
        middle = time.process_time()
        for name in BUFFS:
            buffed.add_buff(name, seconds=LIFE * game.dt)
        shoved.knock_back(origins, distance=2, seconds=FLIGHT * game.dt)
        given = time.process_time()
        if tick == LIFE + TICKS - 1:
            stacks, displaced = sum(units.stacks(name).sum() for name in BUFFS), units.displaced.sum()
            print(f"{len(units):,} units, {stacks:,} buffs, {displaced:,} displaced")
        before = time.process_time()
        game.step()
        times.append((middle - start, time.process_time() - before, given - middle))
    without, stepping, giving = np.array(times[LIFE:]).T * 1000
    print(f"a tick without them: {np.median(without):.2f} ms")
    print(
        f"they add {np.median(stepping - without):.2f} ms to it (median), {np.mean(stepping - without):.2f} ms (mean)"
    )
    print(f"giving {3 * UNITS // LIFE} buffs and {DISPLACED // FLIGHT} knockbacks a tick: {np.median(giving):.2f} ms")


if __name__ == "__main__":
    main()
