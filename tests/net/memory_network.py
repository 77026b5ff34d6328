"""A network in memory, with a clock of its own, so that tests of the lockstep core depend on no real time."""

import random
from collections import deque

from worlds import write_scene

from rts.net import messages
from rts.net.guest import Guest
from rts.net.host import Host
from rts.net.match_settings import MatchSettings
from rts.net.peer import Listener

CODE = "sesame"
FRAME = 0.025  # seconds

ARMIES = """
[players.blue]
commander = "human"
stand_in = { behaviours = ["strike"] }
[players.red]
commander = "human"
stand_in = { behaviours = ["strike"] }
[[units]]
prefab = "rifle"
player = "blue"
count = 3
at = [5, 5]
[[units]]
prefab = "rifle"
player = "red"
count = 3
at = [35, 35]
"""


def two_armies(**more):
    return str(write_scene(ARMIES, **more))


class End:
    """One end of a link."""

    def __init__(self, network, address, one_way):
        self._network = network
        self.address = address
        self.one_way = one_way
        self.error = None
        self.other = None
        self.sent = []
        self.is_swallowing = False
        self._coming = deque()
        self._is_shut = False

    @property
    def is_closed(self):
        return self._is_shut or (self._has_come() and self._coming[0][1] is None)

    def send(self, packet):
        if not (self._is_shut or self.is_swallowing):
            self.sent.append(packet)
            self.other._coming.append((self._network.now + self.one_way(), packet))

    def receive(self):
        return self._coming.popleft()[1] if self._has_come() and not self.is_closed else None

    def close(self):
        self.send(None)
        self._is_shut = True

    def cut(self):
        """Both ends learn of it at once, and what was on its way is lost."""
        self._is_shut = self.other._is_shut = True

    def lose_bytes(self):
        """A state or a replay that is on its way never comes, as if it were too large to beat a cut."""
        self._coming = deque(entry for entry in self._coming if not isinstance(entry[1], bytes))

    def _has_come(self):
        return bool(self._coming) and self._coming[0][0] <= self._network.now


class Notes(Listener):
    def __init__(self, peer):
        self.peer = peer
        self.refusals = []
        self.desyncs = []
        self.replay = None

    def refused(self, reason):
        self.refusals.append(reason)

    def desync(self, report):
        self.desyncs.append(report)

    def finish_replay(self):
        if self.peer.game.recorder:
            self.peer.game.recorder.close()
        return self.replay

    def record(self, path):
        self.replay = path
        self.peer.game.record(path)


class Network:
    """A host, and whoever joins it. Only the peers in `running` are updated."""

    def __init__(self, source=None, overrides=None, scripts=(), **host):
        self.now = 0.0
        self.is_down = False
        self._arrivals = deque()
        self._random = random.Random(0)
        settings = MatchSettings(source or two_armies(), 0, overrides or {}, scripts=scripts)
        self.host = Host(settings, CODE, self._accept, self.clock, **host)
        self.host.listener = Notes(self.host)
        self.running = [self.host]
        self.ends = {}

    def clock(self):
        return self.now

    def connect(self, round_trip=0.0, jitter=0.0, address="here"):
        def one_way():
            return (round_trip + self._random.uniform(-jitter, jitter)) / 2

        near, far = End(self, "host", one_way), End(self, address, one_way)
        near.other, far.other = far, near
        if self.is_down or self.host.is_closed:
            near.error = TimeoutError() if self.is_down else ConnectionRefusedError()
            near.cut()
        else:
            self._arrivals.append(far)
        return near

    def join(self, name="", code=CODE, round_trip=0.0, jitter=0.0, **more):
        def open_link():
            self.ends[name] = self.connect(round_trip, jitter)
            return self.ends[name]

        guest = Guest(open_link, self.clock, code, name=name, **more)
        guest.listener = Notes(guest)
        self.running.append(guest)
        self.wait(until=lambda: guest.lobby or guest.is_closed)
        return guest

    def join_by_hand(self, **hello):
        """A link that has said hello, for a test to send what it likes."""
        end = self.connect()
        end.send(messages.encode(messages.Hello(**{"version": messages.version(), "code": CODE} | hello)))
        return end

    def start(self, **more):
        """Ann and Bob, in a match that has begun."""
        guests = self.join("ann", **more), self.join("bob", **more)
        self.wait(until=lambda: all(guest.game and guest.game.tick for guest in guests))
        return guests

    def wait(self, seconds=5.0, until=None):
        """Let time pass. With `until`, that has to come true in time, and the seconds that it took are returned."""
        start = self.now
        for _ in range(round(seconds / FRAME)):
            if until and until():
                break
            self.now += FRAME
            for peer in list(self.running):
                peer.update()
        assert not until or until(), f"not done after {seconds} s; the chat is {said(self.host)}"
        return self.now - start

    def settle(self):
        """Pause until all have played the same ticks, and return the set of their digests."""
        playing = [peer for peer in self.running if peer.game and not peer.is_closed]
        self.host.pause(True)
        self.wait(until=lambda: len({peer.game.tick for peer in playing}) == 1)
        self.host.pause(False)
        return {peer.game.digest() for peer in playing}

    def _accept(self):
        return self._arrivals.popleft() if self._arrivals else None


def said(peer):
    return [f"{line.name}: {line.text}" if line.name else line.text for _, line in peer.chat]


def units_of(peer, seat=None):
    return peer.game.view(seat or peer.seat).units
