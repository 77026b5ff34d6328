"""How often `hard` beats each baseline, and `normal` beats `easy`, on maps and seeds that none was tuned on.

Run `python benchmarks/commanders.py [GAMES]`. Each pairing plays that many: a quarter on each of `highlands` and
`quadrant`, and half on generated maps. A game that is not over after half an hour counts as not won.
As in any batch, the seed shifts the starting units. The table says how many of the games really differ.
"""

import sys
from statistics import median

import rts

PAIRINGS = [("hard", "rush"), ("hard", "turtle"), ("hard", "boom"), ("hard", "normal"), ("normal", "easy")]
FIRST_SEED = 5000


def main(games: str = "100") -> None:
    few = max(int(games) // 8 * 2, 2)  # each seed is played from both seats
    maps = {
        "highlands": ({"map.file": "highlands"}, few),
        "quadrant": ({"map.file": "quadrant"}, few),
        "generated": ({"map.generate": {}}, max(int(games) - 2 * few, 2)),
    }
    headings = ["wins", *maps, "in all", "distinct games", "draws", "median minutes"]
    print(f"| {' | '.join(headings)} |\n{'| --- ' * len(headings)}|")
    for a, b in PAIRINGS:
        duels = [
            rts.duel("skirmish", a, b, count, seed=FIRST_SEED, overrides=overrides, seconds=1800, think_limit=120)
            for overrides, count in maps.values()
        ]
        cells = [f"{duel.wins[0]} of {duel.games}" for duel in duels]
        cells.append(f"{sum(duel.wins[0] for duel in duels)} of {sum(duel.games for duel in duels)}")
        cells.append(str(sum(duel.distinct_games for duel in duels)))
        cells.append(str(sum(duel.draws for duel in duels)))
        cells.append(f"{median(result.seconds for duel in duels for result in duel.results) / 60:.1f}")
        print(f"| {a} against {b} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
