"""A small scene for each of `hard`'s skills, its estimate of a fight, and `easy`'s manners."""

import numpy as np
import pytest
from worlds import match, run_until, walled

import rts
from rts.ai.commanders.army_queries import enemy_bases
from rts.ai.commanders.forces import odds


def commanded(*behaviours, settings="", credits=0, base=True, **scene):
    """Blue has these behaviours, or with none all of `hard`, and a base with two fields."""
    commander = f"{{ behaviours = {list(behaviours)}, think_every = 0.25 {settings} }}" if behaviours else '"hard"'
    game = match(
        f"[players.blue]\ncommander = {commander}\nstart = [10, 10]\ncredits = {credits}\n"
        "[players.red]\nstart = [62, 10]",
        **{"size": (70, 40), "fog": True, **scene},
    )
    if base:
        game.spawn("base", at=(10, 10), player="blue")
        game.spawn("field", at=(3, 8)), game.spawn("field", at=(3, 12))
    return game, game.view("blue")


def blue(game, prefab, count=1, at=(16, 14)):
    return game.spawn(prefab, count, at=at, player="blue")


def red(game, prefab, count=1, at=(62, 10)):
    return game.spawn(prefab, count, at=at, player="red")


def test_the_odds_follow_the_square_law():
    me = match().view("blue")
    assert odds(me, {"rifle": 7}, {"rifle": 7}) == 0.5
    assert odds(me, {"rifle": 20}, {"rifle": 10}) == pytest.approx(4 / (4 + 1), abs=0.03)
    assert (odds(me, {"rifle": 1}, {"walker": 9}), odds(me, {}, {"rifle": 1})) == (1, 0)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"tank": 3}, {"ranger": 10}),
        ({"tank": 3}, {"brawler": 7}),
        ({"gunship": 3}, {"ranger": 10}),
        ({"gunship": 3}, {"brawler": 7}),
        ({"ranger": 8, "medic": 4}, {"ranger": 12}),
    ],
)
def test_the_odds_name_the_winner_of_a_real_fight(ours, theirs):
    game = match()
    for player, force, x in (("blue", ours, 10), ("red", theirs, 30)):
        for name, count in force.items():
            game.spawn(name, count, at=(x, 20), player=player)
        game.units.owned_by(player).attack_move((20, 20))
    run_until(game, lambda: len(set(game.units[game.units.armed].owner)) == 1, 60)
    assert (odds(game.view("blue"), ours, theirs) > 0.5) == (game.units[game.units.armed].owner[0] == "blue")


@pytest.mark.parametrize(("seen", "answer"), [("gunship", "ranger"), ("ranger", "tank"), ("tank", "gunship")])
def test_counter_trains_what_beats_the_enemy_that_it_saw(seen, answer):
    game, me = commanded("counter")
    blue(game, "barracks", at=(16, 20)), blue(game, "factory", at=(22, 20)), blue(game, "lab", at=(28, 20))
    red(game, seen, 12, at=(10, 19)).set_stance("passive")
    red(game, "spotter_drone", at=(10, 19))  # without a detector, the answer is a cloak
    game.run(3)
    game.units.owned_by("red").move((62, 10))
    game.run(14)
    game.add_credits("blue", me.prefabs[answer].cost.credits)
    game.run(1)
    assert not me.enemies and me.pending(answer) == 1


def test_recon_finds_the_enemy_and_comes_back_alive_from_its_army():
    game, me = commanded("recon", credits=75)
    blue(game, "factory"), red(game, "base"), red(game, "ranger", 8, at=(58, 10))
    run_until(game, lambda: me.enemies, 25)
    game.run(12)
    assert me.army.distance_to(me.start).tolist() < [15] and len(me.army) == 1


def test_harass_kills_workers_and_leaves_when_soldiers_come():
    game, _ = commanded("harass", "hunt_workers", settings=", harass = { army = 0 }")
    game.spawn("field", at=(62, 30))
    raiders, workers = blue(game, "scout", 3), red(game, "worker", 8, at=(60, 30))
    run_until(game, lambda: len(workers) <= 5, 30)
    red(game, "tank", 3, at=(raiders.center[0] + 10, raiders.center[1])).attack_move(raiders)
    game.run(12)
    assert len(raiders) >= 2 and raiders.center[0] < 25


@pytest.mark.parametrize(("enemies", "bases"), [(0, 2), (20, 1)])
def test_settle_expands_only_when_its_army_can_hold(enemies, bases):
    game, me = commanded("settle", credits=400)
    game.spawn("field", at=(4, 35)), game.spawn("field", at=(3, 4))
    blue(game, "worker", 6), blue(game, "ranger", 5), blue(game, "scout", at=(35, 10))
    if enemies:
        red(game, "ranger", enemies, at=(47, 10)).set_stance("passive")
    game.run(2)
    assert me.count("base") == bases


def test_a_behaviour_that_saves_up_keeps_the_lesser_ones_from_spending():
    game, me = commanded("gather", "keep_supply", "train_workers", settings=", train_workers = { per_field = 9 }")
    blue(game, "worker", 10).gather(me.fields)
    run_until(game, lambda: me.count("depot"), 30)
    assert me.count("worker") == 10


def test_develop_research_and_hasten_build_up_in_order():
    plan = ', develop = { order = ["barracks", "lab"], workers = [1, 1] }, research = { army = 3 }'
    game, me = commanded("develop", "research", "hasten", "gather", settings=plan, credits=440)
    blue(game, "worker", 5).gather(me.fields), blue(game, "ranger", 3)
    took = run_until(game, lambda: me.count("weapons_1"), 60)
    assert took < 2 * 25, "one worker alone takes 25 seconds over each"


@pytest.mark.parametrize(("raiders", "recalled"), [(1, False), (9, True)])
def test_guard_calls_the_army_back_only_for_what_those_at_home_cannot_crush(raiders, recalled):
    game, _ = commanded("guard")
    home, away = blue(game, "ranger", 4, at=(25, 5)), blue(game, "ranger", 12, at=(60, 35))
    red(game, "ranger", raiders, at=(10, 19))
    game.run(1)
    assert (len(home.idle), bool(away.doing("attack_move"))) == (0, recalled)


def test_fortify_answers_a_stronger_army_with_a_tower():
    game, me = commanded("fortify", credits=150)
    blue(game, "barracks"), blue(game, "worker", at=(12, 14)), blue(game, "scout", at=(40, 10))
    game.run(3)
    assert not me.count("turret")
    red(game, "ranger", 6, at=(52, 10))
    run_until(game, lambda: me.count("turret"), 3)


@pytest.mark.parametrize(("kind", "towers"), [("mite", 1), ("ranger", 0)])
def test_fortify_needs_less_of_a_threat_from_a_swift_army_though_its_own_is_as_swift(kind, towers):
    game, me = commanded("fortify", settings=", fortify = { below = 0.2 }", credits=150)
    blue(game, "barracks"), blue(game, "worker", at=(12, 14)), blue(game, "spotter_drone", at=(46, 10))
    blue(game, kind, 11), red(game, kind, 14, at=(52, 10)).set_stance("passive")
    assert 0.2 < odds(me, {kind: 11}, {kind: 14}) < 0.4
    game.run(6)
    assert me.count("turret") == towers


def test_militia_beats_a_worker_rush_and_goes_back_to_work():
    game, me = commanded("militia", "gather")
    workers, rush = blue(game, "worker", 8), red(game, "worker", 5, at=(25, 10))
    rush.attack_move(me.start)
    run_until(game, lambda: not rush, 30)
    game.run(4)
    assert len(workers.doing("gather")) == len(workers) >= 5


@pytest.mark.parametrize(("defenders", "attacks"), [(3, True), (16, False)])
def test_assault_takes_only_a_fight_that_it_should_win(defenders, attacks):
    game, _ = commanded("assault", settings=", assault = { least = 0 }", fog=False)
    army = blue(game, "ranger", 12)
    red(game, "base"), red(game, "ranger", defenders, at=(56, 10))
    game.run(8)
    assert (army.center[0] > 20) == attacks


@pytest.mark.parametrize(("enemy", "flees"), [("ranger", False), ("tank", True)])
def test_withdraw_saves_an_army_from_a_lost_fight(enemy, flees):
    game, me = commanded("withdraw")
    army, foes = blue(game, "ranger", 10, at=(35, 10)), red(game, enemy, 6, at=(50, 10))
    army.attack_move(foes)
    game.run(18)
    assert len(army) >= 6 and (army.distance_to(me.start).max() < 10, bool(foes)) == (flees, flees)


def test_concentrate_kills_the_healers_that_would_make_a_fight_endless():
    def medics_left(*behaviours):
        game, _ = commanded(*behaviours, base=False)
        blue(game, "tank", 4, at=(30, 10)).attack_move((40, 10))
        (red(game, "tank", 2, at=(40, 10)) | (medics := red(game, "medic", 4, at=(42, 10)))).hold()
        game.run(8)
        return len(medics)

    assert medics_left("concentrate") < medics_left("muster") == 4


def test_pull_back_takes_only_the_badly_hurt_out_of_the_line():
    game, _ = commanded("pull_back")
    hurt, fresh = blue(game, "tank", at=(30, 10)), blue(game, "tank", at=(30, 12))
    red(game, "base", at=(37, 11))
    game.run(1)
    hurt.damage(200), fresh.damage(20)
    game.run(1)
    assert hurt.center[0] < 29.5 < fresh.center[0]


@pytest.mark.parametrize("hideout", [(68, 38), (33, 2)])
def test_hard_finds_the_last_building_wherever_it_hides(hideout):
    game, _ = commanded(victory="buildings", rows=walled(70, 40, (28, 0, 30, 30), (40, 33, 70, 35)))
    blue(game, "tank", 8), red(game, "depot", at=hideout)
    game.run(200)
    assert game.winner == "blue"


def test_hard_trains_flyers_for_a_building_on_an_island():
    game, _ = commanded(credits=400, victory="buildings", rows=walled(70, 40, (40, 0, 52, 40)), fog=False)
    blue(game, "factory", at=(16, 20)), blue(game, "lab", at=(22, 20)), blue(game, "ranger", 3), red(game, "depot")
    game.run(300)
    assert game.winner == "blue"


@pytest.mark.parametrize("prefab", [None, "worker", "barracks", "medic", "scout", "turret", "dummy"])
def test_hard_copes_with_whatever_it_is_given_against_an_enemy_with_no_base(prefab):
    game, _ = commanded(credits=900, base=False)
    red(game, "rifle", at=(20, 10)).attack_move((10, 10))
    if prefab:
        blue(game, prefab, 2, at=(10, 10))
    game.run(20)
    assert game.time == 20


def test_hard_copes_with_the_units_of_another_game():
    game = rts.load("classic", overrides={"players.blue.commander": "hard"})
    game.run(20)
    assert game.view("blue").army


def test_hard_beats_a_rush_and_a_fork_of_the_match_stays_in_step():
    game = rts.load("skirmish", 1, {"players.blue.commander": "hard", "players.red.commander": "rush"})
    game.run(215)
    fork = game.fork()
    game.run(30), fork.run(30)
    assert game.digest() == fork.digest()
    game.run(400)
    assert game.winner == "blue"


def test_easy_leaves_a_newcomer_five_minutes_and_then_finishes_one_who_does_nothing():
    game = rts.load("skirmish", 1, {"players.red.commander": "easy"})
    game.run(300)
    assert game.view("blue").units.health_fraction.tolist() == [1] * 7
    game.run(400)
    assert game.winner == "red"


def test_an_expansion_that_is_found_lowers_the_guess_at_the_unseen_army():
    def towers_built(enemy_bases):
        game, me = commanded("fortify", settings=", fortify = { guesses = true }", credits=150)
        blue(game, "barracks"), blue(game, "worker", at=(12, 14)), blue(game, "spotter_drone", at=(55, 20))
        for place in enemy_bases:
            red(game, "base", at=place)
        game.run(110)
        return me.count("turret")

    assert (towers_built([(62, 16)]), towers_built([(62, 16), (60, 26)])) == (1, 0)


def test_detect_builds_what_a_detector_needs_once_it_sees_where_cloaks_come_from():
    game = rts.load("skirmish", 1, {"players.blue.commander": {"behaviours": ["detect"]}, "players.blue.credits": 450})
    me = game.view("blue")
    game.run(5)
    assert me.credits == 450
    game.spawn("lab", at=me.workers.center + 5, player="red")
    run_until(game, lambda: me.count("spotter_drone"), 90)


def test_the_seed_picks_the_opening():
    def first_building(seed):
        plans = {"a": [[1, "barracks"]], "b": [[1, "depot"]]}
        commander = {"behaviours": ["develop"], "develop": {"openings": plans}}
        game = rts.load("skirmish", seed, {"players.blue.commander": commander})
        game.run(1)
        return game.view("blue").count("barracks")

    assert {first_building(seed) for seed in range(6)} == {0, 1}


def allied(commander):
    """Blue has a commander, and green, its ally, is a person."""
    game = match(
        f'[players.blue]\ncommander = "{commander}"\nstart = [10, 10]\ncredits = 0\n[players.red]\nstart = [62, 10]\n'
        '[players.green]\nteam = "blue"\nstart = [10, 32]',
        size=(70, 40),
        fog=True,
    )
    blue(game, "base", at=(10, 10)), game.spawn("base", at=(10, 34), player="green"), red(game, "base")
    return game, blue(game, "ranger", 3, at=(16, 10))


@pytest.mark.parametrize("commander", ["easy", "normal", "hard"])
def test_a_commander_defends_its_ally(commander):
    game, _ = allied(commander)
    raider = red(game, "ranger", at=(17, 36))
    run_until(game, lambda: not raider, 25)


@pytest.mark.parametrize("commander", ["easy", "normal", "hard"])
def test_a_commander_answers_a_ping(commander):
    game, army = allied(commander)
    game.run(1)
    game.view("green").ping((40, 35), "attack")
    run_until(game, lambda: army.within((40, 35), 8), 25)


@pytest.mark.parametrize(("enemy", "concedes"), [("human", True), ("easy", False)])
def test_a_lost_game_is_conceded_only_to_a_person(enemy, concedes):
    seats = {"players.blue.commander": enemy, "players.red.commander": "normal"}
    game = rts.load("skirmish", 1, seats)
    game.run(6)
    loser = game.view("red")
    game.units.owned_by("red").having("worker").kill()
    game.spawn("tank", 6, at=np.add(loser.start, (0, 7)), player="blue").set_stance("passive")
    game.run(25)
    assert (game.winner == "blue") == concedes


def test_a_building_far_from_the_enemys_home_is_read_as_a_rush():
    def towers_built(place):
        game, me = commanded("fortify", settings=", fortify = { guesses = true }", credits=150)
        blue(game, "barracks"), blue(game, "worker", at=(12, 14)), blue(game, "spotter_drone", at=(place[0] - 8, 10))
        red(game, "barracks", at=place)
        game.run(45)
        return me.count("turret")

    assert (towers_built((36, 10)), towers_built((58, 10))) == (1, 0)


def test_a_base_that_is_found_is_the_enemys_second_though_its_first_is_unseen():
    game, me = commanded("muster")
    blue(game, "spotter_drone", at=(45, 32)), red(game, "base"), red(game, "base", at=(50, 34))
    game.run(1)
    assert (len(me.enemy_buildings), enemy_bases(me)) == (1, 2)


def test_muster_calls_back_those_who_have_chased_far_from_home():
    game, me = commanded("muster")
    chasers = blue(game, "ranger", 3, at=(40, 10))
    chasers.attack_move((62, 10))
    game.run(12)
    assert chasers.distance_to(me.start).max() < 15


@pytest.mark.parametrize(("guards", "attacks"), [("scarab", True), ("mite", False)])
def test_assault_gambles_only_against_an_army_that_it_could_walk_away_from(guards, attacks):
    bold = ", assault = { least = 0, sets_out = 0.3, caution = 0.6 }"
    game, _ = commanded("assault", settings=bold, fog=False)
    army = blue(game, "tank", 4)
    blue(game, "spotter_drone"), red(game, "base"), red(game, guards, 6 if attacks else 24, at=(56, 10))
    game.run(8)
    assert (army.center[0] > 20) == attacks


def test_the_builder_of_a_base_sets_off_before_the_price_is_saved():
    game, me = commanded("expand", settings=", expand = { army = 0, per_field = 1, sets_off = 0.5 }", credits=300)
    game.spawn("field", at=(35, 35))
    blue(game, "worker", 4).gather(me.fields.closest_to(me.start))
    run_until(game, lambda: me.workers.within((35, 35), 10), 15)
    assert me.count("base") == 1
    run_until(game, lambda: len(me.buildings) == 2, 40)


def test_hard_calls_a_bot_to_its_defence():
    game, army = allied("hard")
    red(game, "tank", 5, at=(26, 10)).attack_move(army)
    run_until(game, lambda: [ping for ping in game.view("green").pings if ping.purpose == "defend"], 8)
