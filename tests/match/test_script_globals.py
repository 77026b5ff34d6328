"""What a script keeps outside `saved()` follows its own match, or is an error that says what to do."""

import pytest
from worlds import write_scene

import rts

PAYER = """
import collections, itertools, random, types
import numpy as np
from rts import Script, after
{setup}
class Pay(Script):
    def start(self, game):
        {step}
        game.add_credits("blue", float(amount))
        return after(0.1, then=self.start)
"""
KEPT = {
    "list": ("seen = []", "seen.append(1); amount = len(seen)"),
    "nested": ("state = {'n': 0, 'seen': []}", "state['n'] += 1; state['seen'].append(1); amount = len(state['seen'])"),
    "alias": ("seen = []; note = seen.append", "note(1); amount = len(seen)"),
    "set": ("seen = set()", "seen.add(game.tick); amount = len(seen)"),
    "counter": ("seen = collections.Counter()", "seen['a'] += 1; amount = seen['a']"),
    "deque": ("seen = collections.deque(maxlen=4)", "seen.append(game.tick); amount = sum(seen)"),
    "array": ("heat = np.zeros(3)", "heat[1] += 1; amount = heat.sum()"),
    "namespace": ("state = types.SimpleNamespace(n=0)", "state.n += 1; amount = state.n"),
    "instance": ("class Tally: n = 0\ntally = Tally()", "tally.n += 1; amount = tally.n"),
    "class's list": ("class Tally: seen = []", "Tally.seen.append(1); amount = len(Tally.seen)"),
    "default": ("def count(seen=[]): seen.append(1); return len(seen)", "amount = count()"),
    "closure": (
        "def counter(n):\n    def count():\n        nonlocal n; n += 1; return n\n    return count\ncount = counter(0)",
        "amount = count()",
    ),
    "random": ("dice = random.Random(1)", "amount = dice.randint(1, 1000)"),
    "numpy's random": ("dice = np.random.default_rng(1)", "amount = dice.integers(1000)"),
    "selections": ("made = []", "made.append(game.spawn('dummy', at=(5, 5), player='red')); amount = len(made[0])"),
    "constants": ("table = {'a': lambda: 3, 'b': [object()]}", "amount = table['a']()"),
}


@pytest.mark.parametrize("kind", KEPT)
def test_a_global_that_is_changed_follows_its_own_match(kind, tmp_path):
    setup, step = KEPT[kind]
    scene = write_scene(script=PAYER.format(setup=setup, step=step))
    alone, game = rts.load(scene), rts.load(scene)
    alone.run(ticks=12)
    early = game.fork()
    game.run(ticks=5)
    early.run(ticks=1)
    game.save(tmp_path / "a.save")
    copies = [game, early, game.fork(), rts.load(tmp_path / "a.save", scene=scene), rts.reload(game)]
    for _ in range(12):
        for copy in copies:
            copy.run(ticks=int(copy.tick < 12))
    assert [copy.view("blue").credits for copy in copies] == [alone.view("blue").credits] * 5


@pytest.mark.parametrize(
    ("setup", "step"),
    [
        ("count = 0", "global count; count += 1; amount = count"),
        ("", "global count; count = amount = 1"),
        ("", "Pay.count = amount = 1"),
        ("class Tally: count = 0", "Tally.count += 1; amount = Tally.count"),
        ("numbers = itertools.count()", "amount = next(numbers)"),
    ],
)
def test_rebinding_is_an_error_that_names_the_line_and_points_to_saved(setup, step):
    game = rts.load(write_scene(script=PAYER.format(setup=setup, step=step)))
    twin = game.fork()
    for each in (game, twin):
        with pytest.raises(rts.ScriptError, match=r"script\.py, line 8\b.*saved\(\.\.\.\)"):
            each.step()
    assert game.digest() == twin.digest()


def test_rebinding_in_a_commanders_script_is_that_players_fault(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import rts\nthinks = 0\nclass Count(rts.Behaviour):\n    def execute(self, me): pass\n"
        "    def get_weight(self, me):\n        global thinks\n        thinks += 1\n        return 0.0\n"
    )
    game = rts.load("skirmish", overrides={"players.red.commander": f"{tmp_path / 'bot.py'}:Count"})
    with pytest.raises(rts.ScriptError, match=r"bot\.py, line 7") as failure:
        game.run(2)
    assert failure.value.player == "red"


def test_a_global_may_be_rebound_while_its_script_loads():
    setup = "count = 0\ndef set_up():\n    global count\n    count = 7\nset_up()"
    game = rts.load(write_scene(script=PAYER.format(setup=setup, step="amount = count")))
    game.step()
    assert game.view("blue").credits == 7


def test_a_global_that_cannot_be_saved_is_named():
    game = rts.load(write_scene(script=PAYER.format(setup="seen = []", step="seen.append(object()); amount = 1")))
    game.step()
    with pytest.raises(rts.ScriptError, match=r"script\.py, in the global seen: a object cannot be saved"):
        game.fork()


@pytest.mark.parametrize("value", ["game.prefabs['ranger']", "game.prefabs['ranger'].brain"])
def test_what_would_not_load_again_does_not_replace_a_good_save(value, tmp_path):
    scene = write_scene(script=PAYER.format(setup="seen = []", step=f"seen.append({value}); amount = 1"))
    game, path = rts.load(scene), tmp_path / "match.save"
    game.save(path)
    game.step()
    with pytest.raises(rts.ScriptError, match=r"in the global seen: a \w+ cannot be saved.*functools\.cache"):
        game.save(path)
    assert rts.load(path, scene=scene).tick == 0
