"""A buff's `on_remove` lands once, however it ends. Each landing takes 10 from a witness."""

import pytest
from worlds import match, run_until

import rts

BUFFS = """
[buffs.mark]
seconds = 1
shield = 20
on_remove = [{ area = 30, only = "witness", then = [{ damage = 10 }] }]

[buffs.lone]
seconds = 5
stacking = "separate"
on_remove = [{ area = 30, only = "witness", then = [{ damage = 10 }] }]

[abilities]
cleanse = { effects = [{ dispel = "all" }] }
marked = { levels = 2, passive = "mark" }
guard = { toggle = "mark" }

[prefabs]
witness = { extends = "dummy" }
bearer = { extends = "walker", caster.abilities = ["marked"] }
heir = { extends = "bearer" }
bus = { extends = "walker", cargo.room = 4 }
"""
ENDINGS = {
    "expiry": lambda unit: None,
    "broken shield": lambda unit: unit.damage(25),
    "dispel": lambda unit: unit.cast("cleanse"),
    "remove_buff": lambda unit: unit.remove_buff("mark"),
    "death": lambda unit: unit.kill(),
    "removal": lambda unit: unit.remove(),
}


def staged(prefab="walker"):
    game = match(BUFFS)
    return game, game.spawn(prefab, at=(10, 10), player="blue"), game.spawn("witness", at=(20, 20), player="red")


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_lands_once_and_saves_on_the_way(ending, tmp_path):
    game, unit, witness = staged()
    unit.add_ability("cleanse")
    unit.add_buff("mark")
    game.run(ticks=2)
    ENDINGS[ending](unit)
    game.save(tmp_path / "now.save")
    twin = rts.load(tmp_path / "now.save")
    game.run(ticks=3)
    assert witness.health[0] == (100 if ending == "expiry" else 90)
    game.run(ticks=27)
    twin.run(ticks=30)
    assert witness.health[0] == 90 and twin.digest() == game.digest()


def test_a_renewal_is_no_end_and_a_replacement_is():
    game, unit, witness = staged()
    for name, health in (("mark", 100), ("lone", 90)):
        unit.add_buff(name)
        game.step()
        unit.add_buff(name)
        game.step()
        assert witness.health[0] == health


def test_a_passive_ends_only_with_the_morph_that_loses_it():
    game, unit, witness = staged("bearer")
    unit.add_ability("marked", 2)
    unit.morph("heir")
    game.step()
    assert witness.health[0] == 100
    unit.morph("walker")
    game.step()
    assert witness.health[0] == 90


def test_a_toggle_ends_as_it_goes_off():
    game, unit, witness = staged()
    unit.add_ability("guard")
    for health in (100, 90):
        unit.cast("guard")
        game.run(ticks=2)
        assert witness.health[0] == health


def test_a_passengers_buff_ends_after_it_gets_out():
    game, unit, witness = staged()
    bus = game.spawn("bus", at=(11, 10), player="blue")
    unit.add_buff("mark")
    unit.board(bus)
    run_until(game, lambda: not unit, 0.9)
    game.run(seconds=2)
    assert witness.health[0] == 100
    bus.kill()
    game.run(seconds=2)
    assert witness.health[0] == 90
