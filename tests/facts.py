"""The facts of a match, read through the public API, so that they do not depend on how anything is stored."""

import zlib

import numpy as np


def unit_facts(game):
    """A list for each fact, with a value for each unit in birth order."""
    units = game.units
    facts = {
        "prefab": units.prefab,
        "owner": units.owner,
        "position": units.position,
        "health": units.health,
        "max_health": units.max_health,
        "order": units.order,
        "destination": units.destination,
        "queue_length": units.queue_length,
        "kills": units.kills,
        "mana": units.mana,
        "level": units.level,
        "experience": units.experience,
    }
    for buff in game.buffs:
        if units.stacks(buff).any():
            facts[f"stacks of {buff}"] = units.stacks(buff)
            facts[f"time left of {buff}"] = np.minimum(units.buff_left(buff), 1e9)
    for ability in units.abilities:
        facts[f"level of {ability}"] = units.ability_level(ability)
        facts[f"cooldown of {ability}"] = units.cooldown_left(ability)
    return {name: values.tolist() for name, values in facts.items()}


def match_facts(game):
    views = [game.view(name) for name in game.players]
    return {
        "tick": game.tick,
        "seed": game.seed,
        "outcome": game.outcome,
        "credits": {view.name: view.credits for view in views},
        "explored": {view.name: checksum(view.explored) for view in views},
        "objectives": {name: list(objective) for name, objective in game.objectives.items()},
        "waves": {"begun": game.waves.number, "survived": game.waves.survived, "open": game.waves.open},
        "fallen": game.fallen.prefab.tolist(),
        **unit_facts(game),
    }


def replay_facts(replay):
    track = replay.track()
    totals = replay.totals()
    kinds = [event["kind"] for event in replay.events(replay.first_tick, replay.last_tick)]
    ticks = np.linspace(replay.first_tick, replay.last_tick, 4).astype(int).tolist()
    fogs = [replay.fog(tick, team) for tick in ticks for team in range(len(replay.match_info.teams))]
    return {
        "ticks": [replay.first_tick, replay.last_tick],
        "rows": len(track["tick"]),
        "prefabs": sorted(set(track["prefab"].tolist())),
        "positions": checksum(track["position"]),
        "health": checksum(track["health"]),
        "earned": totals["earned"][-1].tolist(),
        "events": {kind: kinds.count(kind) for kind in sorted(set(kinds))},
        "fog": [[checksum(fog.visible), checksum(fog.explored)] for fog in fogs],
    }


def checksum(values):
    return zlib.crc32(np.ascontiguousarray(values, "<f8"))
