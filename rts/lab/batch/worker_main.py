"""The child process that loads scenes and plays matches for a `WorkerProcess`. Users' code runs only here.

Its requests and replies are JSON, with users' classes pickled inside. While it plays it keeps a heartbeat up to date in
a shared file, so that if it hangs or dies its parent can tell whose code was running.
"""

import faulthandler
import hashlib
import json
import math
import os
import queue
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from rts.api.errors import ScriptError
from rts.content import pickling
from rts.content.diagnostics import ContentError
from rts.engine.constants import TICK_RATE
from rts.lab.batch import bundling, sweeper
from rts.lab.batch.inputs import Inputs
from rts.lab.batch.jobs import Bundle, Job, Result, forfeit
from rts.lab.batch.worker_process import NOBODY, REPLAY, STACK, THINKER, TICK, open_heartbeat
from rts.lab.child_process import open_pipes, read_messages, write_message
from rts.match.game import Game
from rts.sim.core.world import World

# An alarm ends the process even from inside C code, so a hung bot cannot outlive a parent that was killed.
_set_watchdog = getattr(signal, "alarm", lambda seconds: 0)


class Referee:
    """Plays one match, timing each commander and noting whose fault each error is."""

    def __init__(self, game: Game, heartbeat: memoryview) -> None:
        self._game = game
        self._heartbeat = heartbeat
        seats = game.world.scene.players
        self.thinking = dict.fromkeys((seat.team for seat in seats if seat.commander), 0.0)
        self._watchdog = 0
        self.faults: dict[str, str] = {}
        self._counters = game.world.mission.counters  # as they were when the latest tick began
        self._wave_counters: list[dict[str, float | str]] = []
        game.systems = [("heartbeat", self._beat), *game.systems]
        for name, commander in game.world.commanders.items():
            commander.supervisor = partial(self._supervise, game.players.index(name), game.view(name).team)

    def play(self, job: Job) -> Result:
        game = self._game
        self._watchdog = math.ceil(2 * job.think_limit) + 5
        opening = _visible_state(game)
        try:
            game.run(job.seconds)
            digest = game.digest()
        except ScriptError as error:
            team = "" if error.player is None else game.view(error.player).team
            return forfeit(job, self.faults or {team: _with_traceback(error)}, game.time, thinking=self.thinking)
        finally:
            _set_watchdog(0)
        self._note_waves(game.world)
        wave_counters = [*self._wave_counters, game.counters][: game.waves.number]
        return Result(
            game.winner,
            game.outcome or "time-out",
            game.time,
            digest,
            self.thinking,
            waves_survived=game.waves.survived,
            lives_lost=game.waves.lives_lost,
            counters=game.counters,
            wave_counters=wave_counters if any(wave_counters) else [],
            course=hashlib.sha256(opening + _visible_state(game)).hexdigest()[:16],
        )

    def _note_waves(self, world: World) -> None:
        """A wave's counters are final once the next has begun."""
        while len(self._wave_counters) + 1 < world.waves.wave:
            self._wave_counters.append({name: counter["value"] for name, counter in self._counters.items()})
        self._counters = world.mission.counters

    def _beat(self, world: World) -> None:
        self._note_waves(world)
        self._heartbeat[TICK] = world.tick
        if world.tick % TICK_RATE == 0:
            _set_watchdog(self._watchdog)

    def _supervise(self, player: int, team: str, decide: Callable[[], None]) -> None:
        """Time one round of a commander's decisions, and blame it for any error or hang meanwhile."""
        errors = self._game.world.errors
        earlier_errors = len(errors)
        _set_watchdog(self._watchdog)
        self._heartbeat[THINKER] = player
        started = time.perf_counter()
        decide()
        self.thinking[team] += time.perf_counter() - started
        self._heartbeat[THINKER] = NOBODY
        _set_watchdog(self._watchdog)
        if len(errors) > earlier_errors:
            self.faults.setdefault(team, _with_traceback(errors[earlier_errors]))


def _visible_state(game: Game) -> bytes:
    """What an onlooker would see of a match now. It leaves out the seed, and draws that changed nothing."""
    world = game.world
    units = game.world.units
    columns = (units.owner, units.owner_spawn_index, units.kind, units.position, units.health_current)
    totals = (world.players.earned, world.players.losses, world.terrain.static_walkable)
    parts = [*(column[units.spawn_order] for column in columns), *totals]
    return repr((game.tick, game.winner, game.outcome)).encode() + b"".join(part.tobytes() for part in parts)


def _with_traceback(error: BaseException) -> str:
    return f"{error}\n{''.join(traceback.format_exception(error.__cause__ or error))}".rstrip()


def _fault_in_loading(text: str) -> str:
    try:
        pickling.loads(text)
    except Exception as error:  # it may import a user's module, which may raise anything
        return f"{type(error).__name__}: {error}"
    return ""


def _answer(request: dict[str, Any], folder: Path, heartbeat: memoryview, inputs: Inputs) -> object:
    if "try" in request:
        return _fault_in_loading(request["try"])
    if "load" in request:
        try:
            source, seed, overrides = pickling.loads(request["load"])
        except Exception:  # the parent goes on to ask which class is to blame
            return None
        text = bundling.bundle(source, seed, overrides).text
        inputs.digests()  # of the modules as they were imported, before anyone can edit them
        return text
    job = Job(bundle=Bundle(request.pop("bundle")), **request)
    # A bot that uses these generators then plays alike on any worker.
    random.seed(job.seed)
    np.random.seed(job.seed % 2**32)  # noqa: NPY002
    started = time.perf_counter()
    game = bundling.unbundle(job.bundle, job.seed)
    game.threads = 1  # the other cores have workers of their own
    inputs.digests()
    with game.record(folder / REPLAY) if job.records else nullcontext():
        result = Referee(game, heartbeat).play(job)
    return asdict(result) | {"wall_seconds": time.perf_counter() - started, "inputs": inputs.digests()}


def _listen(requests: IO[bytes], inbox: "queue.Queue[bytes]", folder: Path) -> None:
    for request in read_messages(requests):
        inbox.put(request)
    shutil.rmtree(folder, ignore_errors=True)  # the parent has gone, perhaps in the middle of a match
    try:
        if folder.exists():  # Windows keeps the files that this process has open, so another has to remove them
            subprocess.Popen([sys.executable, "-I", sweeper.__file__, str(folder)], stderr=subprocess.DEVNULL)
    finally:
        os._exit(0)


def main() -> None:
    folder = Path(sys.argv[1])
    requests, replies = open_pipes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    stack = (folder / STACK).open("w")
    faulthandler.enable(stack, all_threads=False)
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
    inbox: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, inbox, folder), daemon=True).start()
    heartbeat = open_heartbeat(folder)
    inputs = Inputs()
    while True:
        try:
            reply = {"value": _answer(json.loads(inbox.get()), folder, heartbeat, inputs)}
        except ContentError as error:
            reply = {"problems": error.problems}
        sys.stdout.flush()
        write_message(replies, json.dumps(reply).encode())
