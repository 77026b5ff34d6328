"""Setting a match up, the shipped scenes, and bots."""

from functools import partial

import pytest
from net.memory_network import CODE, Network, Notes, said, two_armies, units_of

from rts.api.errors import ScriptError
from rts.content.files import shipped_commanders
from rts.net.bot import Bot, check_commander
from rts.net.guest import Guest
from rts.net.match_settings import MatchSettings


def seat_of(peer, name):
    return next(seat for seat in peer.lobby.seats if seat.name == name)


def test_the_host_sets_the_match_up_and_a_guest_only_its_own_seat():
    network = Network("skirmish", name="hal")
    host = network.host
    host.choose(None, "players", "3")
    host.choose("red", "player", "hard")
    ann = network.join("ann", has_window=True)
    third = ann.seat
    ann.choose(third, "faction", "swarm")
    ann.choose(third, "team", "team 1")
    for seat, key, value in (("blue", "faction", "swarm"), (third, "player", "easy"), (None, "players", "2")):
        ann.choose(seat, key, value)
    ann.choose(third, "faction", "../evil.py:Run")
    ann.sit("blue")
    ann.set_ready(True)
    network.wait(0.2)
    assert not host.start_blocker and ann.seat == third and said(ann)[-1] == "That is not one of the choices."
    host.choose("blue", "team", "team 1")
    host.choose(None, "map", "generated")
    assert host.start_blocker == "Waiting for ann to be ready."
    host.start()
    network.wait(until=lambda: ann.game)
    seats = [(one.name, one.faction, one.team) for one in ann.game.world.scene.players]
    assert seats == [("blue", "union", "team 1"), ("red", "union", "red"), (third, "swarm", "team 1")]
    assert list(ann.game.world.commanders) == ["red"]
    host.say("hello")
    host.say("psst", to_allies=True)
    eve = network.join("eve")
    ann.say("again", to_allies=True)
    network.wait(0.2)
    assert {"hal: hello", "hal: psst"} <= set(said(ann)) and "ann: again" in said(host)
    assert "ann: again" not in said(eve)


@pytest.mark.parametrize("scene", ["skirmish", "lanes", "survival", "maze"])
def test_a_shipped_scene_is_played_by_two(scene):
    network = Network(scene, name="hal", speed=4.0, ticks=120)
    network.host.settings.make_room_for_two()
    ann = network.join("ann")
    network.host.start()
    network.wait(until=lambda: ann.game and ann.game.tick > 5)
    are_allies = ann.game.view(ann.seat).team == ann.game.view(network.host.seat).team
    assert are_allies == (scene in ("survival", "maze"))
    mover = units_of(ann)[units_of(ann).speed > 0][:1]
    start = mover.position[0]
    mover.move((start[0], start[1] - 3))
    network.wait(until=lambda: ann.is_closed)
    assert ann.game.digest() == network.host.game.digest() and not network.host.listener.desyncs
    assert abs(mover.position[0] - start).max() > 1


@pytest.mark.parametrize("scene", ["survival", "maze"])
def test_four_can_defend(scene):
    settings = MatchSettings(scene, 0, {})
    settings.choose(None, "players", settings.choices["players"].options[-1])
    game = settings.begin(settings.open_seats)
    assert len(settings.open_seats) == 4 and all(game.view(seat).workers for seat in settings.open_seats)


def test_a_removed_guest_cannot_join_again_and_the_others_can_still_come_back():
    network = Network(name="hal")
    ann, eve = network.join("ann"), network.join("eve")
    network.host.remove("eve")
    network.wait(until=lambda: eve.is_closed)
    assert "not the host's code" in network.join("eve").error
    assert network.join("bob", code=network.host.code).lobby
    network.host.start()
    network.wait(until=lambda: ann.game)
    network.ends["ann"].cut()
    network.wait(2)
    assert not ann.is_closed and not ann.stall_message and ann.game.tick > 20


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("behaviours = [", "mine.toml"),
        ('behaviours = ["dance"]', "unknown behaviour 'dance'"),
        ('extends = "normal"\nthink_every = "often"', "think_every"),
    ],
)
def test_a_bot_with_a_faulty_commander_leaves_before_the_start(text, fault, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    network = Network()
    network.join("ann")
    bot = Guest(network.connect, network.clock, CODE)
    bot.listener = Notes(bot)
    bot.listener.check_scripts = partial(check_commander, str(tmp_path / "mine.toml"))
    network.running.append(bot)
    network.wait(1)
    assert bot.is_closed and fault in bot.error and not network.host.game


def test_a_commander_is_not_refused_in_the_lobby_for_names_that_the_scene_defines():
    for name in shipped_commanders():
        check_commander(name, [])


def seat_a_bot(network, guest, commander):
    network.wait(until=lambda: guest.game)
    guest.listener.think = Bot(guest, commander).think


def test_a_bot_builds_up_through_a_slow_link_without_ordering_twice():
    network = Network("skirmish", speed=8.0, ticks=600)
    ann = network.join("ann", round_trip=0.1)
    seat_a_bot(network, ann, "hard")
    workers = len(ann.game.view("blue").workers)
    network.wait(until=lambda: ann.is_closed)
    me = network.host.game.view("blue")
    assert len(me.workers) > workers and me.units.having("building")[1:]
    assert not ann.listener.desyncs and not ann.listener.refusals


def test_a_bots_code_and_state_stay_on_its_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text('scripts = ["mine.py"]\nbehaviours = ["Secret"]\nthink_every = 0.5')
    (tmp_path / "mine.py").write_text(
        "from rts import Behaviour, saved\n"
        "class Secret(Behaviour):\n"
        "    thinks: int = saved(0)\n"
        "    def get_weight(self, me): return 1.0\n"
        "    def execute(self, me):\n"
        "        self.thinks += 1\n"
        "        if self.thinks == 3: me.units.move((5, 9))\n"
        "        if self.thinks == 9: raise ValueError('mine')\n"
    )
    network = Network(two_armies())
    ann, bob = network.start()
    seat_a_bot(network, ann, "mine.toml")
    with pytest.raises(ScriptError, match="mine"):
        network.wait(6)
    assert units_of(bob, "blue").center[1] == pytest.approx(9, abs=1) and not network.host.listener.desyncs
    assert not any("Secret" in packet or "mine" in packet for packet in network.ends["ann"].sent)
