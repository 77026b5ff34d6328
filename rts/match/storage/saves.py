"""Saves: one record, with the scene, who plays it, and a snapshot."""

from pathlib import Path

from rts.engine.ecs.plain_data import Snapshot
from rts.match.setup import MatchWorld
from rts.match.storage import container
from rts.match.storage.container import SAVE, CutShortError, Reader
from rts.match.storage.scene_codec import scene_as_data

_TAG = b"SAVE"


def setup_of(world: MatchWorld) -> Snapshot:
    """All that a snapshot needs beside it to become a match again."""
    scene = scene_as_data(world.scene) | {"map_name": world.scene.layout.name}
    return {"scene": scene, "seed": world.seed, "humans": world.humans}


def write(path: Path, world: MatchWorld, snapshot: dict[str, object], *, force: bool = False) -> None:
    content = {"setup": setup_of(world), "snapshot": snapshot}
    with container.creating(path, SAVE, force=force) as file:
        container.write_record(file, _TAG, content)


def read(path: Path) -> tuple[Snapshot, Snapshot]:
    """The setup and the snapshot."""
    reader = Reader(path, SAVE)
    if reader.fault or not reader.records:
        raise reader.fault or CutShortError(path, "this file is truncated: it ends after its header")
    with container.corrupt_on_error(path):
        content = reader.read(reader.records[0])
        return content["setup"], content["snapshot"]
