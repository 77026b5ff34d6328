"""The first order of a new match, which every player would give anyway."""

from rts.match.game import Game

_REACH = 14.0  # tiles


def send_to_gather(game: Game) -> None:
    """Send each human's idle workers to the fields that they stand beside, as a click would."""
    for name in game.world.humans:
        me = game.view(name)
        workers = me.workers.idle
        workers = workers[workers.get("worker", "capacity") > 0]
        while workers:  # a camp at a time
            camp = workers.within(workers.position[0], _REACH / 2)
            if fields := me.fields.within(camp.center, _REACH):
                camp.gather(fields)
            workers = workers - camp
