"""What a field declares about itself holds for a script's component, as it does for a built-in one."""

import numpy as np
import pytest
from worlds import match, run_until, write_scene

import rts
from rts.content.diagnostics import ContentError
from rts.match.storage import migrations, validate_state

SCRIPT = """
from rts import Component, saved, setting

class Barrier(Component):
    strength: float = setting(2.0, most=100, stat=True)
    layers: int = setting(3, stat=True)
    bias: float = setting(-4.0, least=None, stat=True)
    plain: float = 1.0
    left: float = saved(50.0, least=0, most=500, visible="everyone", tracked=True)
    heat: float = saved(0.0, survives_death=False)
    rival: int = saved(-1, least=-1, indexes="players")
    secret: float = saved(0.0, visible="scenario")
"""
SCENE = """
[prefabs.guard]
extends = "ranger"
barrier = {}
[prefabs.champion]
extends = "guard"
hero = { growth = { barrier.strength = 0.5 }, respawn = 1 }
[buffs.ward]
seconds = 1
add = { barrier.strength = 1 }
multiply = { barrier.strength = 2, barrier.layers = 1.25, barrier.bias = 2 }
"""


def guarded(extra=""):
    game = match(SCENE + extra, script=SCRIPT)
    return game, game.spawn("guard", 2, at=(10, 10), player="blue")


def read(units, field):
    return units.get("barrier", field).tolist()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_buff_changes_a_scripts_stats_for_as_long_as_it_lasts():
    game, guards = guarded()
    stranger = game.spawn("ranger", at=(12, 10), player="blue")
    (guards[0] | stranger).add_buff("ward")
    assert read(guards, "strength") == [(2 + 1) * 2, 2]
    assert read(guards, "layers") == [4, 3]  # 3.75, rounded
    assert read(guards, "bias") == [-8, -4]
    assert read(stranger, "strength") == [0]
    game.run(1.2)
    assert read(guards, "strength") == [2, 2]


def test_research_reaches_old_and_new_units_and_keeps_within_the_limit():
    game, guards = guarded(
        """
[research.plating]
multiply = { barrier.strength = 1000, barrier.layers = 1.25 }
[prefabs.academy]
extends = "barracks"
production = { researches = ["plating"] }
"""
    )
    game.spawn("academy", at=(20, 20), player="blue")
    assert game.view("blue").research("plating")
    game.run(1)
    guards |= game.spawn("guard", at=(10, 12), player="blue")
    assert read(guards, "strength") == [100] * 3
    assert read(guards, "layers") == [4] * 3


def test_a_wave_multiplies_a_scripts_stat():
    game, _ = guarded(
        """
[[waves]]
player = "red"
start = 0
from = [35, 35]
to = [35, 30]
groups = [{ prefab = "guard", stats = { barrier.strength = 3 } }]
"""
    )
    game.run(1)
    assert read(game.units, "strength") == [2, 2, 6]


def test_a_hero_grows_in_a_stat_and_comes_back_with_what_survives_death():
    game = match(SCENE, script=SCRIPT)
    hero = game.spawn("champion", at=(10, 10), player="blue")
    hero.add_experience(100)
    hero.strengthen({"barrier.strength": 2})
    hero.set("barrier", "left", 7)
    hero.set("barrier", "heat", 9)
    hero.kill()
    game.spawn("guard", at=(20, 20), player="blue").strengthen({"health.max": 2})
    run_until(game, lambda: len(game.units) == 2, 3)
    hero = game.units.having("hero")
    assert [read(hero, name) for name in ("strength", "left", "heat")] == [[(2 + 0.5) * 2], [7], [0]]


def test_factors_go_by_name_through_a_save_and_a_reload_that_adds_a_stat(tmp_path):
    scene = write_scene(SCENE, script=SCRIPT)
    game = rts.load(scene)
    game.spawn("guard", at=(10, 10), player="blue").strengthen({"barrier.strength": 3, "barrier.layers": 2})
    game.save(tmp_path / "a.save")
    script = game.world.scene.registry.scripts[0].path
    loaded = rts.load(tmp_path / "a.save", scripts=[script])
    loaded.units.add_buff("ward")
    assert read(loaded.units, "strength") == [(2 * 3 + 1) * 2]
    edit(
        script,
        "    strength: float = setting(2.0",
        "    first: float = setting(7.0, stat=True)\n    strength = setting(5.0",
    )
    units = rts.reload(game).units
    assert [read(units, name) for name in ("first", "strength", "layers")] == [[7], [15], [6]]


def test_a_reload_that_takes_a_stat_or_some_of_a_range_away_leaves_a_match_that_saves(tmp_path):
    scene = write_scene(SCENE, script=SCRIPT)
    game = rts.load(scene)
    guards = game.spawn("guard", 2, at=(10, 10), player="blue")
    guards.add_buff("ward")
    guards.set("barrier", "left", [400, 60])
    script = game.world.scene.registry.scripts[0].path
    edit(script, "setting(3, stat=True)", "3")
    edit(script, "most=500", "most=100")
    edit(scene, SCENE[SCENE.index("[buffs.ward]") :], "")
    game = rts.reload(game)
    assert [read(game.units, name) for name in ("layers", "strength", "left")] == [[3, 3], [6, 6], [50, 60]]
    game.save(tmp_path / "a.save")
    loaded = rts.load(tmp_path / "a.save", scripts=[script])
    loaded.run(1.2)
    assert read(loaded.units, "strength") == [2, 2]


def test_format_1_factors_keep_their_stats():
    factors = np.ones((2, 19))
    factors[1, [1, 7]] = 3, 5
    units = {"births": 2, "columns": {"handle": np.array([1, 2]), "strength": factors}}
    fallen = {"births": 1, "columns": {"unit": np.array([3]), "strength": factors[1:] * 2}}
    world = migrations._stat_factors_from_format_1({"units": units, "fallen": fallen})["columns"]
    assert [world[name].tolist() for name in ("unit", "attack_damage", "health_max", "caster_reach")] == [
        [2, 3],
        [3, 6],
        [5, 10],
        [1, 2],
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("barrier.strenght = 1", "did you mean 'barrier.strength'"),
        ("barrier.plain = 1", r"barrier.plain is not a stat; declare it with `setting\(..., stat=True\)`"),
        ("barrier.left = 1", "barrier.left is saved state"),
        ('"barrier.strength" = 1', "without the quotes"),
    ],
)
def test_a_change_to_what_is_no_stat_is_refused_at_load(change, message):
    with pytest.raises(ContentError, match=f"buffs.odd.add: .*{message}"):
        match(f"[buffs.odd]\nadd = {{ {change} }}", script=SCRIPT)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('x: str = setting("a", stat=True)', "only a number can be a stat"),
        ('x: str = setting("a", tracked=True)', "can be tracked"),
        ('x: int = saved(0, indexes="prefab")', "did you mean 'prefabs'"),
        ('x: float = saved(0.0, indexes="prefabs")', "only a whole number can be an index"),
        ('x: int = saved(-1, indexes="prefabs")', "add `least=-1`"),
        ("x: int = saved(0, least=1)", "below its `least`"),
        ("x: int = saved(2, most=1)", "above its `most`"),
        ('x: int = saved(0, visible="all")', "visible should be"),
    ],
)
def test_a_declaration_that_makes_no_sense_is_refused_at_load(line, message):
    with pytest.raises(ContentError, match=message):
        match(script=f"{SCRIPT}    {line}\n")


@pytest.mark.parametrize("name", ["Order", "Mind", "Brain", "Extends", "Health"])
def test_a_component_cannot_take_a_name_that_is_in_use(name):
    with pytest.raises(ContentError, match="clashes"):
        match(script=f"from rts import Component\nclass {name}(Component):\n    x: float = 1.0\n")


@pytest.mark.parametrize(("field", "value"), [("left", -1), ("left", 501), ("rival", -2), ("rival", 3)])
def test_a_value_outside_its_range_can_be_neither_set_nor_loaded(field, value):
    game, guards = guarded()
    with pytest.raises(ValueError, match=f"barrier.{field} runs from"):
        guards.set("barrier", field, value)
    validate_state.check_values(game.world)
    game.world.units[f"barrier_{field}"][0] = value
    with pytest.raises(ValueError, match=f"units.barrier_{field} holds an impossible value"):
        validate_state.check_values(game.world)


def test_a_stat_cannot_be_set():
    with pytest.raises(ValueError, match="is a stat"):
        guarded()[1].set("barrier", "strength", 1)


def test_a_field_is_read_only_by_those_to_whom_it_is_visible():
    game, _ = guarded()
    own, enemies = game.view("blue").units, game.view("red").enemies
    assert (read(enemies, "left"), read(own, "heat"), read(game.units, "secret")) == ([50, 50], [0, 0], [0, 0])
    for units, field in ((enemies, "heat"), (own, "secret")):
        with pytest.raises(PermissionError):
            read(units, field)


def test_a_replay_tracks_the_fields_that_ask_for_it(tmp_path):
    game, guards = guarded()
    with game.record(tmp_path / "a.replay"):
        game.run(1)
        guards[1].set("barrier", "left", 20)
        game.run(1)
    replay = rts.Replay(tmp_path / "a.replay")
    track = replay.track()
    assert [name for name in track if "." in name] == ["barrier.left"]
    assert track["barrier.left"][track["tick"] == 0].tolist() == [50, 50]
    assert replay.frame(replay.last_tick).tracked["barrier.left"].tolist() == [50, 20]
