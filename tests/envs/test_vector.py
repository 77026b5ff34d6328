"""Many matches at once."""

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from rts.envs import commander_env, commander_vector_env, parallel_env, vector_env


@pytest.fixture(scope="module", params=[True, False], ids=["in pens", "apart"])
def pair(request):
    return vector_env("3m", 2, pens=request.param)


def test_each_match_is_the_parallel_environment_with_the_next_seed(pair):
    single = parallel_env("3m")
    batch, _ = pair.reset(seed=7)
    pair.action_space.seed(0)
    observations, _ = single.reset(seed=8)
    episodes = 0
    while episodes < 2:
        assert batch in pair.observation_space
        assert np.array_equal(pair.state()[1], single.state())
        for row, seen in enumerate(observations.values(), 3):
            assert all(np.array_equal(batch[key][row], seen[key]) for key in seen)
        actions = pair.action_space.sample()
        batch, rewards, terminated, truncated, infos = pair.step(actions)
        if single.agents:
            observations, *expected, last = single.step(dict(zip(single.agents, actions[3:], strict=True)))
            found = [each[3:].tolist() for each in (rewards, terminated, truncated)]
            assert found == [list(each.values()) for each in expected]
            assert single.agents or (infos["_won"][3] and infos["won"][3] == last["blue_0"]["won"])
        else:
            observations, _ = single.reset()
            assert not (rewards[3:].any() or terminated[3:].any() or truncated[3:].any())
            episodes += 1


@pytest.mark.parametrize(("autoreset", "mode"), [("next_step", "NextStep"), ("same_step", "SameStep")])
def test_commanders_match_gymnasiums_own_vector(autoreset, mode):
    options = {"commander": {"behaviours": ["defend", "strike"]}, "max_steps": 2, "step_seconds": 0.5}
    ours = commander_vector_env("3m", 2, autoreset=autoreset, **options)
    theirs = SyncVectorEnv([lambda: commander_env("3m", **options)] * 2, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    for _ in range(6):
        actions = ours.action_space.sample()
        *found, infos = ours.step(actions)
        *expected, their_infos = theirs.step(actions)
        np.testing.assert_equal(found, expected)
        np.testing.assert_equal(list(infos.pop("final_obs", [])), list(their_infos.pop("final_obs", [])))
        np.testing.assert_equal(infos, their_infos)


def test_gymnasiums_wrappers_take_it():
    env = RecordEpisodeStatistics(vector_env("3m", 2, max_steps=2))
    env.reset(seed=0)
    env.step(env.action_space.sample())
    assert env.step(env.action_space.sample())[4]["episode"]["l"].tolist() == [2] * 6


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0, 0, 0, 7, 0], r"blue_1 in match 1: action 7 \(attack 2\) is masked"),
        (np.array([0, 0, 0, 0, 9, 0]), "blue_1 in match 1: an action should be a whole number"),
        (np.zeros((6, 2), int), "blue_0 in match 0: an action should be a whole number"),
        (np.full(6, 0.5), "blue_0 in match 0: an action should be a whole number"),
        ([0] * 5, "blue_2 in match 1 has no action; there should be 6"),
        ([0] * 7, "blue_2 in match 1 is the last agent; there should be 6"),
        (None, "there should be 6"),
    ],
)
def test_a_bad_action_names_its_agent_and_moves_no_match(pair, actions, message):
    pair.reset(seed=0)
    before = pair.state()
    with pytest.raises(ValueError, match=message):
        pair.step(actions)
    assert np.array_equal(pair.state(), before)


def test_a_step_before_any_reset_is_refused():
    with pytest.raises(RuntimeError, match="blue_0 in match 0 cannot act, because no episode has begun"):
        vector_env("3m", 1).step([0, 0, 0])
