"""What the picture and the sounds are given of events."""

import numpy as np

from rts.sim.vision.fog_filter import events_to_show

BLUE, RED = 0b01, 0b10


def event(kind, seen_by, **details):
    count = len(seen_by)
    arrays = {name: np.array(values) for name, values in details.items()}
    common = {"handle": np.arange(1, count + 1), "position": np.full((count, 2), 10.0), "seen_by": np.array(seen_by)}
    return {"kind": kind, "tick": 0, **common, **arrays}


def test_an_end_of_a_shot_that_is_under_the_fog_loses_its_place():
    shots = event("shot", [BLUE, BLUE, RED, RED], aim=[(10.0, 30.0)] * 4, aim_seen_by=[BLUE, RED, BLUE, RED])
    (shown,) = events_to_show([shots], 0)
    assert shown["is_seen"].tolist() == [True, True, False] and shown["is_aim_seen"].tolist() == [True, False, True]
    assert shown["position"].tolist() == [[10, 10], [10, 10], [10, 30]]
    assert shown["aim"].tolist() == [[10, 30], [10, 11], [10, 30]]
    assert events_to_show([shots], None)[0]["aim"].tolist() == [[10, 30]] * 4


def test_a_hidden_burst_is_kept_without_its_place_only_if_it_hurts_someone_in_sight():
    bursts = event("burst", [RED, RED], aim=[(10.0, 10.0)] * 2, aim_seen_by=[RED, RED])
    assert events_to_show([bursts, event("died", [RED])], 0) == []
    shown, _ = events_to_show([bursts, event("damaged", [RED, BLUE], source=[1, 2])], 0)
    assert shown["handle"].tolist() == [2] and shown["position"].tolist() == [[0, 0]]
