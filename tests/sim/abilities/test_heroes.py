import subprocess
import sys

import pytest
from worlds import match

import rts

HEROES = ["stormcaller", "pyromancer", "bulwark", "outrider", "oathkeeper", "thornbow"]
CREEP = '[prefabs.creep]\nextends = "dummy"\nhealth = { max = 10 }\nbounty = { credits = 40, experience = 300 }'


def test_the_last_hit_gets_the_bounty_and_the_heroes_near_share_the_experience():
    game = match(CREEP)
    for player, x in (("blue", 8), ("blue", 9), ("blue", 39), ("red", 12)):
        game.spawn("thornbow", at=(x, 12), player=player).set_stance("passive")
    heroes = game.units
    game.spawn("rifle", at=(10, 5), player="blue")
    game.spawn("creep", at=(10, 8), player="red")
    game.run(ticks=2)
    assert heroes.experience.tolist() == [150, 150, 0, 0] and heroes.level.tolist() == [2, 2, 1, 1]
    assert heroes.max_health.tolist() == [378, 378, 340, 340] and heroes.level_progress[0] == pytest.approx(50 / 130)
    assert (game.view("blue").credits, game.view("red").credits) == (40, 0)


@pytest.mark.parametrize("name", HEROES)
def test_a_bot_follows_its_build_step_by_step_and_takes_its_talents(name):
    game = match()
    hero, plan = game.spawn(name, at=(10, 10), player="blue"), game.prefabs[name].hero
    for level in range(1, len(plan.build) + 1):
        game.step()
        assert [hero.ability_level(ability)[0] for ability in hero.abilities] == [
            plan.build[:level].count(ability) for ability in hero.abilities
        ]
        hero.add_experience(100 + 30 * (level - 1))
    assert [buff for buff in hero.buffs if buff.startswith("talent")] == [tier[0] for tier in plan.talents]


def test_a_persons_hero_waits_to_be_told():
    game = match('[players.blue]\ncommander = "human"')
    game.spawn("pyromancer", at=(10, 10), player="blue")
    hero = game.view("blue").units
    game.run(ticks=2)
    assert "too low" in hero.choose_talent("talent_reach").reason and hero.learn("eruption")
    assert "no skill points" in hero.learn("flame_wave").reason
    game.units.add_experience(580)
    assert hero.choose_talent("talent_clarity") and "has chosen" in hero.choose_talent("talent_reach").reason
    hero.follow_build()
    game.step()
    assert hero.skill_points[0] == 0 and hero.ability_level("flame_wave")[0] == 3 and "talent_reach" not in hero.buffs


def test_a_hero_keeps_its_handle_and_what_it_has_learnt_through_death():
    game = match()
    hero = game.spawn("bulwark", at=(10, 10), player="blue", tag="chief")
    hero.add_experience(580)
    hero.strengthen({"health.max": 2})
    hero.move((20, 20))
    game.run(seconds=1)
    before = hero.handle[0], hero.max_health[0], hero.speed[0], sorted(hero.buffs)
    hero.add_buff("slowed", seconds=99)
    hero.kill()
    others = game.spawn("dummy", 60, at=(30, 30), player="blue")
    game.restore(game.snapshot())
    game.spawn("dummy", 5, at=(30, 5), player="blue")
    game.run(seconds=17.95)
    assert not hero and game.fallen.level.tolist() == [5]
    game.step()
    assert (hero.handle[0], hero.health[0], hero.speed[0], sorted(hero.buffs)) == before
    assert hero.tagged("chief").idle.position.tolist() == [[10, 10]]
    assert len(game.units) == len(others) + 6 and game.units.handle[0] == before[0]


def test_a_waiting_hero_does_not_keep_its_team_in_the_match():
    game = match(victory="units")
    game.spawn("dummy", at=(30, 30), player="red")
    game.spawn("bulwark", at=(10, 10), player="blue").kill()
    game.step()
    assert game.winner == "red"


def brawl(game, ticks):
    """Everyone marches and casts whatever it can. Return the names of what was cast."""
    cast = set()
    for _ in range(ticks):
        for player in ("blue", "red") if game.tick % 10 == 0 else ():
            units = game.view(player).units
            units.idle.attack_move((20, 20))
            for name, ability in units.abilities.items():
                ready = units[units.can_cast(name)].doing("attack_move")
                ready.cast(name, ready.weakest_ally(6) if ability.affects == "allies" else ready.nearest_enemy)
        game.step()
        cast |= {event.name for event in game.events.of_kind("cast")}
    return cast


def test_every_ability_is_cast_and_a_save_and_a_replay_of_that_go_on_alike(tmp_path):
    game = match(fog=True)
    for player, x in (("blue", 15), ("red", 25)):
        for name in HEROES:
            game.spawn(name, at=(x, 20), player=player)
    heroes = game.units
    heroes.add_experience(9999)
    heroes.strengthen({"health.max": 4, "caster.mana": 4})
    with game.record(tmp_path / "a.replay"):
        cast = brawl(game, 45)
        heroes[0].kill()
        heroes[1:4].knock_back((20, 20), 3, seconds=1)
        game.run(ticks=3)
        game.save(tmp_path / "a.save")
        twin = rts.load(tmp_path / "a.save")
        assert all(len(table) for table in (twin.world.buffs, twin.world.shoves, twin.world.off_map))
        for _ in range(4):
            cast |= brawl(game, 40)
            brawl(twin, 40)
            assert twin.digest() == game.digest()
    theirs = {name for hero in HEROES for name in game.prefabs[hero].caster.abilities}
    assert cast >= {name for name in theirs if not game.abilities[name].is_passive} and len(cast) >= 19
    assert rts.Replay(tmp_path / "a.replay").verify()


def test_a_save_during_a_buff_a_cast_and_a_knockback_goes_on_alike_in_a_new_process(tmp_path):
    game = match()
    hero, foes = (
        game.spawn("pyromancer", at=(10, 10), player="blue"),
        game.spawn("ranger", 9, at=(15, 10), player="red"),
    )
    hero.learn("eruption")
    hero.cast("eruption", foes.center)
    foes.add_buff("burning", source=hero)
    foes[:4].knock_back(hero, 4, seconds=1)
    game.run(ticks=10)
    game.save(tmp_path / "a.save")
    game.run(seconds=5)
    code = "import rts, sys; game = rts.load(sys.argv[1]); game.run(seconds=5); print(game.digest())"
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.save"], text=True).strip() == game.digest()
    )
