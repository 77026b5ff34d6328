"""Scripts' counters, buttons and choices."""

import numpy as np
import pytest
from worlds import match, write_scene

import rts

SHOP = """
from rts import Script, saved

class Shop(Script):
    price: int = saved(30)
    heard: list = saved([])

    def start(self, game):
        self.offer(game)
        game.button("Call the boss", self.call, "tank", once=True, to="blue")

    def offer(self, game):
        game.counter("Price", self.price)
        game.button(f"Buy for {self.price}", self.buy, name="buy", cost=self.price, icon="heart")

    def buy(self, game):
        self.heard += [game.pressed_by]
        self.price *= 2
        self.offer(game)

    def call(self, game, prefab):
        game.spawn(prefab, at=(9, 9), player="red")
        return game.choose("Your reward", {"Gold": "100 credits", "Glory": ""}, self.reward, 100, to="blue", seconds=2)

    def reward(self, game, option, amount):
        game.counter("Reward", f"{option} {amount} {game.pressed_by}")
"""
RICH = {"players.blue.credits": 100, "players.red.credits": 100}


def shop():
    game = match(script=SHOP, overrides=RICH)
    game.step()
    return game, game.view("blue"), game.view("red")


def test_a_press_is_paid_for_at_once_and_its_step_runs_in_the_next_tick():
    game, blue, _ = shop()
    assert blue.press("buy")
    assert (blue.credits, game.counters) == (70, {"Price": 30})
    assert blue.press("buy").reason == "Buy for 30 has just been pressed"
    game.step()
    assert blue.counters == {"Price": 60}
    assert blue.buttons["buy"] == ("Buy for 60", {"credits": 60}, True)
    assert blue.press("buy")
    game.step()
    assert blue.press("buy").reason == "Not enough credits: Buy for 120 costs 120"
    assert blue.credits == 10


def test_both_seats_can_press_in_one_tick_and_the_step_knows_who_did():
    game, blue, red = shop()
    assert red.press("buy") and blue.press("buy")
    game.step()
    assert game.snapshot()["scripts"]["Shop"]["fields"]["heard"] == ["red", "blue"]
    assert game.pressed_by is None


def test_what_is_for_one_team_is_hidden_from_the_other():
    game, blue, red = shop()
    game.counter("Secret", 1, to="blue")
    game.counter("Statistic", 2, show=False)
    assert (list(blue.counters), list(red.counters)) == (["Price", "Secret"], ["Price"])
    assert list(red.buttons) == ["buy"]
    assert red.press("Call the boss").reason == "There is no button called Call the boss"
    assert blue.press("Call the boss")
    assert list(blue.buttons) == ["buy"]
    game.step()
    assert not red.choices and not red.answer("Gold")
    assert not list(red.events.of_kind("pressed", "asked"))


@pytest.mark.parametrize(("option", "result"), [("Glory", "Glory 100 blue"), (None, "Gold 100 None")])
def test_a_choice_goes_on_with_the_answer_or_in_time_with_the_default(option, result):
    game, blue, _ = shop()
    blue.press("Call the boss")
    game.run(ticks=21)
    assert blue.choices == {"Your reward": (["Gold", "Glory"], "Gold", 19 / 20)}
    assert blue.answer("Silver").reason == "Silver is not one of the options"
    if option:
        assert blue.answer(option)
    game.run(ticks=19)
    assert ("Reward" in game.counters) == bool(option)
    game.step()
    assert (game.counters["Reward"], game.choices) == (result, {})


def test_a_choice_that_only_commanders_hear_does_not_hold_a_match_up():
    game = match(overrides={"players.red.commander": "normal", "players.blue.commander": "human"})
    game.choose("For the bot", ["a", "b"], to="red")
    game.choose("For the person", ["a", "b"], to="blue")
    game.run(10.1)
    assert list(game.choices) == ["For the person"]


def test_a_press_that_waits_survives_a_save_a_fork_and_a_reload(tmp_path):
    game, blue, _ = shop()
    blue.press("Call the boss")
    game.save(tmp_path / "a.save")
    twins = [rts.load(tmp_path / "a.save", scene=game.world.scene.file), game.fork(), rts.reload(game)]
    for twin in twins:
        twin.step()
        assert twin.view("blue").answer("Glory")
        with twin.delayed(ticks=2):
            assert twin.view("red").press("buy")
        twin.run(ticks=3)
        assert twin.counters == {"Price": 60, "Reward": "Glory 100 blue"}
    assert len({twin.digest() for twin in twins}) == 1


def test_a_reload_that_takes_a_buttons_step_away_is_refused():
    game, _, _ = shop()
    [script] = [path for path in game.world.scene.sources if path.suffix == ".py"]
    script.write_text(SHOP.replace("def call", "def summon").replace("self.call", "self.summon"))
    with pytest.raises(rts.ContentError, match="'Call the boss' is to call call, which Shop no longer has"):
        rts.reload(game)


def test_a_replay_has_the_hud_of_every_tick_and_plays_the_presses_again(tmp_path):
    game, blue, red = shop()
    moves = {5: lambda: blue.press("Call the boss"), 9: lambda: blue.answer("Glory"), 230: lambda: red.press("buy")}
    shown = {}
    with game.record(tmp_path / "a.replay"):
        while game.tick < 240:
            shown[game.tick] = game.counters, list(game.buttons), list(game.choices)
            assert moves.get(game.tick, lambda: True)()
            before_the_end = game.digest()  # the end itself is stored, and need not be played
            game.step()
    replay = rts.Replay(tmp_path / "a.replay", scene=game.world.scene.file)
    for tick, expected in shown.items():
        hud = replay.script_hud(tick)
        assert (replay.counters(tick), list(hud.buttons), list(hud.choices)) == expected
    assert replay.game_at(239).digest() == before_the_end


def test_counters_are_columns_of_a_wave_trial_and_of_a_sweep(tmp_path):
    script = """
from rts import Script, after

class Tally(Script):
    step: int = 10

    def start(self, game, wave=1):
        game.spawn("walker", at=(9, 9), player="red")
        game.counter("wins", self.step * wave)
        game.counter("Mood", "calm")
        if wave == 2:
            game.counter("Late", 7, show=False)
        return after(4, self.start, wave + 1) if wave < 3 else after(1, self.end)

    def end(self, game):
        game.win("blue")
"""
    scene = write_scene(script=script)
    options = {"workers": 1, "results": tmp_path / "results.jsonl"}
    rows = rts.waves(scene, play=1, **options).table()
    assert [(row["counter.wins"], row["counter.Late"]) for row in rows] == [(10, None), (20, 7), (30, 7)]
    assert "counter.Mood" not in rows[0]
    rows = rts.sweep(scene, {"options.Tally.step": [1, 2]}, 1, **options).table()
    assert [(row["counter.wins"], row["counter.Late"]) for row in rows] == [(3, 7), (6, 7)]
    assert rows[0]["wins"] == rows[0]["games"]


def test_a_preview_takes_each_choices_default():
    script = """
from rts import Script

class Fork(Script):
    def start(self, game):
        return game.choose("Which?", ["rifle", "tank"], self.send, default="tank")

    def send(self, game, prefab):
        game.spawn(prefab, 2, at=(9, 9), player="red")
"""
    assert [dict(row.units) for row in rts.waves(write_scene(script=script)).rows] == [{"tank": 2}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.counter("Score", np.nan), "finite number"),
        (lambda game: game.counter("Score", [1]), "finite number"),
        (lambda game: game.counter(" ", 1), "needs a name"),
        (lambda game: game.counter("Score", 1, icon="haert"), "heart"),
        (lambda game: game.button("Go", lambda game: None), "a lambda cannot be saved"),
        (lambda game: game.button("Go", cost={"gas": 1}), "gas"),
        (lambda game: game.button("Go", cost=-1), "0 or more"),
        (lambda game: game.choose("Which?", "ab"), "should be a list"),
        (lambda game: game.choose("Which?", ["a", "a"]), "all different"),
        (lambda game: game.choose("Which?", ["a"], default="b"), "option"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(call, message):
    game = match()
    before = game.digest()
    with pytest.raises((TypeError, ValueError), match=message):
        call(game)
    assert game.digest() == before
