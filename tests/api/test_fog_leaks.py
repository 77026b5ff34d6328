"""Two worlds that differ only under the fog give a team equal values from everything public on its view.

What is public is found by introspection, so a new attribute is covered as soon as it exists. A new method must have
parameters that `arguments_for` can fill, or be listed among the verbs.
"""

import inspect
import itertools
from collections.abc import Iterable, Mapping

import numpy as np
import pytest
from worlds import match, walled

import rts

HOME, FRONT, OUTPOST, FAR, FURTHEST = (20, 20), (25, 20), (50, 8), (80, 50), (80, 10)
PLAYERS = f"""
[players.blue]
start = {list(HOME)}
credits = 500
[players.red]
start = {list(FAR)}
credits = 5000
[players.green]
start = {list(FURTHEST)}

[prefabs.mole]
extends = "walker"
cloak = {{}}
[prefabs.eye]
extends = "dummy"
detector = {{ range = 2 }}
[prefabs.ferry]
extends = "walker"
body = {{ flying = true }}
health = {{ max = 9000 }}
cargo = {{ room = 8 }}
"""
VERBS = {
    "buy", "sell_item", "use_item", "drop_item", "pick_up", "call_courier", "buy_back", "add_item", "remove_item",
    "move", "attack_move", "patrol", "move_away", "attack", "follow", "hold", "stop", "engage", "set_stance", "gather",
    "repair", "rally", "cancel", "damage", "heal", "kill", "give_to", "set_brain", "set", "train", "research", "build",
    "cast", "learn", "choose_talent", "spend_points", "follow_build", "add_buff", "remove_buff", "knock_back",
    "strengthen", "add_ability", "remove_ability", "add_experience", "add_mana", "upgrade", "morph", "teleport",
    "sell", "set_targeting", "board", "unload", "toggle", "set_autocast", "answer", "press",
    "ping", "give", "form_squad", "surrender", "attack_each",
}  # fmt: skip
CONSTRUCTORS = {"of", "of_rows", "of_column", "castable_by"}
REFUSALS = (PermissionError, ValueError, TypeError, AttributeError)


def ground():
    """Well within sight of blue's base: a plateau, a wood with a clearing behind it, and brush."""
    tiles, heights = np.full((64, 96), "."), np.full((64, 96), "0")
    heights[6:15, 12:22] = "2"
    tiles[14:27, 8:11] = "T"
    tiles[26:31, 11:16] = "B"
    return {"rows": list(map("".join, tiles)), "heights": list(map("".join, heights))}


def world(mischief):
    """Blue has a base, remembers an outpost, and is in a fight. The seed `mischief` decides what it cannot see."""
    game = match(PLAYERS, **ground(), fog=True, top="line_of_sight = true")
    random = np.random.default_rng(mischief)

    def meddle():
        for player in ("red", "green"):
            start, goal = random.uniform((70, 28), (90, 36), (2, 2))
            game.spawn("walker", int(random.integers(0, 9)), at=start, player=player).move(goal)
        hidden = game.units.within((80, 32), 14)
        hidden[random.random(len(hidden)) < 0.4].kill()
        game.add_credits("red", int(random.integers(100)))

    def spawn(prefab, count, at, player):
        meddle()
        return game.spawn(prefab, count, at=at, player=player)

    field = game.spawn("field", at=(86, 56))
    game.spawn("field", at=(14, 26))
    spawn("base", 1, (16, 20), "blue")
    spawn("worker", 2, (14, 24), "blue").gather((14, 26))
    spawn("base", 1, FAR, "red")
    rival, outpost = spawn("depot", 1, FURTHEST, "green"), spawn("depot", 1, OUTPOST, "red")
    scout = spawn("walker", 1, (46, 8), "blue")
    lurker = spawn("walker", 1, (48, 4), "red")  # which is remembered, whatever it does next
    veteran = spawn("dummy", 1, (20, 55), "red")
    if mischief % 2:  # a building in the way to it, and a wound that has healed before it is seen
        game.spawn("barracks", at=(20, 41), player="red")
        veteran.damage(5)
        veteran.heal(5)
    game.run(0.5)
    scout.kill()
    game.run(0.5)

    lurker.move((60, 4 + mischief))
    if mischief % 2:
        (rival | lurker | outpost | field | game.units.owned_by("green")).kill()
        game.spawn("barracks", at=(60, 40), player="red")
        game.view("red").train("worker")
    for hiding_place in ((17, 11), (6, 20), (13, 29)):
        game.spawn("walker", mischief, at=hiding_place, player="red")
    sneak(game, mischief)
    game.fell_trees((8.5, 17.5 + mischief))
    spawn("rifle", 3, HOME, "blue").hold()
    spawn("pyromancer", 1, (20, 23), "blue").spend_points()
    foes = spawn("rifle", 3, FRONT, "red")
    foes.hold()
    foes.set_stance("defensive", leash=random.uniform(5, 20))
    spawn("depot", 1, (25, 15), "red")
    spawn("dummy", 1, (22, 17), "blue")
    spawn("walker", 1, (20, 60), "blue").hold()
    if mischief % 2:
        game.units.owned_by("green").kill()
    return game


def sneak(game, mischief):
    """In blue's plain sight: a carrier whose load it cannot know, and cloaked units that it has not detected."""
    ferry = game.spawn("ferry", at=(23, 27), player="red")
    game.spawn("mole", mischief, at=(23, 27), player="red").board(ferry)
    game.spawn("mole", 3 - mischief, at=(17, 27), player="red").move((19, 29))
    game.spawn("mole", at=(12, 22), player="red")
    game.spawn("eye", at=(12, 21), player="blue")


def arguments_for(me, game):
    """Values to try, by a parameter's name."""
    points = [HOME, OUTPOST, FAR, (60, 40)]
    return {
        **dict.fromkeys(("point", "where", "at", "start", "goal"), points),
        **dict.fromkeys(("gap", "radius", "reach"), (6, 200)),
        **dict.fromkeys(("other", "others", "target"), (me.units, me.enemies)),
        "ours": [me.units, {"rifle": 2}],
        "theirs": [me.enemies, [me.last_seen, me.enemy_buildings], me.units.nearest_enemy],
        "targets": [me.units.nearest_enemy],
        "name": ["worker", "depot"],
        "ability": list(me.units.abilities)[:1],
        "buff": ["stunned"],
        "item": ["boots"],
        "quarter": ["front"],
        "kind": ["threat", "strength", "value"],
        "goals": [points],
        "carriers": [me.units],
        "fields": [me.fields],
        "player": game.players,
        "component": ["attack"],
        "tag": [""],
        "order": ["hold"],
        "prefab": ["rifle"],
        "building": ["depot"],
        "sites": [[(30, 30)]],
        "prefabs": ["rifle"],
        "kinds": ["shot"],
        "seconds": [2],
        "amount": [10],
        "to": game.players,
        "scores": [1.0],
    }


class Survey:
    """Everything that can be read from a view, by the expression that reads it."""

    def __init__(self, game):
        me = game.view("blue")
        self.found = {}
        self._arguments = arguments_for(me, game)
        self._components = game.world.scene.registry.components
        self._visit("me", me, ())
        self._visit("a safe route", me.route((20, 30), FURTHEST, avoid_threat=True), ())

    def _visit(self, path, value, kinds_above):
        if isinstance(value, np.ndarray):
            self.found[path] = repr(value.tolist())
        elif not type(value).__module__.startswith("rts.api") and not inspect.isgenerator(value):
            self.found[path] = repr(list(value) if isinstance(value, Mapping) else value)
        elif type(value) in kinds_above or len(kinds_above) > 2:
            self._visit(f"{path}.handle", getattr(value, "handle", None), ())
        else:
            self._open(path, value, (*kinds_above, type(value)))

    def _open(self, path, thing, kinds):
        if inspect.isgenerator(thing):
            self.found[path] = [repr(event) for event in thing]
            return
        if isinstance(thing, rts.Units):
            self.found[f"hash({path})"] = hash(thing)
        elif isinstance(thing, Iterable) and not isinstance(thing, tuple):
            for place, event in enumerate(thing):
                self._visit(f"{path}[{place}]", event, kinds)
        details = {name for name in getattr(thing, "_record", ()) if hasattr(thing, name)}  # an event's
        inherited = set(dir(tuple)) if isinstance(thing, tuple) else set()
        for name in sorted({*dir(thing), *details} - VERBS - CONSTRUCTORS - inherited):
            if not name.startswith("_"):
                self._read(f"{path}.{name}", lambda name=name: getattr(thing, name), kinds)

    def _read(self, path, read, kinds):
        try:
            value = read()
        except REFUSALS as refusal:
            self.found[path] = repr(refusal)
            return
        if not inspect.ismethod(value):
            self._visit(path, value, kinds)
            return
        for place, arguments in enumerate(self._calls_of(value)):
            plain = tuple(each for each in arguments if isinstance(each, str | int | tuple))
            self._read(f"{path}#{place}{plain}", lambda arguments=arguments: value(*arguments), kinds)

    def _calls_of(self, method):
        if method.__name__ == "route":
            return [(HOME, FAR)]
        if method.__name__ == "get":
            return [(key, field) for key, component in self._components.items() for field in component.declared]
        needed = [
            parameter.name
            for parameter in inspect.signature(method).parameters.values()
            if parameter.default is parameter.empty
        ]
        return itertools.product(*(self._arguments[name] for name in needed))


def survey(mischief):
    game, found = world(mischief), {}
    for ticks in (1, 100):
        game.run(ticks=ticks)
        while not list(game.view("blue").events):
            game.step()
        found |= {f"{path} at tick {game.tick}": value for path, value in Survey(game).found.items()}
    return found


@pytest.fixture(scope="module")
def first():
    return survey(0)


def test_the_survey_reaches_what_a_view_hands_out(first):
    for part in (
        "enemies.handle",
        "enemy_buildings.handle",
        "nearest_enemy.handle",
        "].source",
        "'leash'",
        "#0(6,).",
        "seen.age",
    ):
        assert any(part in path for path in first), part


def test_the_worlds_differ_in_cargo_and_in_cloaked_units_that_are_in_range_of_sight():
    game = world(2)
    game.run(1)
    me = game.view("blue")
    assert game.units.of_type("ferry").cargo_used.tolist() == [2] and me.enemies.of_type("ferry")
    assert [me.sees(mole) for mole in game.units.of_type("mole")] == [True, True]
    assert len(me.enemies.of_type("mole")) == 1


def test_the_worlds_differ_in_brush_that_is_in_range_of_sight():
    game = world(2)
    game.run(1)
    me = game.view("blue")
    assert len(game.units.of_type("walker").within((13, 29), 2)) == 2
    assert me.sees((13, 29)) and not me.enemies.within((13, 29), 2)


@pytest.mark.parametrize("mischief", [1, 2, 3])
def test_nothing_on_a_view_depends_on_what_is_under_the_fog(first, mischief):
    second = survey(mischief)
    assert sorted(path for path in first.keys() | second.keys() if first.get(path) != second.get(path)) == []


def test_a_seen_enemys_handle_does_not_give_its_owners_count():
    def handles(hidden):
        game = match(fog=True)
        game.spawn("walker", at=(5, 5), player="blue")
        game.spawn("walker", hidden, at=(35, 35), player="red")
        game.spawn("walker", at=(8, 5), player="red")
        game.step()
        return game.view("blue").enemies.handle.tolist()

    assert len(handles(0)) == 1 and handles(0) == handles(1) == handles(20)


def test_handles_are_distinct_and_agree_between_views_events_fields_and_saves(tmp_path):
    game = match()
    twins = [game.spawn("dummy", at=(9, 5), player="red") for _ in range(3)]
    handles = [twin.handle[0] for twin in twins]
    twins[0].kill()
    game.save(tmp_path / "a.save")
    for each in (game, rts.load(tmp_path / "a.save")):
        heir, rifle = each.spawn("dummy", at=(9, 5), player="red"), each.spawn("rifle", at=(5, 5), player="blue")
        assert len({*handles, heir.handle[0]}) == 4
        living = [*handles[1:], heir.handle[0]]
        assert each.view("blue").enemies.handle.tolist() == living == each.units[:3].handle.tolist()
        while not (shots := list(each.events.of_kind("shot"))):
            each.step()
        assert shots[0].handle == rifle.handle
        assert shots[0].target == rifle.target.handle == rifle.get("attack", "target")


def test_walks_go_round_the_buildings_that_the_team_knows_of():
    """A corridor leads from a sword to an enemy that a friend sees. A building plugs it half-way, under the fog."""
    plug = "[prefabs.plug]\nbuilding = {}\nbody = { radius = 1 }\nhealth = { max = 9 }"
    game = match(plug, rows=walled(60, 4, (0, 0, 60, 1), (0, 3, 60, 4)), fog=True)
    sword = game.spawn("sword", at=(2, 2), player="blue")
    game.spawn("walker", at=(58, 2), player="blue")
    game.spawn("dummy", at=(52, 2), player="red")
    building = game.spawn("plug", at=(30, 2), player="red")

    def way_to_dummy():
        game.run(0.5)
        records = sword.enemies_within(60)
        is_dummy = records.position[:, 0] == 52
        return (
            records.path_distance[is_dummy][0],
            records.after_moving[is_dummy][0],
            records.free_sides[is_dummy][0] > 0,
        )

    is_open, is_shut = (pytest.approx(50 - 2 * 0.4), True, True), (np.inf, False, False)
    assert way_to_dummy() == is_open
    scout = game.spawn("walker", at=(25, 2), player="blue")
    assert way_to_dummy() == is_shut
    scout.kill()
    assert way_to_dummy() == is_shut
    building.kill()
    assert way_to_dummy() == is_shut  # it is still remembered


def test_an_enemys_last_hit_is_known_while_it_has_been_in_sight_ever_since():
    game = match(fog=True)
    me = game.view("blue")
    watcher, enemy = game.spawn("walker", at=(5, 5), player="blue"), game.spawn("dummy", at=(9, 5), player="red")
    enemy.damage(1)
    game.run(1)
    assert me.enemies.since_hit.tolist() == [1]
    watcher.kill()
    game.run(1)
    watcher = game.spawn("walker", at=(5, 5), player="blue")
    assert me.enemies.since_hit.tolist() == watcher.neighbours(9).since_hit[1:].tolist() == [np.inf]
    assert game.view("red").units.since_hit.tolist() == enemy.since_hit.tolist() == [2]


@pytest.mark.parametrize("name", ["ready_in", "kills"])
def test_an_enemys_weapon_and_kills_are_not_read(name):
    game = match()
    game.spawn("rifle", at=(5, 5), player="red")
    with pytest.raises(PermissionError):
        getattr(game.view("blue").enemies, name)


def test_an_enemys_start_is_dropped_once_the_team_has_found_nothing_there():
    game = match(PLAYERS, size=(96, 64), fog=True)
    me = game.view("blue")
    game.spawn("walker", at=FAR, player="red")
    game.step()
    assert me.enemy_starts == [FURTHEST, FAR]
    game.spawn("walker", at=FURTHEST, player="blue")
    game.run(1)
    assert me.enemy_starts == [FAR]
