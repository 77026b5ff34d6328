"""A camera that follows the action: the thickest of the fighting or, in peace, each player in turn."""

import math

import numpy as np

from rts.client.battlefield.shown import sees
from rts.client.viewer.playback import Playback
from rts.ecs.table import Array
from rts.kernels.codes import TICK_RATE

# In the watcher's seconds, whatever the replay's speed.
_RETHINK, _VISIT, _LINGER, _GLIDE = 0.5, 3.0, 1.0, 0.25
_LEAST_FORESIGHT, _MOST_FORESIGHT = 3 * TICK_RATE, 10 * TICK_RATE
_REACH = 10.0  # tiles from the middle of one fight to its edge
_LOYALTY = 2.0  # how much busier another fight has to be to draw the camera away
_SAMPLE = 200


class Director:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._target = playback.camera.centre
        self._now, self._thought, self._fought = 0.0, -math.inf, -math.inf

    def cut(self) -> None:
        """Go to the action at once."""
        self._think()
        self._playback.camera.look_at(self._target)

    def update(self, seconds: float) -> None:
        self._now += seconds
        if self._now - self._thought >= _RETHINK:
            self._think()
        camera = self._playback.camera
        camera.look_at(self._target + (camera.centre - self._target) * math.exp(-seconds / _GLIDE))

    def _think(self) -> None:
        playback, self._thought = self._playback, self._now
        ahead = int(np.clip(playback.pace.speed * TICK_RATE, _LEAST_FORESIGHT, _MOST_FORESIGHT))
        events = playback.replay.events(playback.tick, playback.tick + ahead)
        hits = [e["position"][sees(playback.field.team, e["seen_by"])] for e in events if e["kind"] == "damaged"]
        if any(map(len, hits)):
            self._target, self._fought = self._thickest(np.concatenate(hits)), self._now
        elif self._now - self._fought > _LINGER:
            turn = int(self._now / _VISIT) % max(len(playback.field.backdrop.seats), 1)
            seat, shown = turn if playback.seat is None else playback.seat, playback.field.shown
            own = shown.position[shown.owner == seat]
            self._target = self._thickest(own) if len(own) else self._target

    def _thickest(self, points: Array) -> Array:
        points = points[:: -(-len(points) // _SAMPLE)]
        is_near = np.linalg.norm(points[:, None] - points, axis=2) <= _REACH
        is_here = np.linalg.norm(points - self._target, axis=1) <= _REACH
        return points[is_near[(is_near.sum(axis=1) * np.where(is_here, _LOYALTY, 1)).argmax()]].mean(axis=0)
