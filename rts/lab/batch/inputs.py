"""The modules and data files that users' code has used, so that a result is not reused after one of them changes.

A worker keeps one list for all its matches, because a module that it imported for one stays in memory for the rest.
"""

import hashlib
import inspect
import os
import stat
import sys
from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import TypeGuard

from rts.content.importing import SCRIPT_MODULES

_MISSING = "missing"
_UNSTEADY = "changed while in use"  # no file's digest is ever equal to this
_ENGINE = ("rts", "numba", "linecache")  # what these read is the engine's business, even when a script called them
_IMPORTER = ("importlib", "_frozen_importlib", "_frozen_importlib_external", "zipimport")


def digest_of(path: str) -> str:
    """A hash of a file's contents, or of a folder's names."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return hashlib.sha256(repr(sorted(os.listdir(path))).encode()).hexdigest()[:16]
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            return "empty"  # reading a device or a pipe might never end
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        return _MISSING


class Inputs:
    """Make one in a worker, after the engine is imported and before any user's code runs. It cannot be removed."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        self._stamps: dict[str, object] = {}
        self._modules = set(sys.modules)
        self._libraries = {name.partition(".")[0] for name in sys.modules} | sys.stdlib_module_names
        self._libraries.discard("__main__")  # a notebook's classes arrive with that name
        sys.addaudithook(self._on_audit_event)
        # Python reports no event when code only asks whether a file is there.
        for module, name in ((os, "stat"), (os.path, "exists"), (os.path, "isfile")):
            setattr(module, name, self._watched(getattr(module, name)))

    def digests(self) -> dict[str, str]:
        """By path, as the code gave it: the digest that each file had when it was first used."""
        for key in sys.modules.keys() - self._modules:
            self._modules.add(key)
            module = sys.modules.get(key)
            file = inspect.getattr_static(module, "__file__", None)
            name = str(inspect.getattr_static(module, "__name__", key))  # a library's part may be listed by an alias
            if isinstance(file, str) and not name.startswith(SCRIPT_MODULES) and self._is_users(name):
                self._note(file)
        return dict(self._digests)

    def _on_audit_event(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "open":
            flags = arguments[2]
            is_read = isinstance(flags, int) and not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        else:
            is_read = event in ("os.listdir", "os.scandir", "sqlite3.connect")
        if is_read and _is_path(arguments[0]) and self._is_for_user(sys._getframe().f_back):
            self._note(os.fsdecode(arguments[0]))

    def _watched(self, ask: Callable[..., object]) -> Callable[..., object]:
        @wraps(ask)
        def watched(path: object, *more: object, **keys: object) -> object:
            if _is_path(path) and self._is_for_user(sys._getframe().f_back) and not os.path.isdir(path):
                self._note(os.fsdecode(path))
            return ask(path, *more, **keys)

        return watched

    def _is_for_user(self, frame: FrameType | None) -> bool:
        """Whether a call came from users' code, perhaps through libraries, and not from the engine or an import."""
        while frame:
            name = str(frame.f_globals.get("__name__"))
            if name.partition(".")[0] in (*_ENGINE, *_IMPORTER) and not name.startswith("importlib.resources"):
                return False
            if self._is_users(name):
                return True
            frame = frame.f_back
        return False

    def _is_users(self, module: str) -> bool:
        return module.partition(".")[0] not in self._libraries

    def _note(self, path: str) -> None:
        try:
            status = os.stat(path)
            stamp: object = status.st_mtime_ns, status.st_size
        except (OSError, ValueError):
            stamp = _MISSING
        if self._stamps.get(path) != stamp:
            self._stamps[path] = stamp
            digest = digest_of(path)
            if self._digests.setdefault(path, digest) != digest:
                self._digests[path] = _UNSTEADY


def _is_path(value: object) -> TypeGuard[str | bytes | os.PathLike[str]]:
    return isinstance(value, str | bytes | os.PathLike)
