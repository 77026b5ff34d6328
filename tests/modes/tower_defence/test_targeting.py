"""Whom a tower shoots."""

import pytest
from modes.tower_defence.mazes import column, maze, put_walls, wave


@pytest.mark.parametrize(("prefer", "victim"), [("first", 0), ("last", 1), ("strongest", 2), ("nearest", 3), (None, 1)])
def test_a_tower_shoots_by_its_rule_and_counts_the_way_round_the_maze(prefer, victim):
    places = [(12.5, 7.5), (9.5, 0.5), (8.5, 6.5), (9.5, 4.5)]  # the second is the nearest to the goal as a crow flies
    slow = '[prefabs.slug]\nextends = "creep"\nnavigation = { speed = 0.01 }\n'
    groups = ['{ prefab = "slug" }'] * 4
    groups[2] = '{ prefab = "slug", stats = { health.max = 2 } }'
    waves = [wave(group, 0, f"from = {list(at)}\nto = [11.5, 0.5]") for group, at in zip(groups, places, strict=True)]
    game = maze(slow, *waves)
    put_walls(game, column(10, gaps=[4, 8]))
    game.spawn("tower", at=(10.5, 4.5), player="blue")
    tower = game.view("blue").units.having("attack")
    if prefer:
        assert tower.set_targeting(prefer)
    assert tower.targeting.tolist() == [prefer or "last"]
    game.run(2.5)
    assert (game.waves.units().health_fraction < 1).tolist() == [index == victim for index in range(4)]
    assert game.fork().view("blue").units.targeting.tolist()[-1] == (prefer or "last")


def test_only_units_with_targeting_take_the_order():
    builder = maze().view("blue").units
    assert builder.targeting.tolist() == [""]
    assert builder.set_targeting("first").reason == "None of those units has `targeting`"
    with pytest.raises(ValueError, match="first"):
        builder.set_targeting("frist")
