"""Conveniences for workers: the first order of a new match, and telling a tower defence's builder from the rest."""

from rts.api.units import Units
from rts.api.view import View
from rts.content.prefabs import Prefab
from rts.match.game import Game

_REACH = 14.0  # tiles


def send_to_gather(game: Game, seats: list[str] | None = None) -> None:
    """Send idle workers to the fields that they stand beside, as a click would. By default, every human's."""
    for name in seats or game.world.humans:
        me = game.view(name)
        workers = me.workers.idle
        workers = workers[workers.get("worker", "capacity") > 0]
        while workers:  # a camp at a time
            camp = workers.within(workers.position[0], _REACH / 2)
            if fields := me.fields.within(camp.center, _REACH):
                camp.gather(fields)
            workers = workers - camp


def only_builds(prefab: Prefab) -> bool:
    """Whether it neither gathers, fights nor can be hurt, so that building is all that a player wants of it."""
    return bool(prefab.worker and not (prefab.worker.capacity or prefab.attack or prefab.health))


def wasting_time(me: View) -> Units:
    """The idle workers that could be of use. One that only builds is meant to wait between buildings."""
    idle = me.workers.idle
    builders = [name for name in set(idle.prefab.tolist()) if only_builds(me.prefabs[name])]
    return idle - idle.of_type(*builders) if builders else idle
