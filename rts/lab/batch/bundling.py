"""From a scene to a bundle, and from a bundle to a match."""

import json
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import scipy

from rts.content.finding import find_source
from rts.content.objects import SceneSource
from rts.content.scene import Scene, load_scene
from rts.content.toml_types import TomlTable
from rts.lab.batch.jobs import BatchError, Bundle
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN
from rts.match.replay import code_hash
from rts.match.storage import portable

JITTER = 0.5
"""In tiles, for a scene that does not say. Without it, every seed might give the same match."""


def bundle(source: SceneSource, seed: int, overrides: Mapping[str, object]) -> Bundle:
    scene = load_scene(find_source(source), BUILT_IN, seed, overrides)
    data: TomlTable = {
        "rules": code_hash.fingerprint(),
        "libraries": [np.__version__, scipy.__version__],
        **portable.pack(scene),
    }
    if scene.keys.jitter is None:
        data["scene"]["keys"]["jitter"] = JITTER
    return Bundle(json.dumps(data))


def unbundle(bundled: Bundle, seed: int) -> Game:
    """Scripts are run afresh for each match, so that what they keep in globals cannot pass from one to the next."""
    has_code = bundled.data["sources"] or "objects" in bundled.data
    return begin(_scene_of(bundled) if has_code else _cached_scene_of(bundled), seed, autoplay=True)


def _scene_of(bundled: Bundle) -> Scene:
    if bundled.data["rules"] != code_hash.fingerprint():
        raise BatchError("a worker has another version of rts-sandbox; install the same one everywhere")
    return portable.unpack(bundled.data)


_cached_scene_of = lru_cache(8)(_scene_of)
