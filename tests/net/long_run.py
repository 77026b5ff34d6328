"""Eight bots, each in its own process, play ten game minutes through proxies that delay and cut their connections.

One is killed and started again, and one has been altered. All must end on the host's digest, with the whole replay.
It takes minutes, so `.ci/run` runs it and pytest does not: `PYTHONPATH=tests python tests/net/long_run.py`.
"""

import random
import time
from contextlib import closing
from pathlib import Path

from net.processes import Processes
from net.proxy import Proxy

import rts

SEATS = ("blue", "red", "green", "yellow", "purple", "orange", "teal", "pink")
SECONDS = 600
SPEED = 8
CUT_EVERY = 6.0  # real seconds

ALTERED = """
from rts.net.peer import Peer

play = Peer._play

def play_and_cheat(self, turn):
    play(self, turn)
    if turn.tick % 1000 == 505:
        self.game.world.units.kills[0] += 7

Peer._play = play_and_cheat
"""


def main():
    seats = [f"--set=players.{seat}.commander=human" for seat in SEATS]
    with Processes() as processes:
        options = "--set=map.file=strongholds", "--seconds", SECONDS, "--speed", SPEED
        host, port = processes.host("skirmish", *options, *seats)
        proxies = [
            processes.enter_context(closing(Proxy(port, round_trip=0.15, jitter=0.05, seed=seed)))
            for seed in range(len(SEATS))
        ]

        def join(index, prelude=""):
            return processes.join(proxies[index].port, SEATS[index], "--commander", "normal", prelude=prelude)

        guests = [join(index, ALTERED if index == 1 else "") for index in range(len(SEATS))]
        report = host.wait_for("red was out of step")
        assert "units.kills of unit" in report, report

        since = len(host.lines)
        guests[0].kill()
        host.wait_for("blue is played by a stand-in", since)
        guests[0] = join(0)
        host.wait_for("blue is played by its player", since)

        chance = random.Random(0)
        cuts = 0
        while all(guest.is_running for guest in guests):
            chance.choice(proxies).cut()
            cuts += 1
            time.sleep(CUT_EVERY)

        reports = [process.report() for process in (host, *guests)]
        assert {(report["seconds"], report["digest"]) for report in reports} == {(SECONDS, reports[0]["digest"])}
        assert all(line.startswith("red ") for line in host.lines if "out of step" in line), "".join(host.lines)
        for process in host, *guests:
            [replay] = [rts.Replay(path) for path in Path(process.folder).rglob("*.replay")]
            assert (replay.first_tick, replay.seconds, list(replay.gaps)) == (0, SECONDS, []), process.lines
        assert list(Path(guests[1].folder).rglob("desyncs/*.txt"))
        print(f"The host and {len(guests)} guests end on {reports[0]['digest']}, after {cuts} cuts. The first repair:")
        print(report)


if __name__ == "__main__":
    main()
