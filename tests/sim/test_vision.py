import numpy as np
import pytest
from worlds import match, run_until, walled

TEAMS = """
[players.blue]
team = "west"
[players.green]
team = "west"
"""


def test_a_tile_is_lit_when_a_circle_of_sight_reaches_into_it():
    game = match(fog=True, size=(130, 20))
    points = np.random.default_rng(0).uniform(0, (130, 20), (5, 2))
    eyes = np.array([game.spawn("walker", at=at, player="blue").position[0] for at in [*points, (0, 0), (64, 20)]])
    tiles = np.stack(np.mgrid[:20, :130][::-1], axis=-1)[:, :, None]
    distances = np.linalg.norm(np.clip(eyes, tiles, tiles + 1) - eyes, axis=-1)
    assert (game.view("blue").visible == (distances < 9).any(axis=-1)).all()
    assert not game.view("red").visible.any()


def test_allies_share_their_sight_and_do_not_shoot_each_other():
    game = match(TEAMS, fog=True)
    allies = game.spawn("rifle", at=(30, 30), player="green") | game.spawn("rifle", at=(28, 30), player="blue")
    game.spawn("dummy", at=(38, 30), player="red")
    game.run(seconds=1)
    assert len(game.view("blue").enemies) == 1
    assert not game.view("red").enemies
    assert allies.health.tolist() == [100, 100]


def test_ground_stays_explored():
    game = match(fog=True)
    game.spawn("walker", at=(2, 2), player="blue").move((38, 2))
    game.run(seconds=13)
    me = game.view("blue")
    assert me.explored[:10].all() and not me.explored[11:].any()
    assert not me.visible[:, :29].any()


def test_without_vision_a_unit_sees_as_far_as_it_shoots():
    game = match("[prefabs.gun]\nextends = 'dummy'\nattack = { range = 5, damage = 1 }", fog=True)
    game.spawn("gun", at=(10, 10), player="blue")
    near, _ = (game.spawn("dummy", at=at, player="red") for at in ((15.8, 10), (10, 17)))
    assert game.view("blue").enemies.handle.tolist() == near.handle.tolist()


def test_a_team_is_told_once_of_each_entry_into_its_sight():
    game = match(fog=True)
    game.spawn("walker", at=(2, 2), player="blue")
    game.spawn("rifle", at=(23, 2), player="red").move((11, 2))
    told = []
    while game.time < 6:
        game.step()
        told += list(game.view("blue").events.of_kind("sighted"))
    (event,) = told
    assert event.prefab.tolist() == ["rifle"]
    assert 11.4 - 0.75 <= event.position[0, 0] <= 11.4  # sight is brought up to date every 0.75 tiles of this walk


def test_a_building_is_remembered_as_it_was_until_its_place_is_seen_again():
    game = match(fog=True)
    me, scout = game.view("blue"), game.spawn("walker", at=(25, 5), player="blue")
    depot = game.spawn("depot", at=(30, 5), player="red")
    game.spawn("walker", at=(30, 8), player="red")
    scout.move((5, 5))
    game.run(seconds=7)
    for change in (lambda: depot.damage(100), depot.kill):
        change()
        game.run(seconds=1)
        assert not me.enemies
        assert (me.enemy_buildings.health.tolist(), me.enemy_buildings.in_sight.tolist()) == ([350], [False])
    scout.move((25, 5))
    game.run(seconds=7)
    assert not me.enemy_buildings


def test_a_commander_looks_for_a_remembered_building_forgets_it_and_moves_on():
    game = match("[players.blue]\ncommander = 'normal'\nstart = [5, 5]", fog=True, size=(60, 40), victory="units")
    ghost, _ = (game.spawn("depot", at=at, player="red") for at in ((40, 5), (55, 35)))
    game.spawn("walker", at=(36, 5), player="blue").kill()
    army = game.spawn("ranger", 32, at=(5, 5), player="blue")
    ghost.kill()
    me = game.view("blue")
    assert me.enemy_buildings.position.tolist() == [[40, 5]]
    run_until(game, lambda: not me.enemy_buildings.within((40, 5), 1), 30)
    assert army.position[:, 0].max() > 28
    game.run(seconds=120)
    assert game.winner == "blue"


@pytest.mark.parametrize("seed", range(2))
def test_worlds_that_differ_only_under_the_fog_play_alike(seed):
    def play(busy):
        players = (
            "[players.blue]\ncommander = 'normal'\nstart = [10, 10]\ncredits = 1500\n[players.red]\nstart = [90, 20]"
        )
        game = match(players, rows=walled(100, 40, (45, 0, 70, 40), (22, 5, 24, 30)), fog=True, seed=seed)
        game.spawn("base", at=(90, 20), player="red")
        hidden = game.spawn("ranger", 40 if busy else 1, at=(80, 20), player="red")
        game.spawn("base", at=(10, 10), player="blue")
        for x in (4, 7, 10):
            game.spawn("field", at=(x, 2))
        game.spawn("worker", 8, at=(10, 14), player="blue")
        game.spawn("ranger", 32, at=(15, 20), player="blue")
        me, history = game.view("blue"), []
        for second in range(70):
            if busy:
                hidden[:1].kill()
                hidden.move((75 + second % 20, 30))
                game.spawn("depot", at=(75 + second % 7 * 3, 3), player="red")[: second % 2].kill()
            game.run(seconds=1)
            own = me.units
            history.append([me.credits, *(a.tolist() for a in (own.position, own.prefab, own.order, own.destination))])
        assert not me.enemies and me.count("barracks")
        return history

    assert play(busy=True) == play(busy=False)
