"""The file format of saves and replays: a header, and then records that can be appended one by one.

    header  8 bytes of magic, and the format's version as 4 bytes
    record  a 4-letter tag, the packed and unpacked sizes as 8 bytes each, a CRC-32 of those 20 bytes, a CRC-32 of
            the payload, and the payload, packed with Zstandard
    payload the length of a JSON text as 8 bytes, that text, and then the bytes of the arrays that it mentions

Sizes are little-endian, and an array says its own type. A record holds data only: None, numbers, text, lists, dicts
and plain arrays.
"""

import functools
import io
import json
import math
import os
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import zstandard

from rts.content import outputs
from rts.content.diagnostics import ContentError
from rts.content.outputs import FileError
from rts.engine.ecs.table import Array, LazyColumn

VERSION = 2
SAVE = "save"
REPLAY = "replay"

_MAGIC = {SAVE: b"\x89RTSsave", REPLAY: b"\x89RTSplay"}
OUTPUTS = {kind: outputs.Kind(f"a {kind}", re.escape(magic)) for kind, magic in _MAGIC.items()}
_HEADER, _FRAME, _CHECKS, _LENGTH = map(struct.Struct, ("<8sI", "<4sQQ", "<II", "<Q"))
_ARRAY = "\0array"
_PLAIN_TYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|U[0-9]{1,6})")
_LEVEL = -1  # quick, because a replay is packed while its match runs
# No real record unpacks to more than this, plus so many times its packed size.
_ANY_RECORD = 64 * 2**20
_BEST_RATIO = 2000
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, struct.error)


class CutShortError(FileError):
    """The file ends in the middle of a record."""


class Record(NamedTuple):
    tag: bytes
    offset: int
    packed: int
    unpacked: int


def kind_of(path: Path) -> str | None:
    """Whether a file begins as a save or a replay does."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return {magic: kind for kind, magic in _MAGIC.items()}.get(file.read(8))
    return None


def pack(tag: bytes, tree: object) -> bytes:
    record = io.BytesIO()
    write_record(record, tag, tree)
    return record.getvalue()


def write_record(file: BinaryIO, tag: bytes, tree: object) -> None:
    """Pack a record into a file that can seek. Of its `LazyColumn`s, only one at a time is in memory."""
    arrays: list[Array | LazyColumn] = []

    def describe(array: Array | LazyColumn) -> dict[str, list[str | int]]:
        arrays.append(array)
        return {_ARRAY: [_type_name(array.dtype), *array.shape]}

    text = json.dumps(tree, default=describe, separators=(",", ":"), check_circular=False).encode()
    unpacked = _LENGTH.size + len(text) + sum(array.nbytes for array in arrays)
    start = file.tell()
    file.write(bytes(_FRAME.size + _CHECKS.size))
    packed = checksum = 0
    for piece in _compressed(text, arrays, unpacked):
        packed += file.write(piece)
        checksum = zlib.crc32(piece, checksum)
    frame = _FRAME.pack(tag, packed, unpacked)
    file.seek(start)
    file.write(frame + _CHECKS.pack(zlib.crc32(frame), checksum))
    file.seek(packed, os.SEEK_CUR)


@functools.cache
def _type_name(dtype: np.dtype[Any]) -> str:
    return dtype.str


def _compressed(text: bytes, arrays: list[Array | LazyColumn], size: int) -> Iterator[bytes]:
    compressor = zstandard.ZstdCompressor(_LEVEL).compressobj(size)
    yield compressor.compress(_LENGTH.pack(len(text)) + text)
    for array in arrays:
        if not array.nbytes:
            continue
        values = array.read() if isinstance(array, LazyColumn) else array
        if piece := compressor.compress(values.tobytes()):
            yield piece
    yield compressor.flush()


def unpack(record: bytes, most: int) -> Any:
    """What `pack` was given. A record that is damaged, or that holds over `most` bytes, raises a ValueError."""
    _, packed, unpacked = _FRAME.unpack_from(record)
    payload = record[_FRAME.size + _CHECKS.size :]
    if len(payload) != packed or unpacked > most or zstandard.frame_content_size(payload) != unpacked:
        raise ValueError("a record is not of the size that it says")
    return _unpack(zstandard.decompress(payload))


def create(path: Path, kind: str, records: bytes, *, force: bool = False) -> None:
    """Write a whole file, or leave what was there untouched."""
    with creating(path, kind, force=force) as file:
        file.write(records)


@contextmanager
def creating(path: Path, kind: str, *, force: bool = False) -> Iterator[BinaryIO]:
    """`create`, for records that are written to the file that this gives."""
    with outputs.replacing(path, OUTPUTS[kind], force=force) as file:
        file.write(_HEADER.pack(_MAGIC[kind], VERSION))
        yield file


@contextmanager
def corrupt_on_error(path: Path) -> Iterator[None]:
    """Within this, whatever goes wrong because data is not as it was written is reported as corruption."""
    try:
        yield
    except ContentError:
        raise
    except (*_MALFORMED, zstandard.ZstdError) as error:
        raise FileError(path, f"this file is corrupted: {error}") from None


class Reader:
    """An open save or replay. `records` has those that are whole, and `fault` says what is wrong with the next."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path = path
        self.records: list[Record] = []
        self.fault: FileError | None = None
        try:
            if path.exists() and not path.is_file():
                raise FileError(path, f"this is not a file, so it is not a {kind}")
            self._file: BinaryIO = path.open("rb")
        except OSError as error:
            raise FileError(path, f"cannot read this: {error.strerror}") from None
        self._check_header(kind)
        try:
            self._index(os.fstat(self._file.fileno()).st_size)
        except FileError as fault:
            self.fault = fault

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def read(self, record: Record) -> Any:
        with corrupt_on_error(self.path):
            self._file.seek(record.offset)
            payload = self._file.read(record.packed)
            if zstandard.frame_content_size(payload) != record.unpacked:
                raise ValueError("a record is not of the size that it says")
            return _unpack(zstandard.decompress(payload))

    def _check_header(self, kind: str) -> None:
        header = self._file.read(_HEADER.size)
        if len(header) < _HEADER.size and _MAGIC[kind].startswith(header[:8]):
            raise CutShortError(
                self.path, "this file is truncated: " + ("it ends too soon" if header else "it is empty")
            )
        if header[:8] != _MAGIC[kind]:
            uses = {SAVE: "go on with it with `rts play` or `rts run`", REPLAY: "watch it with `rts replay`"}
            other = kind_of(self.path)
            raise FileError(
                self.path, f"this is a {other}, not a {kind}; {uses[other]}" if other else f"this is not a {kind}"
            )
        version = _HEADER.unpack(header)[1]
        if not 1 <= version < 1000:
            raise FileError(self.path, "this file is corrupted: its header is damaged")
        if version > VERSION:
            advice = f"this one reads up to format {VERSION}, so upgrade rts-sandbox"
            raise FileError(self.path, f"this {kind} is from a newer version (format {version}); {advice}")

    def _index(self, size: int) -> None:
        while (start := self._file.tell()) < size:
            cut_short = CutShortError(self.path, f"this file is truncated: it ends after {size:,} bytes, in mid-record")
            damaged = FileError(self.path, f"this file is corrupted: the record at byte {start:,} fails its checksum")
            frame = self._file.read(_FRAME.size)
            checks = self._file.read(_CHECKS.size)
            if len(checks) < _CHECKS.size:
                raise cut_short
            (tag, packed, unpacked), (frame_crc, payload_crc) = _FRAME.unpack(frame), _CHECKS.unpack(checks)
            if zlib.crc32(frame) != frame_crc or unpacked > _ANY_RECORD + _BEST_RATIO * packed:
                raise damaged
            record = Record(tag, self._file.tell(), packed, unpacked)
            if record.offset + packed > size:
                raise cut_short
            if zlib.crc32(self._file.read(packed)) != payload_crc:
                raise damaged
            self.records.append(record)


def _unpack(raw: bytes) -> Any:
    """The arrays are read-only views of `raw`."""
    offset = end = _LENGTH.size + _LENGTH.unpack_from(raw)[0]

    def revive(node: dict[str, Any]) -> object:
        nonlocal offset
        if _ARRAY not in node:
            return node
        dtype, *shape = node[_ARRAY]
        if not _PLAIN_TYPE.fullmatch(dtype) or not all(type(side) is int and 0 <= side < 2**31 for side in shape):
            raise ValueError("an array is of no known type or shape")
        array = np.frombuffer(raw, dtype, math.prod(shape), offset).reshape(shape)
        offset += array.nbytes
        return array.astype(array.dtype.newbyteorder("="), copy=False)

    return json.loads(raw[_LENGTH.size : end], object_hook=revive)
