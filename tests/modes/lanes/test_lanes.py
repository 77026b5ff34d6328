import shutil

import numpy as np
import pytest

import rts
from rts.content.files import SCENES
from rts.match.checking import check_paths


def begun(source="lanes", seed=0, autoplay=True, **overrides):
    game = rts.load(source, seed, overrides, autoplay=autoplay)
    game.step()
    return game


def copied(folder, more):
    for path in SCENES.glob("lanes.*"):
        shutil.copy(path, folder)
    with (folder / "lanes.py").open("a") as script:
        script.write(more)
    return folder / "lanes.toml"


def hero(game, seat):
    return game.units.owned_by(seat).having("hero")


def test_the_map_and_its_buildings_are_mirrored_in_the_river():
    game = rts.load("lanes")
    ground, blue, red = game.view("blue").terrain, game.units.owned_by("blue"), game.units.owned_by("red")
    assert (ground == ground.T).all() and (blue.position == red.position[:, ::-1]).all()
    for name, (x, y) in game.places.items():
        assert game.places[name.replace("blue", "red") if "blue" in name else name.replace("red", "blue")] == (y, x)


def test_people_choose_their_heroes_and_play_them_and_bots_draft_round_them():
    picks = {"blue1": "thornbow", "blue5": "bulwark"}
    game = begun(autoplay=False, **{"options.Lanes.picks": picks, "players.blue5.commander": "human"})
    game.run(seconds=2)
    for team in ("blue", "red"):
        assert len({hero(game, f"{team}{seat}").prefab[0] for seat in range(1, 6)}) == 5
    for seat, prefab in picks.items():
        own = hero(game, seat)
        assert own.prefab[0] == prefab and own.skill_points[0] == 1 and own.distance_to("blue_home")[0] < 3
    assert hero(game, "blue2").skill_points[0] == 0 and hero(game, "blue2").distance_to("blue_home")[0] > 3
    taken_over = game.fork(humans=[])
    taken_over.run(seconds=3)
    assert hero(taken_over, "blue1").skill_points[0] == 0 and hero(taken_over, "blue1").distance_to("blue_home")[0] > 3


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("picks", {"blue1": "tank"}, "picks.blue1: unknown hero 'tank'"),
        ("picks", {"blue": "bulwark"}, "picks.blue: unknown seat 'blue'"),
        ("pool", ["bulwark"], "pool: the pool of 1 heroes has none left"),
    ],
)
def test_an_option_that_cannot_be_is_refused_by_its_key(key, value, message):
    with pytest.raises(rts.ContentError, match=f"lanes.toml: options.Lanes.{message}"):
        rts.load("lanes", 0, {f"options.Lanes.{key}": value})


@pytest.mark.parametrize(
    ("base", "method", "message"),
    [
        ("Lanes", "pick(self, game, seat): return 'tank'", "pick gave blue1 an unknown hero 'tank'"),
        ("Lanes", "lane(self, game, seat, hero): return ['top']", "lane gave blue1 an unknown lane"),
        ("Lanes", "brain(self, game, seat): pass", "brain gave blue1 an unknown brain None"),
        ("UseAbilities", "use_erupton(self, c): return 0", "did you mean 'eruption'"),
        ("UseAbilities", "use_eruption(self, c): c.desire * 2", "use_eruption: this returns nothing"),
    ],
)
def test_check_finds_a_slip_in_a_method_and_blames_the_users_file(tmp_path, base, method, message):
    scene = copied(tmp_path, f"\nclass {base}({base}):\n    def {method}\n")
    (problem,) = map(str, check_paths([str(scene)])[1])
    assert problem.startswith(str(tmp_path / "lanes.py")) and message in problem


def test_a_script_replaces_a_pick_a_lane_and_a_build_and_keeps_the_rest(tmp_path):
    scene = copied(
        tmp_path,
        """
class Mine(Lanes):
    def pick(self, game, seat):
        return "pyromancer" if seat == "red5" else None

    def lane(self, game, seat, hero):
        return "top" if hero == "pyromancer" else None

    def learn(self, game, hero):
        hero.owned_by("red5").learn("kindling")
""",
    )
    game = begun(scene)
    own, heroes = hero(game, "red5"), game.units.having("hero")
    assert own.tagged("top").prefab[0] == "pyromancer" and len(heroes.tagged("top")) == 4
    assert own.ability_level("kindling")[0] == 1 and not heroes.skill_points.any()
    assert game.view("red5").title == "Juniper"  # from `options.Lanes`, which a subclass has too
    own.add_experience(100)
    game.run(ticks=2)
    assert own.ability_level("flame_wave")[0] == 1  # the next level of kindling needs level 3, so the build goes on


def test_creeps_meet_in_every_lane_with_no_wave_announced_and_a_bot_is_a_bot_again_after_death():
    game, kinds = begun(), set()
    hero(game, "red1").kill()
    while game.time < 24:
        game.step()
        kinds |= {event.kind for event in game.events}
    for lane in ("top", "mid", "bottom"):
        creeps = game.units.of_class("creep").tagged(lane)
        assert creeps.distance_to(lane).min() < 4 and creeps.since_hit.min() < 3
    assert not kinds & {"message", "wave_started"} and hero(game, "red1").distance_to("red_home")[0] > 20


def test_a_core_lies_open_when_a_lane_has_no_towers_and_its_fall_ends_the_match():
    game = begun(**{"options.Lanes.first_wave": 1})
    red = game.units.owned_by("red")
    core = red.tagged("core")
    (red.tagged("top")[0] | red.tagged("mid")[0]).kill()
    game.run(ticks=2)
    assert core.invulnerable[0]
    red.tagged("mid").kill()
    game.run(seconds=1)
    footmen = game.units.of_type("footman").owned_by("blue")
    assert not core.invulnerable[0] and set(footmen.tagged("top").max_health) == {150}
    assert np.allclose(footmen.tagged("mid").max_health, 150 * 1.4)
    core.kill()
    game.run(ticks=2)
    assert game.winner == "blue"


@pytest.mark.parametrize(("price", "factor", "left"), [(0, 1, 480), (250, 1.06, 230)])
def test_a_persons_gold_spends_itself_only_in_a_scene_with_training(price, factor, left):
    game = begun(autoplay=False, **{"options.Lanes.first_wave": 1, "options.Lanes.training_price": price})
    before = hero(game, "blue1").max_health[0]
    game.run(seconds=1)
    assert hero(game, "blue1").max_health[0] == pytest.approx(before * factor) and game.view("blue1").credits == left


def test_a_person_takes_a_lane_by_heading_for_it_until_the_creeps_set_out():
    game = begun(autoplay=False, **{"options.Lanes.first_wave": 2.5})
    team = game.view("blue1").heroes | game.view("blue1").allies.having("hero")
    for lane, is_taken in (("top", True), ("mid", True), ("bottom", False)):
        hero(game, "blue1").move(lane)
        game.run(seconds=1.05)
        assert bool(hero(game, "blue1").tagged(lane)) == is_taken
        assert [len(team.tagged(lane)) for lane in ("top", "mid", "bottom")] == [2, 1, 2]
    assert [game.view(seat).title for seat in ("blue1", "blue2")] == ["blue1", "Briar"]


def test_a_slip_in_a_use_method_is_found_at_load(tmp_path):
    with pytest.raises(rts.ContentError, match="did you mean 'eruption'"):
        rts.load(copied(tmp_path, "\nclass UseAbilities(UseAbilities):\n    def use_erupton(self, c): return 0\n"))


def test_every_item_is_on_sale_in_the_shipped_scene():
    game = rts.load("lanes")
    assert set(game.view("blue1").items_on_sale) == set(game.items)
