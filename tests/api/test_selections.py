"""A selection gives the answer that it seems to, or refuses."""

import numpy as np
import pytest
from worlds import match, write_scene

import rts

TIER = """
from rts import Component, PrefabName

class Tier(Component):
    next: PrefabName = "rifle"
    home: tuple[float, float] = (1.0, 2.0)
    drops: list[str] = []
    bonus: float | None = None
"""


def two_sides(game=None):
    game = game or match()
    blue, red = game.spawn("rifle", 3, at=(5, 5), player="blue"), game.spawn("walker", 4, at=(9, 5), player="red")
    return game, blue, red


def test_in_and_equality_go_by_the_living_members():
    game, blue, red = two_sides()
    assert all(one in blue and one not in red for one in blue)
    assert blue in game.units and game.units not in blue and blue[:0] not in blue
    assert blue == blue[::-1] == game.view("blue").units and blue != red and blue != blue[:2]
    names = {blue[0]: "first", blue[1]: "second"}
    assert names[game.units[1]] == "second"
    first, rest = blue[0], blue[1:]
    first.kill()
    assert first not in blue and blue == rest and names[first] == "first"
    assert blue != game.fork().units.owned_by("blue")


def test_landmarks_compare_as_selections_do():
    game = match()
    field, other = game.spawn("field", at=(5, 5)), game.spawn("field", at=(15, 5))
    game.step()
    known = game.view("blue").fields
    assert field in known and known[0] in known and other not in known[:1] and known == known[::-1] == field | other


def test_zeros_and_ones_are_a_mask_where_only_a_mask_can_be_meant():
    _, blue, _ = two_sides()
    near = blue.enemies_within(20)
    ones = np.where(near.handle == near.handle[0], 1, 0)
    assert near.count(ones).tolist() == [1, 1, 1]
    assert (near.weakest(ones).handle == near.handle[0]).all()
    assert near.best_area(20, 9, among=ones).hits.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "pick", [lambda u: u, lambda u: u.enemies_within(20), lambda u: u.allies_within(9), lambda u: u.neighbours(20)]
)
def test_zeros_and_ones_that_might_be_a_mask_or_positions_are_refused(pick):
    things = pick(two_sides()[1])
    with pytest.raises(ValueError, match="a mask or positions"):
        things[np.arange(len(things)) % 2]


@pytest.mark.parametrize("ask", ["neighbours", "allies_within", "enemies_within"])
@pytest.mark.parametrize("step", [2, -1, -3])
def test_a_slice_of_pairs_is_still_pairs(ask, step):
    pairs = getattr(two_sides()[1], ask)(20)
    part = pairs[::step]
    assert sorted(zip(part.unit, part.gap, strict=True)) == sorted(
        zip(pairs.unit[::step], pairs.gap[::step], strict=True)
    )
    nearest = [part.gap[part.unit == unit].min() for unit in range(3)]
    assert part.best(1 / (9 + part.gap)).gap.tolist() == nearest


@pytest.mark.parametrize(
    "use",
    [
        lambda game, own, other: own | other,
        lambda game, own, other: own & other,
        lambda game, own, other: own - other,
        lambda game, own, other: other in own,
        lambda game, own, other: own.attack(other),
        lambda game, own, other: own.attack(other.nearest_enemy),
        lambda game, own, other: own.move(other),
        lambda game, own, other: own.repair(other),
        lambda game, own, other: own.damaged_by(other, 1),
        lambda game, own, other: own.add_buff("stunned", source=other),
        lambda game, own, other: own.cast("skybolt", other),
        lambda game, own, other: game.view("blue").train("worker", at=other),
        lambda game, own, other: game.view("blue").workers_at(other),
        lambda game, own, other: game.weights(other),
        lambda game, own, other: game.inspect(other[0]),
        lambda game, own, other: game.waves.enlist(game.waves.begin("red"), other),
    ],
)
def test_another_games_selection_is_refused(use):
    game, blue, _ = two_sides()
    with pytest.raises(ValueError, match="another game"):
        use(game, blue, game.fork().units.owned_by("blue"))


def test_what_was_kept_across_a_reload_says_so():
    game, blue, _ = two_sides(rts.load(write_scene()))
    me, live = game.view("blue"), rts.reload(game)
    for use in (lambda: blue.health, lambda: blue.move((9, 9)), lambda: me.units.stop(), lambda: (blue | blue).health):
        with pytest.raises(ValueError, match="reload"):
            use()
    assert game.digest() == live.digest()


def test_spells_are_not_read_after_a_death_has_moved_rows():
    game, blue, _ = two_sides()
    blue.add_ability("headlong")
    spells = blue.spells
    game.units[0].kill()
    with pytest.raises(RuntimeError, match="out of date"):
        _ = spells.facts


def test_any_setting_can_be_read_and_only_numbers_written():
    tiers = '[prefabs.a]\nextends = "rifle"\ntier = { next = "sword", drops = ["gold"], bonus = 2 }'
    game = match(tiers, script=TIER)
    both = game.spawn("a", at=(5, 5), player="blue") | game.spawn("rifle", at=(9, 5), player="blue")
    assert both.get("tier", "next").tolist() == ["sword", ""]
    assert both.get("tier", "home").tolist() == [[1, 2], [0, 0]]
    assert both.get("tier", "drops").tolist() == [["gold"], None]
    assert both.get("tier", "bonus").tolist() == [2, 0]
    with pytest.raises(ValueError, match="a setting of the prefab"):
        both.set("tier", "next", "rifle")
