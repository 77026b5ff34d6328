"""The one writer of output files: saves, replays, tables, charts, videos, scenes and settings.

A file is written whole or not at all. It replaces only an empty file or an output of the same kind, unless it is
forced. A symbolic link is followed, and a file that is replaced keeps its permissions.
"""

import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rts.content.diagnostics import ContentError, Diagnostic

_SAMPLE_BYTES = 256 * 1024


class FileError(ContentError):
    """A file that cannot be read or written."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__([Diagnostic(str(path), "", message)])
        self.args = path, message


class Kind(NamedTuple):
    """A kind of output. It is known by what a file holds, because a name proves nothing."""

    name: str
    """As it reads after "this is not"."""
    signature: bytes
    """A regular expression that matches at the start of such a file. Of a large file it sees only the two ends."""


OWN_FILE = Kind("a file of the game's", rb"")
"""For a path that the game chose in a folder of its own, or that the user has already agreed to replace."""


def check(path: Path, kind: Kind, *, force: bool = False) -> None:
    """Refuse now whatever `replacing` would refuse later, so that no work is done for nothing."""
    with writing(path):
        target = _checked_target(path, kind, force)
        draft = _draft_beside(target)
        draft.touch(exist_ok=False)  # trying is the only test of a folder's permissions that works everywhere
        draft.unlink()


def write(path: Path, kind: Kind, content: bytes, *, force: bool = False) -> None:
    with replacing(path, kind, force=force) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, kind: Kind, *, force: bool = False) -> Iterator[BinaryIO]:
    """Give a file to write to. It takes the place of `path` only if the block ends without an error."""
    with writing(path):
        target = _checked_target(path, kind, force)
        draft = _draft_beside(target)
        try:
            with draft.open("xb") as file:
                with suppress(OSError):  # there may be no old file, and some disks have no permissions
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Within this, an error of the operating system is reported as a `FileError` about `path`."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot write this: {error.strerror or error}") from None


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, which need not be there yet."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _checked_target(path: Path, kind: Kind, force: bool) -> Path:
    """The file that `path` leads to, if that may be written."""
    target = Path(os.path.realpath(path))
    try:
        status = path.stat()
    except FileNotFoundError:
        if not target.parent.is_dir():
            raise FileError(
                path, f"cannot write this: there is no folder {target.parent if path.is_symlink() else path.parent}"
            ) from None
        return target
    if not stat.S_ISREG(status.st_mode):
        what = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
        raise FileError(path, f"cannot write this: it is {what}, so it was left alone; choose another name")
    if not os.access(target, os.W_OK):
        raise FileError(path, "cannot write this: it is read-only, so it was left alone; choose another name")
    if status.st_size and not force and not re.match(kind.signature, _sample(target, status.st_size), re.DOTALL):
        advice = "choose another name, or replace it with --force (in Python, force=True)"
        raise FileError(path, f"this is already there and is not {kind.name}, so it was left alone; {advice}")
    return target


def _sample(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
        file.seek(max(size - _SAMPLE_BYTES, len(start)))
        return start + file.read(_SAMPLE_BYTES)


def _draft_beside(target: Path) -> Path:
    """In the same folder, because only there is renaming a file a single step."""
    return target.with_name(f".rts-{secrets.token_hex(6)}.part")
