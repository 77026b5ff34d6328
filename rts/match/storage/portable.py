"""A scene with all its code, as data that needs no file. Opening it runs that code, so it is never stored.

Batches send it to their workers, and a pickled game holds it.
"""

import linecache
from dataclasses import replace
from pathlib import Path

from rts.content import pickling
from rts.content.files import reading_as
from rts.content.importing import ScriptFile, digest_of
from rts.content.placements import Placement
from rts.content.scene import Scene
from rts.content.toml_types import ReadOnlyTable, TomlTable
from rts.match.storage.scene_codec import scene_as_data, scene_from_data
from rts.match.storage.scripts import scripts_of


def pack(scene: Scene) -> TomlTable:
    """All of it is JSON's types."""
    files = [script for script in scripts_of(scene) if not script.definition]
    data = {
        "scene": scene_as_data(scene),
        "seeded": scene.is_seeded,
        "placements": [vars(placement) for placement in scene.placements],
        "sources": {file.path.as_posix(): file.source for script in files for file in script.files},
        "scripts": [[path.as_posix() for path in (script.path, *script.folders)] for script in files],
    }
    if objects := dict(scene.registry.objects):
        data["objects"] = pickling.dumps(objects, (script.definition for script in objects.values()))
    return data


def unpack(data: ReadOnlyTable) -> Scene:
    """Scripts and helpers run as they were packed, but under their own paths, to find the files beside them."""
    sources = {Path(name).absolute(): source for name, source in data["sources"].items()}
    for path, source in sources.items():  # tracebacks quote their lines from here
        linecache.cache[str(path)] = len(source), None, source.splitlines(keepends=True), str(path)
    scripts = []
    for names in data["scripts"]:
        path, *folders = (Path(name).absolute() for name in names)
        scripts.append(ScriptFile(path, digest_of(sources[path]), folders=tuple(folders)))
    objects = pickling.loads(data["objects"]) if "objects" in data else {}
    with reading_as(sources):
        scene = scene_from_data(data["scene"], Path(data["scene"]["keys"]["title"]), [*scripts, *objects.values()])
    placements = tuple(Placement(**keys) for keys in data["placements"])
    return replace(scene, placements=placements, is_seeded=data["seeded"])
