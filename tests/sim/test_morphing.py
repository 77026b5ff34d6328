"""Morphs, teleports, upgrades and sales."""

import itertools
from functools import partial

import numpy as np
import pytest
from worlds import match, run_until, walled

import rts

SCRIPT = """
from rts import Component, saved

class Rage(Component):
    limit: float = 1.0
    kept: float = saved(0.0)
    lost: float = saved(0.0, survives_morph=False)
"""
CONTENT = """
[players.blue]
credits = 1000
resources = { gas = 25 }

[prefabs.arrow]
body = { radius = 0.5 }
building = {}
health = { max = 100 }
attack = { range = 5, damage = 1, cooldown = 0.25 }
cost = { credits = 50, time = 1, sell = 0.75 }
morph = { to = ["cannon", "keep", "laser"] }

[prefabs.cannon]
extends = "arrow"
health = { max = 400 }
cost = { credits = 80, gas = 10, time = 2, sell = 0.5 }

[prefabs.keep]
extends = "arrow"
body = { radius = 1.5 }
supply = { provides = 4 }
production = { trains = ["grub"] }

[prefabs.laser]
extends = "arrow"
cost = { requires = ["keep"] }

[prefabs.grub]
extends = "walker"
cost = { credits = 10, supply = 1, time = 5 }
rage = {}
morph = { to = ["brute", "keep"], free = ["mortar"], time = 1 }

[prefabs.brute]
extends = "rifle"
body = { radius = 1.4 }
health = { max = 300 }
cost = { credits = 30, supply = 2, time = 1 }
rage = { limit = 5 }
caster = { abilities = ["blink"], mana = 50 }

[prefabs.mortar]
extends = "dummy"
attack = { range = 9, damage = 5 }
cost = { supply = 1 }
morph = { free = ["grub"], time = 1 }

[prefabs.moth]
extends = "walker"
body = { flying = true }

[prefabs.witch]
extends = "walker"
caster = { abilities = ["blink", "grow"], mana = 50 }

[abilities.blink]
target = "point"
range = 30
mana = 10
effects = [{ teleport = true }]

[abilities.grow]
target = "none"
mana = 10
effects = [{ morph = "brute" }]

[buffs.tough]
multiply = { health.max = 2 }
"""
ROCK = (20, 0, 30, 10)
LANE = ((20, 20, 30, 25), (20, 26, 30, 30))  # one tile wide, along y = 25.5


def new_game(**more):
    return match(CONTENT, script=SCRIPT, top='resources = ["gas"]', rows=walled(40, 40, ROCK, *LANE), **more)


@pytest.fixture(scope="module")
def start():
    return new_game()


@pytest.fixture
def game(start):
    return start.fork()


def purse(game):
    return game.view("blue").credits, game.world.players.resources[game.players.index("blue"), 0]


def reloaded(game, tmp_path):
    """Loading checks that the state is one that the rules could have reached."""
    game.save(tmp_path / "game.save")
    return rts.load(tmp_path / "game.save", scene=game.world.scene.file)


def test_a_morph_keeps_the_handle_tag_orders_buffs_and_share_of_health(game):
    unit = game.spawn("grub", at=(5, 15), player="blue", tag="pet")
    handle = unit.handle[0]
    unit.add_buff("tough", seconds=60)
    unit.damage(50)
    unit.set("rage", "kept", 3)
    unit.set("rage", "lost", 3)
    unit.move((10, 15))
    unit.move((10, 20), queue=True)
    assert unit.morph("brute")
    assert (unit.prefab[0], game.units.tagged("pet").handle[0]) == ("brute", handle)
    assert unit.health[0] == 0.75 * 300 * 2
    assert [unit.get("rage", field)[0] for field in ("limit", "kept", "lost")] == [5, 3, 0]
    assert (list(unit.abilities), unit.mana[0]) == (["blink"], 50)
    assert [event.was for event in game.events.of_kind("morphed")] == ["grub"]
    game.run(5)
    assert unit.position[0] == pytest.approx((10, 20), abs=0.5)


def test_a_morphed_unit_is_like_a_new_one_of_its_prefab_whatever_it_was(game, tmp_path):
    names = ["arrow", "keep", "grub", "brute", "mortar", "moth", "witch", "worker", "pyromancer"]
    units = game.world.units
    for old, new in itertools.permutations(names, 2):
        morphed = game.spawn(old, at=(8.5, 15.5), player="blue")
        assert morphed.morph(new)
        fresh = game.spawn(new, at=(8.5, 30.5), player="blue")
        for column in game.world.catalog.base_values[units.kind[0]]:
            assert np.array_equal(units[column][0], units[column][1]) or "cooldown_left" in column, (old, new, column)
        assert list(morphed.abilities) == list(fresh.abilities)
        is_open = game.world.terrain.open
        assert np.array_equal(is_open[10:20, :15], is_open[25:35, :15])
        game.step()
        if old == "brute":
            reloaded(game, tmp_path)
        game.units.remove()


@pytest.mark.parametrize(
    ("old", "at", "new"), [("grub", (25, 25.5), "brute"), ("moth", (25, 5), "grub"), ("arrow", (19.5, 5.5), "keep")]
)
def test_a_morph_with_no_room_is_refused(game, old, at, new):
    unit = game.spawn(old, at=at, player="blue")
    assert "no room" in unit.morph(new).reason
    assert not unit.upgrade(new)
    assert (unit.prefab[0], tuple(unit.position[0]), purse(game)) == (old, at, (1000, 25))


def test_a_teleport_keeps_orders_and_refuses_rock(game):
    group = game.spawn("grub", 5, at=(5, 15), player="blue")
    group.move((35, 35))
    before = group.position.copy()
    assert "no room" in group.teleport((25, 5)).reason
    assert not group.teleport((99, 5))
    assert np.array_equal(group.position, before)
    assert group.teleport((35, 15))
    assert len(np.unique(group.position, axis=0)) == 5 and group.distance_to((35, 15)).max() < 2
    game.run(9)
    assert group.distance_to((35, 35)).max() < 3


def test_a_teleported_building_takes_its_footprint_along(game):
    keep = game.spawn("keep", at=(5.5, 15.5), player="blue")
    game.spawn("arrow", at=(11.5, 15.5), player="blue")
    assert not keep.teleport((10.5, 15.5))
    assert keep.teleport((6.5, 15.5))
    assert game.world.terrain.open[15, 4:9].tolist() == [True, False, False, False, True]


def test_the_effects_work_and_cost_nothing_where_there_is_no_room(game):
    witch = game.spawn("witch", at=(25, 25.5), player="blue")
    for ability, target in (("grow", None), ("blink", (25, 5))):
        witch.cast(ability, target)
        game.run(1)
    assert (witch.prefab[0], tuple(witch.position[0]), witch.mana[0]) == ("witch", (25, 25.5), 50)
    for ability, target in (("blink", (10, 15)), ("grow", None)):
        witch.cast(ability, target)
        game.run(1)
    assert (witch.prefab[0], tuple(witch.position[0]), witch.mana[0]) == ("brute", (10, 15), 30)


def test_an_upgrade_takes_its_price_and_time_and_a_sale_returns_a_share_of_all_that_was_paid(game):
    tower = game.spawn("arrow", at=(5.5, 15.5), player="blue")
    target = game.spawn("dummy", at=(8, 15), player="red")
    mine = game.view("blue").units
    assert mine.upgrade("cannon")
    assert purse(game) == (920, 15)
    assert "already" in mine.upgrade("keep").reason
    assert run_until(game, lambda: tower.prefab[0] == "cannon", 3) == pytest.approx(2)
    assert target.health[0] == 100
    assert mine.sell_value == {"credits": 65, "gas": 5}
    assert mine.sell()
    assert purse(game) == (985, 20)
    assert not tower and game.world.terrain.open[15, 5] and not game.world.players.losses.any()


def test_as_many_upgrade_as_can_be_paid_for(game):
    towers = game.spawn("arrow", 4, at=(8.5, 15.5), player="blue")
    assert towers.upgrade("cannon")
    assert towers.morphing.tolist() == [True, True, False, False]
    assert [event.reason for event in game.events.of_kind("refused")] == ["Not enough gas: Cannon costs 10"]
    assert towers.check_upgrade("cannon") == towers.upgrade("cannon")
    assert "requires Keep" in towers.upgrade("laser").reason
    assert "can become" in towers.upgrade("brute").reason


@pytest.mark.parametrize("ending", ["cancel", "kill", "remove"])
def test_an_upgrade_that_is_not_completed_is_refunded(game, ending):
    tower = game.spawn("arrow", at=(5.5, 15.5), player="blue")
    tower.upgrade("cannon")
    game.run(1)
    getattr(tower, ending)()
    game.run(2)
    assert purse(game) == (1000, 25)
    assert "cannon" not in game.units.prefab


def test_an_upgrade_whose_ground_is_taken_meanwhile_is_refunded(game):
    tower = game.spawn("arrow", at=(5.5, 15.5), player="blue")
    assert tower.upgrade("keep")
    game.spawn("arrow", at=(6.5, 15.5), player="blue")
    game.run(2)
    assert (tower.prefab[0], purse(game)) == ("arrow", (1000, 25))


def test_an_upgrade_needs_only_the_extra_supply_and_holds_it_from_the_start(game):
    me = game.view("blue")
    game.spawn("keep", at=(5.5, 5.5), player="blue")
    grubs = game.spawn("grub", 3, at=(8, 15), player="blue")
    grubs.upgrade("brute")
    assert (grubs.morphing.sum(), me.supply_used) == (1, 4)
    assert grubs.upgrade("brute").reason == "Not enough supply"
    game.run(1)
    assert (sorted(grubs.prefab), me.supply_used) == (["brute", "grub", "grub"], 4)


def test_training_what_is_only_an_upgrade_says_what_to_upgrade(game):
    me = game.view("blue")
    assert me.train("brute").reason == "Brute is not trained, but is an upgrade of Grub"
    assert me.train("grub").reason == "No finished building offers Grub"  # a mortar becomes one too


def test_a_queue_that_the_new_prefab_does_not_offer_is_refunded(game):
    keep = game.spawn("keep", at=(5.5, 5.5), player="blue")
    assert game.view("blue").train("grub")
    keep.morph("arrow")
    assert purse(game) == (1000, 25)


def test_a_walker_stands_still_while_it_morphs_and_a_save_then_is_exact(game, tmp_path):
    game.spawn("keep", at=(5.5, 5.5), player="blue")
    grub = game.spawn("grub", at=(5, 15), player="blue")
    grub.move((15, 15))
    game.run(0.5)
    grub.upgrade("brute")
    here = grub.position.copy()
    game.run(0.5)
    assert np.array_equal(grub.position, here)
    twin = reloaded(game, tmp_path)
    for one in (game, twin):
        one.run(5)
    assert twin.digest() == game.digest()
    assert grub.position[0] == pytest.approx((15, 15), abs=0.5)


def test_a_gun_deploys_and_packs_up_for_nothing_and_nobody_remembers_it_twice():
    game = new_game(fog=True)
    gun = game.spawn("grub", at=(5, 15), player="blue")
    scout = game.spawn("moth", at=(5, 18), player="red")
    assert gun.upgrade("mortar")
    game.run(1.5)
    scout.teleport((35, 35))
    assert game.world.memories.size == 1
    assert gun.upgrade("grub")
    game.run(1.5)
    assert (gun.prefab[0], purse(game)) == ("grub", (1000, 25))
    gun.teleport((34, 35))
    assert game.world.memories.size == 0


def test_a_replay_plays_the_verbs_again_and_shows_a_teleport_as_a_jump(game, tmp_path):
    game.record(tmp_path / "game.replay")
    grub = game.spawn("grub", at=(5, 15), player="blue")
    towers = game.spawn("arrow", 2, at=(8.5, 5.5), player="blue")
    towers[0].upgrade("cannon")
    game.run(ticks=15)
    grub.teleport((35, 35))
    towers[1].sell()
    game.run(ticks=15)
    grub.morph("moth")
    game.run(1)
    game.recorder.close()
    replay = rts.Replay(tmp_path / "game.replay", scene=game.world.scene.file)
    assert replay.frame(13).units.position[0].tolist() == [5, 15]
    assert replay.frame(21).units.progress.max() == pytest.approx(21 / 40, abs=0.01)
    assert replay.game_at(game.tick).digest() == game.digest()


def test_only_what_has_a_share_can_be_sold(game):
    assert game.spawn("grub", at=(5, 15), player="blue").sell().reason == "That cannot be sold"


def test_an_unknown_prefab_is_an_error_in_the_file():
    with pytest.raises(rts.ContentError, match=r"prefabs.egg.morph.to\[0\].*unknown prefab 'rifel'"):
        match('[prefabs.egg]\nextends = "dummy"\nmorph = { to = ["rifel"] }')


def test_a_scripts_own_morph_component_wins():
    script = "from rts import Component\nclass Morph(Component):\n    rate: float = 1.0\n"
    game = match('[prefabs.egg]\nextends = "dummy"\nmorph = { rate = 2 }', script=script)
    egg = game.spawn("egg", at=(5, 5), player="blue")
    assert egg.get("morph", "rate")[0] == 2
    assert not egg.upgrades and egg.morph("rifle")


@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_the_verbs_leaves_a_match_that_saves_exactly(seed, tmp_path):
    game, random = new_game(fog=True), np.random.default_rng(seed)
    names = ["arrow", "cannon", "keep", "grub", "brute", "mortar", "moth", "witch", "worker", "pyromancer", "base"]
    for turn in range(120):
        point = random.uniform(0, 40, 2)
        if len(game.units) < 16:
            game.spawn("grub", 3, at=point, player=random.choice(game.players))
        some = game.units[random.random(len(game.units)) < 0.25]
        verbs = [
            partial(some.morph, random.choice(names)),
            partial(some.upgrade, random.choice(names[:6])),
            partial(some.teleport, point),
            partial(some.attack_move, point),
            partial(some.knock_back, point, 3),
            partial(some[:1].give_to, "blue"),
            some[:1].sell,
            some[:1].cancel,
        ]
        verbs[random.integers(len(verbs))]()
        game.run(ticks=2)
        if turn % 20 == 19:
            twin = reloaded(game, tmp_path)
            assert np.array_equal(twin.world.terrain.open, game.world.terrain.open)
            for one in (game, twin):
                one.run(ticks=10)
            assert twin.digest() == game.digest()


def test_an_effect_can_bring_its_target_to_the_caster_or_send_it_to_a_fixed_point(tmp_path):
    game = match("""
        [prefabs.mage]
        extends = "walker"
        caster = { abilities = ["fetch", "exile"] }
        [abilities.fetch]
        target = "unit"
        range = 30
        effects = [{ teleport = true, who = "target" }]
        [abilities.exile]
        target = "unit"
        range = 30
        effects = [{ teleport = true, who = "target", to = [30, 4] }]
    """)
    mage = game.spawn("mage", at=(5, 5), player="blue")
    foe = game.spawn("walker", at=(20, 20), player="red")
    mage.cast("fetch", foe)
    game.run(1)
    assert foe.distance_to(mage)[0] < 1
    mage.cast("exile", foe)
    game = reloaded(game, tmp_path)
    game.run(1)
    assert game.view("red").units.position[0].tolist() == [30, 4]


DIGGER = """
from rts import UnitBehaviour

class Dig(UnitBehaviour):
    def get_weight(self, units):
        return 1.0

    def execute(self, units):
        assert "brain" in units.upgrade("rifle").reason or units.morphing.all()
        units.upgrade("dummy")
"""


def test_a_brain_can_order_only_a_free_morph_and_gives_way_to_the_new_prefabs():
    content = """
        [prefabs.mole]
        extends = "walker"
        morph = { to = ["rifle"], free = ["dummy"] }
        brain = { behaviours = ["Dig"] }
    """
    game = match(content, script=DIGGER)
    mole = game.spawn("mole", at=(5, 5), player="blue")
    game.run(2)
    assert (mole.prefab[0], game.weights(mole)) == ("dummy", {})


def test_a_morphed_creep_stays_in_its_wave_and_a_removed_one_lets_the_wave_end():
    game = match("""
        [[waves]]
        player = "red"
        from = [5, 5]
        to = [35, 35]
        groups = [{ prefab = "walker", count = 1 }]
    """)
    run_until(game, lambda: len(game.units), 30)
    game.units.morph("rifle")
    game.run(1)
    assert game.waves.units().prefab.tolist() == ["rifle"]
    game.units.remove()
    run_until(game, lambda: list(game.events.of_kind("wave_cleared")), 2)


def test_a_morph_takes_on_its_owners_research():
    game = match("""
        [players.blue]
        credits = 10
        [research.scopes]
        applies_to = ["rifle"]
        add = { attack.range = 2 }
        [prefabs.school]
        extends = "dummy"
        production = { researches = ["scopes"] }
    """)
    school = game.spawn("school", at=(5, 5), player="blue")
    assert game.view("blue").research("scopes")
    game.run(1)
    school.morph("rifle")
    assert school.attack_range[0] == 5 + 2


def test_a_queued_upgrade_waits_its_turn_and_is_paid_for_then(start):
    game = start.fork()
    me = game.view("blue")
    game.spawn("grub", at=(5, 15), player="blue")
    grub = me.units.of_type("grub")
    game.spawn("keep", at=(5, 35), player="blue")  # for the supply
    grub.move((10, 15))
    assert grub.upgrade("mortar", queue=True) and not grub.upgrade("moth", queue=True)
    assert grub.upgrade("brute", queue=True) and grub.upgrade("grub", queue=True) and me.credits == 1000
    run_until(game, lambda: grub.morphing.any(), 5)
    assert grub.distance_to((10, 15))[0] < 1
    game = game.fork()
    run_until(game, lambda: any(game.events.of_kind("refused")), 2)  # a mortar cannot become a brute
    game.run(2)
    assert game.units.of_type("grub").order.tolist() == ["idle"] and game.view("blue").credits == 1000


def test_upgrades_queue_behind_one_another_and_a_new_order_drops_them(start):
    for stops, result, credits in (False, "cannon", 870), (True, "keep", 950):
        game = start.fork()
        game.spawn("arrow", at=(10, 15), player="blue")
        tower = game.view("blue").units.of_type("arrow")
        assert tower.upgrade("keep", queue=True) and tower.morphing.all() and tower.upgrade("cannon", queue=True)
        if stops:
            tower.stop()
        game.run(4)
        assert (tower.prefab[0], game.view("blue").credits) == (result, credits)


def test_an_upgraded_building_still_meets_requirements_for_what_it_was(start):
    game = start.fork()
    me = game.view("blue")
    assert not me.is_unlocked("laser")
    game.spawn("keep", at=(10, 15), player="blue")
    assert me.units.of_type("keep").upgrade("cannon")
    game.run(3)
    assert not me.count("keep") and me.is_unlocked("laser")
