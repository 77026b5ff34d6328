"""Whole matches of lanes. Run `python benchmarks/lanes.py [SEEDS] [DUELS] [SHOPPING_DUELS]`.

First the scene as it ships: who wins, when, how fast it runs, what is cast, and how each hero fares. Then duels, in
which both teams have the same five heroes and the same modes, and one casts at random; and then duels in which one
never spends its gold. They swap sides each game. The times are of this process's CPU, and only of the ticks.
"""

import sys
import time
from collections import Counter, defaultdict
from statistics import median

import numpy as np

import rts

LIMIT = 30 * 60  # seconds


def play(game, casts, records, bought):
    """Return the CPU seconds that it took."""
    seats, took = {}, 0.0
    while not game.outcome and game.time < LIMIT:
        started = time.process_time()
        game.step()
        took += time.process_time() - started
        if not seats:
            heroes = game.units.having("hero")
            seats = dict(zip(heroes.owner.tolist(), heroes.prefab.tolist(), strict=True))
        for event in game.events.of_kind("bought", "bought_back", "delivered"):
            bought[event.name if event.kind == "bought" else event.kind] += len(event)
        for event in game.events.of_kind("cast", "died"):
            if event.kind == "cast":
                casts[event.name] += len(event)
                continue
            for prefab, killer in zip(event.prefab.tolist(), event.source_owner.tolist(), strict=True):
                if game.prefabs[prefab].hero:
                    records[prefab]["deaths"] += 1
                    records[seats.get(killer)]["kills"] += 1
    for seat, hero in seats.items():
        records[hero].update(games=1, wins=game.view(seat).team == game.winner)
    return took


def matches(seeds):
    winners, casts, records, minutes, speeds = Counter(), Counter(), defaultdict(Counter), [], []
    bought = Counter()
    for seed in range(seeds):
        game = rts.load("lanes", seed, autoplay=True)
        took = play(game, casts, records, bought)
        winners[game.winner or "nobody"] += 1
        minutes.append(game.time / 60)
        speeds.append(game.time / took)
    print(f"winners of {seeds} seeds: {dict(winners)}")
    print(f"  game minutes: median {median(minutes):.1f}, from {min(minutes):.1f} to {max(minutes):.1f}")
    print(f"  times real time: median {median(speeds):.0f}, from {min(speeds):.0f} to {max(speeds):.0f}")
    for hero in heroes_of(game):
        record, games = records[hero], max(records[hero]["games"], 1)
        print(f"  {hero}: won {record['wins']} of {record['games']}", end="; a game, ")
        print(f"{record['kills'] / games:.1f} kills, {record['deaths'] / games:.1f} deaths", end=", ")
        active = [name for name in game.prefabs[hero].caster.abilities if not game.abilities[name].is_passive]
        print(", ".join(f"{casts[name] / games:.1f} {name}" if casts[name] else f"NO {name}" for name in active))
    print(f"  a game: {bought['delivered'] / seeds:.1f} deliveries, {bought['bought_back'] / seeds:.1f} buybacks")
    for name, item in game.items.items():
        uses = f", used {casts[item.active] / seeds:.1f} times" if item.active else ""
        is_idle = not bought[name] or (item.active and not casts[item.active])
        print(f"  {name}: bought {bought[name] / seeds:.1f} times a game{uses}{', NEVER USED' if is_idle else ''}")


def casting_at_random(team):
    return {"options.Lanes.bots": {team: "gambler"}}


def never_buying(team):
    key = {seat: "stand_in" if seat == "blue1" else "commander" for seat in (f"{team}{n}" for n in range(1, 6))}
    return {f"players.{seat}.{key[seat]}": {"behaviours": [], "think_every": 3600} for seat in key}


def duels(games, handicap):
    heroes, wins = heroes_of(rts.load("lanes")), Counter()
    for seed in range(games):
        team, weaker = np.random.default_rng(seed // 2).permutation(heroes)[:5].tolist(), ("red", "blue")[seed % 2]
        picks = {f"{side}{seat}": hero for side in ("blue", "red") for seat, hero in enumerate(team, 1)}
        options = {"options.Lanes.picks": picks} | handicap(weaker)
        game = rts.load("lanes", seed, options, autoplay=True)
        game.run(LIMIT)
        wins["nobody" if not game.winner else handicap.__name__ if game.winner == weaker else "the usual bots"] += 1
    print(f"winners of {games} duels: {dict(wins)}")


def heroes_of(game):
    return [name for name, prefab in game.prefabs.items() if prefab.hero]


def main(seeds="20", casting_duels="50", shopping_duels="50"):
    if int(seeds):
        matches(int(seeds))
    for games, handicap in ((int(casting_duels), casting_at_random), (int(shopping_duels), never_buying)):
        if games:
            duels(games, handicap)


if __name__ == "__main__":
    main(*sys.argv[1:])
