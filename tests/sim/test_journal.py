"""A fight's events are made into records only when they are read, and that changes nothing."""

import numpy as np
import pytest
from worlds import match

import rts
from rts.sim.core import public_handles


def duel():
    game = match()
    blue, red = (game.spawn("rifle", at=(x, 20), player=player) for x, player in ((18, "blue"), (22, "red")))
    red.damage(75)
    return game, blue.handle.tolist(), red.handle.tolist()


def test_events_that_are_kept_unread_still_tell_of_their_own_tick():
    game, blue, red = duel()
    kept = []
    for _ in range(25):
        game.step()
        kept.append(game.events)
    told = [(event.tick, event.kind, event.handle.tolist()) for events in kept[1:] for event in events]
    both = blue + red
    assert told == [
        *((10, "shot", both), (10, "damaged", both[::-1])),
        *((20, "shot", both), (20, "damaged", both[::-1]), (20, "died", red)),
    ]
    death = next(kept[20].of_kind("died"))
    assert (death.source.tolist(), death.source_owner.tolist(), death.position.tolist()) == (blue, ["blue"], [[22, 20]])


def test_reading_events_does_not_change_the_digest_and_a_fork_has_them_too():
    (read, _, red), (unread, _, _) = duel(), duel()
    for _ in range(21):
        read.step(), unread.step()
        list(read.events)
    twin = unread.fork()
    assert read.digest() == unread.digest() == twin.digest()
    assert [event.handle.tolist() for event in twin.events.of_kind("died")] == [red]


@pytest.mark.parametrize("read_at", [(), (10,), range(25)])
def test_a_replay_has_the_same_events_whichever_were_read_while_it_was_recorded(tmp_path, read_at):
    (game, _, _), (twin, _, _), live = duel(), duel(), []
    game.step(), twin.step()
    with game.record(tmp_path / "duel.replay"):
        game.systems = [*game.systems, ("reader", lambda world: world.tick in read_at and list(world.events))]
        for _ in range(24):
            game.step(), twin.step()
            live += [public_handles.in_event(twin.world, record) for record in twin.world.past_events]
    recorded = rts.Replay(tmp_path / "duel.replay").events(1, 25)
    assert len(live) == 5
    np.testing.assert_equal(recorded, live)
