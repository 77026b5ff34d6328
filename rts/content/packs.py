"""Mods as zip files: what goes into one, how one is checked and unpacked, and the folder where they are installed.

A pack is unpacked once, into a folder that is named after its contents. So its scripts can open the files beside them
as they did before it was packed.
"""

import hashlib
import lzma
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import platformdirs

from rts.content import outputs
from rts.content.files import names_in
from rts.content.outputs import FileError

LARGEST_PACK = 256 * 2**20
"""In bytes, for the zip file and for all that it unpacks to."""
MOST_FILES = 10_000

_COMMENT = b"rts-sandbox mod"
PACK = outputs.Kind("a packed mod", rb"PK\x03\x04.*" + _COMMENT + rb"\Z")

_CLUTTER = (".*", "__macosx", "__pycache__", "thumbs.db", "desktop.ini")
_NOT_PACKED = (
    *_CLUTTER,
    *("*.pyc", "*.nbi", "*.nbc", "*.egg-info", "node_modules", "cvs", "_darcs", "*~", "*.bak", "*.swp"),
    *("*.save", "*.replay", "*.charts", "*.bookmark"),
    *("*.env", "*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "id_rsa*", "id_ecdsa*", "id_ed25519*"),
    *("credentials", "credentials.json", "credentials.toml", "secrets.json", "secrets.toml", "secrets.y*ml"),
)
_NOT_ON_WINDOWS = re.compile(r'.*[\x00-\x1f<>:"|?*\\].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?', re.I | re.S)
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)


class Contents(NamedTuple):
    """What a mod's folder holds, by paths from that folder."""

    files: list[Path]
    left_out: list[Path]


def mods_folder() -> Path:
    return platformdirs.user_data_path("rts-sandbox", appauthor=False) / "mods"


def unpacked_folder() -> Path:
    return mods_folder().with_name("unpacked")


def installed_mods() -> list[Path]:
    """The folders and zip files in the mods folder. None of them is opened."""
    paths = entries_of(mods_folder())
    return sorted((path for path in paths if os.path.isdir(path) or is_pack(path)), key=lambda p: p.name.casefold())


def entries_of(folder: Path) -> list[Path]:
    """A folder's files and folders, without the hidden ones and those that a file manager adds."""
    return [folder / name for name in sorted(names_in(folder)) if not _matches(name, _CLUTTER)]


def is_pack(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def contents_of(folder: Path, only: Collection[str] | None = None) -> Contents:
    """A mod's own files, without caches, version control, virtual environments, saves and the usual secrets.

    `only` has the names, at the top of the folder, of the files and folders to look at.
    """
    contents = Contents([], [])
    for top, folders, files in os.walk(folder):
        for name in sorted([*folders, *files]):
            path = Path(top, name)
            is_own = (only is None or path.parent != folder or name in only) and _is_own(path, folder)
            if not is_own:
                contents.left_out.append(path.relative_to(folder))
            elif name not in folders:
                contents.files.append(path.relative_to(folder))
            if not is_own and name in folders:
                folders.remove(name)
    return Contents(sorted(contents.files), sorted(contents.left_out))


def _is_own(path: Path, folder: Path) -> bool:
    """A link counts only if it leads to one of the mod's own files, so that it cannot give away anything else."""
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(folder.resolve()):
        return False
    if any(_matches(name, _NOT_PACKED) for name in (path.name, *target.relative_to(folder.resolve()).parts)):
        return False
    if os.path.isdir(path):
        return not (path.is_symlink() or os.path.exists(path / "pyvenv.cfg") or os.path.exists(path / "conda-meta"))
    return os.path.isfile(path)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)


def write_pack(files: Mapping[Path, Path], path: Path, *, force: bool = False) -> None:
    """Pack files, given by their names in the pack. The same files give the same bytes."""
    try:
        _check_names([PurePosixPath(*name.parts) for name in files], path)
        _check_size(len(files), sum(file.stat().st_size for file in files.values()), path)
        contents = {name.as_posix(): file.read_bytes() for name, file in files.items()}
    except OSError as error:
        raise FileError(Path(error.filename or path), f"cannot read this: {error.strerror}") from None
    with outputs.replacing(path, PACK, force=force) as output, zipfile.ZipFile(output, "w") as archive:
        archive.comment = _COMMENT
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whose permissions these are
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def unpacked(path: Path) -> Path:
    """The folder that holds a pack's files. Nothing is written unless all of them are acceptable.

    It has the pack's name, so that errors in those files say which mod they are in.
    """
    name = path.stem.strip(". ") or "mod"
    try:
        _check_size(0, path.stat().st_size, path)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
            digest.update(os.fsencode(name))
            folder = unpacked_folder() / digest.hexdigest()[:16] / name
            with zipfile.ZipFile(file) as archive:
                members = _members(archive, path)
                if not folder.is_dir():
                    _extract(archive, members, folder)
    except FileError:
        raise
    except _DAMAGE as error:
        raise FileError(path, f"this is not a whole zip file ({error}); pack or download it again") from None
    except OSError as error:
        raise FileError(path, f"cannot unpack this: {error.strerror or error}") from None
    return folder


def _members(archive: zipfile.ZipFile, path: Path) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """The files to unpack, by their paths."""
    listed = archive.infolist()
    _check_size(sum(not member.is_dir() for member in listed), sum(member.file_size for member in listed), path)
    members = {}
    for member in listed:
        text = _name_of(member)
        name = PurePosixPath(text)
        if name.is_absolute() or ".." in name.parts or re.match(r"\w:", text):
            raise FileError(path, f"{text!r} is a path outside the zip file, so nothing was unpacked")
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise FileError(path, f"{text!r} is a link and not an ordinary file, so nothing was unpacked")
        if member.flag_bits & _ENCRYPTED:
            raise FileError(path, f"{text!r} needs a password; pack the mod again without one")
        if name in members:
            raise FileError(path, f"{text!r} is in the zip file twice; pack the mod again")
        if name.parts and not text.endswith("/") and not any(_matches(part, _CLUTTER) for part in name.parts):
            members[name] = member
    _check_names(members, path)
    return members


def _name_of(member: zipfile.ZipInfo) -> str:
    """Finder writes decomposed UTF-8 without saying so, and PowerShell may put backslashes between folders."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check_size(files: int, size: int, path: Path) -> None:
    if files > MOST_FILES:
        raise FileError(path, f"this has {files:,} files, and the limit for a packed mod is {MOST_FILES:,}")
    if size > LARGEST_PACK:
        raise FileError(path, f"this is over the limit for a packed mod, which is {LARGEST_PACK // 2**20} MB unpacked")


def _check_names(names: Collection[PurePosixPath], path: Path) -> None:
    """A pack has to unpack to the same files on every system."""
    folders = {str(folder).casefold() for name in names for folder in name.parents}
    files = set()
    for name in names:
        text = str(name)
        if any(_NOT_ON_WINDOWS.fullmatch(part) for part in name.parts):
            raise FileError(path, f"{text!r} cannot be a file's name on Windows; rename it")
        if text.casefold() in files or text.casefold() in folders:
            raise FileError(path, f"{text!r} has the name of another file or folder, but for its case; rename one")
        files.add(text.casefold())


def _extract(archive: zipfile.ZipFile, members: Mapping[PurePosixPath, zipfile.ZipInfo], folder: Path) -> None:
    """The folder appears whole or not at all. `zipfile` reads no more of a member than its stated size."""
    unpacked_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=unpacked_folder(), prefix=".") as temporary:
        draft = Path(temporary, "draft")
        draft.mkdir()
        for name, member in members.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, (draft / name).open("xb") as target:
                shutil.copyfileobj(source, target)
        folder.parent.mkdir(exist_ok=True)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process has just unpacked it
                raise
