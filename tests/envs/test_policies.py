"""A trained network goes back into the game, and plays there as it did in the environment."""

import subprocess
import sys

import numpy as np
import pytest
from learners import forward, play, random_layers

import rts
from rts.envs import UnitPolicy, commander_env, parallel_env

STILL = {"jitter": 0}
LAYERS = random_layers(60, 8, 8)


@pytest.fixture(scope="module")
def env():
    return parallel_env("3m", overrides=STILL)


@pytest.mark.parametrize(("name", "activation"), [("tanh", np.tanh), ("relu", lambda x: np.maximum(x, 0))])
def test_a_brain_plays_the_match_that_its_network_played(env, tmp_path, name, activation):
    def choose(observations):
        scores = {agent: forward(LAYERS, seen["observation"], activation) for agent, seen in observations.items()}
        return {
            agent: np.where(observations[agent]["action_mask"], scores[agent], -np.inf).argmax() for agent in scores
        }

    play(env, 0, choose)
    env.export(LAYERS, tmp_path / "brain.toml", activation=name)
    game = rts.load("3m", 0, STILL | {"players.blue.brain": tmp_path / "brain.toml"})
    game.run(ticks=env.game.tick)
    assert len(game.units) < 6
    assert np.array_equal(game.units.position, env.game.units.position)
    assert np.array_equal(game.units.health, env.game.units.health)


@pytest.mark.parametrize("discrete", [False, True])
def test_a_commander_plays_the_match_that_its_network_played(tmp_path, discrete):
    env = commander_env("classic", overrides=STILL, discrete=discrete)
    layers = random_layers(len(env.feature_names), 8, len(env.action_names))
    observation, _ = env.reset(seed=0)
    for _ in range(20):
        outputs = forward(layers, observation)
        observation, *_ = env.step(outputs.argmax() if discrete else outputs)
    env.export(layers, tmp_path / "commander.toml")
    game = rts.load("classic", 0, STILL | {"players.blue.commander": tmp_path / "commander.toml"})
    game.run(40)
    assert np.array_equal(game.units.position, env.game.units.position)
    factors = [each.world.commanders["blue"].policy.factors for each in (game, env.game)]
    assert factors[0] == pytest.approx(factors[1], abs=1e-3)


def test_the_inspector_shows_the_scores_of_the_allowed_actions(env):
    seen = env.reset(seed=0)[0]["blue_1"]
    game = rts.load("3m", 0, STILL | {"players.blue.brain": env.export(LAYERS)})
    inspector = game.inspect(game.view("blue").units[1])
    game.step()
    expected = dict(zip(env.action_names[:5], forward(LAYERS, seen["observation"]), strict=False))
    assert dict(inspector.decision.options[0].candidates) == pytest.approx(expected, abs=1e-3)


def test_a_save_holds_the_network_and_needs_no_learning_library(env, tmp_path):
    env.export(LAYERS, tmp_path / "brain.toml")
    game = rts.load("3m", 0, {"players.red.brain": tmp_path / "brain.toml"})
    game.run(2)
    game.save(tmp_path / "a.save")
    (tmp_path / "brain.toml").unlink()
    game.run(3)
    program = "import rts, sys; sys.modules.update(gymnasium=None, pettingzoo=None); game = rts.load('a.save')"
    program += "; game.run(3); print(game.digest()); from rts.envs import UnitPolicy, parallel_env"
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.stdout.strip() == game.digest()
    assert "parallel_env needs gymnasium" in result.stderr


def test_a_subclass_can_use_any_model():
    class Backwards(UnitPolicy):
        def outputs(self, observations):
            return np.tile([0, 1, 0, 0, 0], (len(observations), 1))

    game = rts.load("3m", 0, {"players.blue.brain": [Backwards], "players.red.brain": [Backwards]})
    game.run(4)
    assert game.view("blue").units.position[:, 0].max() < 2 and game.view("red").units.position[:, 0].min() > 30


def test_only_in_fights_leaves_units_to_their_orders_until_an_enemy_is_in_sight(env):
    brain = env.export(LAYERS)
    brain["policy"]["only_in_fights"] = True
    game, plain = (rts.load("3m", 0, overrides) for overrides in ({"players.blue.brain": brain}, {}))
    for each in (game, plain):
        each.run(0.5)
    assert np.array_equal(game.units.position, plain.units.position)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([(weights.T, biases) for weights, biases in LAYERS], r"layer 0 should have weights of shape \(n, 60\)"),
        (random_layers(60, 7), "the last layer should have 8 outputs, not 7"),
        ([(np.full((8, 60), np.nan), np.zeros(8))], "not finite"),
        ([], "the last layer should have 8 outputs"),
    ],
)
def test_a_network_that_does_not_fit_is_not_exported(env, tmp_path, layers, message):
    with pytest.raises(ValueError, match=message):
        env.export(layers, tmp_path / "brain.toml")
    assert not (tmp_path / "brain.toml").exists()


def test_an_export_replaces_only_another(env, tmp_path):
    (tmp_path / "mine.toml").write_text("title = 'mine'")
    with pytest.raises(rts.ContentError, match="is not a trained policy"):
        env.export(LAYERS, tmp_path / "mine.toml")
    for _ in range(2):
        env.export(LAYERS, tmp_path / "brain.toml")


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"parameters": "AAAA"}, "damaged"), ({"enemies": 2}, "50 inputs and 7 outputs"), ({"sizes": []}, "no network")],
)
def test_a_damaged_policy_is_refused_as_the_scene_loads(env, changes, message):
    brain = env.export(LAYERS)
    brain["policy"] |= changes
    with pytest.raises(rts.ContentError, match=message):
        rts.load("3m", 0, {"players.blue.brain": brain})
