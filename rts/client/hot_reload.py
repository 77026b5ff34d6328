"""Applies a scene's files to its match as they are saved. Importing this needs no display."""

from rts.api.errors import ScriptError
from rts.content.diagnostics import ContentError
from rts.match.game import Game
from rts.match.reloading import Watcher, reload

_LOOK_EVERY = 0.25  # seconds; an edit is applied at the second look


class HotReload:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._waited = 0.0
        self.fault = ""
        """What is wrong with the files as they are now."""

    def is_due(self, seconds: float) -> bool:
        """Let real time pass, and return whether a file has been saved."""
        self._waited += seconds
        if self._waited < _LOOK_EVERY:
            return False
        self._waited = 0.0
        return self._watcher.has_changed()

    def applied_to(self, game: Game) -> Game | None:
        """The match under the edited files; or None, with `fault` saying why not."""
        try:
            edited = reload(game)
        except (ContentError, ScriptError) as error:
            self.fault = str(error)
            self._watcher.also(problem.file for problem in getattr(error, "problems", ()))
            self._watcher.also(getattr(error, "files", ()))
            return None
        self.fault = ""
        self._watcher.also(edited.world.scene.sources)
        return edited
