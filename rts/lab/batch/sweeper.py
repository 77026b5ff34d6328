"""Removes a worker's folder. Windows refuses for as long as a process that is ending still has a file in it open.

It also runs as a program, for a worker whose parent has gone: `python sweeper.py FOLDER`.
"""

import shutil
import sys
import time
from pathlib import Path

_TRIES = 50
_PAUSE = 0.1


def remove(folder: Path) -> None:
    for _ in range(_TRIES):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(_PAUSE)


if __name__ == "__main__":
    remove(Path(sys.argv[1]))
