"""Records and saves the current match. If a write fails, the player is told and the match goes on."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Literal

from rts.client.launch import opened
from rts.client.saves import best_scores
from rts.client.saves.bookmark import Bookmark, read_bookmark, write_bookmark
from rts.client.saves.save_folder import Purpose, SaveFolder, shortened
from rts.client.saves.score_history import ScoreHistory
from rts.content.outputs import FileError
from rts.content.scene import Scene
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.match.reloading import Watcher, reattach
from rts.match.replay.replay import Replay
from rts.match.storage.container import SAVE, kind_of
from rts.match.storage.scripts import scripts_of

AUTOSAVE_EVERY = 180 * TICK_RATE
SHORTEST_REPLAY = 10 * TICK_RATE

Tell = Callable[[str, Literal["news", "alert"]], object]


class SaveManager:
    """A window has one. It looks after each match in turn, from `begin` to `end`."""

    def __init__(self) -> None:
        self.replay: Path | None = None
        """The recording of the latest match."""
        self.scripts: list[Path] = []
        """The latest match's scripts. They have run in this window already, so a file that needs them may open."""
        self.bookmark: Bookmark | None = None
        """The bookmark of the save that the latest match came from."""
        self.score: best_scores.Score | None = None
        """The latest match's, once it has ended, if it counts."""
        self._may_score = False
        self._game: Game | None = None
        self._mark: Callable[[], Bookmark] | None = None
        self._source: tuple[Game, Path] | None = None  # the latest that `load` gave, and its save
        self._copy: Game | None = None
        self._ticks_recorded = 0
        self._is_resumed = False
        self._written: list[Path] = []
        self._failures: list[str] = []
        self._origins: dict[Path, tuple[Scene, Watcher]] = {}  # for each save, its files as they were then
        self._loaded: tuple[Game, Watcher] | None = None

    def begin(self, game: Game, tell: Tell, mark: Callable[[], Bookmark] | None = None) -> None:
        """A game that came from a save has its charts and its bookmark back. `mark` makes the bookmark of a save."""
        self.leave()
        self._tell = tell
        self._mark = mark
        self.score_history = ScoreHistory(game)
        if self._copy is not game:
            self._copy = None
        self.record(game)
        save = self._save_of(game)
        self._is_resumed = save is not None or game.tick > 0
        self.score = None
        self._may_score = not self._copy and (save is not None or game.tick == 0)  # and not from `--wave`
        self.bookmark = read_bookmark(save) if save else None
        if game.tick and (charts := self.save_folder.charts_of(save, game.digest())):
            self.score_history.read(charts)

    def expect_copy(self, game: Game) -> None:
        """This game, when it begins, is a copy made for inspecting. It is neither recorded nor autosaved."""
        self._copy = game

    def record(self, game: Game) -> None:
        """Finish the replay so far, and begin another."""
        self.end()
        self.save_folder = SaveFolder(game.world.scene)
        self.replay = None
        self._ticks_recorded = 0
        self._is_resumed = False
        self.switch_game(game)
        if self._copy:
            return
        try:
            with self.save_folder.new_replay() as path:
                game.record(path)
            self.replay = path
            self._written.append(path)
        except FileError as error:
            self._fail("This match is not being recorded", error)

    def switch_game(self, game: Game) -> None:
        """Follow a game that has taken over the last one's recording. After an edit or a jump, no score counts."""
        self._game = game
        self._may_score = False
        self.scripts = [script.path for script in scripts_of(game.world.scene)]
        self.score_history.switch_game(game)

    def after_surrender(self) -> None:
        assert self._game
        self.score_history.switch_game(self._game)
        if self._game.outcome:
            self._keep_score(self._game)
            self.end()

    def after_tick(self) -> None:
        if game := self._game:
            self._ticks_recorded += 1
            self.score_history.after_tick()
            if game.outcome:
                self._keep_score(game)
            if game.outcome or (game.recorder and game.recorder.error):
                self.end()
            if not game.outcome and game.tick % AUTOSAVE_EVERY == 0 and not self._copy:
                self.save("auto")

    def end(self) -> None:
        """Finish the recording, if one is under way. A few seconds after a load or a take-over are not kept."""
        if self._is_resumed:
            self.leave()
        else:
            self._close_recording()

    def leave(self) -> None:
        """Finish the recording of a match that the player leaves. One of a few seconds with no result is not kept."""
        game = self._game
        if not (game and game.recorder):
            return
        self._close_recording()
        has_ending = game.outcome or game.world.in_tick  # a result, or a crash
        if self.replay and not has_ending and self._ticks_recorded < SHORTEST_REPLAY:
            with suppress(OSError):
                self.replay.unlink()
                self.replay = None

    def save(self, purpose: Purpose) -> bool:
        assert self._game
        try:
            with self.save_folder.new_save(purpose, self._game.time, self._game.seed) as path:
                self._game.save(path)
        except FileError as error:
            self._fail("The autosave failed" if purpose == "auto" else "The match was not saved", error)
            return False
        with suppress(OSError, FileError):  # the save is whole without these
            if self._mark:
                write_bookmark(path, self._mark())
            self.score_history.write(self.save_folder.charts_beside(path, self._game.digest()))
        self._written.append(path)
        self._origins[path] = self._game.world.scene, Watcher(self._game.world.scene)
        self._origins = {save: origin for save, origin in self._origins.items() if save.exists()}
        self._tell(f"{'Autosaved' if purpose == 'auto' else 'Saved'} in {shortened(path.parent)}", "news")
        return True

    def mention(self, path: Path) -> None:
        """Have `report` list a scene that the sandbox wrote."""
        if path not in self._written:
            self._written.append(path)

    def latest_quick_save(self) -> Path | None:
        """This scene's latest quick save from this window. An older one may be of a forgotten match."""
        return next((save.path for save in self.save_folder.saves("quick") if save.path in self._written), None)

    def load(self, path: Path) -> Game:
        """A save that this window made is given its scene's files back."""
        try:  # an installed mod's own scripts come first, as the latest match's may merely have the same names
            game = opened(path, None, {}, scripts=self.scripts if path in self._origins else ())
        except FileError:
            game = opened(path, None, {}, scripts=self.scripts)
        self._source = game, path
        if path in self._origins:
            scene, watcher = self._origins[path]
            reattach(game, scene)
            self._loaded = game, copy(watcher)
        return game

    def watcher_for(self, game: Game) -> Watcher:
        """For a game that `load` gave, it also notices the edits that were made since the save."""
        loaded = self._loaded
        self._loaded = None
        return loaded[1] if loaded and loaded[0] is game else Watcher(game.world.scene)

    def replay_at(self, path: Path) -> Replay:
        """It gets the latest match's scripts, unless an installed mod has the very ones that it used."""
        replay = Replay(path)
        return Replay(path, scripts=self.scripts) if self.scripts and replay.changes() else replay

    def open_replay(self) -> Replay:
        assert self.replay
        self._close_recording()
        return Replay(self.replay, scripts=self.scripts)

    def report(self) -> list[str]:
        """Lines for the terminal: what failed, and the files that are still there."""
        kept = [
            f"{path.suffix[1:].replace('toml', 'scene').capitalize()}: {path}"
            for path in self._written
            if path.exists()
        ]
        return [*dict.fromkeys(self._failures), *kept]

    def _keep_score(self, game: Game) -> None:
        if self._may_score:
            self._may_score = False
            try:
                self.score = best_scores.record(game)
            except FileError as error:
                self._fail("The best score was not kept", error)

    def _close_recording(self) -> None:
        try:
            if self._game and self._game.recorder:
                self._game.recorder.close()
        except FileError as error:
            self._fail("The recording has stopped early", error)

    def _save_of(self, game: Game) -> Path | None:
        """The save that a game has just come from, whether in this window or on the command line."""
        source = self._source
        self._source = None
        if source and source[0] is game:
            return source[1]
        path = game.world.scene.path
        return path if kind_of(path) == SAVE else None

    def _fail(self, what: str, error: FileError) -> None:
        problem = error.problems[0]
        self._failures.append(f"{what}: {error}")
        self._tell(f"{what}: {problem.message.removeprefix('cannot write this: ')} ({problem.file})", "alert")
