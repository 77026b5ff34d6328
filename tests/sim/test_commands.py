"""Commands as records: who may give them, what they answer, and how they wait for a later tick."""

import numpy as np
import pytest
from worlds import match

import rts
from rts.content.outputs import FileError
from rts.match.replay import old_commands
from rts.match.replay.replay import Replay
from rts.sim.core import commands
from rts.sim.core.authority import OWN_BRAIN, SCENARIO, Authority
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.commands import COMMANDS
from rts.sim.orders.kinds import AI_LAYER, ATTACK, BUILD, HOLD, MOVE, PLAYER_LAYER

BLUE, RED = Authority(0, PLAYER_LAYER), Authority(1, PLAYER_LAYER)
FOR_PLAYERS = {
    *("move", "target_unit", "stop_or_hold", "set_stance", "gather", "repair", "build", "produce", "cancel", "rally"),
    *("cast", "learn", "choose_talent", "spend_points", "follow_build", "surrender"),
    *("upgrade", "sell", "set_targeting", "send_next_wave"),
    *("queue_upgrade", "press", "answer", "board", "unload", "toggle", "set_autocast"),
    *("buy_item", "sell_item", "drop_item", "pick_up", "call_courier", "buy_back", "ping_team", "give_resource"),
}


@pytest.fixture(scope="module")
def opening():
    game = rts.load("skirmish", 1)
    game.run(ticks=2)
    return game


@pytest.fixture
def game(opening):
    return opening.fork(humans=["blue", "red"])


def record_of(game, issuer, name, **given):
    """A record for now. The arguments that are not given are None, which no command could be carried out with."""
    return CommandRecord(game.tick, issuer, name, {key: given.get(key) for key in COMMANDS[name].parameters})


def assert_refused_everywhere(game, record):
    """By the predicate, as a record for now or for later, and as a plain call."""
    before = game.digest()
    reason = commands.check(game.world, record).reason
    assert reason
    assert commands.submit(game.world, record).reason == reason
    assert commands.submit(game.world, record._replace(tick=game.tick + 3)).reason == reason
    give, values = COMMANDS[record.name].give, record.arguments.values()
    if record.name in FOR_PLAYERS:
        assert give(game.world, record.issuer, *values).reason == reason
        assert give(game.world, record.issuer, **record.arguments).reason == reason
    else:
        with pytest.raises(PermissionError, match="a scenario's power"):
            give(game.world, record.issuer, *values)
    assert game.digest() == before
    return reason


def test_a_player_has_these_commands_and_no_others():
    assert {name for name, definition in COMMANDS.items() if definition.for_players} == FOR_PLAYERS


def test_no_command_is_accepted_for_anothers_unit_or_in_anothers_name(game):
    mine, theirs = (game.view(name).workers.handle[:1] for name in ("blue", "red"))
    for name in COMMANDS:
        for handles in (theirs, np.concatenate((mine, theirs))):
            assert_refused_everywhere(game, record_of(game, BLUE, name, handles=handles, player=1))


def test_a_scenarios_power_is_refused_even_for_the_players_own_units(game):
    mine = game.view("blue").workers.handle
    for name in COMMANDS.keys() - FOR_PLAYERS:
        for issuer in (BLUE,) if name in ("write", "set_wishes") else (BLUE, OWN_BRAIN):
            assert_refused_everywhere(game, record_of(game, issuer, name, handles=mine, player=0))


@pytest.mark.parametrize("issuer", [Authority(2, PLAYER_LAYER), Authority(-1, PLAYER_LAYER), Authority(0, AI_LAYER)])
def test_an_issuer_that_is_no_player_has_no_rights(game, issuer):
    fields = game.units[game.units.owner == ""].handle
    assert_refused_everywhere(game, record_of(game, issuer, "stop_or_hold", handles=fields, kind=HOLD))
    assert_refused_everywhere(game, record_of(game, issuer, "surrender", player=issuer.player))


def test_a_command_gives_only_its_own_kinds_of_order(game):
    game.add_credits("blue", 0)  # so that this tick already counts as one in which someone acted
    for name in ("move", "target_unit", "stop_or_hold"):
        mine = game.view("blue").workers.handle[:1]
        assert_refused_everywhere(game, record_of(game, BLUE, name, handles=mine, targets=mine, kind=BUILD))


def test_a_hidden_target_is_refused_alike_whether_it_lives_or_not(game):
    mine, hidden = game.view("blue").workers.handle[:1], game.units.owned_by("red").of_type("worker")[:1]
    aimed = {"handles": mine, "targets": hidden.handle, "kind": ATTACK}
    records = [record_of(game, BLUE, name, **aimed) for name in ("target_unit", "cast")]
    while_alive = [assert_refused_everywhere(game, record) for record in records]
    hidden.kill()
    assert [assert_refused_everywhere(game, record) for record in records] == while_alive


def test_a_remembered_building_may_be_attacked_and_a_script_may_aim_at_anything(game):
    blue, red = game.view("blue"), game.view("red")
    game.spawn("ranger", at=red.start, player="blue").kill()
    ranger = game.spawn("ranger", at=blue.start, player="blue")
    assert blue.enemy_buildings and not blue.enemies
    blue.army.attack(blue.enemy_buildings)
    assert ranger.order.tolist() == ["attack"]
    ranger.stop()
    blue.army.attack(game.units.owned_by("red").of_type("worker"))
    assert ranger.order.tolist() == ["attack"]


def test_an_order_to_a_mixed_selection_skips_the_units_of_others():
    game = match()
    game.spawn("walker", at=(10, 10), player="blue")
    game.spawn("walker", at=(12, 10), player="red")
    blue = game.view("blue")
    (blue.units | blue.enemies).move((20, 20))
    assert game.units.order.tolist() == ["move", "idle"]


def attempts(game):
    """Things for blue to try, in pairs of which the rules accept one and refuse the other."""
    blue = game.view("blue")
    hero = blue.units.of_type("pyromancer")
    ability = next(iter(hero.abilities))
    return [
        lambda: blue.buildings.cancel(),
        lambda: blue.train("worker"),
        lambda: blue.train("ranger"),
        lambda: blue.buildings.cancel(),
        lambda: blue.build("depot", at=blue.start),
        lambda: blue.build("depot"),
        lambda: hero.gather(blue.fields),
        lambda: blue.workers[:1].gather(blue.fields),
        lambda: hero.repair(blue.buildings),
        lambda: blue.workers[1:2].repair(blue.buildings),
        lambda: hero.cast(ability, blue.enemies),
        lambda: hero.learn(ability),
        lambda: hero.learn(ability),
        lambda: hero.cast(ability, blue.enemies),
    ]


def test_a_delayed_command_is_answered_at_once_as_it_would_be_if_given_now(game):
    x, y = game.view("blue").start
    game.add_credits("blue", 1000)
    game.spawn("pyromancer", at=(x, y + 5), player="blue")
    game.spawn("ranger", at=(x + 2, y + 5), player="red")
    answers = []
    for number, attempt in enumerate(attempts(game)):
        twin = game.fork()
        with twin.delayed(ticks=3):
            foretold = attempts(twin)[number]()
        assert len(twin.world.command_queue) == bool(foretold)
        twin.world.command_queue.clear()
        assert twin.digest() == game.digest()
        assert attempt() == foretold
        answers.append(bool(foretold))
    assert answers.count(True) == answers.count(False)


def give_orders(game):
    blue = game.view("blue")
    blue.train("worker")
    blue.workers[:2].move((blue.start[0] + 6, blue.start[1] + 6))
    blue.workers[:2].hold(queue=True)


def test_a_queued_command_acts_exactly_as_if_given_on_its_tick_in_forks_saves_and_replays(game, tmp_path):
    direct = game.fork()
    direct.run(ticks=5)
    give_orders(direct)
    direct.run(ticks=25)
    with game.record(tmp_path / "a.replay"):
        with game.delayed(ticks=5):
            give_orders(game)
        game.run(ticks=2)
        assert not game.view("blue").pending("worker")
        game.save(tmp_path / "a.save")
        copies = [game.fork(), rts.load(tmp_path / "a.save")]
        game.run(ticks=28)
    recorded = Replay(tmp_path / "a.replay")
    copies.append(recorded.game_at(game.tick - 28))
    for copy in copies:
        copy.run(ticks=28)
    assert recorded.verify()
    assert {each.digest() for each in (game, *copies)} == {direct.digest()}


def test_a_queued_order_leaves_out_units_that_have_since_died_or_changed_sides():
    game = match()
    walkers = game.spawn("walker", 3, at=(10, 10), player="blue")
    with game.delayed(ticks=2):
        game.view("blue").units.move(np.array([(20.0, 20.0), (25.0, 20.0), (30.0, 20.0)]))
    walkers[1:2].give_to("red")
    walkers[:1].kill()
    game.run(ticks=3)
    assert walkers.order.tolist() == ["idle", "move"]
    assert walkers.destination[1].tolist() == [30, 20]


def test_a_queued_command_that_fails_on_its_tick_is_reported_to_its_issuer_alone(game):
    with game.delayed(ticks=1):
        assert game.view("blue").train("worker")
    game.run(ticks=1)
    game.add_credits("blue", -1e6)
    reason = game.view("blue").can_train("worker").reason
    game.step()
    assert [event.reason for event in game.view("blue").events.of_kind("refused")] == [reason]
    assert not list(game.view("red").events.of_kind("refused"))


def test_a_record_has_its_issuer_and_its_arguments_by_name_however_they_were_passed(game):
    records = []
    game.world.on_command = records.append
    COMMANDS["produce"].give(game.world, RED, 1, among=None, item=3)
    COMMANDS["add_credits"].give(game.world, SCENARIO, amount=5.0, player=0)
    assert records == [
        CommandRecord(game.tick, RED, "produce", {"player": 1, "item": 3, "among": None}),
        CommandRecord(game.tick, SCENARIO, "add_credits", {"player": 0, "amount": 5.0}),
    ]


def test_a_malformed_or_late_record_is_not_carried_out(game):
    mine = game.view("blue").workers.handle
    record = record_of(game, BLUE, "move", handles=mine, kind=MOVE, goal=np.array([np.nan, 1.0]))
    for wrong in (record, record._replace(name="teleport"), record._replace(arguments={"handles": mine})):
        with pytest.raises(ValueError, match="command"):
            commands.submit(game.world, wrong)
    assert not commands.submit(game.world, record_of(game, BLUE, "surrender", player=0)._replace(tick=0))


def test_a_save_cannot_smuggle_a_power_into_the_queue(game, tmp_path):
    game.world.command_queue.append(record_of(game, BLUE, "add_credits", player=0, amount=1.0).stored())
    game.save(tmp_path / "a.save")
    with pytest.raises(FileError, match="corrupted"):
        rts.load(tmp_path / "a.save")


def test_every_command_of_format_1_becomes_one_of_todays():
    for name, parameters in old_commands.PARAMETERS.items():
        commands.validate(old_commands.upgraded(0, name, [0] * len(parameters.split())))
