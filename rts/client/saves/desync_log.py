"""The file in which a network match's desyncs are reported. It is made at the first one."""

import os
import time
from pathlib import Path

from rts.client.saves.save_folder import data_folder
from rts.content.outputs import FileError, writing
from rts.match.game import Game
from rts.net.messages import version

_MAX_REPORTS = 200


class DesyncLog:
    def __init__(self) -> None:
        self.path: Path | None = None
        self._count = 0

    def add(self, game: Game, report: str) -> str:
        """Write a report, and return what to tell the player."""
        path = self.path or data_folder() / "desyncs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.txt"
        heading = "" if self.path else f"{game.title}, seed {game.seed}, version {version()}\n"
        self._count += 1
        try:
            if self._count <= _MAX_REPORTS:
                with writing(path):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with path.open("a", encoding="utf-8") as file:
                        file.write(f"{heading}{report}\n")
        except FileError as error:
            return f"A desync has been repaired. Its report could not be written: {error}"
        self.path = path
        return f"A desync has been repaired. The report is in {path}"
