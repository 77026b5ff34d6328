"""Network play: the delay of an order, the bytes that a player sends, a large battle, and coming back after a crash.

Run `python benchmarks/network.py`, which takes about two minutes of real time. The host is `rts host` in another
process, and every connection goes through the tests' proxy, on loopback.
"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rts.engine.constants import TICK_RATE
from rts.net.guest import Guest
from rts.net.websocket import Address, Client

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from net.processes import CODE, Processes
from net.proxy import LOOPBACK, Proxy

FRAME = 1 / 60
ORDERS_A_SECOND = 5  # 300 a minute, as a very quick person gives
SETTLING = 5.0  # seconds before measuring, in which the delay finds its level
SECONDS = 15.0
CASES = [(100, 20, 0.0), (100, 20, 0.05), (100, 20, 0.15), (2000, 200, 0.15), (2000, 1000, 0.15)]
"""The units in the battle, those in each order, and the round trip."""

# Nobody dies, so that the battle keeps its size.
BATTLE = """
map.size = [120, 100]
players.blue.commander = "human"
players.red = {{}}
prefabs.veteran = {{ extends = "ranger", health.max = 1e6 }}
units = [
    {{ prefab = "veteran", player = "blue", count = {count}, at = [46, 50], attack_move = [74, 50] }},
    {{ prefab = "veteran", player = "red", count = {count}, at = [74, 50], attack_move = [46, 50] }},
]
"""


@dataclass
class Measured:
    delays: list[float] = field(default_factory=list)
    """Seconds from giving each order until this player's match has carried it out."""
    speed: float = 0.0
    sent: float = 0.0
    """Kilobytes a second."""
    received: float = 0.0
    core: float = 0.0
    """The share of one that this process used."""


@contextmanager
def playing(units: int, round_trip: float) -> Iterator[tuple[Guest, Proxy]]:
    """A guest that paces itself as a window's does, in a battle that has begun."""
    with Processes() as processes:
        scene = Path(processes.enter_context(tempfile.TemporaryDirectory()), "battle.toml")
        scene.write_text(BATTLE.format(count=units // 2), encoding="utf-8")
        _, port = processes.host(scene)
        proxy = processes.enter_context(closing(Proxy(port, round_trip, jitter=round_trip / 10)))
        client = processes.enter_context(closing(Client(Address(LOOPBACK, proxy.port))))
        guest = Guest(client.connect, time.monotonic, CODE, has_window=True)
        while not (guest.game and guest.game.time >= SETTLING):
            assert not guest.is_closed, guest.error
            if guest.me and not guest.me.is_ready:
                guest.set_ready(True)
            time.sleep(FRAME)
            guest.update()
        yield guest, proxy
        guest.leave()


def play(units: int, selected: int, round_trip: float) -> Measured:
    """Each order is for another random choice of units, which is the worst case for compression."""
    measured = Measured()
    chance = random.Random(0)
    with playing(units, round_trip) as (guest, proxy):
        given_at: list[float] = []
        began, processor, game_time, passed = time.monotonic(), time.process_time(), guest.game.time, dict(proxy.bytes)
        next_frame = began
        while (now := time.monotonic()) < began + SECONDS:
            if chance.random() < ORDERS_A_SECOND * FRAME:
                army = guest.game.view("blue").units
                given_at.append(now)
                army[np.sort(chance.sample(range(len(army)), selected))].attack_move((74, chance.uniform(40, 60)))
            guest.update()
            while len(given_at) > len(guest.pending):
                measured.delays.append(time.monotonic() - given_at.pop(0))
            next_frame += FRAME
            time.sleep(max(next_frame - time.monotonic(), 0))
        measured.speed = (guest.game.time - game_time) / SECONDS
        measured.core = (time.process_time() - processor) / SECONDS
        measured.sent, measured.received = ((proxy.bytes[way] - passed[way]) / SECONDS / 1000 for way in ("up", "down"))
        assert len(guest.game.units) == units
    return measured


def seconds_to_come_back() -> float:
    """From starting `rts join` again, after a SIGKILL, until the host has given it its seat."""
    with Processes() as processes:
        host, port = processes.host("skirmish")
        proxy = processes.enter_context(closing(Proxy(port, round_trip=0.15, jitter=0.015)))
        guest = processes.join(proxy.port, "blue", "--commander", "hard")
        host.wait_for("blue has joined")
        time.sleep(SETTLING)
        guest.kill()
        host.wait_for("blue is played by a stand-in")
        began = time.monotonic()
        processes.join(proxy.port, "blue", "--commander", "hard")
        host.wait_for("blue is played by its player")
        return time.monotonic() - began


def main() -> None:
    print("| units | in an order | round trip, ms | order's delay, ms: median, 95% | round trip and two ticks ", end="")
    print("| sent, kB/s | received, kB/s | speed | share of a core |\n" + "| --- " * 9 + "|")
    for units, selected, round_trip in CASES:
        measured = play(units, selected, round_trip)
        median, slow = 1000 * np.percentile(measured.delays, [50, 95])
        cells = (
            f"{units:,} | {selected} | {1000 * round_trip:.0f} | {median:.0f}, {slow:.0f}",
            f"{1000 * (round_trip + 2 / TICK_RATE):.0f} | {measured.sent:.1f} | {measured.received:.1f}",
            f"{measured.speed:.2f}x | {measured.core:.0%}",
        )
        print(f"| {' | '.join(cells)} |", flush=True)
    seconds = statistics.median(seconds_to_come_back() for _ in range(3))
    print(f"\nA guest that was killed plays again {seconds:.1f} s after it is restarted, as the median of three.")


if __name__ == "__main__":
    main()
