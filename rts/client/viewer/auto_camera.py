"""A camera that follows the action: the thickest of the fighting or, in peace, each player in turn."""

import math

import numpy as np

from rts.client.battlefield.visible_units import some
from rts.client.viewer.playback import Playback
from rts.content.outputs import FileError
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.vision import fog_filter

# In the watcher's seconds, whatever the replay's speed.
_RETHINK = 0.5
_VISIT = 3.0
_LINGER = 1.0
_SHORTEST_SHOT = 1.2
_LEAST_FORESIGHT = 3 * TICK_RATE
_MOST_FORESIGHT = 10 * TICK_RATE
_REACH = 10.0  # tiles from the middle of one fight to its edge
_FAR = 22.0  # tiles; it cuts to what is further away, as a pan would be a blur of empty ground
_LOYALTY = 2.0  # how much busier another fight has to be to draw the camera away
_SAMPLE = 200


class AutoCamera:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._target = playback.camera.centre
        self._now = 0.0
        self._thought = self._fought = self._cut = -math.inf

    def cut(self) -> None:
        """Go to the action at once."""
        self._go_to(self._choose())
        self._playback.camera.look_at(self._target)

    def update(self, seconds: float) -> None:
        self._now += seconds
        if self._now - self._thought >= _RETHINK:
            self._go_to(self._choose())
        self._playback.camera.glide_to(self._target, seconds)

    def _go_to(self, target: Array) -> None:
        if math.dist(target, self._target) < _FAR:
            self._target = target
        elif self._now - self._cut >= _SHORTEST_SHOT:
            self._target = target
            self._cut = self._now
            self._playback.camera.look_at(target)

    def _choose(self) -> Array:
        playback = self._playback
        self._thought = self._now
        ahead = int(np.clip(playback.game_clock.speed * TICK_RATE, _LEAST_FORESIGHT, _MOST_FORESIGHT))
        try:
            events = playback.replay.events(playback.tick, playback.tick + ahead)
        except FileError:  # playing says so when it gets to the damage
            return self._target
        damage = [event for event in events if event["kind"] == "damaged"]
        hits = [event["position"] for event in fog_filter.events_to_show(damage, playback.field.team)]
        if hits:
            self._fought = self._now
            return self._thickest(np.concatenate(hits))
        turn = int(self._now / _VISIT) % max(len(playback.field.match_info.seats), 1)
        seat = turn if playback.seat is None else playback.seat
        visible_units = playback.field.visible_units
        own = visible_units.position[visible_units.owner == seat]
        return self._thickest(own) if len(own) and self._now - self._fought > _LINGER else self._target

    def _thickest(self, points: Array) -> Array:
        points = some(points, _SAMPLE)
        is_near = np.linalg.norm(points[:, None] - points, axis=2) <= _REACH
        is_here = np.linalg.norm(points - self._target, axis=1) <= _REACH
        return points[is_near[(is_near.sum(axis=1) * np.where(is_here, _LOYALTY, 1)).argmax()]].mean(axis=0)
