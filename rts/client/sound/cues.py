"""Which sounds events make. Only what a team sees is heard, so the fog hides as much from the ear as from the eye."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.camera import Camera
from rts.engine.ecs.table import Array
from rts.sim.vision.fog_filter import Record

_CARRY = 8.0  # tiles beyond the edge of the view
_FULL_ZOOM = 24.0  # from further out, everything is fainter
_AUDIBLE = (
    "shot", "died", "exploded", "healed", "cast", "hopped", "swept", "levelled", "finished", "morphed", "sold",
    "leaked", "boarded", "unloaded", "switched_off", "damaged",
)  # fmt: skip
_ORGANIC = {
    "slash": "bite",
    "tracer": "spit",
    "missile": "spit",
    "shell": "retch",
    "exploded": "splash",
    "death": "squelch",
    "collapse": "wither",
    "cast": "hatch",
    "finished": "hatch",
    "morphed": "hatch",
}
"""What an organic shape sounds like, in place of each of these."""
_SILENT = ("finished",)  # unless it is organic


class Sound(NamedTuple):
    name: str
    loudness: float = 1.0


def heard(records: Iterable[Record], visuals: PrefabVisuals, camera: Camera) -> list[Sound]:
    """One sound of each name, as loud as the nearest of its sources."""
    corners = np.reshape(camera.visible, (2, 2))
    loudest = dict[str, float]()
    for record in records:
        for name, places in _sources(record, visuals):
            if len(places):
                gap = np.abs(places - places.clip(*corners)).max(axis=1).min()
                loudest[name] = max(loudest.get(name, 0.0), 1 - gap / _CARRY)
    return [Sound(name, near * min(camera.zoom / _FULL_ZOOM, 1.0)) for name, near in loudest.items() if near > 0]


def _sources(record: Record, visuals: PrefabVisuals) -> Iterator[tuple[str, Array]]:
    if record["kind"] not in _AUDIBLE:
        return
    seen = record["is_seen"]
    places = record["position"][seen]
    kinds = record["prefab"][seen]
    if record["kind"] == "damaged":  # only a shield makes a sound of its own
        yield "deflected", places[record["amount"][seen] == 0]
        return
    is_organic = visuals.is_organic[kinds]
    for name, makes_it in _sounds_of(record["kind"], kinds, visuals):
        yield _ORGANIC.get(name, name), places[makes_it & is_organic]
        if name not in _SILENT:
            yield name, places[makes_it & ~is_organic]


def _sounds_of(event: str, kinds: Array, visuals: PrefabVisuals) -> Iterator[tuple[str, Array]]:
    """Each sound that an event can make, with which of these kinds make it."""
    if event == "shot":
        styles = visuals.shot[kinds]
        yield from ((style, styles == style) for style in ("slash", "tracer", "missile", "shell"))
    elif event == "died":
        yield "death", ~visuals.is_building[kinds]
        yield "collapse", visuals.is_building[kinds] & (visuals.amount[kinds] == 0)
    else:
        yield event, np.ones(len(kinds), bool)
