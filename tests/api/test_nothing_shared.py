"""What one player's view hands out cannot be used to change another's, or another match."""

import contextlib
import copy
import dataclasses
import pickle
from collections.abc import Iterable, Mapping

import numpy as np
import pytest

import rts
from rts.sim.core.world import NO_ROWS

PLAIN = (str, int, float, np.generic, type, type(None))


def handed_out(thing, path, found, depth=0):
    """Gather all that public attributes and items lead to, by id, with the way to each."""
    if isinstance(thing, PLAIN) or callable(thing) or id(thing) in found:
        return found
    found[id(thing)] = path, thing
    if isinstance(thing, Mapping):
        parts = thing.items()
    elif isinstance(thing, list | tuple | set):
        parts = enumerate(thing)
    elif type(thing).__module__.startswith("rts.api") and depth < 3:
        parts, depth = attributes(thing), depth + 1
        parts += [*enumerate(thing)][:2] if isinstance(thing, Iterable) else []
    else:
        parts = attributes(thing) if type(thing).__module__.startswith("rts.") and depth < 3 else ()
    for name, part in parts:
        handed_out(part, f"{path}.{name}", found, depth)
    return found


def attributes(thing):
    found = []
    for name in dir(thing):
        if not name.startswith("_") and name not in ("declared", "world"):
            with contextlib.suppress(PermissionError, ValueError, AttributeError):
                found.append((name, getattr(thing, name)))
    return found


def can_be_changed(thing):
    if isinstance(thing, np.ndarray):
        return thing.flags.writeable
    if isinstance(thing, tuple) or not (hasattr(thing, "__dict__") or isinstance(thing, list | dict | set)):
        return False
    try:
        if isinstance(thing, list):
            thing.extend([])
        elif isinstance(thing, dict | set):
            thing.update({})
        else:
            thing.changed = True
    except (TypeError, AttributeError, dataclasses.FrozenInstanceError):
        return False
    return True


@pytest.mark.parametrize("scene", ["skirmish", "lanes", "dungeon"])
def test_what_two_views_or_two_forks_share_cannot_be_changed(scene):
    game = rts.load(scene, autoplay=True)
    game.run(1)
    fork, (first, second) = game.fork(), game.players[:2]
    mine = handed_out(game.view(first), "me", {})
    theirs = handed_out([game.view(second), fork.view(first), fork.places, fork.abilities, fork.buffs], "they", {})
    for shared in (game.places, game.abilities, game.buffs):
        handed_out(shared, "game", mine)
    assert len(mine.keys() & theirs.keys()) > 500
    assert not [path for key, (path, thing) in mine.items() if key in theirs and can_be_changed(thing)]


def test_no_array_that_a_view_hands_out_writes_through_to_the_match():
    game = rts.load("lanes", autoplay=True)
    game.run(1)
    before = game.digest()
    for _, thing in handed_out(game.view(game.players[0]), "me", {}).values():
        if isinstance(thing, np.ndarray) and thing.flags.writeable:
            thing.fill(1)
    assert game.digest() == before


@pytest.mark.parametrize("scene", ["3m", "maze"])
def test_handing_an_array_out_does_not_lock_the_one_that_kernels_use(scene):
    game = rts.load(scene)
    me = game.view(game.players[0])
    assert not me.units.spells.unit.flags.writeable
    handed_out(me, "me", {})
    assert NO_ROWS.flags.writeable


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_of_a_setting_is_ones_own_to_change(copied):
    builds = rts.load("skirmish").prefabs["worker"].worker.builds
    with pytest.raises(TypeError, match="change a copy"):
        builds.remove("depot")
    own = copied(builds)
    own.remove("depot")
    assert "depot" in builds and "depot" not in own
