"""Codes, versions, scripts, limits and fuzzing. Everything here is aimed at a host or a guest in this process."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from net.memory_network import CODE, Network, said, two_armies, units_of

import rts
from rts.match.storage import container, saves, validate_state
from rts.match.storage.scripts import named_by_user
from rts.net import handshake, limits, messages, orders, states
from rts.sim.core.commands import COMMANDS

PLAYERS_COMMANDS = {name: command for name, command in COMMANDS.items() if command.for_players}


def test_a_wrong_code_learns_nothing():
    network = Network()
    guest = network.join(code="guess")
    assert guest.error == handshake.WRONG_CODE and not guest.lobby and len(network.ends[""].other.sent) == 2
    assert network.join(code=f" {CODE.upper()} ").lobby


def test_guesses_are_slowed_but_a_player_who_comes_back_is_not():
    network = Network()
    ann, _ = network.start()
    guesses = [network.join_by_hand(code=f"guess {number}") for number in range(20)]
    network.wait(8)
    assert sum(bool(end.other.sent) for end in guesses) == 5  # at 0, 0.5, 1.5, 3.5 and 7.5 seconds
    network.ends["ann"].cut()
    network.wait(0.1)
    network.wait(0.5, until=lambda: not ann.stall_message)


def test_another_version_is_refused_by_name():
    network = Network()
    end = network.connect()
    end.send("Hello " + json.dumps({"version": "9.9", "code": CODE, "new_in_9": [1]}))
    network.wait(0.1)
    assert f"The host has version {messages.version()}, and you have 9.9" in end.receive()


def test_a_scenes_script_runs_only_from_the_guests_own_identical_copy(tmp_path, capsys):
    scene = Path(two_armies(script="print('ran', __file__)"))
    network = Network(str(scene))
    capsys.readouterr()
    assert "needs script.py" in network.join().error
    own = Path(shutil.copytree(scene.parent, tmp_path / "own")) / "script.py"
    original = own.read_text()
    own.write_text(original + "\n# edited")
    assert "script.py is not the same" in network.join(scripts=named_by_user(None, [own])).error
    assert not capsys.readouterr().out
    own.write_text(original)
    network.start(scripts=named_by_user(None, [own]))
    assert set(capsys.readouterr().out.splitlines()) == {f"ran {own}"}


def test_a_state_cannot_bring_a_script_that_the_lobby_did_not_name_or_an_impossible_value():
    game = rts.load(two_armies(script="print('ran')"))
    with pytest.raises(Exception, match=r"needs script\.py"):
        states.unpack(states.pack(game, saves.setup_of(game.world)), [], None)
    game = rts.load(two_armies())
    game.world.units.kind[0] = 30_000
    with pytest.raises(rts.ContentError, match="impossible"):
        states.unpack(states.pack(game, saves.setup_of(game.world)), [], None)


@pytest.mark.parametrize(
    "packet",
    [
        "Turn {",
        'Turn {"tick": 999}',
        'Turn {"tick": TICK, "humans": ["nobody"]}',
        'Turn {"tick": TICK, "orders": [{"seat": 0, "order": '
        '{"number": 1, "tick": 0, "name": "spawn", "arguments": {}}}]}',
        container.pack(states.TAG, {}),
    ],
    ids=range(5),
)
def test_a_guest_leaves_a_host_that_sends_nonsense(packet):
    network = Network()
    ann, _ = network.start()
    network.settle()
    network.running.remove(network.host)
    network.ends["ann"].other.send(packet.replace("TICK", str(ann.game.tick)) if isinstance(packet, str) else packet)
    network.wait(until=lambda: ann.is_closed)
    assert ann.error.startswith("The host sent ")


def test_names_and_chat_stay_text():
    network = Network()
    end = network.connect()
    end.send("Hello " + json.dumps({"version": messages.version(), "code": CODE, "name": "host\x1b\u202e"}))
    network.wait(0.1)
    end.send("Say " + json.dumps({"text": "a\nb\x1b[2J"}))
    network.wait(0.1)
    assert said(network.host)[-1] == "host 2: a b [2J"


STOP = 'Order {"number": 1, "tick": 0, "name": "stop_or_hold", "arguments": {"handles": [], "kind": 0, "queue": false}}'


@pytest.mark.parametrize(
    ("packets", "error"),
    [
        (['Say {"text": "hi"}'] * 100, "too many requests"),
        ([STOP] * 1000, "too many orders"),
        (['Pong {"number": 1}'] * 5000, "too many messages"),
        (["x" * (limits.MAX_BYTES_FROM_GUEST + 1)], "too large a message"),
        (['Ack {"tick": 99999}'], "a tick that has not been played"),
        ([b"\x80\x04pickle"], "a message of no known kind"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_peer_that_passes_a_limit_is_dropped_and_the_rest_play_on(packets, error):
    network = Network()
    ann, bob = network.start()
    network.running.remove(bob)
    start = ann.game.tick
    for packet in packets:
        network.ends["bob"].send(packet)
    network.wait(1.5)
    assert f"bob was dropped for sending {error}" in said(ann)
    assert ann.game.tick - start >= 29 and "red" in ann.game.world.commanders


def test_an_honest_guest_keeps_itself_within_the_limits():
    network = Network()
    ann, _ = network.start()
    for _ in range(700):
        units_of(ann).stop()
        ann.say("hi")
    network.wait(1)
    assert not ann.is_closed and not ann.pending


def test_a_guest_cannot_keep_the_match_paused_for_ever():
    network = Network()
    ann, _ = network.start()
    network.host._roster.holder_of("blue").pause_budget = 1.0
    for _ in range(3):
        ann.pause(True)
        network.wait(1)
    assert not ann.status.paused_by


def sound_arguments(chance, world, name):
    """Arguments of the right shapes, with anyone's units and any numbers."""
    count = chance.randint(1, 3)

    def handles(count):
        return chance.sample(world.units.handle.tolist(), count)

    def point():
        return [chance.choice([-5.0, 0.0, 1e9, chance.uniform(0, 72), chance.uniform(0, 72)]) for _ in "xy"]

    own = world.units.handle[world.units.owner == chance.choice([0, 0, 0, 1])].tolist() or handles(1)
    chosen = chance.sample(own, min(count, len(own)))
    known = {
        "handles": chosen,
        "among": chance.choice([None, handles(2)]),
        "fallen": handles(1),
        "targets": handles(len(chosen)),
        "building": handles(1),
        "only": chance.choice([None, handles(1)]),
        "points": [point() for _ in chosen],
        "goal": chance.choice([point(), [point() for _ in chosen]]),
        "facing": chance.choice([None, [0.0, 0.0], point()]),
        "formation": chance.choice([None, "line", "wedge"]),
        "purpose": "look",
        "resource": "credits",
        **{key: point() for key in ("point", "near", "at")},
    }
    by_type = {
        int: lambda: chance.choice([0, 1, 2, chance.randrange(60)]),
        bool: lambda: chance.random() < 0.5,
        str: lambda: "x",
    }
    hints = orders._hints(name)

    def other(hint):
        return next((make() for kind, make in by_type.items() if hint in (kind, kind | None)), 2.5)

    return {key: known[key] if key in known else other(hint) for key, hint in hints.items() if key != "player"}


def test_every_command_of_a_players_can_be_sent():
    chance = random.Random(0)
    game = rts.load("lanes")
    game.step()
    world = game.world
    for name in PLAYERS_COMMANDS:
        arguments = sound_arguments(chance, world, name)
        arguments = {key: 0 if type(value) is int else value for key, value in arguments.items()}
        assert orders.as_record(world, 0, messages.Order(number=1, tick=0, name=name, arguments=arguments))


JUNK = [None, True, -1, 2**70, 1e308, "", "\x00", [], [[]], [0], [1.5], [[1.0]], [[1.0, 2.0], [3.0]], {}, [2**63]]


def fuzzed(chance, world, number):
    name = chance.choice(list(PLAYERS_COMMANDS))
    fields = {"number": number, "tick": chance.choice([0, 2**40]), "name": name}
    fields["arguments"] = sound_arguments(chance, world, name)
    kind = "Order"
    if chance.random() > 0.1:
        return f"{kind} {json.dumps(fields)}"
    match chance.randrange(5):
        case 0:
            fields["arguments"][chance.choice([*fields["arguments"], "player"])] = chance.choice(JUNK)
        case 1:
            fields["name"] = chance.choice(list(COMMANDS))
        case 2:
            kind = chance.choice([*messages.FROM_GUEST, *messages.FROM_HOST])
            keys = (messages.FROM_GUEST | messages.FROM_HOST)[kind].model_fields
            fields = {key: chance.choice([*JUNK, False, 1, 5, 2.0, "red"]) for key in keys}
        case 3:
            return chance.choice([chance.randbytes(40), f"Order {'[' * 5000}", 'Speed {"speed": NaN}'])
        case 4:
            letters = list(f"{kind} {json.dumps(fields)}")
            letters[chance.randrange(len(letters))] = chance.choice('"{}[],-9e\\')
            return "".join(letters)
    return f"{kind} {json.dumps(fields)}"


def fuzz(scene, other, seed, rounds):
    """Blue sends anything, and joins again whenever it is dropped. The other seat's player gives no order."""
    network = Network(scene, {f"players.{other}.commander": "human"}, name="hal")
    host = network.host
    host.sit(None)
    honest = network.join("honest", seat=other)
    host.start()
    chance = random.Random(seed)
    given = []
    end = None
    for turn in range(rounds):
        world = host.game.world
        world.on_command = lambda record, world=world: given.append((record, owners_of(world, record)))
        if end is None or end.other.is_closed:
            end = network.join_by_hand(seat=host.game.players[0])
            network.wait(0.5)
        end.send(f'Ack {{"tick": {world.tick}}}')
        for number in range(3):
            packet = fuzzed(chance, world, 3 * turn + number + 1)
            if "surrender" not in str(packet):
                end.send(packet)
        network.wait(0.05)
        honest.pause(False)
    tick = host.game.tick
    end.close()
    network.wait(2, until=lambda: host.game.tick > tick + 2)
    assert len(network.settle()) == 1 and not host.listener.desyncs
    validate_state.check_values(host.game.world)
    assert all(record.issuer.player == 0 and owners <= {0} for record, owners in given)
    return len(given)


def owners_of(world, record):
    handles = record.arguments.get("handles", np.zeros(0, np.int64))
    return set(world.units.owner[world.units.live_rows(handles)].tolist())


@pytest.mark.parametrize(("scene", "other"), [("skirmish", "red"), ("lanes", "red1")])
def test_fuzzing_neither_harms_the_host_nor_moves_anothers_unit(scene, other):
    assert fuzz(scene, other, seed=1, rounds=40) > 20
