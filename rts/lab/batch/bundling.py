"""From a scene's files to a bundle, and from a bundle to a match."""

import json
import linecache
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import scipy

from rts.content.files import reading_as
from rts.content.finding import find_scene
from rts.content.importing import ScriptFile, digest_of
from rts.content.scene import Placement, Scene, load_scene
from rts.lab.batch.jobs import BatchError, Bundle
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN
from rts.match.replay import code_hash
from rts.match.storage.scene_codec import scene_as_data, scene_from_data
from rts.match.storage.scripts import scripts_of

JITTER = 0.5
"""In tiles, for a scene that does not say. Without it, every seed might give the same match."""


def bundle(source: str, seed: int, overrides: Mapping[str, object]) -> Bundle:
    scene = load_scene(find_scene(source), BUILT_IN, seed, overrides)
    scripts = scripts_of(scene)
    scene_data = scene_as_data(scene)
    if scene.keys.jitter is None:
        scene_data["keys"]["jitter"] = JITTER
    data = {
        "rules": code_hash.fingerprint(),
        "libraries": [np.__version__, scipy.__version__],
        "scene": scene_data,
        "seeded": scene.is_seeded,
        "placements": [vars(placement) for placement in scene.placements],
        "sources": {file.path.as_posix(): file.source for script in scripts for file in script.files},
        "scripts": [[path.as_posix() for path in (script.path, *script.folders)] for script in scripts],
    }
    return Bundle(json.dumps(data))


def unbundle(bundled: Bundle, seed: int) -> Game:
    """Scripts are run afresh for each match, so that what they keep in globals cannot pass from one to the next."""
    scene = _scene_of(bundled) if bundled.data["sources"] else _cached_scene_of(bundled)
    return begin(scene, seed, autoplay=True)


def _scene_of(bundled: Bundle) -> Scene:
    """Scripts and helpers run as they were bundled, but under their own paths, to find the files beside them."""
    data = bundled.data
    if data["rules"] != code_hash.fingerprint():
        raise BatchError("a worker has another version of rts-sandbox; install the same one everywhere")
    sources = {Path(name).absolute(): source for name, source in data["sources"].items()}
    for path, source in sources.items():  # tracebacks quote their lines from here
        linecache.cache[str(path)] = len(source), None, source.splitlines(keepends=True), str(path)
    scripts = []
    for names in data["scripts"]:
        path, *folders = (Path(name).absolute() for name in names)
        scripts.append(ScriptFile(path, digest_of(sources[path]), folders=tuple(folders)))
    with reading_as(sources):
        scene = scene_from_data(data["scene"], Path(data["scene"]["keys"]["title"]), scripts)
    return replace(scene, placements=tuple(Placement(**keys) for keys in data["placements"]))


_cached_scene_of = lru_cache(8)(_scene_of)
