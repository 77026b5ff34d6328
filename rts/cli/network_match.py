"""A network match in the terminal. Its result goes to standard output, and the chat and all else to standard error."""

import math
import time
from contextlib import ExitStack
from pathlib import Path

import typer

from rts.cli.common import INTERRUPTED, fail, print_json, require_distinct, say, user_errors
from rts.cli.run import print_summary, summary
from rts.client.saves.desync_log import DesyncLog
from rts.client.saves.save_folder import SaveFolder
from rts.content import outputs
from rts.content.importing import ScriptFile
from rts.content.outputs import FileError
from rts.content.to_json import clock
from rts.match import interrupts
from rts.match.game import Game
from rts.match.storage.container import OUTPUTS, REPLAY, SAVE
from rts.net.bot import Bot, check_commander
from rts.net.messages import Chat
from rts.net.peer import Listener, Peer
from rts.net.websocket import Endpoint

CUT_SHORT = 1
"""The exit status when the host has gone, or has sent this guest away."""

_TELL_AGAIN_AFTER = 10.0  # seconds, of the same stall


class Files:
    """Where the replay and the save go. With none named, they go to the user's folders."""

    def __init__(self, save: Path | None, replay: Path | None, force: bool) -> None:
        require_distinct(save, replay)
        for path, kind in ((save, SAVE), (replay, REPLAY)):
            if path:
                outputs.check(path, OUTPUTS[kind], force=force)
        self.save = save
        self.replay = replay
        self._force = force

    def begin_replay(self, game: Game) -> None:
        try:
            with ExitStack() as stack:
                self.replay = self.replay or stack.enter_context(SaveFolder(game.world.scene).new_replay())
                game.record(self.replay, force=self._force)
        except FileError as error:
            self.replay = None
            say(f"This match is not being recorded: {error}", err=True)

    def finish_replay(self, game: Game) -> None:
        try:
            if game.recorder:
                game.recorder.close()
        except FileError as error:
            say(f"The recording has stopped early: {error}", err=True)

    def write_save(self, game: Game) -> None:
        with ExitStack() as stack:
            folder = SaveFolder(game.world.scene)
            self.save = self.save or stack.enter_context(folder.new_save("saved", game.time, game.seed))
            game.save(self.save, force=self._force)


class _Terminal(Listener):
    def __init__(self, peer: Peer, files: Files, commander: str | None) -> None:
        self._peer = peer
        self._files = files
        self._commander = commander
        self._bot: Bot | None = None
        self._desyncs = DesyncLog()
        self._last_line: tuple[float, Chat] | None = None
        self._stalls_told_at: dict[str, float] = {}
        self.began: tuple[float, float] | None = None
        """The real time and the match's."""

    def after_update(self) -> None:
        peer = self._peer
        if peer.game and not self.began:
            self.began = time.perf_counter(), peer.game.time
            self._files.begin_replay(peer.game)
            if self._commander and peer.seat is not None:
                self._bot = Bot(peer, self._commander)
        self._print_chat()
        text = peer.stall_message
        if text and peer.clock() > self._stalls_told_at.get(text, -math.inf) + _TELL_AGAIN_AFTER:
            self._stalls_told_at[text] = peer.clock()
            say(text, err=True)

    def check_scripts(self, scripts: list[ScriptFile]) -> None:
        if self._commander:
            check_commander(self._commander, scripts)

    def think(self) -> None:
        if self._bot:
            self._bot.think()

    def script_failed(self, message: str) -> None:
        say(message, err=True)

    def desync(self, report: str) -> None:
        assert self._peer.game
        say(f"{report}\n{self._desyncs.add(self._peer.game, report)}", err=True)

    def finish_replay(self) -> Path | None:
        assert self._peer.game
        self._files.finish_replay(self._peer.game)
        return self._files.replay

    def _print_chat(self) -> None:
        chat = self._peer.chat
        if chat and chat[-1] is not self._last_line:
            start = next((place + 1 for place, line in enumerate(chat) if line is self._last_line), 0)
            for _, line in list(chat)[start:]:
                say(f"<{line.name}> {line.text}" if line.name else line.text, err=True)
            self._last_line = chat[-1]


def play_in_terminal(peer: Peer, endpoint: Endpoint, files: Files, commander: str | None, as_json: bool) -> None:
    """However it stops, the replay is finished, and a match that is not over is saved."""
    peer.listener = terminal = _Terminal(peer, files, commander)
    with user_errors(as_json), interrupts.held() as interrupt:
        try:
            while not (peer.is_closed or interrupt.is_pending):
                endpoint.wait(peer.idle_seconds)
                peer.update()
                terminal.after_update()
        finally:
            peer.leave()
            endpoint.close()
            _keep_files(peer, files)
    game = peer.game
    if not game or not terminal.began:
        fail(peer.error)
    speed = (game.time - terminal.began[1]) / (time.perf_counter() - terminal.began[0])
    report = summary(game) | {"speed": round(speed, 1)}
    if not peer.is_finished:
        report["outcome"] = game.outcome or "cut short"
    if as_json:
        print_json(report)
    else:
        print_summary(report)
        say(f"digest {report['digest']}")
    if not peer.is_finished:
        raise typer.Exit(CUT_SHORT if peer.error else INTERRUPTED)


def _keep_files(peer: Peer, files: Files) -> None:
    if not (game := peer.game):
        return
    files.finish_replay(game)
    if peer.error:
        say(peer.error, err=True)
    if files.save or not peer.is_finished:
        files.write_save(game)
        say(f"Saved at {clock(game.time)}. To go on from there: rts host {files.save}", err=True)
    if files.replay:
        say(f"Replay: {files.replay}", err=True)
