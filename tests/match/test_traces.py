"""Golden traces: what happens in every shipped scene, whatever the way in which it is stored.

A trace has a checksum of each fact at each of ten moments, so a failure says when and what began to differ.
When a rule changes on purpose, refresh the traces with `python tests/match/test_traces.py`.
"""

import json
import sys
import zlib
from pathlib import Path

import pytest

import rts
from rts.content.files import shipped_scenes

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
from facts import match_facts

GOLDEN = Path(__file__).with_name("traces.json")
MOMENTS = 10
EIGHT_PLAYERS = {"map.generate": {}} | {f"players.p{n}": {"commander": "normal", "team": f"t{n % 2}"} for n in range(6)}
HARD = {"players.blue.commander": "hard", "players.red.commander": "hard"}
MATCHES = {  # the scene, the seed, overrides and seconds
    "skirmish": ("skirmish", 1, {}, 330),
    "hard against hard": ("skirmish", 7, HARD, 360),
    "eight players": ("skirmish", 2, EIGHT_PLAYERS, 45),
    "classic": ("classic", 3, {}, 240),
    "battle": ("battle", 4, {}, 10),
    "lanes": ("lanes", 5, {}, 300),
    "dungeon": ("dungeon", 6, {}, 150),
    "survival": ("survival", 7, {}, 360),
    "maze": ("maze", 10, {}, 200),
    "rescue": ("rescue", 8, {}, 150),
    "sandbox": ("sandbox", 9, {}, 10),
}


def trace(name, **more):
    scene, seed, overrides, seconds = MATCHES[name]
    game = rts.load(scene, seed, overrides | more, autoplay=True)
    if scene == "sandbox":
        stage_a_fight(game)
    moments = []
    for _ in range(MOMENTS):
        game.run(seconds / MOMENTS)
        facts = match_facts(game)
        moments.append({fact: zlib.crc32(json.dumps(value).encode()) for fact, value in facts.items()})
    return moments


def stage_a_fight(game):
    left, right = game.players[:2]
    for prefab in ("tank", "ranger", "medic", "artillery", "gunship"):
        game.spawn(prefab, 3, at=(18, 20), player=left).attack_move((34, 20))
        game.spawn(prefab, 3, at=(34, 20), player=right).attack_move((18, 20))


def condensed(moments):
    """A checksum for each moment, and one for each fact over all the moments."""
    facts = sorted({fact for moment in moments for fact in moment})
    return {
        "moments": [zlib.crc32(json.dumps(moment, sort_keys=True).encode()) for moment in moments],
        "facts": {fact: zlib.crc32(json.dumps([moment.get(fact) for moment in moments]).encode()) for fact in facts},
    }


def assert_golden(name, **more):
    golden = json.loads(GOLDEN.read_text(encoding="utf-8"))[name]
    played = condensed(trace(name, **more))
    facts = sorted({fact for fact, _ in golden["facts"].items() ^ played["facts"].items()})
    moments = [n + 1 for n in range(MOMENTS) if golden["moments"][n] != played["moments"][n]]
    assert not moments, f"from moment {moments[0]} of {MOMENTS} on, these differ: {', '.join(facts)}"


def test_every_shipped_scene_has_a_trace():
    assert {scene for scene, *_ in MATCHES.values()} == set(shipped_scenes())


@pytest.mark.parametrize("name", MATCHES)
def test_a_match_follows_its_golden_trace(name):
    assert_golden(name)


@pytest.mark.parametrize("index", ["grid", "brute"])
@pytest.mark.parametrize("name", ["skirmish", "battle"])
def test_every_index_gives_the_same_match(name, index):
    """The skirmish's questions are nearly all too small for an index, and the battle's are not."""
    assert_golden(name, index=index)


if __name__ == "__main__":
    traces = {name: condensed(trace(name)) for name in MATCHES}
    GOLDEN.write_text(json.dumps(traces, indent=1) + "\n", encoding="utf-8")
