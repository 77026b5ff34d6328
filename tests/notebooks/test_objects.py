"""Dicts and classes as content: loading, saving, copying and batches."""

import copy
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import rts
from rts import Behaviour, Component, Script, UnitBehaviour, modify_damage, saved, setting, system

ARENA = {
    "map": {"size": (24, 24)},
    "fog": False,
    "players": {"blue": {}, "red": {}},
    "units": [
        {"prefab": "ranger", "player": "blue", "at": (4, 12), "count": np.int64(3)},
        {"prefab": "ranger", "player": "red", "at": (20, 12), "count": 3},
    ],
}


class Barrier(Component):
    strength: float
    taken: float = saved(0.0)


@modify_damage
def absorb(game, units, amount):
    stopped = amount * units.get(Barrier, "strength")
    units.set(Barrier, "taken", units.get(Barrier, "taken") + stopped)
    return amount - stopped


@system(every=1)
def pay(game):
    game.add_credits("red", 10)


class Reinforce(Script):
    count: int = 1

    def start(self, game):
        return rts.after(1, self.send)

    def send(self, game):
        game.spawn("tank", self.count, at=(2, 2), player="blue")


class Raid(Behaviour):
    to: float = setting(20.0)
    raids: int = saved(0)

    def get_weight(self, me):
        return 1.0

    def execute(self, me):
        self.raids += 1
        me.units.attack_move((self.to, 12))


class Retreat(UnitBehaviour):
    def get_weight(self, units):
        return np.ones(len(units))

    def execute(self, units):
        units.move((22, 2))


@system
def judge(game):
    """Whoever holds has given up."""
    game.units.doing("hold").kill()


JUDGED = ARENA | {"scripts": [judge]}


def full_scene():
    return ARENA | {
        "scripts": [absorb, pay],
        "options": {Reinforce: {"count": 2}},
        "prefabs": {"ranger": {"extends": "ranger", Barrier: {"strength": 0.5}}},
        "players": {"blue": {"commander": {"behaviours": [Raid], Raid: {"to": 19}}}, "red": {}},
    }


def quitter(at):
    """A class that cannot be imported, as a notebook's cannot."""

    class Quit(Behaviour):
        def get_weight(self, me):
            return float(me.time >= at)

        def execute(self, me):
            me.units.hold()

    return Quit


def test_every_kind_of_object_plays():
    game = rts.load(full_scene())
    game.run(5.5)
    assert game.view("red").credits == 60
    assert len(game.units.of_type("tank")) == 2
    rangers = game.units.of_type("ranger")
    assert rangers.get(Barrier, "taken").sum() > 0
    assert np.allclose(rangers.get(Barrier, "taken"), rangers.max_health - rangers.health)


@pytest.mark.parametrize(
    "overrides",
    [{"players.red.brain": Retreat}, {"players.red.brain": [Retreat]}, {"prefabs.ranger.brain": Retreat}],
)
def test_a_class_is_a_brain(overrides):
    game = rts.load(ARENA, overrides=overrides)
    game.run(2)
    assert game.view("red").units.center[1] < 9


@pytest.mark.parametrize("key", ["players.red.brain", "prefabs.ranger.brain"])
def test_a_list_of_behaviours_needs_no_class(key):
    game = rts.load(ARENA, overrides={key: ["kite", "engage"]})
    assert list(game.weights(game.view("red").units)) == ["kite", "engage"]


def test_a_class_plays_as_it_does_from_a_file(tmp_path):
    source = "import rts\nclass Go(rts.Behaviour):\n  def get_weight(self, me): return 1\n  def execute(self, me): me.units.move((9, 9))"  # noqa: E501
    (tmp_path / "go.py").write_text(source)
    exec(source, names := {"__name__": "__main__"})
    games = [rts.load(ARENA, 0, {"players.blue.commander": go}) for go in (names["Go"], f"{tmp_path}/go.py:Go")]
    for game in games:
        game.run(2)
    assert games[0].digest() == games[1].digest()
    assert games[0].view("blue").units.center[0] > 6


def test_loading_leaves_the_dict_alone_and_the_game_can_be_reloaded():
    scene = full_scene()
    game = rts.load(scene, overrides={"players.blue.commander.Raid.to": 3})
    assert scene == full_scene()
    assert rts.reload(game, {"prefabs.ranger.health.max": 7}).units.max_health.tolist() == [7] * 6


LOOP = {}
LOOP["map"] = LOOP


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": {"blue": {"commander": Raid()}}}, "players.blue.commander: give the class Raid itself"),
        ({"players": {"blue": {"commander": Retreat}}}, "Retreat should be a subclass of Behaviour"),
        ({"players": {"blue": {"commander": dict}}}, "players.blue.commander: dict is not content"),
        ({"scripts": [lambda game: None]}, r"scripts\[0\]: <lambda> is not content"),
        ({"players": {1: {}}}, "players: a key should be text"),
        ({"fgo": True}, "scene: fgo: unknown key"),
        (LOOP, "holds itself"),
    ],
)
def test_a_wrong_dict_names_the_place(changes, message):
    with pytest.raises(rts.ContentError, match=message):
        rts.load(ARENA | changes)


def test_a_save_and_a_replay_hold_no_code_and_reopen_with_the_classes(tmp_path):
    game = rts.load(full_scene())
    with game.record(tmp_path / "a.replay"):
        game.run(0.5)
        game.save(tmp_path / "a.save")
        game.run(3)
    with pytest.raises(rts.ContentError, match=r"scripts=\[Reinforce, Barrier, absorb, pay, Raid\]"):
        rts.load(tmp_path / "a.save")
    with pytest.raises(rts.ContentError, match=r"scripts=\[pay\]"):
        rts.load(tmp_path / "a.save", scripts=[Raid, Barrier, absorb, Reinforce, Retreat])
    assert rts.Replay(tmp_path / "a.replay").frame(20).tick == 20
    for named in ({"scene": full_scene()}, {"scripts": [Raid, pay, Barrier, absorb, Reinforce]}):
        twin = rts.load(tmp_path / "a.save", **named)
        twin.run(3)
        assert twin.digest() == game.digest()
        replay = rts.Replay(tmp_path / "a.replay", **named)
        assert replay.verify() and not replay.changes()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
@pytest.mark.parametrize("scene", [full_scene(), "survival"], ids=["objects", "files"])
def test_a_copy_goes_on_alike_and_alone(scene, duplicate):
    execute = Raid.execute
    game = rts.load(scene, 2, autoplay=True)
    game.run(0.5)
    twin = duplicate(game)
    twin.run(3)
    assert game.tick == 10
    game.run(3)
    assert twin.digest() == game.digest()
    assert Raid.execute is execute


def test_a_pickled_game_needs_no_files(tmp_path):
    script = (
        "from rts import system\nSEEN = []\n@system\ndef count(game):\n  SEEN.append(1)\n  game.counter('n', len(SEEN))"
    )
    (tmp_path / "script.py").write_text(script)
    (tmp_path / "scene.toml").write_text('scripts = ["script.py"]\n[map]\nsize = [8, 8]\n[players.blue]')
    game = rts.load(tmp_path)
    game.run(ticks=3)
    data = pickle.dumps(game)
    (tmp_path / "script.py").unlink()
    twin = pickle.loads(data)
    twin.run(ticks=2)
    assert twin.counters == {"n": 5}


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_what_is_copied_with_a_game_belongs_to_the_copy(duplicate):
    game = rts.load(ARENA)
    units, me, twin = duplicate((game.units[:2], game.view("blue"), game))
    units.kill()
    assert (len(me.units), len(twin.units), len(game.units)) == (1, 4, 6)


def test_a_duel_tells_two_versions_of_a_class_apart_and_reuses_only_what_is_unchanged(tmp_path):
    def play(a, b):
        report = rts.duel(JUDGED, a, b, 2, workers=1, seconds=5, results=tmp_path / "results.jsonl")
        return report, len(Path(report.results_file).read_text().splitlines()) - 1

    report, lines = play([quitter(2)], [quitter(1)])
    assert (report.a, report.b, report.wins, lines) == ("Quit", "Quit (2)", (2, 0), 2)
    report = rts.tournament(
        JUDGED, [[quitter(at)] for at in (2, 1, 3)], 2, workers=1, seconds=5, results=tmp_path / "results.jsonl"
    )
    assert list(report.ratings) == ["Quit (3)", "Quit", "Quit (2)"]
    assert len((tmp_path / "results.jsonl").read_text().splitlines()) - 1 == 6  # the duel's two were not played again


def test_a_sweep_varies_classes():
    scene = full_scene() | {"scripts": [judge, absorb], "players": {"blue": {}, "red": {"commander": [quitter(2)]}}}
    report = rts.sweep(scene, {"players.blue.commander": [[quitter(1)], [Raid]]}, 1, workers=1, seconds=3)
    assert [(row["players.blue.commander"], row["wins"]) for row in report.table()] == [("Quit", 0), ("Raid", 1)]


def test_a_tuned_class_can_be_played(tmp_path):
    report = rts.tune(JUDGED, [Raid], [[quitter(0)]], {"Raid.to": (1, 2)}, 2, candidates=5, check_games=2, workers=1)
    game = rts.load(ARENA, overrides={"players.blue.commander": report.best})
    game.run(1)
    assert game.view("blue").units.center[0] < 3
    with pytest.raises(rts.ContentError, match="use `best`"):
        report.write(tmp_path / "best.toml")


def test_a_class_that_a_worker_cannot_load_is_named():
    class Unloadable:
        def __reduce__(self):
            return int, ("no number",)

    with pytest.raises(rts.ContentError, match=r"Quit cannot be loaded in another process: ValueError: .*no number"):
        rts.duel(ARENA, Raid, quitter(Unloadable()), workers=1)


def test_a_class_that_cannot_be_sent_says_so_before_any_game():
    done = []
    with pytest.raises(rts.ContentError, match=r"Quit cannot be sent to another process: .*lock"):
        rts.duel(ARENA, Raid, quitter(threading.Lock()), workers=1, progress=lambda *counts: done.append(counts))
    assert not done
