"""The dungeon plays to its end."""

import rts


def test_the_stand_in_clears_every_room_and_a_save_in_the_boss_fight_goes_on_alike(tmp_path):
    game = rts.load("dungeon", 1, autoplay=True)
    boss = game.units.tagged("throne")
    while not boss.stacks("ablaze").any():
        assert game.time < 600 and not game.outcome
        game.run(1)
    game.save(tmp_path / "a.save")
    twin = rts.load(tmp_path / "a.save", scene="dungeon")
    game.run(5), twin.run(5)
    assert twin.digest() == game.digest()
    game.run(300)
    unfinished = {name for name, objective in game.objectives.items() if objective.state != "done"}
    assert game.winner == "blue" and unfinished <= {"lives", "charm"} and len(game.objectives) == 7
