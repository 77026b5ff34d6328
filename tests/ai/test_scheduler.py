"""The scheduler's rules. Each is proved twice: for a commander, and for a brain."""

import math

import numpy as np
import pytest
from worlds import match, run_until

import rts

SCRIPT = """
from math import inf, nan
import numpy as np
from rts import {base}, saved

class Logged({base}):
    ran = []
    def execute(self, agent):
        self.ran.append((round(agent.time * 20), type(self).__name__))
"""
BEHAVIOUR = """
class {name}(Logged):
    def get_weight(self, agent):
        tick = round(agent.time * 20)
        return {weight}
"""


class Arena:
    """One agent, whose behaviours' weights are expressions of `tick`, and a record of which ran when."""

    def __init__(self, base, weights, keys="", seed=0):
        script = SCRIPT.format(base=base) + "".join(BEHAVIOUR.format(name=n, weight=w) for n, w in weights.items())
        mind = f"behaviours = {list(weights)}\n{keys}"
        if base == "Behaviour":
            self.game = match(f"[players.blue]\n[players.blue.commander]\n{mind}", script=script, seed=seed)
            self.agent, self.ran = "blue", self.game.world.commanders["blue"].behaviours[0].ran
        else:
            prefab = f'[prefabs.bot]\nextends = "walker"\n[prefabs.bot.brain]\n{mind}'
            self.game = match(prefab, script=script, seed=seed)
            self.agent = self.game.spawn("bot", at=(5, 5), player="blue")
            self.ran = self.game.prefabs["bot"].brain.parts[0].cls.ran

    def winners(self, ticks):
        """A letter for each tick, or a dot where nothing ran."""
        self.game.run(ticks=ticks)
        return "".join(dict(self.ran).get(tick, ".") for tick in range(self.game.tick))

    def weights(self):
        return {name: float(np.squeeze(weight)) for name, weight in self.game.weights(self.agent).items()}


@pytest.fixture(params=["Behaviour", "UnitBehaviour"])
def arena(request):
    return lambda keys="", seed=0, **weights: Arena(request.param, weights, keys, seed)


def test_the_strongest_executes_at_each_think_that_it_wins(arena):
    agent = arena(A=0.3, B="0.9 * (tick < 3)", C=0.2)
    assert agent.winners(5) == "BBBAA" and len(agent.ran) == 5


@pytest.mark.parametrize(("every", "expected"), [(0.2, "A...A...A."), (0.125, "A..A.A..A.")])
def test_think_every_spaces_decisions_and_carries_its_remainder(arena, every, expected):
    assert arena(f"think_every = {every}", A=1).winners(10) == expected


def test_nothing_lifts_a_weight_of_zero_or_less(arena):
    agent = arena("confusion = 50\ncommitment = 50\nA = { rank = 9, multiplier = 9 }", A="1 * (tick < 1)", B=-1, C=0)
    assert agent.winners(50) == "A" + "." * 49
    assert agent.weights() == {"A": 0, "B": -1, "C": 0}


def test_a_multiplier_scales_the_score_and_not_the_reported_weight(arena):
    agent = arena("A = { multiplier = 2 }", A=0.3, B=0.5)
    assert agent.winners(1) == "A" and agent.weights() == {"A": 0.3, "B": 0.5}


def test_a_higher_rank_beats_any_weight_while_it_can_run(arena):
    assert arena("B = { rank = 1 }", A=100, B="0.001 * (tick < 2)").winners(4) == "BBAA"


def test_a_tie_goes_to_the_running_one_and_else_to_the_first_declared(arena):
    assert arena("commitment = 0", A="0.5 * (tick != 2)", B=0.5).winners(5) == "AABBB"


def test_the_default_commitment_is_five_hundredths(arena):
    assert arena(A=0.5, B="[0.4, 0.549, 0.551][tick]").winners(3) == "AAB"


def test_wobbling_weights_do_not_flip_flop_and_an_emergency_takes_over_at_once(arena):
    winners = arena(A="0.5 + 0.02 * (-1) ** tick", B="0.5 - 0.02 * (-1) ** tick", E="0.95 * (tick == 200)").winners(201)
    assert winners == "A" * 200 + "E"


def test_confusion_is_seeded_noise_from_zero_up_to_its_value(arena):
    def play(seed, rival):
        return arena("commitment = 0\nB = { confusion = 0.2 }", seed, A=rival, B=0.5).winners(400)

    assert play(1, 0.6) == play(1, 0.6) != play(2, 0.6)
    assert 160 < play(1, 0.6).count("B") < 240
    assert (play(1, 0.7).count("B"), play(1, 0.4999).count("B")) == (0, 400)


def test_a_cooldown_starts_on_execution_and_never_on_scoring_or_losing(arena):
    assert arena("A = { cooldown = 0.2 }", A=0.6, B="0.9 * (tick < 100)").winners(109) == "B" * 100 + "A...A...A"


@pytest.mark.parametrize("weight", ["nan", "inf", "-inf", "None", "'high'", "np.ones(3)", "np.ones((1, 1))"])
def test_a_weight_that_is_no_finite_number_is_refused_by_name_and_never_wins(arena, weight):
    agent = arena(A=0.1, Bad=f"{weight} if tick == 2 else 0")
    with pytest.raises(rts.ScriptError, match=r"script.py, line \d+, in Bad.get_weight at tick 2"):
        agent.game.run(1)
    assert agent.game.tick == 3 and agent.winners(2) == "AAAAA"


def test_an_exception_names_its_file_line_behaviour_and_tick(arena):
    with pytest.raises(rts.ScriptError, match=r"script.py, line 14, in A.get_weight at tick 7: ZeroDivisionError"):
        arena(A="1 / (7 - tick)").game.run(1)


def test_get_weight_cannot_give_orders(arena):
    agent = arena(A="getattr(agent, 'units', agent).stop() or 1")
    with pytest.raises(rts.ScriptError, match="only reads"):
        agent.game.step()


def commanded(body, declarations="pass"):
    script = f"""
        from math import inf, nan
        from rts import Behaviour, saved
        class Plan(Behaviour):
            {declarations}
            def get_weight(self, me):
                return 1
            def execute(self, me):
                {body}
    """
    game = match('[players.blue]\ncommander = { behaviours = ["Plan"] }', script=script)
    return game, game.spawn("rifle", at=(5, 5), player="blue")


@pytest.mark.parametrize("point", ["(nan, 1)", "(1, inf)", "None", "(None, 2)", "'nowhere'", "(1, 2, 3)"])
def test_a_bad_destination_is_refused_by_name_and_changes_nothing(point):
    game, unit = commanded(f"me.units.move({point})")
    with pytest.raises(rts.ScriptError, match=r"line 9, in Plan.execute at tick 0"):
        game.step()
    assert unit.idle and unit.position.tolist() == [[5, 5]]


@pytest.mark.parametrize(
    ("body", "message"),
    [("self.new = 1", "not declared"), ("self.cooldown = 1", "is a setting"), ("self.kept = {1}", "cannot be saved")],
)
def test_state_that_a_save_would_lose_is_an_error_at_its_line(body, message):
    game, _ = commanded(body, "kept: object = saved(None)")
    with pytest.raises(rts.ScriptError, match=f"line 9.*{message}"):
        game.step()
    assert game.fork().digest() == game.digest()


def test_a_running_behaviour_switches_to_a_better_target():
    game, unit = commanded("me.units.attack(me.enemies.closest_to(me.units))")
    far = game.spawn("dummy", at=(35, 35), player="red")
    game.run(1)
    near = game.spawn("dummy", at=(12, 5), player="red")
    game.run(2)
    assert near.health[0] < far.health[0] == 100 and unit.target.handle == near.handle


BRAIN = """
from rts import UnitBehaviour, saved
class Count(UnitBehaviour):
    calls = []
    runs: int = saved(0)
    def get_weight(self, units):
        self.calls.append(len(units))
        return (units.health < 100) * (self.runs < 3) * (0.5 + self.runs / 10)
    def execute(self, units):
        assert (units.health < 100).all()
        self.runs += 1
        units.move(units.position + (0, 5))
"""
BOT = '[prefabs.bot]\nextends = "walker"\nbrain = { behaviours = ["Count"] }'


def test_a_brain_is_scored_once_for_all_teams_and_keeps_a_saved_value_for_each_unit():
    game = match(BOT, script=BRAIN)
    bots = game.spawn("bot", 3, at=(5, 5), player="blue") | game.spawn("bot", 2, at=(25, 5), player="red")
    bots[4].damage(1)
    game.run(ticks=2)
    bots[1].damage(1)
    bots[0].kill()
    game.step()
    assert game.prefabs["bot"].brain.parts[0].cls.calls == [5, 5, 4]
    assert game.weights(bots)["Count"].tolist() == [0.5, 0, 0, 0.7]


@pytest.mark.parametrize(("order", "strays"), [("move", False), ("attack_move", True)])
def test_a_direct_order_silences_the_brain_and_a_standing_one_resumes_after_it(order, strays):
    game = match(BOT, script=BRAIN)
    bot = game.spawn("bot", at=(5, 5), player="blue")
    bot.damage(1)
    getattr(bot, order)((20, 5))
    game.run(1)
    assert (bot.position[0, 1] > 7) == strays
    run_until(game, lambda: bot.distance_to((20, 5)) < 0.5, 8)


@pytest.mark.parametrize("wrap", [float, np.atleast_1d])
def test_ramp_runs_either_way_and_is_clamped(wrap):
    cases = [
        (5, 0, 10, 0.5),
        (-1, 0, 10, 0),
        (11, 0, 10, 1),
        (2, 10, 0, 0.8),
        (math.inf, 6, 0, 0),
        (3, 3, 3, 1),
        (2, 3, 3, 0),
    ]
    assert [rts.ramp(wrap(x), a, b) for x, a, b, _ in cases] == [case[3] for case in cases]
