"""A child process that plays matches, watched from outside so that no bot can take the batch down with it.

It guards against accidents only: a bot's code has all the rights of the user who runs it.
"""

import json
import mmap
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.to_json import plain
from rts.engine.constants import TICK_RATE
from rts.lab.batch import sweeper
from rts.lab.batch.jobs import BatchError, Bundle, Job, Result, forfeit

TICK, THINKER = 0, 1  # the places in the beacon
NOBODY = -1
BEACON, STACK, REPLAY = "beacon", "stack", "match.replay"

LOADING_LIMIT = 300.0  # seconds; the first load also compiles
_ATTEMPTS = 4
_POLL = 0.1


def open_beacon(folder: Path) -> memoryview:
    with (folder / BEACON).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


class _LostError(Exception):
    """The child hung or died."""

    def __init__(self, what: str, hung: bool, tick: int, thinker: int) -> None:
        self.what, self.hung, self.tick, self.thinker = what, hung, tick, thinker


class WorkerProcess:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="rts-"))
        (self._folder / BEACON).write_bytes(bytes(16))
        self._beacon = open_beacon(self._folder)
        self._is_closed = False
        self._start()

    def close(self) -> None:
        """Any thread may call this. One that is waiting for an answer gets an error."""
        self._is_closed = True
        self._stop()
        # Windows cannot remove a file that is mapped. The map closes when the last view of it is dropped.
        self._beacon = memoryview(bytearray(self._beacon.nbytes)).cast("q")
        sweeper.remove(self._folder)

    def bundle(self, source: str, seed: int, overrides: Mapping[str, Any]) -> Bundle:
        try:
            return Bundle(self._ask({"source": source, "seed": seed, "overrides": overrides}, LOADING_LIMIT))
        except _LostError as loss:
            raise BatchError(f"while loading {source} and its scripts, {loss.what}") from None

    def play(self, job: Job) -> tuple[Result, bytes | None]:
        """The result, and the replay if one was asked for.

        A match whose process dies is played again. A commander is blamed only if it was thinking both times, and on the
        same tick or three times in all, because anything can kill a process at any moment.
        """
        request = {name: getattr(job, name) for name in ("seed", "contenders", "seconds", "think_limit", "records")}
        losses: list[_LostError] = []
        while True:
            (self._folder / REPLAY).unlink(missing_ok=True)
            try:
                result = Result(**self._ask({**request, "bundle": job.bundle.text}, job.think_limit))
                break
            except _LostError as loss:
                alike = [earlier.tick for earlier in losses if earlier.thinker == loss.thinker != NOBODY]
                losses.append(loss)
                if loss.hung or loss.tick in alike or len(alike) >= 2 or len(losses) == _ATTEMPTS:
                    is_blamed = loss.thinker != NOBODY and (loss.hung or bool(alike))
                    team = list(job.bundle.players.values())[loss.thinker]["keys"]["team"] if is_blamed else ""
                    result = forfeit(job, {team: loss.what}, max(loss.tick, 0) / TICK_RATE)
                    break
        replay = self._folder / REPLAY
        return result, replay.read_bytes() if replay.exists() else None

    def _ask(self, request: dict[str, Any], limit: float) -> Any:
        self._beacon[TICK] = self._beacon[THINKER] = NOBODY
        assert self._child.stdin
        with suppress(OSError, ValueError):  # if it has died, waiting for the answer shows that
            print(json.dumps(request, default=plain), file=self._child.stdin, flush=True)
        seen, still_for = self._beacon.tolist(), 0.0
        while True:
            try:
                line = self._answers.get(timeout=_POLL)
                break
            except queue.Empty:  # Counting polls, and not the clock, means that a pause of the whole batch is no hang.
                now = self._beacon.tolist()
                seen, still_for = now, still_for + _POLL if now == seen else 0.0
                if still_for >= (LOADING_LIMIT if now[TICK] == NOBODY else limit):
                    raise self._give_up(f"it hung for {still_for:.0f} s", hung=True) from None
        if not line:
            raise self._give_up(f"its process ended with status {self._child.wait()}", hung=False)
        reply = json.loads(line)
        if "problems" in reply:
            raise ContentError(Diagnostic(*problem) for problem in reply["problems"])
        return reply["value"]

    def _give_up(self, what: str, hung: bool) -> Exception:
        if self._is_closed:
            return BatchError("the batch was stopped")
        if hung and hasattr(signal, "SIGUSR1"):
            self._child.send_signal(signal.SIGUSR1)  # it writes its stack
            time.sleep(2 * _POLL)
        self._stop()
        tick, thinker = self._beacon.tolist()
        stack = (self._folder / STACK).read_text(errors="replace")
        self._start()
        return _LostError(f"{what}{f' at tick {tick}' if tick >= 0 else ''}\n{stack}".rstrip(), hung, tick, thinker)

    def _start(self) -> None:
        (self._folder / STACK).write_text("")
        environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | dict(os.environ)
        environment["PYTHONIOENCODING"] = "utf-8:backslashreplace"  # so that no bot loses for what it prints
        environment["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
        command = [sys.executable, "-P", "-m", "rts.lab.batch.worker_main", str(self._folder)]
        self._child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self._answers: queue.Queue[str] = queue.Queue()
        threading.Thread(target=_relay, args=(self._child.stdout, self._answers), daemon=True).start()

    def _stop(self) -> None:
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()


def _relay(lines: IO[str], answers: "queue.Queue[str]") -> None:
    with lines:
        for line in lines:
            answers.put(line if line.endswith("\n") else "")
    answers.put("")
