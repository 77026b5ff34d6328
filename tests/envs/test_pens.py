"""Battles that share a match go as they do in matches of their own."""

import pickle

import numpy as np
import pytest

import rts
from rts.envs import vector_env
from rts.envs.pens import can_share_a_match
from rts.envs.unit_task import unit_rules

# It is cramped, so that units press against the map's edges, and those in the next pen are as near as can be.
THREE_SIDES = {
    "extends": "3m",
    "map": {"size": [14, 10]},
    "players": {"blue": {"start": [1, 1]}, "red": {"start": [13, 9]}, "green": {"start": [13, 1]}},
    "units": [
        {"prefab": "marine", "player": "blue", "count": 2, "at": [1, 1]},
        {"prefab": "marine", "player": "red", "count": 2, "at": [13, 9], "attack_move": [1, 1]},
        {"prefab": "hydralisk", "player": "green", "at": [13, 1], "attack_move": [1, 9]},
    ],
    "prefabs": {"hydralisk": {"attack": {"splash": 2}, "health": {"regen": 1}}},
}


@pytest.mark.parametrize(
    ("scene", "options"),
    [
        (THREE_SIDES, {"autoreset": "same_step"}),
        (THREE_SIDES, {"opponent": "self", "step_seconds": 1, "max_steps": 15}),
    ],
)
def test_pens_play_as_matches_of_their_own_do(scene, options):
    shared = vector_env(scene, 4, **options)
    apart = vector_env(scene, 4, pens=False, **options)
    with pytest.raises(RuntimeError, match="pens=False"):
        shared.games  # noqa: B018
    np.testing.assert_equal(shared.reset(seed=1), apart.reset(seed=1))
    apart.action_space.seed(0)
    outcomes = set()
    for _ in range(60):
        actions = apart.action_space.sample()
        *found, infos = shared.step(actions)
        *expected, their_infos = apart.step(actions)
        np.testing.assert_equal(found, expected)
        np.testing.assert_equal(list(infos.pop("final_obs", [])), list(their_infos.pop("final_obs", [])))
        np.testing.assert_equal(infos, their_infos)
        np.testing.assert_equal(shared.state(), apart.state())
        ends = infos.get("final_info", infos)
        outcomes.update(ends["won"][ends["_won"]].tolist() if ends else ())
    assert outcomes == {True, False}


def test_a_seed_decides_all_that_follows_whatever_was_played_before():
    env = vector_env("3m", 17)  # in two matches

    def play(env, steps):
        env.action_space.seed(0)
        env.reset(seed=3)
        return [env.step(env.action_space.sample())[:4] for _ in range(steps)]

    play(env, 3)
    np.testing.assert_equal(play(env, 8), play(pickle.loads(pickle.dumps(vector_env("3m", 17))), 8))


@pytest.mark.parametrize(
    "options",
    [
        {"opponent": {"behaviours": ["engage"]}},
        {"step_seconds": 0.25},
        {"overrides": {"fog": True}},
        {"overrides": {"stalemate": 10}},
        {"overrides": {"prefabs.marine.attack.projectile_speed": 9}},
        {"overrides": {"prefabs.marine.shield": {"max": 5}}},
    ],
)
def test_a_battle_that_is_not_plain_gets_a_match_of_its_own(options):
    assert not can_share_a_match(unit_rules("3m", **options))


def test_a_vector_records_each_episode_as_an_ordinary_replay(tmp_path):
    env = vector_env("3m", 2, record=tmp_path, max_steps=1)
    env.reset(seed=4)
    env.step(env.action_space.sample())
    assert rts.Replay(tmp_path / "episode-1-seed-5.replay").verify()
