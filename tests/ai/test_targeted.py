"""Collect, evaluate, act: the records, the sharing of sides, and the three styles."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import match, run_until, walled

import rts
from rts.sim.combat.attack_slots import first_come


def styled(prefab, *behaviours, **scene):
    return match(f'[prefabs.bot]\nextends = "{prefab}"\nbrain = {{ behaviours = {list(behaviours)} }}', **scene)


def test_a_record_says_whether_it_can_attack_now_after_moving_or_never():
    game = match(rows=walled(40, 40, (0, 24, 40, 25)), overrides={"prefabs.sword.attack.targets": "ground"})
    sword = game.spawn("sword", at=(20, 20), player="blue")
    for prefab, at in (("dummy", (20.9, 20)), ("dummy", (14, 20)), ("dummy", (20, 28)), ("gunship", (20, 19))):
        game.spawn(prefab, at=at, player="red")
    records = sword.enemies_within(9)
    assert np.array([records.now, records.after_moving, records.never]).T.tolist() == np.eye(3)[[0, 1, 2, 2]].tolist()
    assert game.spawn("rifle", at=(18, 19), player="blue").enemies_within(9).after_moving[2]  # from across the wall


def test_path_distance_goes_round_walls_and_is_worked_out_on_demand():
    game = match(rows=walled(40, 40, (20, 0, 21, 12), (0, 30, 40, 31)))
    sword = game.spawn("sword", at=(18.5, 5.5), player="blue")
    for prefab, at in (("dummy", (12.5, 5.5)), ("dummy", (22.5, 5.5)), ("dummy", (18, 35)), ("depot", (18, 18))):
        game.spawn(prefab, at=at, player="red")
    records = sword.enemies_within(40)
    assert not {"path_distance", "free_sides", "after_moving"} & vars(records).keys()
    around = game.path_length((18.5, 5.5), (22.5, 5.5)) - 0.8
    assert records.path_distance.tolist() == pytest.approx([5.2, around, math.inf, 11.1], abs=0.01)
    assert records[records.gap < 6].path_distance.tolist() == pytest.approx([5.2, around], abs=0.01)


def test_a_target_strikes_back_if_it_reaches_where_the_unit_would_shoot_from():
    game = match()
    rifle = game.spawn("rifle", at=(20, 20), player="blue")
    for prefab, at in (("sword", (26, 20)), ("rifle", (12, 20)), ("dummy", (21, 20)), ("sword", (20, 20.9))):
        game.spawn(prefab, at=at, player="red")
    assert rifle.enemies_within(9).strikes_back.tolist() == [False, True, False, True]


def test_free_sides_leave_out_walls_and_other_bodies():
    game = match(rows=walled(40, 40, (0, 0, 10, 40)))
    sword = game.spawn("sword", at=(15, 15), player="blue")
    for at in ((20, 15), (10.4, 15), (20, 22)):
        game.spawn("dummy", at=at, player="red")
    game.spawn("dummy", at=(20.95, 22), player="blue")
    assert sword.enemies_within(9).free_sides.tolist() == [7, 5, 6]


def test_no_two_units_claim_one_side_and_the_rest_go_to_their_next_best():
    game = match()
    swords = game.spawn("sword", 20, at=(12, 20), player="blue")
    best, second = (game.spawn("dummy", at=(20, y), player="red") for y in (18, 23))
    records = swords.enemies_within(20)
    choice = records.claim(1 + (records.handle == best.handle))
    sides = choice.side[choice.has_side]
    assert [(choice.handle[choice.has_side] == one.handle).sum() for one in (best, second)] == [7, 7]
    assert np.sort(np.hypot(*(sides[:, None] - sides).T).ravel())[len(sides)] >= 0.8
    assert (choice.handle[~choice.has_side] == best.handle).all()


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=30))
def test_sharing_out_equals_serving_requests_one_by_one(requests):
    met = []
    for index, (asker, thing) in enumerate(requests):
        if all(asker != requests[other][0] and thing != requests[other][1] for other in met):
            met.append(index)
    assert sorted(first_come(*np.array(requests, int).reshape(-1, 2).T)) == met


def test_surround_takes_every_side_and_two_brains_do_not_share_one():
    game = match("""
        [prefabs.a]
        extends = "sword"
        brain = { behaviours = ["surround"] }
        [prefabs.b]
        extends = "a"
        brain = { think_every = 0.25 }
        [prefabs.ox]
        extends = "dummy"
        health = { max = 1e5 }
    """)
    ox = game.spawn("ox", at=(20, 20), player="red")
    pack = game.spawn("a", 4, at=(14, 20), player="blue") | game.spawn("b", 3, at=(14, 20), player="blue")
    run_until(game, lambda: pack.target.exists.all(), 8)
    angles = np.sort(np.arctan2(*(pack.position - ox.position).T))
    assert np.diff([*angles, angles[0] + math.tau]).max() < 1.5 * math.tau / 7


def test_flee_runs_from_what_can_hurt_it_and_ignores_what_cannot():
    game = styled("walker", "flee")
    bot = game.spawn("bot", at=(20, 20), player="blue")
    game.spawn("dummy", at=(25, 20), player="red"), game.run(1)
    assert bot.position.tolist() == [[20, 20]]
    game.spawn("sword", at=(20, 17), player="red").attack(bot), game.run(4)
    assert bot.health[0] == 100 and bot.position[0, 1] > 30


def test_an_author_overrides_a_step_and_a_much_better_target_is_taken_up_at_once():
    script = """
        from rts import Targeted
        class Bully(Targeted):
            def evaluate(self, records):
                return records.now / records.health
    """
    game = styled("rifle", "Bully", script=script)
    bot, first = game.spawn("bot", at=(20, 20), player="blue"), game.spawn("dummy", at=(24, 20), player="red")
    game.run(0.3)
    assert bot.target.handle == first.handle
    (second := game.spawn("dummy", at=(20, 24), player="red")).damage(60)
    game.run(ticks=3)
    assert bot.target.handle == second.handle


@pytest.mark.parametrize(("count", "seed"), [(10, 0), (23, 1)])
def test_the_stock_brain_beats_plain_attack_move_in_a_mirror_fight(count, seed):
    game = styled("rifle", "engage", "focus_fire", "kite", "retreat", victory="units", fog=True, seed=seed)
    game.spawn("bot", count, at=(10, 18), player="blue").attack_move((30, 22))
    game.spawn("rifle", count, at=(30, 22), player="red").attack_move((0, 16))
    game.run(60)
    assert game.winner == "blue"


@pytest.mark.parametrize("prefab", ["sword", "rifle"])
def test_the_larger_armys_survivors_lie_between_lanchesters_laws(prefab):
    game = match(victory="units")
    game.spawn(prefab, 30, at=(10, 20), player="blue").attack_move((30, 20))
    game.spawn(prefab, 20, at=(30, 20), player="red").attack_move((10, 20))
    game.run(60)
    assert 30 - 20 <= len(game.units.owned_by("blue")) <= math.sqrt(30**2 - 20**2)


def test_the_best_means_is_the_weapon_or_a_ready_ability_whichever_lands_more():
    game = match("""
        [abilities.zap]
        target = "unit"
        range = 9
        cooldown = 9
        effects = [{ damage = 15, kind = "magical" }]
        [prefabs.warded]
        extends = "dummy"
        health.magic_resistance = 0.5
    """)
    rifle = game.spawn("rifle", at=(20, 20), player="blue")
    foes = game.spawn("dummy", at=(27, 20), player="red") | game.spawn("warded", at=(20, 27), player="red")
    rifle.add_ability("zap")
    records = rifle.enemies_within(9)
    assert (records.best_means.tolist(), records.best_damage.tolist()) == (["zap", "attack"], [15, 10])
    rifle.cast("zap", foes), game.run(0.5)
    assert rifle.enemies_within(9).best_means.tolist() == ["attack", "attack"]
    assert not len(rifle.enemies_within(0).free_sides) + len(rifle.enemies_within(0).after_moving)


@pytest.mark.parametrize("step", ["collect", "evaluate"])
def test_a_step_that_returns_nothing_is_blamed_at_its_own_line(step):
    script = f"from rts import Targeted\nclass Slip(Targeted):\n    def {step}(self, given):\n        pass"
    game = styled("rifle", "Slip", script=script)
    game.spawn("bot", at=(20, 20), player="blue"), game.spawn("dummy", at=(24, 20), player="red")
    with pytest.raises(rts.ScriptError, match=rf"script.py, line 3, in Slip.execute .* {step} gave None"):
        game.step()


def test_with_no_record_above_zero_it_has_no_weight_and_the_next_behaviour_runs():
    script = "from rts import Targeted\nclass InRange(Targeted):\n    def evaluate(self, records): return records.now"
    game = styled("rifle", "engage", "InRange", script=script)
    near, far = (game.spawn("bot", at=(x, 20), player="blue") for x in (16, 12))
    game.spawn("dummy", at=(20, 20), player="red")
    game.run(0.3)
    assert game.weights(near | far)["InRange"].tolist() == [0.45, 0.0]
    run_until(game, lambda: far.target.exists[0], 3)
