import numpy as np
import pytest
from worlds import match, run_until

PREFABS = """
[prefabs.guard]
extends = "sword"
brain = { behaviours = ["engage"] }

[prefabs.marksman]
extends = "rifle"
attack = { damage = 1 }
brain = { behaviours = ["engage", "focus_fire"], think_every = 0.5 }

[prefabs.runner]
extends = "walker"
health = { max = 10000 }
navigation = { speed = 3.2 }
attack = { range = 0.1, damage = 1 }

[prefabs.pike]
extends = "guard"
attack = { targets = "ground" }

[prefabs.bird]
extends = "walker"
body = { flying = true }

[prefabs.nurse]
extends = "walker"
navigation = { speed = 4 }
healer = { range = 3, rate = 5 }
"""


def one(prefab, at, extra="", **scene):
    game = match(PREFABS + extra, **{"size": (64, 40)} | scene)
    return game, game.spawn(prefab, at=at, player="blue")


def trail(game, unit, seconds):
    points = []
    for _ in range(round(seconds * 20)):
        game.step()
        points.append(unit.position[0])
    return np.array(points)


def nearest(points, place):
    return np.hypot(*(points - place).T).min()


def test_a_move_does_not_stop_to_fight():
    game, rifle = one("rifle", (5, 5))
    foe = game.spawn("dummy", at=(14, 7), player="red")
    rifle.move((23, 5))
    game.run(seconds=6)
    assert rifle.position[0] == pytest.approx((23, 5), abs=0.05)
    assert foe.health[0] == 100


def test_queued_orders_run_in_turn():
    game, sword = one("sword", (5, 5))
    first, second = (game.spawn("dummy", at=at, player="red") for at in ((15, 30), (35, 30)))
    friend = game.spawn("walker", at=(45, 10), player="blue")
    sword.move((5, 20))
    sword.attack(first, queue=True)
    sword.attack_move((45, 30), queue=True)
    sword.stop(queue=True)
    sword.hold(queue=True)
    sword.patrol((55, 30), queue=True)
    sword.follow(friend, queue=True)
    orders = []
    for _ in range(50 * 20):
        orders.append(str(sword.order[0]))
        game.step()
    assert list(dict.fromkeys(orders)) == ["move", "attack", "attack_move", "hold", "patrol", "follow"]
    assert not first and not second
    assert sword.distance_to(friend)[0] < 2


@pytest.mark.parametrize(("verb", "order"), [("hold", "hold"), ("stop", "idle")])
@pytest.mark.parametrize("legs", [1, 2])
def test_a_queued_hold_or_stop_begins_on_the_very_point(verb, order, legs):
    game, walker = one("walker", (5, 5))
    for point in [(10, 5), (10, 10)][-legs:]:
        walker.move(point, queue=True)
    getattr(walker, verb)(queue=True)
    game.run(seconds=5)
    assert walker.order[0] == order
    assert walker.position[0] == pytest.approx((10, 10), abs=0.02)


def test_a_new_order_drops_the_queue():
    game, walker = one("walker", (5, 5))
    walker.move((20, 5))
    walker.move((20, 20), queue=True)
    game.run(seconds=1)
    walker.stop()
    game.run(seconds=2)
    assert walker.idle
    assert walker.position[0] == pytest.approx((8, 5), abs=0.02)


def test_queued_patrol_points_make_a_loop_until_another_order_is_queued():
    game, walker = one("walker", (5, 5))
    walker.patrol((14, 5))
    walker.patrol((14, 17), queue=True)
    for _ in range(3):  # the triangle is 9 + 12 + 15 tiles, at 3 a second
        lap = trail(game, walker, 12)
        assert all(nearest(lap, corner) < 0.6 for corner in [(5, 5), (14, 5), (14, 17)])
    walker.move((30, 30), queue=True)
    game.run(seconds=30)
    assert walker.idle
    assert walker.position[0] == pytest.approx((30, 30), abs=0.02)


def test_a_patrol_fights_what_it_meets_and_goes_on():
    game, sword = one("sword", (5, 5))
    foe = game.spawn("dummy", at=(15, 10), player="red")
    sword.patrol((25, 5))
    run_until(game, lambda: not foe, 10)
    lap = trail(game, sword, 12)
    assert max(nearest(lap, (25, 5)), nearest(lap, (5, 5))) < 0.6


def test_a_follower_keeps_up_and_stops_when_its_leader_dies():
    game, follower = one("walker", (5, 5))
    leader = game.spawn("walker", at=(8, 5), player="blue")
    follower.follow(leader)
    leader.move((30, 20))
    game.run(seconds=12)
    assert follower.distance_to((30, 20))[0] < 2
    leader.kill()
    game.step()
    assert follower.idle


def test_a_unit_that_holds_shoots_but_does_not_chase():
    game, marksman = one("marksman", (5, 5))
    near, far = (game.spawn("dummy", at=at, player="red") for at in ((9, 5), (5, 13)))
    near.damage(99)
    marksman.hold()
    game.run(seconds=3)
    assert not near and far.health[0] == 100
    assert marksman.position.tolist() == [[5, 5]]


def test_a_queued_attack_on_a_unit_that_is_seen_to_die_is_dropped():
    game, sword = one("sword", (5, 5))
    foe = game.spawn("dummy", at=(40, 30), player="red")
    sword.move((8, 5))
    sword.attack(foe, queue=True)
    sword.move((8, 8), queue=True)
    foe.kill()
    game.run(seconds=3)
    assert sword.idle


def test_an_attack_on_what_the_weapon_turns_out_not_to_hit_ends():
    game, pike = one("pike", (5, 5), fog=True)
    pike.attack(game.spawn("bird", at=(20, 5), player="red"))
    run_until(game, lambda: pike.idle, 6)


def test_a_pursuer_goes_to_where_its_target_entered_the_fog():
    game, sword = one("sword", (5, 5), "[prefabs.hare]\nextends = 'walker'\nnavigation = { speed = 8 }", fog=True)
    hare = game.spawn("hare", at=(12, 5), player="red")
    sword.attack(game.view("blue").enemies)
    hare.move((60, 5))
    while game.view("blue").enemies:
        last_seen = hare.position[0]
        game.step()
    hare.move((60, 38))
    run_until(game, lambda: sword.idle, 6)
    assert sword.position[0] == pytest.approx(last_seen, abs=8 / 20 + 0.02)


def test_an_order_to_a_dead_unit_does_not_reach_the_one_in_its_slot():
    game, dead = one("walker", (5, 5))
    slot = dead._table_handles[0] & 0xFFFFFF
    dead.kill()
    heir = game.spawn("walker", at=(5, 5), player="blue")
    assert heir._table_handles[0] & 0xFFFFFF == slot
    before = game.digest()
    dead.move((20, 20))
    dead.hold()
    dead.damage(10)
    dead.give_to("red")
    dead.kill()
    assert game.digest() == before


@pytest.mark.parametrize(("prefab", "scan"), [("sword", 0.25), ("guard", 0.25), ("rifle", 0.25), ("rifle", 4)])
def test_a_wave_that_kills_a_picket_marches_on(prefab, scan):
    game = match(PREFABS + f"[prefabs.raider]\nextends = '{prefab}'\nattack = {{ scan = {scan} }}", size=(64, 40))
    wave, picket = game.spawn("raider", 8, at=(5, 20), player="red"), game.spawn("dummy", at=(24, 23), player="blue")
    wave.attack_move((58, 20))
    run_until(game, lambda: not picket, 15)
    start = wave.position[:, 0]
    game.run(seconds=2)
    assert (wave.position[:, 0] > start + 1).all()
    run_until(game, lambda: len(wave.idle) == 8, 20)


def test_an_attack_move_ends_under_the_eyes_of_an_enemy_that_it_cannot_hit():
    game, pike = one("pike", (5, 5))
    game.spawn("bird", at=(12, 7), player="red")
    pike.attack_move((11, 5))
    run_until(game, lambda: pike.idle, 2.5)


@pytest.mark.parametrize(
    ("prefab", "stance", "chases", "goes_home"),
    [
        ("sword", None, False, True),
        ("guard", None, True, True),
        ("sword", "aggressive", True, False),
        ("guard", "aggressive", True, False),
        ("sword", "defensive", True, True),
        ("guard", "hold", False, True),
        ("guard", "passive", False, True),
    ],
)
def test_a_stance_says_how_far_an_idle_unit_goes_for_a_fight(prefab, stance, chases, goes_home):
    game, unit = one(prefab, (5, 5))
    if stance:
        unit.set_stance(stance)
    foe = game.spawn("dummy", at=(11, 5), player="red")
    game.run(seconds=10)
    assert bool(foe) != chases
    assert (unit.distance_to((5, 5))[0] < 0.05) == goes_home


@pytest.mark.parametrize(("stance", "left"), [("auto", 90), ("hold", 90), ("passive", 100)])
def test_only_a_passive_unit_holds_its_fire_until_it_is_told(stance, left):
    game, rifle = one("rifle", (5, 5))
    rifle.set_stance(stance)
    foe = game.spawn("dummy", at=(8, 5), player="red")
    game.step()
    assert foe.health[0] == left
    rifle.attack(foe)
    run_until(game, lambda: not foe, 5)


@pytest.mark.parametrize(
    ("prefab", "stance"), [("guard", "auto"), ("sword", "defensive"), ("marksman", "auto"), ("marksman", "defensive")]
)
@pytest.mark.parametrize("leash", [2, 6])
def test_a_guard_stays_within_its_leash_and_walks_home(prefab, stance, leash):
    game, guard = one(prefab, (12, 20))
    guard.set_stance(stance, leash=leash)
    game.spawn("runner", at=(10, 21.5), player="red").move((62, 21.5))
    away = np.hypot(*(trail(game, guard, 15) - (12, 20)).T)
    assert 0.1 < away.max() <= leash
    assert away[-1] < 0.05


PICKY = """
from rts import UnitBehaviour

class Picky(UnitBehaviour):
    def get_weight(self, units):
        return units.target.exists * 1.0

    def execute(self, units):
        units.engage(units.enemies_within(units.attack_range).best(1))
"""


@pytest.mark.parametrize("speed", [1, 1.5, 2, 3])
def test_a_slow_lure_does_not_draw_a_guard_that_picks_its_targets_off_its_leash(speed):
    prefabs = f"""
        [prefabs.picky]
        extends = "marksman"
        brain = {{ behaviours = ["engage", "Picky"] }}
        [prefabs.lure]
        extends = "runner"
        navigation = {{ speed = {speed} }}
    """
    game, guard = one("picky", (12, 20), prefabs, script=PICKY)
    game.spawn("lure", at=(10, 23), player="red").move((62, 23))
    away = np.hypot(*(trail(game, guard, 25) - (12, 20)).T)
    assert 5 < away.max() <= 9
    assert away[-1] < 0.05


def test_a_brain_does_not_chase_from_a_hold_stance():
    game, marksman = one("marksman", (12, 20))
    marksman.set_stance("hold")
    game.spawn("runner", at=(10, 21.5), player="red").move((62, 21.5))
    assert (trail(game, marksman, 5) == (12, 20)).all()


def test_a_unit_that_turns_defensive_guards_where_it_stands():
    game, sword = one("sword", (5, 5))
    sword.set_stance("aggressive")
    for x in (12, 19, 26, 33):
        foe = game.spawn("dummy", at=(x, 5), player="red")
        run_until(game, lambda foe=foe: not foe, 8)
        if x == 26:
            sword.set_stance("defensive")
    game.run(seconds=4)
    assert sword.position[0, 0] == pytest.approx(25, abs=0.3)


SHY = """
from rts import UnitBehaviour

class Shy(UnitBehaviour):
    def get_weight(self, units):
        return float(1 <= units.time < 2)

    def execute(self, units):
        units.hold()
"""


@pytest.mark.parametrize(
    ("verb", "walked"), [("move", 9), ("follow", 9), ("attack", 9), ("attack_move", 6), ("patrol", 6)]
)
def test_a_brain_interrupts_standing_goals_but_not_direct_orders(verb, walked):
    game, unit = one("shy", (5, 5), "[prefabs.shy]\nextends = 'sword'\nbrain = { behaviours = ['Shy'] }", script=SHY)
    getattr(unit, verb)(game.spawn("dummy", at=(50, 5), player="red"))
    game.run(seconds=3)
    assert unit.position[0, 0] == pytest.approx(5 + walked, abs=0.03)


@pytest.mark.parametrize("how", ["attack", "attack each their own", "attack_move", "attack_move after a move"])
def test_an_unarmed_medic_stays_behind_the_soldiers(how):
    game, nurse = one("nurse", (5, 19))
    soldiers = game.spawn("rifle", at=(7, 20.5), player="blue") | game.spawn("rifle", at=(6, 22), player="blue")
    foes = game.spawn("dummy", at=(45, 20), player="red")
    if how == "attack each their own":
        foes |= game.spawn("dummy", at=(45, 19), player="red")
    if how == "attack_move after a move":
        (nurse | soldiers).move((20, 20))
    getattr(nurse | soldiers, how.split()[0])(foes, queue=True)
    run_until(game, lambda: (foes.health < 100).any(), 20)
    while len(foes) and game.time < 20:
        assert 35 < nurse.position[0, 0] < soldiers.position[:, 0].max()
        game.step()
    assert not foes


@pytest.mark.parametrize("count", [3, 50])
def test_an_attack_on_a_selection_goes_on_until_all_of_it_is_dead(count):
    game = match(size=(60, 40))
    squad = game.spawn("sword", 4, at=(5, 20), player="blue")
    foes = game.spawn("dummy", count, at=(30, 20), player="red") | game.spawn("dummy", at=(34, 26), player="red")
    foes.damage(90)
    squad.attack(foes)
    run_until(game, lambda: len(squad.idle) == 4, 60)
    assert not foes
