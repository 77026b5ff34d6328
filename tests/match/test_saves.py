import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from worlds import match, walled, write_scene

import rts
from rts.content.files import shipped_scenes

GO_ON = """
import json, sys, rts
trails = []
for path in sys.argv[1:]:
    game = rts.load(path)
    trails.append([game.digest()])
    for _ in range(4):
        game.run(ticks=7)
        trails[-1].append(game.digest())
print(json.dumps(trails))
"""
SCRIPT = """
import math
import numpy as np
from rts import Behaviour, Component, UnitBehaviour, saved, system

class Heat(Component):
    rate: float = 1.0
    level: float = saved(0.0)

@system
def warm(game):
    hot = game.units.having(Heat)
    hot.set(Heat, "level", hot.get(Heat, "level") + hot.get(Heat, "rate") * game.random.random())

class Count(UnitBehaviour):
    reach: float = math.inf
    thinks: int = saved(0)
    def get_weight(self, units): return 0.1
    def execute(self, units): self.thinks += 1

class Diary(Behaviour):
    pace: tuple[float, float] = (1, 2)
    notes = saved({"seen": [], 3: (1.5, None), "é": np.arange(3)})
    squad = saved(None)
    def get_weight(self, me): return 1.0
    def execute(self, me):
        self.squad = self.squad or me.army[:3]
        self.notes["seen"] = [*self.notes["seen"][-3:], (len(self.squad), me.time, float("inf"))]
        self.squad.idle.attack_move((35, 20))
"""
SCRIPTED = """
[players.blue]
commander = { behaviours = ["Diary"], think_every = 0.3, confusion = 0.2, Diary = { pace = [3, 4] } }
[prefabs.ember]
extends = "rifle"
heat = { rate = 2 }
brain = { behaviours = ["engage", "retreat", "Count"] }
[[units]]
prefab = "ember"
player = "blue"
count = 8
at = [5, 20]
[[units]]
prefab = "ember"
player = "red"
count = 3
at = [20, 20]
"""


def trail(game, steps=4):
    digests = [game.digest()]
    for _ in range(steps):
        game.run(ticks=7)
        digests.append(game.digest())
    return digests


@pytest.mark.slow
@pytest.mark.parametrize("scene", shipped_scenes())
def test_a_shipped_scene_goes_on_in_a_new_process_digest_for_digest(scene, tmp_path):
    game, expected = rts.load(scene, 3, autoplay=True), []
    for number, ticks in enumerate((0, 93, 150) if len(game.units) > 1000 else (0, 1203, 4311, 1502)):
        game.run(ticks=ticks)
        game.save(tmp_path / f"{number}.save")
        expected.append(trail(game))
    paths = sorted(map(str, tmp_path.glob("*.save")))
    done = subprocess.run([sys.executable, "-c", GO_ON, *paths], capture_output=True, check=True)
    assert json.loads(done.stdout) == expected


@pytest.mark.slow
def test_a_loaded_skirmish_has_the_same_ending(tmp_path):
    game = rts.load("skirmish", 2, autoplay=True)
    game.run(300)
    game.save(tmp_path / "mid.save")
    loaded = rts.load(tmp_path / "mid.save")
    for each in (game, loaded):
        each.run()
    assert game.winner
    assert (loaded.winner, loaded.digest()) == (game.winner, game.digest())


def test_scripts_state_survives_at_every_tick_of_a_fight_with_retreats(tmp_path):
    scene = write_scene(SCRIPTED, script=SCRIPT, fog=True)
    game, retreated = rts.load(scene, 7), False
    for _ in range(30):
        game.save(tmp_path / "s")
        assert trail(rts.load(tmp_path / "s", scene=scene), 1) == trail(game, 1)
        retreated |= game.weights(game.units)["retreat"].any()
    assert retreated


def test_a_save_opens_after_its_scene_and_map_have_gone(tmp_path):
    scene = write_scene("[places]\nfar = [35, 5]", rows=walled(40, 40, (20, 0, 21, 30)))
    game = rts.load(scene, overrides={"prefabs.walker.navigation.speed": 4.5})
    game.spawn("walker", 20, at=(5, 5), player="blue", tag="ämne").move("far")
    game.run(3)
    game.save(tmp_path / "a.save")
    shutil.rmtree(scene.parent)
    loaded = rts.load(tmp_path / "a.save")
    for each in (game, loaded):
        each.spawn("walker", at="far", player="red").move((5, 5))
    assert trail(loaded, 20) == trail(game, 20)
    assert len(loaded.units.tagged("ämne")) == 20


def test_a_save_keeps_its_prefabs_where_the_scene_replaced_shipped_ones(tmp_path):
    game = match("[prefabs.gunship]\nbody = {}\n[prefabs.base]\nbody = {}")
    game.save(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save")
    assert {name: p.as_data() for name, p in loaded.prefabs.items()} == {
        n: p.as_data() for n, p in game.prefabs.items()
    }


def test_handles_of_units_that_died_before_the_save_stay_dead(tmp_path):
    game = match()
    hunter = game.spawn("rifle", at=(5, 5), player="blue")
    herd = game.spawn("dummy", 500, at=(20, 20), player="red")
    hunter.attack(herd[-1])
    herd.kill()
    game.save(tmp_path / "a.save")
    assert trail(rts.load(tmp_path / "a.save")) == trail(game)


def test_a_script_runs_only_when_the_user_names_it(tmp_path):
    mark = tmp_path / "ran"
    scene = write_scene(SCRIPTED, script=f"{SCRIPT}\nopen({str(mark)!r}, 'w').close()")
    game = rts.load(scene)
    game.save(scene.with_name("a.save"))
    mark.unlink()
    with pytest.raises(rts.ContentError, match=r"used script\.py.*--scene.*--script script\.py.*scripts=\["):
        rts.load(scene.with_name("a.save"))
    assert not mark.exists()
    moved = shutil.move(scene.with_name("script.py"), tmp_path / "renamed.py")
    assert trail(rts.load(scene.with_name("a.save"), scripts=[moved])) == trail(game)


def test_a_commander_from_a_script_is_named_in_the_same_way(tmp_path):
    (tmp_path / "my_ai.py").write_text(SCRIPT[: SCRIPT.index("class Heat")] + SCRIPT[SCRIPT.index("class Diary") :])
    game = rts.load("skirmish", overrides={"players.red.commander": f"{tmp_path}/my_ai.py:Diary"})
    game.run(5)
    game.save(tmp_path / "a.save")
    with pytest.raises(rts.ContentError, match=r"my_ai\.py"):
        rts.load(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save", scripts=[tmp_path / "my_ai.py"])
    loaded.save(tmp_path / "b.save")
    assert trail(rts.load(tmp_path / "b.save", scripts=[tmp_path / "my_ai.py"])) == trail(game)


def test_a_save_opens_when_there_are_more_fields_and_components_than_it_knew(tmp_path):
    scene = write_scene(SCRIPTED, script=SCRIPT)
    game = rts.load(scene)
    game.run(1)
    game.save(tmp_path / "a.save")
    later = SCRIPT.replace("    rate: float = 1.0", "    rate: float = 1.0\n    peak: float = saved(7.0)")
    later = later.replace("    pace: tuple[float, float] = (1, 2)", "    mood: int = saved(2)")
    (tmp_path / "script.py").write_text(later + "\nclass Frost(Component):\n    depth: int = saved(3)\n")
    loaded = rts.load(tmp_path / "a.save", scripts=[tmp_path / "script.py"])
    assert loaded.units.get("heat", "peak").tolist() == [7.0] * 11
    for each in (game, loaded):
        each.run(5)
    assert loaded.units.position.tolist() == game.units.position.tolist()
    assert loaded.units.get("heat", "level").tolist() == game.units.get("heat", "level").tolist()


def test_a_save_goes_on_with_whoever_was_playing_unless_told_otherwise(tmp_path):
    rts.load("skirmish", autoplay=True).save(tmp_path / "ai.save")
    rts.load("skirmish").save(tmp_path / "human.save")
    assert rts.load(tmp_path / "ai.save").weights("blue")
    assert not rts.load(tmp_path / "ai.save", autoplay=False).weights("blue")
    assert not rts.load(tmp_path / "human.save").weights("blue")
    assert rts.load(tmp_path / "human.save", autoplay=True).weights("blue")
    with pytest.raises(rts.ContentError, match="own seed and settings"):
        rts.load(tmp_path / "ai.save", overrides={"fog": False})


def test_absurd_but_legal_amounts_do_not_make_a_save_unreadable(tmp_path):
    game = match()
    game.add_credits("blue", 1e300)
    game.spawn("rifle", at=(5, 5), player="blue").set_stance("defensive", leash=1e300)
    game.save(tmp_path / "a.save")
    assert rts.load(tmp_path / "a.save").digest() == game.digest()


def test_a_fork_is_independent():
    game = rts.load(write_scene(SCRIPTED, script=SCRIPT))
    game.run(2)
    twin, before = game.fork(), game.digest()
    expected = trail(twin)
    twin.units.owned_by("red").kill()
    twin.spawn("depot", at=(10, 20), player="red")
    twin.run(3)
    assert game.digest() == before
    assert trail(game) == expected


def test_a_full_disk_leaves_the_old_save_whole(tmp_path):
    resource = pytest.importorskip("resource")
    game = match()
    game.save(tmp_path / "a.save")
    old = (tmp_path / "a.save").read_bytes()
    game.spawn("walker", 900, at=(20, 20), player="blue").move(np.random.default_rng(0).uniform(0, 40, (900, 2)))
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(old), limits[1]))
    try:
        with pytest.raises(rts.ContentError, match=r"a\.save: cannot write this: File too large"):
            game.save(tmp_path / "a.save")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_a_save_is_never_written_over_a_scene():
    scene = write_scene()
    with pytest.raises(rts.ContentError, match="left alone"):
        rts.load(scene).save(scene)
    assert rts.load(scene).tick == 0


def test_what_cannot_be_saved_is_named(tmp_path):
    game = match(SCRIPTED, script=SCRIPT.replace("self.squad = self.squad or", "self.notes[0] = {1}; self.squad ="))
    game.step()
    with pytest.raises((TypeError, rts.ScriptError), match=r"Diary\.notes: a set cannot be saved"):
        game.save(tmp_path / "a.save")


KEEPER = """
import collections
import numpy as np
from rts import Behaviour, saved

class Keeper(Behaviour):
    plan: list[int] = [1, 2]
    squads = saved([])
    current = saved(None)
    def get_weight(self, me): return 1.0
    def execute(self, me):
        {}
"""
KEEPERS_SEAT = '[players.blue]\ncommander = { behaviours = ["Keeper"] }'


def test_saved_fields_that_share_a_container_still_share_it_after_loading(tmp_path):
    body = """if self.current is None:
            self.current = {"count": 0, "trail": np.zeros(2), "plan": self.plan, "ground": me.terrain}
            self.squads += [self.current, self.current["trail"], self.squads]
        self.current["count"] += 1
        self.current["trail"][0] += 1
        self.current["again"] = me.terrain"""
    scene = write_scene(KEEPERS_SEAT, script=KEEPER.format(body))
    game = rts.load(scene)
    game.run(1)
    game.save(tmp_path / "a.save")
    assert trail(rts.load(tmp_path / "a.save", scene=scene)) == trail(game.fork()) == trail(game)


@pytest.mark.parametrize("value", ["collections.defaultdict(int)", "collections.Counter()", "np.ma.zeros(2)", "{1}"])
@pytest.mark.parametrize("keep", ["self.current = {}", "self.squads.append({})"])
def test_a_value_that_would_come_back_different_is_refused(value, keep):
    game = match(KEEPERS_SEAT, script=KEEPER.format(keep.format(value)))
    with pytest.raises(rts.ScriptError, match="cannot be saved"):
        game.step(), game.digest()


def test_scripts_of_one_name_are_told_apart_by_their_folders(tmp_path):
    paths = [tmp_path / folder / "ai.py" for folder in ("v1", "v2")]
    for path, body in zip(paths, ("me.train('worker')", "pass"), strict=True):
        path.parent.mkdir()
        path.write_text(KEEPER.format(body))
    seats = {f"players.{name}.commander": f"{path}:Keeper" for name, path in zip(("blue", "red"), paths, strict=True)}
    game = rts.load("skirmish", overrides=seats)
    game.save(tmp_path / "a.save")
    for path in paths:
        path.write_text(path.read_text() + "# edited")
    assert trail(rts.load(tmp_path / "a.save", scripts=paths[::-1])) == trail(game)
    with pytest.raises(rts.ContentError, match=r"used v1/ai\.py"):
        rts.load(tmp_path / "a.save", scripts=paths[1:])
