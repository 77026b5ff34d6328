"""The environment in which the agent is a commander."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import rts
from rts.envs import commander_env


class Left(rts.Behaviour):
    runs: int = rts.saved(0)

    def get_weight(self, me):
        return 0.6

    def execute(self, me):
        self.runs += 1


class Right(Left):
    def get_weight(self, me):
        return 0.4


class Never(Left):
    def get_weight(self, me):
        return 0.0


def chooser(**options):
    commander = {"behaviours": [Left, Right, Never], "think_every": 0.5, "commitment": 0}
    env = commander_env("3m", commander=commander, step_seconds=1, **options)
    env.reset(seed=0)
    return env


def runs(env):
    return [behaviour.runs for behaviour in env.game.world.commanders["blue"].behaviours[:3]]


@pytest.fixture(scope="module")
def skirmish():
    return commander_env("skirmish", max_steps=10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("discrete", [False, True])
def test_gymnasiums_own_checks_pass(discrete):
    env = gymnasium.make("rts.envs.commander:RtsCommander-v0", scene="classic", discrete=discrete)
    check_env(env.unwrapped)


def test_an_action_scales_each_behaviours_weight():
    env = chooser()
    assert env.action_names == ["Left", "Right", "Never"]
    observation, *_ = env.step([0, 0.4, 1])  # 0.6 against 0.56
    assert runs(env) == [2, 0, 0]
    assert observation[-3:] == pytest.approx([0.6, 0.4, 0])
    env.step([0, 0.6, 1])  # 0.6 against 0.64
    assert runs(env) == [2, 2, 0]
    env.step([-1, -1, 1])
    assert runs(env) == [2, 2, 0]


def test_a_discrete_action_puts_a_behaviour_first_if_it_can_run():
    env = chooser(discrete=True)
    env.step(1)
    assert runs(env) == [0, 2, 0]
    env.step(2)
    assert runs(env) == [2, 2, 0]


def test_zeros_play_the_commander_as_it_was_written():
    plain = rts.load("skirmish", 4, {"jitter": 0}, autoplay=True)
    env = commander_env("skirmish", overrides={"jitter": 0})
    env.reset(seed=4)
    for _ in range(20):
        env.step(np.zeros(len(env.action_names)))
    plain.run(40)
    assert np.array_equal(env.game.units.position, plain.units.position)
    assert env.game.view("blue").credits == plain.view("blue").credits


def test_it_is_shown_only_the_enemies_that_its_team_has_seen(skirmish):
    def seen_after_spawning(near):
        skirmish.reset(seed=0)
        skirmish.game.spawn("tank", at=skirmish.game.view(near).start, player="red", count=5)
        observation, *_ = skirmish.step(np.zeros(len(skirmish.action_names)))
        return observation[skirmish.feature_names.index("enemy tank")]

    assert seen_after_spawning("red") == 0
    assert seen_after_spawning("blue") == 0.5


@pytest.mark.parametrize(("loser", "reward"), [("red", 1), ("blue", -1)])
def test_the_reward_is_the_result(loser, reward):
    env = chooser()
    assert env.step([0, 0, 0])[1:] == (0, False, False, {})
    env.game.units[env.game.units.owner == loser].remove()
    assert env.step([0, 0, 0])[1:] == (reward, True, False, {"won": reward > 0})
    with pytest.raises(RuntimeError, match="blue cannot act, because its episode is over"):
        env.step([0, 0, 0])


def test_a_recorded_episode_plays_again(tmp_path):
    env = commander_env("classic", max_steps=5, record=tmp_path)
    env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(5):
        env.step(env.action_space.sample())
    replay = rts.Replay(tmp_path / "episode-0-seed-1.replay")
    assert replay.verify()
    assert replay.game_at(env.game.tick).digest() == env.game.digest()


@pytest.mark.parametrize("action", [None, 1, [0, 0], [[0, 0, 0]], [0, np.nan, 0], "abc", [0, [1], 0]])
def test_a_misshapen_action_names_the_agent(action):
    with pytest.raises(ValueError, match="blue: an action should be a finite number for each of its 3 behaviours"):
        chooser().step(action)


def test_a_seat_with_no_behaviours_is_refused():
    with pytest.raises(ValueError, match="blue has no commander with behaviours"):
        commander_env("3m")
