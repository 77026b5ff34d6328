"""The environment in which each unit is an agent."""

import pickle

import numpy as np
import pytest
from learners import attack_nearest, play, random_actions
from pettingzoo.test import parallel_api_test, parallel_seed_test

import rts
from rts.ai.policies import unit_controls
from rts.content.files import named_scenes, shipped_scenes
from rts.envs import FEATURES, parallel_env

STOP = 4


@pytest.fixture(scope="module")
def marines():
    return parallel_env("3m")


def placed(*units, **keys):
    """A scene of marines that stand exactly where they are put."""
    listed = [{"prefab": "marine", "player": player, "at": at} for player, at in units]
    return {"extends": "3m", "jitter": 0, "units": listed, **keys}


def rows_of(seen):
    return [dict(zip(FEATURES, row, strict=True)) for row in seen["observation"].reshape(-1, len(FEATURES))]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"opponent": "self"}])
def test_pettingzoos_own_tests_pass(options):
    parallel_api_test(parallel_env("2s3z", **options), num_cycles=120)
    parallel_seed_test(lambda: parallel_env("3m", **options), num_cycles=120)


def test_smaxs_scenarios_have_their_units_and_stay_out_of_the_menu():
    sides = {
        "3m": (3, 3),
        "8m": (8, 8),
        "2s3z": (5, 5),
        "3s5z": (8, 8),
        "5m_vs_6m": (5, 6),
        "10m_vs_11m": (10, 11),
        "27m_vs_30m": (27, 30),
        "6h_vs_8z": (6, 8),
    }
    assert named_scenes().keys() - shipped_scenes().keys() == sides.keys()
    for name, counts in sides.items():
        game = rts.load(name)
        assert (len(game.view("blue").units), len(game.view("red").units)) == counts


def test_a_unit_sees_those_in_its_sight_nearest_first():
    env = parallel_env(placed(("blue", [8, 16]), ("red", [14, 16]), ("red", [8, 12]), ("red", [28, 16])))
    seen = env.reset(seed=0)[0]["blue_0"]
    itself, near, far, unseen = rows_of(seen)
    assert (itself["x"], itself["y"], itself["health"]) == (-0.5, 0, 1)
    assert (near["x"], near["y"], near["in_range"]) == pytest.approx((0, -4 / 9, 1))
    assert (far["x"], far["y"], far["in_range"]) == pytest.approx((6 / 9, 0, 0))
    assert not any(unseen.values())
    assert seen["action_mask"].tolist() == [1, 1, 1, 1, 1, 1, 1, 0]
    assert env.state().reshape(4, -1)[:, FEATURES.index("x")].tolist() == [-0.5, -0.125, -0.5, 0.75]


def test_a_cloaked_enemy_is_neither_seen_nor_a_target():
    scene = placed(("blue", [8, 16]), fog=True, prefabs={"ghost": {"extends": "marine", "cloak": {}}})
    scene["units"].append({"prefab": "ghost", "player": "red", "at": [11, 16]})
    seen = parallel_env(scene).reset(seed=0)[0]["blue_0"]
    assert not any(rows_of(seen)[1].values())
    assert not seen["action_mask"][5]


def test_a_move_goes_at_the_units_speed_and_the_far_side_is_turned_round():
    env = parallel_env(placed(("blue", [4, 16]), ("red", [28, 16])), opponent="self")
    observations, _ = env.reset(seed=0)
    assert np.array_equal(observations["blue_0"]["observation"], observations["red_0"]["observation"])
    env.step({"blue_0": 0, "red_0": 0})
    assert env.unit("blue_0").position[0] == pytest.approx((4 + 3.15 / 2, 16), abs=0.01)
    assert env.unit("red_0").position[0] == pytest.approx((28 - 3.15 / 2, 16), abs=0.01)


def test_an_attack_hits_the_enemy_that_it_names():
    env = parallel_env(placed(("blue", [8, 16]), ("red", [11, 16]), ("red", [8, 12])))
    env.reset(seed=0)
    _, rewards, *_ = env.step({"blue_0": 6})
    assert env.game.view("red").units.health.tolist() == [45, 36]
    assert rewards["blue_0"] == pytest.approx(9 / 90)


def test_a_win_is_worth_two_in_all_and_self_play_sums_to_nothing():
    scene = placed(("blue", [8, 15]), ("blue", [8, 17]), ("red", [12, 16]))
    totals, (terminated, truncated, infos) = play(parallel_env(scene), 0, attack_nearest)
    assert totals == pytest.approx({"blue_0": 2, "blue_1": 2})
    assert all(terminated.values()) and not any(truncated.values())
    assert infos == {"blue_0": {"won": True}, "blue_1": {"won": True}}
    totals, _ = play(parallel_env(scene, opponent="self"), 0, attack_nearest)
    assert totals["blue_0"] == pytest.approx(-totals["red_0"]) and totals["blue_0"] > 1


def test_an_episode_is_cut_short_at_its_last_step():
    env = parallel_env(placed(("blue", [2, 2]), ("red", [30, 30])), max_steps=3, step_seconds=0.25)
    _, (terminated, truncated, infos) = play(env, 0, lambda _: {"blue_0": STOP})
    assert (terminated, truncated, infos) == ({"blue_0": False}, {"blue_0": True}, {"blue_0": {"won": False}})
    assert env.game.time == 0.75


def test_the_opponent_can_be_any_brain():
    class Run(rts.UnitBehaviour):
        def get_weight(self, units):
            return 1.0

        def execute(self, units):
            units.move((30, 2))

    env = parallel_env("3m", opponent=Run, max_steps=15)
    play(env, 0, lambda observations: dict.fromkeys(observations, STOP))
    assert env.game.view("red").units.distance_to((30, 2)).max() < 3


def test_an_episode_depends_on_its_seed_and_not_on_those_before_it(marines):
    def digest(env, seed):
        random = np.random.default_rng(0)
        play(env, seed, lambda observations: random_actions(observations, random))
        return env.game.digest()

    first, other = digest(marines, 1), digest(marines, 2)
    assert first == digest(marines, 1) == digest(parallel_env("3m"), 1) != other
    starts = {marines.reset()[0]["blue_0"]["observation"].tobytes() for _ in range(5)}
    assert len(starts) == 5


@pytest.mark.parametrize("shot", [{}, {"projectile_speed": 6}])
@pytest.mark.parametrize("opponent", [None, "engage,kite"])
def test_a_reset_in_mid_fight_leaves_nothing_behind(shot, opponent):
    env = parallel_env({"extends": "3m", "prefabs": {"marine": {"attack": shot}}}, opponent=opponent, max_steps=7)
    digests = []
    for _ in range(2):
        env.reset(seed=1)
        digests.append(env.game.digest())
        play(env, 1, attack_nearest)
        digests.append(env.game.digest())
    assert digests[:2] == digests[2:]


def test_a_hero_that_a_script_brings_is_an_agent():
    env = parallel_env("lanes")
    observations, _ = env.reset(seed=0)
    assert list(observations) == ["blue1_0"]
    start = env.unit("blue1_0").position[0]
    env.step({"blue1_0": 0})
    assert env.unit("blue1_0").position[0, 0] > start[0] + 1


def test_a_copy_goes_on_as_the_original_does(marines):
    marines.reset(seed=0)
    twin = pickle.loads(pickle.dumps(marines))
    np.testing.assert_equal(*(env.step(dict.fromkeys(env.agents, 0)) for env in (marines, twin)))


def test_the_spatial_index_shows_a_crowd_the_same(monkeypatch):
    env = parallel_env("10m_vs_11m", allies=3, enemies=4, max_steps=8)

    def observations():
        seen = []
        play(env, 3, lambda now: seen.append([each["observation"] for each in now.values()]) or attack_nearest(now))
        return seen

    expected = observations()
    monkeypatch.setattr(unit_controls, "_MOST_PAIRS", 0)
    assert np.array_equal(observations(), expected)


def test_a_recorded_episode_plays_again(tmp_path):
    env = parallel_env("3m", record=tmp_path / "episodes", record_every=2)
    for seed in (5, 6, 7):
        play(env, seed, attack_nearest)
    names = sorted(path.name for path in (tmp_path / "episodes").iterdir())
    assert names == ["episode-0-seed-5.replay", "episode-2-seed-7.replay"]
    replay = rts.Replay(tmp_path / "episodes" / names[1])
    assert replay.verify()
    assert replay.game_at(env.game.tick).digest() == env.game.digest()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"blue_1": 6}, r"blue_1: action 6 \(attack 1\) is masked; its mask allows \[0, 1, 2, 3, 4\]"),
        *(({"blue_1": bad}, "blue_1: .* from 0 to 7") for bad in (8, -1, 1.5, "4", [1, 2], np.ones(2, int), 2**70)),
        ({"blue_2": None}, "blue_2 has no action"),
        ({"blue_3": 0}, "blue_3"),
    ],
)
def test_a_bad_action_names_its_agent_and_changes_nothing(marines, changes, message):
    marines.reset(seed=0)
    before = marines.game.digest()
    actions = dict.fromkeys(marines.agents, 0) | changes
    with pytest.raises(ValueError, match=message):
        marines.step({agent: action for agent, action in actions.items() if action is not None})
    assert marines.game.digest() == before
    marines.step(dict.fromkeys(marines.agents, np.int32(0)))


def test_a_step_after_the_end_names_an_agent(marines):
    play(marines, 0, attack_nearest)
    with pytest.raises(RuntimeError, match=r"blue_0 cannot act, because its episode is over; call reset\(\)"):
        marines.step(dict.fromkeys(marines.possible_agents, STOP))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step_seconds": 0.07}, "a whole number of ticks"),
        ({"max_steps": 0}, "max_steps"),
        ({"enemies": 10**6}, "the limit is 1024"),
        ({"player": "blu"}, "blue"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        parallel_env("3m", **options)
