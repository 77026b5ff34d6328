"""Skill choice, groups and roaming."""

from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from worlds import match, walled

import rts

PREFABS = """
[prefabs.post]
extends = "dummy"
health.max = 1e6
[abilities]
a = { effects = [{ mana = 0 }] }
b = { effects = [{ mana = 0 }], cooldown = 4 }
c = { effects = [{ mana = 0 }], cooldown = 2.5 }
d = { effects = [{ mana = 0 }], mana = 1 }
e = { effects = [{ mana = 0 }] }
"""


def arena(brain, count=1, parent="sword", more="", **scene):
    """The imps have spent their mana."""
    imp = f'[prefabs.imp]\nextends = "{parent}"\ncaster.mana = 1\n[prefabs.imp.brain]\nmonster = {{}}'
    game = match(f"{PREFABS}\n{imp}\n{brain}\n{more}", **scene)
    post = game.spawn("post", at=(20, 20), player="blue")
    imps = game.spawn("imp", count, at=(15, 20), player="red", tag="imps")
    imps.add_mana(-1)
    return game, imps, post


def events(game, kind, seconds):
    for _ in range(round(seconds * 20)):
        game.step()
        yield from (event for event in game.world.past_events if event["kind"] == kind)


def skills_cast(brain, seconds):
    return "".join(event["name"] for event in events(arena(brain)[0], "cast", seconds))


def test_a_sequence_skips_what_cannot_be_cast():
    """One a second. d costs mana that it lacks, and b is still cooling down at 4 s."""
    brain = 'skills = { order = "sequence", shared_cooldown = 1, use = ["a", "b", "d", "e"] }'
    assert skills_cast(brain, 8.5) == "abeaeabea"


def test_priority_takes_the_first_that_is_ready_after_its_starting_cooldown():
    brain = 'skills = { shared_cooldown = 1, use = [{ ability = "b", starting_cooldown = 2 }, "c", "a"] }'
    assert skills_cast(brain, 8.5) == "cabcaabca"


def test_chance_follows_the_weights_of_those_that_are_ready():
    use = '[{ ability = "a", weight = 3 }, { ability = "d", weight = 50 }, "e"]'
    game, _, _ = arena(f'skills = {{ order = "chance", use = {use} }}', 100)
    counts = Counter(event["name"] for event in events(game, "cast", 5) for _ in event["handle"])
    assert counts.keys() == {"a", "e"} and counts.total() > 1500
    assert counts["a"] / counts.total() == pytest.approx(0.75, abs=0.03)


def test_a_skill_that_a_rule_calls_comes_first_and_ignores_the_shared_cooldown():
    rule = '[prefabs.imp.brain.rules.now]\nonce = true\nwhen = { input = "timer", at_least = 0.5 }\n'
    rule += 'action = { do = "cast", ability = "e" }'
    game, _, _ = arena(f'skills = {{ shared_cooldown = 1, use = ["a"] }}\n{rule}')
    assert [(event["tick"], event["name"]) for event in events(game, "cast", 2)] == [(0, "a"), (10, "e"), (30, "a")]


def stands(imps, count):
    x, y = (imps.position - (20, 20)).T
    return np.bincount(np.round(np.arctan2(y, x) / (2 * np.pi) * count).astype(int) % count, minlength=count)


@pytest.mark.parametrize(("count", "bearings", "expected"), [(5, 4, [1, 1, 1, 2]), (8, 8, [1] * 8), (3, 3, [1, 1, 1])])
def test_monsters_spread_over_the_bearings_and_all_attack(count, bearings, expected):
    game, imps, _ = arena(f"group.bearings = {bearings}", count, more="[prefabs.imp.attack]\nrange = 0.6")
    game.run(5)
    assert sorted(stands(imps, bearings)) == expected
    shooters = {handle for event in events(game, "shot", 1) for handle in event["handle"].tolist()}
    assert shooters == set(imps._table_handles.tolist())


def test_a_bearing_that_falls_empty_is_filled_and_one_in_a_wall_is_not_used():
    game, imps, _ = arena("group.bearings = 4", 4, rows=walled(40, 40, (21, 10, 24, 30)))
    game.run(5)
    assert stands(imps, 4)[0] == 0 and sorted(stands(imps, 4)) == [0, 1, 1, 2]
    imps[
        int(
            np.argmax(
                [imps.distance_to(one.center).sum() * (np.sort(imps.distance_to(one.center))[1] > 1) for one in imps]
            )
        )
    ].kill()
    game.run(4)
    assert stands(imps, 4).tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("roam", ["", "roam = {}"])
def test_never_more_than_k_attack_at_once_and_all_get_a_turn(roam):
    """Two kinds share the ring. The weapons fire on every tick, and reach from where they wait."""
    other = (
        '[prefabs.elder]\nextends = "imp"\nbrain.think_every = 0.4\n[prefabs.imp.attack]\ncooldown = 0.05\nrange = 3.5'
    )
    game, imps, _ = arena(f"group = {{ attackers = 2, turn = 1 }}\n{roam}", 4, more=other)
    imps |= game.spawn("elder", 3, at=(25, 20), player="red")
    shots = [event["handle"].tolist() for event in events(game, "shot", 9)]
    counts = Counter(handle for handles in shots for handle in handles)
    assert max(map(len, shots)) == 2 and counts.keys() == set(imps._table_handles.tolist())
    assert min(counts.values()) >= 15  # most of a turn of 20 ticks


def test_a_monster_with_no_skill_ready_circles_at_its_radius_and_at_intervals():
    game, imp, post = arena('skills.use = ["b"]\nroam = { radius = 3, every = 1.5, stride = 1.5 }', parent="walker")
    game.run(2.9)
    angles = []
    for _ in range(4):
        x, y = imp.position[0] - post.position[0]
        angles.append(np.arctan2(y, x))
        assert imp.nearest_enemy.gap[0] == pytest.approx(3, abs=0.3)
        game.run(1.5)
    assert np.diff(np.unwrap(angles)) == pytest.approx([np.arctan(1.5 / 3.8)] * 3, abs=0.06)


def test_a_sidestepper_leaves_its_targets_line_and_then_stays():
    game = match(
        '[prefabs.imp]\nextends = "walker"\nbrain = { monster = {}, roam = { style = "sidestep", radius = 4 } }'
    )
    game.spawn("dummy", at=(10, 20), player="blue")  # it faces east
    ahead, behind = (game.spawn("imp", at=(x, 20), player="red") for x in (15, 5))
    game.run(1.4)
    aside = ahead.position
    game.run(2)
    assert abs(aside[0, 1] - 20) > 1.5 and (ahead.position == aside).all() and behind.position.tolist() == [[5, 20]]


def side_of(point, target=(20, 20)):
    """A post faces east, and y runs down the map."""
    x, y = np.subtract(point, target)
    return ("front" if x > 0 else "back") if abs(x) > abs(y) else ("right" if y > 0 else "left")


@pytest.mark.parametrize(("count", "more"), [(4, ""), (8, ""), (3, "roam = {}")])
def test_a_pack_attacks_from_both_flanks_and_then_from_the_front(count, more, tmp_path):
    game, _, post = arena(
        f'group = {{ bearings = 4, turn = 1.5, calls = [["left", "right"], ["front"]] }}\n{more}', count
    )
    game.world.units.facing[post._rows] = (1, 0)
    sides = [side_of(at) for event in events(game, "shot", 16) for at in event["position"]]
    phases = [set(run) for _, run in groupby(sides, key="front".__eq__)]
    assert phases[:4] == [{"left", "right"}, {"front"}] * 2
    game.save(tmp_path / "now.save")
    twin = rts.load(tmp_path / "now.save")
    game.run(4), twin.run(4)
    assert twin.digest() == game.digest()


def test_a_monster_that_is_called_twice_running_goes_round():
    game, _, post = arena('group = { bearings = 4, turn = 1.5, calls = [["left"], ["front"]] }', 1)
    game.world.units.facing[post._rows] = (1, 0)
    sides = [side_of(at) for event in events(game, "shot", 12) for at in event["position"]]
    assert [side for side, _ in groupby(sides)][:3] == ["left", "front", "left"]


def test_records_say_which_sides_are_free():
    game = match(PREFABS, rows=walled(40, 40, (0, 18, 40, 20)))
    post = game.spawn("post", at=(20, 20.5), player="blue")
    game.world.units.facing[post._rows] = (1, 0)
    sword = game.spawn("sword", at=(20, 25), player="red")
    for offset in ((-1, 0), (-0.75, 0.75)):
        game.spawn("dummy", at=post.position[0] + offset, player="red")
    game.step()
    records = sword.enemies_within(9)
    assert [side for side in ("front", "left", "right", "back") if records.is_free_at(side)[0]] == ["front", "right"]
    free = records.side_points[records.is_side_free]
    assert len(free) == records.free_sides[0] and {side_of(at, (20, 20.5)) for at in free} == {"front", "right"}


def test_rules_can_go_by_hit_points_and_by_free_sides():
    rules = """
    rules.hurt = { when = { input = "hit_points", below = 30 }, action = { do = "add_buff", buff = "hasted" } }
    rules.finish.when = [{ input = "target_hit_points", below = 500 }, { input = "target_side_free", side = "back" }]
    rules.finish.action = { do = "add_buff", buff = "enraged" }
    """
    game, imp, post = arena(rules)
    for harm, stacks in (((70, 0), [0, 0]), ((1, 1e6 - 490), [1, 1])):
        imp.damage(harm[0]), post.damage(harm[1])
        game.run(0.6)
        assert [imp.stacks(name)[0] for name in ("hasted", "enraged")] == stacks


@pytest.mark.parametrize(("x", "story"), [(5, ["waiting", "idle"]), (25, ["waiting", "combat"])])
def test_an_entrance_leads_to_idling_unless_an_enemy_is_in_sight(x, story):
    monster = 'entrance_when = { input = "time", at_least = 1 }, on_entrance = { do = "add_buff", buff = "enraged" }'
    game = match(f'[prefabs.imp]\nextends = "sword"\nbrain.monster = {{ {monster} }}')
    game.spawn("dummy", at=(x, 20), player="blue")
    imp = game.spawn("imp", at=(30, 20), player="red")
    states = []
    with game.inspect(imp) as inspector:
        for _ in range(2):
            game.run(0.7)
            states.append(inspector.decision.state)
    assert states == story and not imp.hidden[0] and imp.stacks("enraged")[0]
