"""Takes the files that scripts open to a cluster's workers, which may be on other machines.

They travel as a packed mod. A worker that lacks any of them unpacks it, and runs the scripts as if they lay there, so
that a path from `__file__` leads to the copies. They are no part of a bundle: `inputs` notes those that a match uses.
"""

import json
import logging
import os
import re
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from rts.content.files import PREFABS, SCENES
from rts.content.finding import MAIN_SCENE
from rts.content.outputs import FileError
from rts.content.packs import contents_of, unpacked, unpacked_folder, write_pack
from rts.lab.batch.inputs import digest_of
from rts.lab.batch.jobs import Bundle, Result

_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DataFiles:
    folders: tuple[str, ...] = ()
    """Where they lie on the batch's machine. In the pack, each folder has its number for a name."""
    digests: tuple[tuple[str, str], ...] = ()
    pack: bytes = b""

    def are_here(self) -> bool:
        return all(_digest_now(path) == digest for path, digest in self.digests)

    def moved(self, bundle: Bundle) -> Bundle:
        """The same bundle, with its scripts among the copies."""

        def move(path: str) -> str:
            for folder, copy in self._copies.items():
                if f"{path}/".startswith(f"{folder}/"):
                    return copy.as_posix() + path.removeprefix(folder)
            return path

        sources = {move(path): source for path, source in bundle.data["sources"].items()}
        scripts = [list(map(move, paths)) for paths in bundle.data["scripts"]]
        return Bundle(json.dumps(bundle.data | {"sources": sources, "scripts": scripts}))

    def moved_back(self, result: Result) -> Result:
        """The same result, with the files that it used named as the batch's machine knows them."""

        def original(path: str) -> str:
            for folder, copy in self._copies.items():
                if Path(path).is_relative_to(copy):
                    return f"{folder}/{Path(path).relative_to(copy).as_posix()}"
            return path

        return replace(result, inputs={original(path): digest for path, digest in result.inputs.items()})

    @cached_property
    def _copies(self) -> dict[str, Path]:
        with tempfile.TemporaryDirectory() as temporary:
            path = Path(temporary, "data.zip")
            path.write_bytes(self.pack)
            top = unpacked(path).resolve()
        return {folder: top / str(number) for number, folder in enumerate(self.folders)}


def folders_of(bundle: Bundle) -> tuple[Path, ...]:
    """The outermost folders of the user's scripts."""
    folders = {Path(name) for _, *names in bundle.data["scripts"] for name in names}
    folders -= {SCENES.resolve(), PREFABS.resolve()}
    return tuple(sorted(folder for folder in folders if not folders.intersection(folder.parents)))


def files_for(bundle: Bundle) -> dict[Path, Path]:
    """The files to send, by their names in the pack.

    A mod sends all that `rts pack` would. Any other folder may hold anything, so only what is named goes from there.
    """
    files: dict[Path, Path] = {}
    for number, folder in enumerate(folders_of(bundle)):
        is_mod = os.path.isfile(folder / MAIN_SCENE) or folder.is_relative_to(unpacked_folder().resolve())
        names = contents_of(folder).files if is_mod else _named_in(folder, bundle)
        files |= {Path(str(number), name): folder / name for name in names}
    return files


def _named_in(folder: Path, bundle: Bundle) -> list[Path]:
    """The files that a text in quotes names, alone or as the start of a path such as `levels/{number}.csv`."""
    texts = [*bundle.data["sources"].values(), json.dumps(bundle.data["scene"], ensure_ascii=False)]
    quoted = {name for text in texts for name in _QUOTED.findall(text)}
    tops = {part for text in quoted for part in Path(text).parts[:1]}
    return contents_of(folder, only=tops).files


def gathered(bundle: Bundle, files: dict[Path, Path]) -> DataFiles:
    """Files that cannot be packed stay behind, with a warning, since the workers may share this machine's disk."""
    if not files:
        return DataFiles()
    digests = tuple((file.as_posix(), digest_of(str(file))) for file in files.values())
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary, "data.zip")
        try:
            write_pack(files, path)
        except FileError as error:
            _log.warning("The scripts' data files are not sent to the cluster: %s", error.problems[0].message)
            return DataFiles()
        return DataFiles(tuple(folder.as_posix() for folder in folders_of(bundle)), digests, path.read_bytes())


def _digest_now(path: str) -> str | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return _digest_as_of(path, status.st_mtime_ns, status.st_size)


@lru_cache(2**14)
def _digest_as_of(path: str, modified: int, size: int) -> str:
    return digest_of(path)
