"""A monster's states and rules."""

import numpy as np
import pytest
from worlds import match, run_until, walled, write_scene

import rts


def ogre(brain, more=""):
    return f'[prefabs.ogre]\nextends = "sword"\nvision.range = 6\n[prefabs.ogre.brain]\n{brain}\n{more}'


def state(game, unit):
    with game.inspect(unit) as inspector:
        return inspector.decision.state


def casts(game, seconds):
    """Each cast's time, name and number of casters."""
    found = []
    for _ in range(round(seconds * 20)):
        game.step()
        found += [(e["tick"] / 20, e["name"], len(e["handle"])) for e in game.world.past_events if e["kind"] == "cast"]
    return found


def test_a_waiting_monster_cannot_be_seen_or_hurt_until_an_enemy_is_near():
    brain = 'monster = { entrance = 2, on_entrance = { do = "add_buff", buff = "enraged" } }'
    game = match(ogre(brain), top='units = [{ prefab = "ogre", player = "red", at = [20, 20] }]')
    monster, rifle = game.units[0], game.spawn("rifle", at=(15, 20), player="blue")
    monster.damage(50)
    game.run(1)
    assert state(game, monster) == "waiting" and monster.health[0] == 100
    assert not game.view("blue").enemies and not game.view("red").units and not monster.stacks("enraged")[0]
    rifle.move((18, 20))
    game.run(2)
    assert state(game, monster) == "combat" and monster.stacks("enraged")[0] and game.view("blue").enemies
    assert monster.health[0] < 100 and rifle.health[0] < 100


def test_an_ambush_that_a_script_spawns_in_plain_view_is_never_sighted():
    script = """
from rts import Script, after

class Ambush(Script):
    def start(self, game):
        game.spawn("ogre", at=(20, 20), player="red")
        return after(0.05, then=self.start)
"""
    game = match(ogre("monster = { entrance = 0.5 }"), script=script)
    game.spawn("rifle", at=(15, 20), player="blue")
    game.run(0.5)
    assert len(game.units.of_type("ogre")) == 10 and not len(game.view("blue").last_seen)


def test_a_waiting_monster_that_loses_its_brain_comes_out_of_hiding():
    game = match(ogre("monster = { entrance = 2 }"))
    monsters = game.spawn("ogre", 2, at=(20, 20), player="red")
    game.step(), monsters[0].set_brain(None), monsters[1].set_brain("ogre"), game.step()
    assert monsters.hidden.tolist() == [False, True]


@pytest.mark.parametrize("goal", [[9, 20], [4, 20]])
def test_a_waves_ambusher_comes_out_where_its_march_ends_and_a_placed_one_waits(goal):
    wave = f'[[waves]]\nplayer = "red"\nfrom = [4, 20]\nto = {goal}\ngroups = [{{ prefab = "ogre" }}]'
    placed = 'units = [{ prefab = "ogre", player = "red", at = [30, 5], attack_move = [33, 5] }]'
    game = match(ogre("monster.entrance = 2", wave), top=placed)
    game.run(ticks=2)
    assert game.units.hidden.tolist() == [True, True]
    game.run(3)
    assert game.units.hidden.tolist() == [True, False] and game.units[1].distance_to(goal)[0] < 1


@pytest.mark.parametrize(("wall_ends", "gives_up"), [(16, True), (13, False)])
def test_a_monster_gives_up_on_an_attacker_only_if_no_way_leads_there(wall_ends, gives_up):
    game = match(
        ogre("monster.patience = 1", "[prefabs.ogre.health]\nmax = 900"), rows=walled(20, 16, (10, 0, 11, wall_ends))
    )
    monster, rifle = game.spawn("ogre", at=(8, 8), player="red"), game.spawn("rifle", at=(12.5, 8), player="blue")
    with game.inspect(monster) as inspector:
        game.run(5)
    story = [switch.winner for switch in inspector.switches]
    assert ("combat > disengage" in story) == gives_up and (rifle.health[0] == 100) == gives_up


def test_an_idle_monster_is_explained_by_its_spent_rule_and_its_standing_goal():
    game = match(ogre('rules.rage = { once = true, action = { do = "add_buff", buff = "enraged" } }'))
    monster = game.spawn("ogre", at=(5, 5), player="red")
    monster.attack_move((30, 5))
    with game.inspect(monster) as inspector:
        game.run(ticks=3)
    assert inspector.decision.note == "Nothing runs: what has a weight is spent. It follows its standing goal."


def test_a_leashed_monster_goes_home_and_is_reset():
    rule = 'rules.rage = { when = { input = "health", below = 0.6 }, once = true, action = { do = "add_buff", buff = "enraged" } }'  # noqa: E501
    game = match(ogre("monster.leash = 6", rule))
    monster, bait = game.spawn("ogre", at=(8, 20), player="red"), game.spawn("walker", at=(12, 20), player="blue")
    for _ in range(2):  # so the rule can fire again
        bait.move((13, 20))
        run_until(game, lambda: state(game, monster) == "combat", 9)
        monster.damage(50), bait.move((30, 20))
        run_until(game, lambda: state(game, monster) == "disengage", 4)
        assert 5.8 < monster.distance_to((8, 20))[0] < 7.2 and monster.stacks("enraged")[0] and monster.health[0] == 50
        run_until(game, lambda: state(game, monster) == "idle", 3)
        assert monster.distance_to((8, 20))[0] < 1 and monster.health[0] == 100 and not monster.buffs


def test_a_hit_from_beyond_sight_brings_the_whole_pack_and_nobody_else():
    game = match(
        ogre("monster = {}", '[prefabs.sniper]\nextends = "rifle"\nattack.range = 9\nvision.range = 10'), fog=True
    )
    pack = game.spawn("ogre", at=(20, 20), player="red", tag="a") | game.spawn(
        "ogre", at=(23, 20), player="red", tag="a"
    )
    stranger = game.spawn("ogre", at=(23, 23), player="red", tag="b")
    sniper = game.spawn("sniper", at=(11, 20), player="blue")
    game.run(1)
    assert [state(game, one) for one in (*pack, stranger)] == ["combat", "combat", "idle"]
    run_until(game, lambda: sniper.health[0] < 100, 4)


def test_a_patrol_goes_round_and_a_wanderer_stays_near():
    game = match(
        ogre("monster.patrol = [[5, 5], [11, 5]]", '[prefabs.cow]\nextends = "sword"\nbrain.monster.wander = 2')
    )
    guard, cow = game.spawn("ogre", at=(5, 5), player="red"), game.spawn("cow", at=(30, 30), player="red")
    for goal in ((11, 5), (5, 5), (11, 5)):
        run_until(game, lambda: guard.distance_to(goal)[0] < 1.6, 3)  # noqa: B023
    assert state(game, guard) == "patrol" and 0 < cow.distance_to((30, 30))[0] <= 2


COWARD = """
monster = {}
states.combat.to.fleeing = { input = "health", below = 0.5 }
states.fleeing = { action = "flee", to.combat = { input = "timer", at_least = 1 }, on_exit = { do = "add_buff", buff = "mended" } }
[buffs.mended]
seconds = 1
each_pulse = [{ heal = 50 }]
states = ["invulnerable"]
"""  # noqa: E501


def fleeing(game):
    monster, foe = game.spawn("ogre", at=(20, 20), player="red"), game.spawn("dummy", at=(19, 20), player="blue")
    monster.damage(60)
    return monster, foe


def test_a_designers_state_runs_and_the_inspector_shows_it():
    game = match(ogre(COWARD))
    monster, _ = fleeing(game)
    with game.inspect(monster) as inspector:
        game.run(0.9)
        assert [switch.winner for switch in inspector.switches] == ["idle > combat", "combat > fleeing", "fleeing"]
        options = {option.name: option.considerations for option in inspector.decision.options}
    assert inspector.decision.state == "fleeing" and monster.position[0, 0] == pytest.approx(22.7, abs=0.2)
    assert options["fleeing > combat"] == [("in fleeing", None, 1), ("timer", 0.75, 0)]
    assert options["combat > fleeing"] == [("in combat", None, 0)]


def test_a_reload_keeps_states_by_name_and_frees_one_that_no_longer_waits():
    path = write_scene(ogre(COWARD, '[prefabs.lurker]\nextends = "sword"\nbrain.monster = { entrance = 1 }'))
    game = rts.load(path)
    (monster, _), lurker = fleeing(game), game.spawn("lurker", at=(5, 5), player="red")
    game.run(0.5)
    assert lurker.hidden[0]
    path.write_text(
        path.read_text().replace("{ entrance = 1 }", "{}").replace("monster = {}", "monster.entrance = 3", 1)
    )
    game = rts.reload(game)
    game.step()
    monster, lurker = game.units.of_type("ogre"), game.units.of_type("lurker")
    assert (state(game, monster), state(game, lurker), lurker.hidden[0]) == ("fleeing", "idle", False)


def test_a_direct_order_outranks_a_rule_and_a_rule_outranks_the_brain():
    game = match(
        ogre(
            'behaviours = ["engage"]\nrules.shy = { when = { input = "target_distance", below = 3 }, action = "flee" }'
        )
    )
    monster, foe = game.spawn("ogre", at=(20, 20), player="red"), game.spawn("dummy", at=(15, 20), player="blue")
    game.run(2)
    assert foe.health[0] == 100 and 2.5 < monster.nearest_enemy.gap[0] < 3.5
    monster.attack(foe)
    run_until(game, lambda: foe.health[0] < 100, 2)


@pytest.mark.parametrize(
    ("of", "fires"), [("self", []), ("target", []), ("allies", []), ("enemies", [3]), ("anyone", [3])]
)
def test_a_rule_counts_stacks_on_whom_it_says(of, fires):
    when = f'{{ input = "stacks", buff = "mark", of = "{of}", at_least = 3 }}'
    rule = f'rules.react = {{ when = {when}, once = true, action = {{ do = "add_buff", buff = "enraged" }} }}'
    game = match(ogre(rule, "[buffs.mark]\nstacks = 5"))
    monster, marked = game.spawn("ogre", at=(20, 20), player="red"), game.spawn("dummy", at=(25, 20), player="blue")
    game.spawn("dummy", at=(17, 20), player="blue")
    found = []
    for stacks in (1, 2, 3):
        marked.add_buff("mark"), game.step()
        found += [stacks] * monster.stacks("enraged")[0]
    assert found == fires


def test_a_rule_interrupts_a_target_that_is_casting():
    game = match(ogre('rules.hush = { when = "target_casting", action = { do = "cast", ability = "hush" } }', """
        [abilities.hush]
        target = "unit"
        range = 2
        effects = [{ buff = "silenced" }]
        [abilities.pray]
        channel = 5
        on_finish = [{ heal = 1 }]
    """))  # fmt: skip
    game.spawn("ogre", at=(20, 20), player="red")
    priest = game.spawn("dummy", at=(25, 20), player="blue")
    assert not casts(game, 1)
    priest.add_ability("pray"), priest.cast("pray")
    assert [name for _, name, _ in casts(game, 2)] == ["pray", "hush"] and not priest.casting[0]


POST = '[prefabs.post]\nextends = "dummy"\nhealth.max = 1e6\n'


def test_the_boss_swaps_its_skills_once_and_a_reset_swaps_them_back():
    game = match(POST)
    boss, post = game.spawn("ash_tyrant", at=(20, 20), player="red"), game.spawn("post", at=(18, 20), player="blue")
    boss.damage(0.69 * boss.max_health)
    with game.inspect(boss) as inspector:
        assert {name for _, name, _ in casts(game, 5)} == {"falling_rock", "quake"}
        boss.damage(0.02 * boss.max_health)
        assert {name for _, name, _ in casts(game, 6)} == {"rain_of_ash", "burning_rush"}
    assert [switch.winner for switch in inspector.switches].count("catch_fire") == 1
    assert {option.name: option.status for option in inspector.decision.options}["catch_fire"] == "spent"
    post.kill()
    run_until(game, lambda: state(game, boss) == "idle", 6)
    assert list(boss.abilities) == ["falling_rock", "quake"] and not boss.buffs and boss.health_fraction[0] == 1


def test_the_captain_roars_every_ten_seconds_and_its_pack_charges(tmp_path):
    game = match(POST, fog=True)
    game.spawn("captain", at=(20, 20), player="red", tag="pack"), game.spawn("post", at=(15, 20), player="blue")
    game.spawn("marauder", 5, at=(23, 20), player="red", tag="pack")
    found = casts(game, 13.9)
    game.save(tmp_path / "a.save")
    twin = rts.load(tmp_path / "a.save")
    found += casts(game, 2)
    twin.run(2)
    roars = [time for time, name, _ in found if name == "war_roar"]
    assert np.diff(roars) == pytest.approx([10]) and twin.digest() == game.digest()
    for roar in roars:
        assert sum(count for time, name, count in found if name == "headlong" and roar < time < roar + 2) == 5


def test_a_wave_with_a_monsters_brain_kills_a_picket_and_marches_on_unhealed():
    game = match("""
        [[waves]]
        player = "red"
        from = [3, 20]
        to = [30, 20]
        groups = [{ prefab = "sword", count = 4, brain = { monster.leash = 2, group.attackers = 2 } }]
    """)
    picket = game.spawn("sword", at=(14, 22), player="blue")
    game.spawn("dummy", at=(38, 2), player="blue")
    run_until(game, lambda: not picket, 12)
    wave = game.units.owned_by("red")
    run_until(game, lambda: wave.distance_to((30, 20)).max() < 3, 8)
    assert wave.health.sum() < 400


def test_a_misspelt_monster_is_one_error():
    with pytest.raises(rts.ContentError) as caught:
        match(ogre("monstre = {}"))
    assert [problem.message for problem in caught.value.problems] == ["unknown key 'monstre'; did you mean 'monster'?"]


def test_every_slip_is_reported_in_one_run_with_its_place():
    with pytest.raises(rts.ContentError) as caught:
        match(ogre("""
            monster = { leesh = 3 }
            grupo = {}
            skills.use = ["quaek", { ability = "quake", when = "manna" }]
            states.combat.to.fleing = { input = "helth", below = 0.5 }
            states.fleeing = { action = "flea", behaviours = ["hnut"] }
            states.asleep = { on_enter = { do = "enter", state = "idle" } }
            rules.a = { during = ["combta"], action = { do = "enter", state = "idel" } }
            rules.b = { when = [["alerted"], [{ input = "stacks", buff = "burnin" }]], action = "flee" }
        """))  # fmt: skip
    found = {problem.key.removeprefix("prefabs.ogre.brain."): problem.message for problem in caught.value.problems}
    expected = {
        "monster.leesh": "'leash'",
        "grupo": "'group'",
        "skills.use[0].ability": "'quake'",
        "skills.use[1].when": "'mana'",
        "states.combat.to.fleing": "'fleeing'",
        "states.combat.to.fleing.input": "'health'",
        "states.fleeing.action": "'flee'",
        "states.fleeing.behaviours[0]": "'hunt'",
        "states.asleep": "nothing leads to this state",
        "states.asleep.on_enter": "for ever",
        "rules.a.during[0]": "'combat'",
        "rules.a.action.state": "'idle'",
        "rules.b.when[1][0].buff": "'burning'",
    }
    assert found.keys() == expected.keys() and all(expected[key] in found[key] for key in found)
