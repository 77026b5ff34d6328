"""A child process that plays matches, watched from outside so that no bot can take the batch down with it.

It guards against accidents only: a bot's code has all the rights of the user who runs it.
"""

import json
import mmap
import os
import signal
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from pickle import PicklingError
from typing import Any

from rts.content import pickling
from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.objects import SceneSource, code_in, name_of, scene_name
from rts.content.to_json import plain
from rts.engine.constants import TICK_RATE
from rts.lab.batch import sweeper
from rts.lab.batch.jobs import BatchError, Bundle, Job, Result, forfeit
from rts.lab.child_process import ChildProcess

# The heartbeat is two integers in a shared file: the tick being played, and the player whose commander is thinking.
TICK = 0
THINKER = 1
NOBODY = -1
HEARTBEAT = "heartbeat"
STACK = "stack"
REPLAY = "match.replay"

LOADING_LIMIT = 300.0  # seconds; the first load also compiles
_ATTEMPTS = 4
_POLL = 0.1
_EXIT_SECONDS = 10.0  # for a child that has closed its pipe to finish exiting


def open_heartbeat(folder: Path) -> memoryview:
    with (folder / HEARTBEAT).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


class _LostError(Exception):
    """The child hung or died."""

    def __init__(self, what: str, hung: bool, tick: int, thinker: int) -> None:
        self.what = what
        self.hung = hung
        self.tick = tick
        self.thinker = thinker


class WorkerProcess:
    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="rts-"))
        (self._folder / HEARTBEAT).write_bytes(bytes(16))
        self._heartbeat = open_heartbeat(self._folder)
        self._is_closed = False
        self._start()

    def close(self) -> None:
        """It may be called from any thread. One that is waiting for an answer gets an error."""
        self._is_closed = True
        self._child.stop()
        # Windows cannot remove a file that is mapped. The map closes when the last view of it is dropped.
        self._heartbeat = memoryview(bytearray(self._heartbeat.nbytes)).cast("q")
        sweeper.remove(self._folder)

    def bundle(self, source: SceneSource, seed: int, overrides: Mapping[str, object]) -> Bundle:
        request = source, seed, overrides
        try:
            text = self._ask({"load": pickling.dumps(request, code_in(request))}, LOADING_LIMIT)
            if text is None:
                raise BatchError(self._loading_fault(request))
            return Bundle(text)
        except PicklingError as error:
            raise BatchError(str(error)) from None
        except _LostError as loss:
            raise BatchError(f"while loading {scene_name(source)} and its scripts, {loss.what}") from None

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

    def _loading_fault(self, request: object) -> str:
        """Say which class the child cannot unpickle, by sending it one at a time."""
        code = code_in(request)
        for name, value in [*((name_of(one), one) for one in code), ("a value", request)]:
            if fault := self._ask({"try": pickling.dumps(value, code)}, LOADING_LIMIT):
                return f"{name} cannot be loaded in another process: {fault}"
        return "a worker could not load the classes that it was sent"

    def _ask(self, request: dict[str, object], limit: float) -> Any:
        self._heartbeat[TICK] = self._heartbeat[THINKER] = NOBODY
        self._child.send(json.dumps(request, default=plain).encode())
        last_beat = self._heartbeat.tolist()
        still_for = 0.0
        while True:
            try:
                message = self._child.receive(_POLL)
                break
            except TimeoutError:  # Counting polls, and not the clock, means that a pause of the whole batch is no hang.
                beat = self._heartbeat.tolist()
                still_for = still_for + _POLL if beat == last_beat else 0.0
                last_beat = beat
                if still_for >= (LOADING_LIMIT if beat[TICK] == NOBODY else limit):
                    raise self._give_up(f"it hung for {still_for:.0f} s", hung=True) from None
            except EOFError:
                status = self._child.stop(_EXIT_SECONDS)
                raise self._give_up(f"its process ended with status {status}", hung=False) from None
        reply = json.loads(message)
        if "problems" in reply:
            raise ContentError(Diagnostic(*problem) for problem in reply["problems"])
        return reply["value"]

    def _give_up(self, what: str, hung: bool) -> Exception:
        if self._is_closed:
            return BatchError("the batch was stopped")
        if hung and hasattr(signal, "SIGUSR1"):
            self._child.send_signal(signal.SIGUSR1)  # it writes its stack
            time.sleep(2 * _POLL)
        self._child.stop()
        tick, thinker = self._heartbeat.tolist()
        stack = (self._folder / STACK).read_text(errors="replace")
        self._start()
        return _LostError(f"{what}{f' at tick {tick}' if tick >= 0 else ''}\n{stack}".rstrip(), hung, tick, thinker)

    def _start(self) -> None:
        (self._folder / STACK).write_text("")
        environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | dict(os.environ)
        environment["PYTHONIOENCODING"] = "utf-8:backslashreplace"  # so that no bot loses for what it prints
        self._child = ChildProcess("rts.lab.batch.worker_main", [str(self._folder)], environment)
