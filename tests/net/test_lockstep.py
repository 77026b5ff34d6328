"""Playing together: delay, pace, dropped links, repairs, and what everyone keeps."""

import math

import numpy as np
import pytest
from net.memory_network import FRAME, Network, said, units_of

import rts
from rts.match.replay.replay import Replay
from rts.net import latency, limits

TICK = 0.05


def seconds_to_act(network, guest, goal):
    units_of(guest).move(goal)
    return network.wait(until=lambda: not guest.pending)


def test_an_order_is_answered_at_once_and_then_acts_everywhere_in_the_same_tick():
    network = Network()
    ann, bob = network.start(round_trip=0.15)
    before = ann.game.digest()
    assert not ann.game.view("blue").train("ranger")
    units_of(ann).move((5, 15))
    assert ann.game.digest() == before and len(ann.pending) == 1
    network.wait(5)
    assert len(network.settle()) == 1
    assert np.allclose(units_of(bob, "blue").center, (5, 15), atol=1)


def test_an_order_takes_the_round_trip_and_at_most_two_ticks_more_and_the_delay_is_steady():
    network = Network(name="hal")
    ann = network.join("ann", round_trip=0.15, jitter=0.02, has_window=True)
    network.wait(3)
    network.host.start()
    network.wait(1)
    round_trip = 0.15 + 2 * FRAME  # each end reads its packets once a frame
    delays = set()
    for step in range(12):
        network.wait(FRAME * step)
        assert seconds_to_act(network, ann, (30, 10 + step)) <= round_trip + 2 * TICK + 1e-6
        assert seconds_to_act(network, network.host, (10, 10 + step)) >= 0.15  # the host has no advantage
        delays.add(ann.status.delay)
    assert len(delays) == 1


def test_however_fast_the_match_runs_an_order_is_only_seconds_of_it_late():
    network = Network(speed=1000.0)
    ann, _ = network.start(round_trip=0.05)
    network.wait(0.3)
    given = ann.game.tick
    units_of(ann).move((5, 15))
    taken = []
    ann.listener.think = lambda: ann.pending or taken.append(ann.game.tick)
    network.wait(until=lambda: taken)
    assert (taken[0] - given) * TICK < 4


def test_the_delay_follows_the_worst_round_trip_a_tick_at_a_time():
    delay = latency.InputDelay()
    seen = []
    for second in range(40):
        delay.adapt(0.3 if second < 20 else 0.01, 1.0, second)
        seen.append(delay.ticks)
    assert max(seen) == math.ceil(0.3 / TICK - 1e-9) and seen[-1] == 1
    assert np.abs(np.diff(seen)).max() == 1 and not (np.diff(seen)[1:] * np.diff(seen)[:-1]).any()


def test_pause_and_speed_are_shared_but_a_spectator_has_no_say():
    network = Network()
    ann, bob = network.start()
    eve = network.join("eve")
    eve.pause(True)
    ann.set_speed(4.0)
    network.wait(0.2)
    start = bob.game.tick
    network.wait(1)
    assert bob.game.tick - start == pytest.approx(80, abs=2)
    ann.pause(True)
    network.wait(0.2)
    start = bob.game.tick
    network.wait(1)
    assert (bob.game.tick, eve.stall_message) == (start, "Paused by ann")
    bob.pause(False)
    network.wait(until=lambda: bob.game.tick > start)


def test_whoever_holds_the_match_up_is_named_then_left_behind_and_can_come_back():
    network = Network()
    ann, bob = network.start()
    network.running.remove(bob)
    assert network.wait(until=lambda: ann.stall_message == "Waiting for bob") < 2
    stuck = ann.game.tick
    assert network.wait(12, until=lambda: ann.game.tick > stuck + 5) > limits.STALL_BUDGET - 1
    network.wait(until=lambda: "red" in ann.game.world.commanders)
    assert not ann.stall_message
    network.running.append(bob)
    network.wait(until=lambda: ann.game.world.humans == ["blue", "red"])
    assert len(network.settle()) == 1


def test_a_host_that_stands_still_is_named():
    network = Network()
    ann, _ = network.start()
    network.running.remove(network.host)
    network.wait(2, until=lambda: ann.stall_message == "Waiting for host")


@pytest.mark.parametrize("frames", [1, 4, 7])
def test_a_cut_loses_no_order_and_repeats_none(frames):
    network = Network()
    ann, _ = network.start(round_trip=0.15)
    for x in (10, 15, 20):
        units_of(ann)[:1].move((x, 5), queue=True)
    network.wait(frames * FRAME)
    network.ends["ann"].cut()
    network.wait(1.2)
    world = network.host.game.world
    assert world.units.order_queued.sum() == 2 and not ann.pending and not world.commanders
    assert len(network.settle()) == 1


def test_a_stand_in_plays_a_dropped_seat_until_a_new_process_takes_it_back(tmp_path):
    network = Network(ticks=240)
    ann, bob = network.start()
    ann.listener.record(tmp_path / "ann.replay")
    network.running.remove(bob)
    network.ends["bob"].cut()
    network.wait(until=lambda: "red" in ann.game.world.commanders)
    assert network.join("thief", seat="blue").error == "ann is in the seat blue."
    again = network.join("bob", seat="red")
    network.wait(1, until=lambda: again.game and "red" in again.game.world.humans)
    units_of(again).move((35, 25))
    network.wait(12, until=lambda: network.host.is_closed)
    assert np.allclose(units_of(ann, "red").center, (35, 25), atol=1)
    assert ann.game.digest() == again.game.digest() == network.host.game.digest()
    assert Replay(tmp_path / "ann.replay").verify()


def test_a_player_whose_link_only_seems_open_gets_the_seat_back_by_name():
    network = Network()
    _, bob = network.start()
    network.running.remove(bob)
    network.wait(2.5)
    again = network.join("bob")
    assert (again.name, again.seat) == ("bob", "red")


def test_a_cut_turns_no_spectator_into_a_player_and_no_player_into_another():
    network = Network()
    ann, bob = network.start()
    eve = network.join("eve")
    network.wait(until=lambda: eve.game)
    for guest in ann, bob:
        network.running.remove(guest)
        network.ends[guest.name].cut()
    network.ends["eve"].cut()
    network.wait(1)
    assert eve.seat is None and not eve.stall_message
    network.join("carl", seat="red")
    network.running.append(bob)
    network.wait(until=lambda: bob.is_closed)
    assert bob.error == "carl is in the seat red."


def test_a_late_spectator_catches_up_holds_nobody_up_and_gets_the_whole_replay(tmp_path):
    network = Network(ticks=160)
    ann, _ = network.start()
    network.host.listener.record(tmp_path / "host.replay")
    network.wait(2)
    eve = network.join("eve", round_trip=0.3)
    network.wait(until=lambda: eve.game)
    eve.listener.record(tmp_path / "eve.replay")
    assert eve.seat is None and not units_of(eve, "blue").cancel()
    network.running.remove(eve)
    network.wait(7, until=lambda: ann.is_finished)
    network.running.append(eve)
    network.wait(until=lambda: eve.is_closed)
    assert eve.game.digest() == ann.game.digest() and not eve.error
    assert (tmp_path / "eve.replay").read_bytes() == (tmp_path / "host.replay").read_bytes()


@pytest.mark.parametrize("has_last_turn", [False, True])
def test_a_cut_at_the_very_end_loses_neither_the_result_nor_the_replay(has_last_turn, tmp_path):
    network = Network(ticks=40)
    host = network.host
    ann, bob = network.start(round_trip=0.15)
    host.listener.record(tmp_path / "host.replay")
    bob.listener.record(tmp_path / "bob.replay")
    network.wait(until=lambda: host.is_finished)
    if has_last_turn:
        network.ends["bob"].lose_bytes()
        network.wait(until=lambda: bob.is_finished)
    network.ends["bob"].cut()
    network.is_down = True
    network.wait(1)
    network.is_down = False
    network.wait(6, until=lambda: ann.is_closed and bob.is_closed and host.is_closed)
    assert not bob.error and bob.game.digest() == host.game.digest()
    assert (tmp_path / "bob.replay").read_bytes() == (tmp_path / "host.replay").read_bytes()


@pytest.mark.parametrize("when", [1.0, 3.9], ids=["in play", "in the last ticks"])
def test_a_desync_is_found_in_two_seconds_repaired_and_reported_with_its_tick_unit_and_field(when):
    network = Network(ticks=80)
    ann, bob = network.start(round_trip=0.15)
    network.wait(until=lambda: bob.game.time >= when)
    tick = bob.game.tick
    bob.game.world.units.kills[4] += 7
    assert network.wait(until=lambda: network.host.listener.desyncs) < 2
    network.wait(until=lambda: network.host.is_closed)
    assert ann.game.digest() == bob.game.digest() and not ann.listener.desyncs
    [report] = network.host.listener.desyncs
    assert bob.listener.desyncs == [report]
    assert f"bob was out of step. It showed at tick {20 * math.ceil(tick / 20)}. At tick " in report
    assert "units.kills of unit 4 (red's rifle) is 7 here, and 0 on the host" in report


def test_a_desync_in_a_commanders_own_state_is_found_too():
    network = Network(overrides={"players.red.commander": "normal"})
    ann = network.join("ann")
    network.wait(until=lambda: ann.game and ann.game.tick == 20)  # just before a digest, so that no think puts it right
    ann.game.world.commanders["red"].state.has_started = False
    assert network.wait(until=lambda: ann.listener.desyncs) < 2
    assert len(network.settle()) == 1


def test_a_guest_far_behind_is_repaired_from_the_present_state():
    network = Network()
    network.start()
    eve = network.join("eve")
    network.wait(until=lambda: eve.game)
    network.running.remove(eve)
    eve.game.world.players.credits[0] += 1
    network.wait(10)
    network.running.append(eve)
    network.wait(until=lambda: eve.listener.desyncs)
    assert "players.credits" in eve.listener.desyncs[0] and len(network.settle()) == 1


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_when_the_host_goes_a_guest_can_host_its_own_save(says_goodbye, tmp_path):
    network = Network()
    ann, bob = network.start()
    units_of(bob).move((20, 35))
    network.wait(1)
    if not says_goodbye:
        for end in network.ends.values():
            end.cut()
    network.host.leave()
    network.wait(until=lambda: ann.is_closed and bob.is_closed)
    assert ann.error == ("The host has left." if says_goodbye else "The host has gone.")
    ann.game.save(tmp_path / "a.save")
    alone = rts.load(tmp_path / "a.save")
    alone.run(ticks=30)
    again = Network(str(tmp_path / "a.save"), ticks=30)
    _, bob = again.start()
    again.wait(until=lambda: bob.is_closed)
    assert bob.game.digest() == alone.digest()


def test_a_guest_outlasts_twenty_seconds_without_a_network():
    network = Network(speed=0.25)
    ann, _ = network.start()
    network.is_down = True
    network.ends["ann"].cut()
    network.wait(20)
    assert "connection is lost" in ann.stall_message
    network.is_down = False
    network.wait(until=lambda: "blue is played by its player from now on" in said(ann))


def test_an_order_whose_units_or_target_have_gone_does_what_it_still_can():
    network = Network(name="hal")
    ann = network.join("ann", round_trip=0.4)
    network.wait(2)
    network.host.start()
    network.wait(until=lambda: ann.game and ann.game.tick)
    network.settle()
    units_of(ann).move(np.array([(30.0, 20.0), (32.0, 20.0), (34.0, 20.0)]))
    units_of(ann)[:1].stop()
    for peer in network.running:
        peer.game.units.owned_by("red")[:1].kill()
    network.wait(7)
    assert np.allclose(units_of(ann).position, [(32, 20), (34, 20)], atol=0.6)
    assert ann.listener.refusals == ["Those units are gone"]
