import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import match

from rts.match.registry import BUILT_IN

BUFFS = """
[buffs.might]
levels = 2
seconds = 1
stacks = 3
stacking = "separate"
add = { attack.damage = [2, 5], health.max = 7 }
multiply = { attack.damage = 1.1, health.max = 1.3, navigation.speed = 0.7 }

[buffs.poison]
seconds = 2
every = 0.25
each_pulse = [{ damage = 13, kind = "pure" }]

[buffs.banner]
aura = "hasted"
aura_radius = 3

[buffs.armed]
seconds = 1
grants = ["ground_slam"]

[buffs.volatile]
on_death = [{ area = 2, then = [{ damage = 30 }] }]

[buffs.thorns]
triggers = [{ when = "damaged", effects = [{ damage = 1 }] }]

[buffs.lucky]
triggers = [{ when = "damaged", chance = 0.25, effects = [{ damage = 10, on = "caster" }] }]

[research.steel]
add = { attack.damage = 4 }

[prefabs.forge]
extends = "dummy"
production = { researches = ["steel"] }

[prefabs.venomous]
extends = "rifle"
attack = { projectile_speed = 20, cooldown = 9, effects = [{ buff = "poison", seconds = 0.5 }] }
"""


def one(game, prefab="dummy", at=(10, 10), player="blue"):
    return game.spawn(prefab, at=at, player=player)


def test_each_stack_counts_and_ends_on_its_own_timer():
    game = match(BUFFS)
    unit = one(game, "rifle")
    unit.add_buff("might")
    game.run(ticks=10)
    unit.add_buff("might", level=2)
    assert unit.attack_damage[0] == pytest.approx((10 + 2 + 5) * 1.1**2)
    assert unit.health[0] == unit.max_health[0] == pytest.approx(114 * 1.3**2)
    game.run(ticks=9)
    assert unit.stacks("might")[0] == 2
    game.run(ticks=1)
    assert unit.attack_damage[0] == pytest.approx(15 * 1.1)


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from(["might", "slowed", "enraged", "cracked"]), st.integers(0, 4)), max_size=8))
def test_when_buffs_end_the_stats_are_exactly_what_they_were(steps):
    game = match(BUFFS)
    units = game.spawn("rifle", 2, at=(10, 10), player="blue") | one(game, "thornbow")

    def stats():
        return [units.get(*stat.split(".")).tolist() for stat in BUILT_IN.stats] + [units.health.tolist()]

    before = stats()
    for name, ticks in steps:
        units.add_buff(name, seconds=0.3)
        game.run(ticks=ticks)
    game.run(ticks=6)
    assert stats() == before


@pytest.mark.parametrize(
    ("stacking", "stacks", "left"),
    [("refresh", 2, [1, 1]), ("separate", 2, [0.75, 1]), ("extend", 1, [2.5]), ("ignore", 1, [0.5])],
)
def test_stacking_rules(stacking, stacks, left):
    game = match(f'[buffs.mark]\nseconds = 1\nstacks = {stacks}\nstacking = "{stacking}"')
    unit = one(game)
    for wait in (5, 5, 0):
        unit.add_buff("mark", data=2)
        game.run(ticks=wait)
    assert sorted((game.world.buffs.ends - game.tick) / 20) == left
    assert (unit.buff_left("mark")[0], unit.buff_data("mark")[0]) == (left[-1], 2 * stacks)


def test_damage_over_time_is_credited_to_its_source():
    game = match(BUFFS)
    source, victim = one(game), one(game, at=(30, 30), player="red")
    victim.add_buff("poison", source=source)
    game.run(seconds=1.95)
    assert victim.health[0] == 100 - 7 * 13
    game.run(ticks=1)
    assert not victim and source.kills[0] == 1


def test_a_weapon_carries_effects():
    game = match(BUFFS)
    one(game, "venomous")
    victim = one(game, at=(14, 10), player="red")
    game.run(seconds=2)
    assert victim.health[0] == 100 - 10 - 2 * 13


@pytest.mark.parametrize(("blow", "seconds", "health"), [(45, 6, 80), (70, 0.05, 70)])
def test_the_shield_absorbs_and_heals_when_it_runs_out_or_breaks(blow, seconds, health):
    game = match()
    unit = one(game)
    unit.damage(50)
    unit.add_buff("mending_shield")
    assert unit.would_take(blow, "pure")[0] == max(blow - 60, 0)
    unit.damage(blow)
    game.run(seconds=seconds)
    assert (unit.health[0], unit.stacks("mending_shield")[0]) == (health, 0)


def test_removing_a_buff_does_not_run_its_end():
    game = match()
    unit = one(game)
    unit.damage(50)
    unit.add_buff("mending_shield")
    unit.remove_buff("mending_shield")
    game.run(ticks=2)
    assert (unit.health[0], unit.shield[0]) == (50, 0)


def test_the_counter_spin_fires_at_most_once_in_its_interval():
    game = match()
    spinner, foe = one(game), one(game, at=(11, 10), player="red")
    spinner.add_buff("counter_spin")
    spins = []
    for _ in range(40):
        spinner.damage(0.1)
        game.step()
        spins += [event.tick for event in game.events.of_kind("burst")]
    assert spins == [1, 12, 23, 34] and foe.health[0] == 100 - 4 * 9


def test_triggers_that_set_each_other_off_take_turns():
    game = match(BUFFS)
    pair = one(game, "rifle") | one(game, at=(12, 10), player="red")
    pair.add_buff("thorns")
    game.step()
    pair.add_buff("stunned", seconds=math.inf)
    game.run(ticks=10)
    assert pair.health.tolist() == [95, 85]


def test_a_trigger_answers_each_of_a_ticks_attackers():
    game = match(BUFFS)
    rifles = game.spawn("rifle", 3, at=(10, 10), player="blue")
    one(game, at=(13, 10), player="red").add_buff("thorns")
    game.run(ticks=2)
    assert rifles.health.tolist() == [99, 99, 99]


def test_a_trigger_fires_by_its_chance():
    game = match(BUFFS)
    units = game.spawn("dummy", 800, at=(20, 20), player="blue")
    units.add_buff("lucky")
    units.damage(1)
    game.run(ticks=2)
    assert np.mean(units.health == 89) == pytest.approx(0.25, abs=0.05)


def test_an_aura_reaches_near_friends_for_as_long_as_it_lasts():
    game = match(BUFFS)
    bearer = one(game, "walker")
    others = one(game, "walker", (13, 10)) | one(game, "walker", (14, 12)) | one(game, "walker", (9, 9), "red")
    bearer.add_buff("banner")
    game.run(ticks=10)
    for _ in range(25):
        assert others.stacks("hasted").tolist() == [1, 0, 0]
        game.step()
    bearer.kill()
    game.run(ticks=12)
    assert others.speed.tolist() == [3, 3, 3]


def test_a_buff_grants_an_ability_while_it_lasts():
    game = match(BUFFS)
    unit = one(game, "rifle")
    unit.add_buff("armed")
    assert list(unit.abilities) == ["ground_slam"]
    game.run(seconds=1)
    assert unit.ability_level("ground_slam")[0] == 0 and not unit.abilities


def test_death_removes_buffs_and_sets_off_theirs():
    game = match(BUFFS)
    bomb, foe = one(game), one(game, at=(11, 10), player="red")
    bomb.add_buff("volatile")
    bomb.kill()
    game.step()
    assert foe.health[0] == 70 and not len(game.world.buffs)


@pytest.mark.parametrize("state", ["stunned", "rooted"])
def test_an_order_waits_and_goes_on(state):
    game = match()
    unit, foe = one(game, "rifle"), one(game, at=(12, 14), player="red")
    unit.move((22, 10))
    game.run(seconds=1)
    unit.add_buff(state, seconds=1)
    game.run(seconds=1)
    assert unit.position[0] == pytest.approx((13, 10), abs=0.01)
    assert (foe.health[0] < 100) == (state == "rooted")
    game.run(seconds=3.2)
    assert unit.idle and unit.position[0] == pytest.approx((22, 10), abs=0.02)


@pytest.mark.parametrize(("state", "left"), [("magic_immune", 80), ("invulnerable", 100), ("hidden", 100)])
def test_states_keep_damage_off(state, left):
    game = match()
    unit = one(game)
    unit.add_buff(state)
    assert sum(unit.would_take(10, kind)[0] for kind in ("physical", "magical", "pure")) == 100 - left
    for kind in ("physical", "magical", "pure"):
        unit.damage(10, kind)
    assert unit.health[0] == left


@pytest.mark.parametrize("fog", [False, True])
def test_a_hidden_unit_is_nobodys_target_and_still_sees(fog):
    game = match(fog=fog)
    lurker, hunter = one(game, "rifle"), one(game, "rifle", (13, 10), "red")
    lurker.add_buff("hidden")
    game.run(seconds=1)
    assert not game.view("red").enemies and not game.view("blue").units and not hunter.nearest_enemy
    assert lurker.nearest_enemy and (lurker | hunter).health.tolist() == [100, 100]
    lurker.remove_buff("hidden")
    assert game.view("red").enemies and game.view("blue").units
    game.step()
    assert (lurker | hunter).health.tolist() == [90, 90]


def test_strength_outlasts_research_buffs_and_a_change_of_owner():
    game = match(BUFFS)
    one(game, "forge", (5, 5))
    unit = one(game, "rifle")
    unit.strengthen({"health.max": 1.5, "attack.damage": 2})
    unit.add_buff("enraged", seconds=0.5)
    assert game.view("blue").research("steel")
    game.run(seconds=1)
    assert (unit.health[0], unit.attack_damage[0]) == (150, 28)
    unit.give_to("red")
    assert (unit.health[0], unit.attack_damage[0]) == (150, 20)


def test_players_have_no_such_powers():
    game = match()
    one(game)
    for act in (lambda u: u.add_buff("hasted"), lambda u: u.knock_back((0, 0), 1), lambda u: u.add_ability("vault")):
        with pytest.raises(PermissionError):
            act(game.view("blue").units)


GRADED = """
[buffs.chill]
levels = 2
stacking = "%s"
multiply = { navigation.speed = [0.9, 0.2] }

[buffs.venom]
levels = 2
every = 0.5
each_pulse = [{ damage = [1, 5], kind = "pure" }]

[buffs.ward]
levels = 2
shield = [10, 40]

[buffs.winter]
levels = 2
aura = "chill"
aura_radius = 3

[prefabs.adept]
extends = "dummy"
caster = { power = 1 }
"""


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["refresh", "separate"]),
    st.lists(st.tuples(st.integers(1, 2), st.integers(1, 12), st.integers(0, 6)), max_size=6),
)
def test_the_strongest_buff_holds_and_each_keeps_its_own_time(stacking, gifts):
    game = match(GRADED % stacking)
    unit, ends = one(game, "walker"), {1: 0, 2: 0}
    for level, ticks, wait in [*gifts, (1, 1, 13)]:
        unit.add_buff("chill", level=level, seconds=ticks / 20)
        ends[level] = max(ends[level], game.tick + ticks)
        for _ in range(wait):
            factor = 0.2 if game.tick < ends[2] else 0.9 if game.tick < ends[1] else 1
            assert unit.speed[0] == pytest.approx(3 * factor) and unit.stacks("chill")[0] == (factor < 1)
            game.step()


def test_a_weak_buff_does_not_extend_a_strong_one():
    game = match(GRADED % "extend")
    unit = one(game, "walker")
    unit.add_buff("chill", level=2, seconds=1)
    unit.add_buff("chill", level=1, seconds=5)
    game.run(seconds=1)
    assert unit.speed[0] == pytest.approx(2.7)


@pytest.mark.parametrize("by", ["level", "power"])
def test_only_the_strongest_damage_over_time_pulses(by):
    game = match(GRADED % "refresh")
    unit, strong = one(game), {"level": 2} if by == "level" else {"source": one(game, "adept", (30, 30))}
    unit.add_buff("venom", seconds=1, **strong)
    unit.add_buff("venom", seconds=3)
    game.run(seconds=4)
    assert unit.health[0] == 100 - 2 * (5 if by == "level" else 2) - 4 * 1


def test_a_weak_shield_waits_behind_a_strong_one():
    game = match(GRADED % "refresh")
    unit = one(game)
    unit.add_buff("ward", level=2)
    unit.add_buff("ward", level=1)
    assert unit.shield[0] == 40 and unit.would_take(45, "pure")[0] == 5
    unit.damage(45, "pure")
    game.step()
    assert (unit.health[0], unit.shield[0]) == (95, 10)


@pytest.mark.parametrize("levels", [(1, 2), (2, 1)])
def test_the_stronger_of_two_auras_holds_until_its_bearer_is_gone(levels):
    game = match(GRADED % "refresh")
    unit, bearers = one(game, "walker"), {}
    for level in levels:
        bearers[level] = one(game, at=(10, 7 + 2 * level))
        bearers[level].add_buff("winter", level=level)
        game.run(ticks=3)
    game.run(ticks=10)
    for _ in range(20):
        assert unit.speed[0] == pytest.approx(0.6)
        game.step()
    bearers[2].kill()
    game.run(ticks=12)
    assert unit.speed[0] == pytest.approx(2.7)
