"""Turns pictures into a video's file with ffmpeg, one at a time."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, NamedTuple

from rts.content import outputs
from rts.content.outputs import FileError, Kind, writing

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

View = Literal["action", "map"]

# An MP4 that ffmpeg wrote, or a GIF that moves.
_VIDEO = Kind("a video of a match", rb".{4}ftyp.*Lavf|GIF89a.*NETSCAPE2\.0")


class Format(NamedTuple):
    """A kind of file, and its defaults."""

    rate: float
    size: tuple[int, int]
    camera: View
    seconds: float
    """A longer match is sped up to about this."""
    passes: tuple[str, ...]
    """ffmpeg's arguments for each. The first takes the pictures, and the last makes `film` with the suffix."""


FORMATS = {
    ".mp4": Format(
        24,
        (1280, 720),
        "action",
        40,
        (
            "-vf vflip,scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p "
            "-c:v libx264 -preset veryfast -crf 23 -movflags +faststart film.mp4",
        ),
    ),
    # A GIF's palette needs every picture, so they wait on the disk. Only a camera that stands still keeps it small.
    ".gif": Format(
        12.5,
        (800, 450),
        "map",
        24,
        (
            "-vf vflip -c:v libx264rgb -preset ultrafast -qp 0 whole.mkv",
            "-i whole.mkv -vf palettegen -update 1 palette.png",
            "-i whole.mkv -i palette.png -lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle film.gif",
        ),
    ),
}


class Encoder:
    """Making one refuses whatever plainly cannot work, before any picture is drawn."""

    def __init__(self, path: Path, *, force: bool = False) -> None:
        self._path = path
        self._suffix = path.suffix.lower()
        self._force = force
        if self._suffix not in FORMATS:
            raise FileError(path, f"a video's name ends in {' or '.join(FORMATS)}")
        self.format = FORMATS[self._suffix]
        outputs.check(path, _VIDEO, force=force)
        try:
            import imageio_ffmpeg

            self._ffmpeg: str = imageio_ffmpeg.get_ffmpeg_exe()
        except (ImportError, RuntimeError):
            raise FileError(path, "a video needs ffmpeg, from the `video` extra: pip install imageio-ffmpeg") from None

    def write(self, pictures: Iterable[NDArray[np.uint8]], size: tuple[int, int]) -> None:
        """Each picture is as `Surface.pixels` gives it. A file that is there stays until the new one is whole."""
        first, *later = self.format.passes
        source = f"-f rawvideo -pix_fmt bgr0 -s {size[0]}x{size[1]} -r {self.format.rate} -i -"
        with writing(self._path), TemporaryDirectory(prefix="rts-video-") as folder:
            self._run(f"{source} {first}", Path(folder), pictures)
            for arguments in later:
                self._run(arguments, Path(folder))
            with (
                Path(folder, f"film{self._suffix}").open("rb") as film,
                outputs.replacing(self._path, _VIDEO, force=self._force) as file,
            ):
                shutil.copyfileobj(film, file)

    def _run(self, arguments: str, folder: Path, pictures: Iterable[NDArray[np.uint8]] = ()) -> None:
        command = [self._ffmpeg, "-v", "error", "-xerror", *arguments.split()]
        log = folder / "log"
        with log.open("wb") as errors:
            ffmpeg = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stderr=errors)
        assert ffmpeg.stdin
        # Once ffmpeg has stopped, its pipe fails: as a broken pipe, or on Windows as an invalid argument.
        try:
            for picture in pictures:
                try:
                    ffmpeg.stdin.write(bytes(picture))
                except OSError:
                    break
        finally:
            with suppress(OSError):
                ffmpeg.stdin.close()
            status = ffmpeg.wait()
        if status:
            said = log.read_text(encoding="utf-8", errors="replace").strip()[:300]
            raise FileError(self._path, f"cannot write this: ffmpeg stopped with status {status}. {said}".strip())
