"""Errors in users' code, told in terms of that code."""

import inspect
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from rts.content.importing import SCRIPT_MODULES

_NOT_THEIRS = (str(Path(__file__).parent.parent), sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<")


class ScriptError(RuntimeError):
    """A behaviour or a system failed. The tick was finished without it, so the match can go on or be saved."""

    player: str | None = None
    """Whose commander keeps state that cannot be saved, where that is the fault."""

    def __init__(self, message: str = "", *, name: str | None = None, place: str | None = None) -> None:
        super().__init__(message)
        self.name = name or message
        """The behaviour, system or step that failed."""
        self.place = place or message
        """Where it failed. A fault that comes back on a later tick has the same place."""

    @classmethod
    def of(cls, error: BaseException, name: str, function: Callable[..., object] | None, tick: int) -> "ScriptError":
        """Place an error at the last line of the user's that ran, or else at the function that was called."""
        culprit = getattr(error, "culprit", function)
        code = getattr(inspect.unwrap(culprit), "__code__", None) if culprit else None
        file, line = (code.co_filename, code.co_firstlineno) if code else ("?", 0)
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == getattr(code, "co_filename", None) or not frame.filename.startswith(_NOT_THEIRS):
                file = frame.filename
                line = frame.lineno or line
        place = f"{file}, line {line}, in {name}"
        failure = cls(f"{place} at tick {tick}: {type(error).__name__}: {error}", name=name, place=place)
        failure.__cause__ = error
        return failure


def error_at(function: object, message: str) -> TypeError:
    """An error in what a user's function gave back, which is to be placed at that function."""
    error = TypeError(message)
    vars(error)["culprit"] = function
    return error


def users_lines(error: BaseException) -> str:
    """The part of a traceback that lies in scripts. It is empty if none was running."""
    frames = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if _is_a_scripts(frame)]
    return "".join(traceback.StackSummary.extract(iter(frames)).format()).rstrip()


def _is_a_scripts(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(SCRIPT_MODULES)
