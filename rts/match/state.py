"""A whole match as a snapshot, and back again.

seed        the match's
format      2; in format 1, which has no such key, a script's waits could share nothing with its fields
world       the tables, and the world's other saved fields
story       objectives, messages and waves
commanders  by player and then by behaviour, its saved fields; and under "", its squads and unheard events
directors   the same, for the waves' director
scripts     by script, its `fields` and its `waits`
globals     what scripts have changed in their modules; `script_globals` keeps it, and the digest leaves it out
"""

from collections.abc import Iterator, Mapping

from rts.api.errors import ScriptError
from rts.engine.ecs import snapshot
from rts.engine.ecs.plain_data import Snapshot, Stored
from rts.engine.ecs.schema import Schema
from rts.match.setup import MatchWorld
from rts.modes.waves.director import NAME as DIRECTOR
from rts.sim.economy import accounts

_FORMAT = 2
_OWN_STATE = ""  # which no behaviour can be called
_WAITS = ("scripts", "waits")
"""A script may pass one of its own lists to a wait. So its waits follow its fields, and number containers with them."""


def capture(world: MatchWorld, *, is_lazy: bool = False) -> Snapshot:
    """A lazy snapshot has a `LazyColumn` for each of the tables' columns."""
    return _capture(world, snapshot.capture(world, is_lazy=is_lazy))


def capture_for_fork(world: MatchWorld) -> Snapshot:
    """All but the world's own fields, which a fork has copied already."""
    return _capture(world, {})


def _capture(world: MatchWorld, own_fields: Snapshot, *, has_unheard_events: bool = True) -> Snapshot:
    story = snapshot.Freezer()
    state: Snapshot = {
        "seed": world.seed,
        "format": _FORMAT,
        "world": own_fields,
        "story": snapshot.capture(world.mission, story) | snapshot.capture(world.waves, story),
        "commanders": {},
    }
    freezer = None
    for section, owner, name, holder in _holders(world):
        if not _continues(state, section, name):
            freezer = snapshot.Freezer(keeps_numpy_types=True)
        without = "events" if name == _OWN_STATE and not has_unheard_events else ""
        try:
            state.setdefault(section, {}).setdefault(owner, {})[name] = snapshot.capture(
                holder, freezer, without=without
            )
        except TypeError as error:
            method = getattr(holder, "execute", getattr(holder, "start", None))
            failure = ScriptError.of(error, name if section != "scripts" else owner, method, world.tick)
            failure.player = owner if section == "commanders" else None
            raise failure from None
    return state


def digest(world: MatchWorld) -> str:
    return snapshot.digest(facts(capture(world)))


def quick_digest(world: MatchWorld) -> str:
    """Without the events that commanders have yet to hear. Those copy the world's, and can be most of the work."""
    return snapshot.digest(facts(_capture(world, snapshot.capture(world), has_unheard_events=False)))


def fingerprints(state: Mapping[str, object]) -> dict[str, int]:
    return snapshot.fingerprints(facts(state))


def restore(world: MatchWorld, state: Stored, revive: snapshot.Revive) -> None:
    snapshot.restore(world, state["world"], revive, [])
    units = state["world"].get("units")
    if units and "production_paid" not in units["columns"]:  # stored by 0.1.0
        accounts.assume_list_prices(world)
    for part in (world.mission, world.waves):
        snapshot.restore(part, state.get("story", {}), revive, [])
    met: list[object] = []
    for section, owner, name, holder in _holders(world):
        if not _continues(state, section, name):
            met = []
        snapshot.restore(holder, state.get(section, {}).get(owner, {}).get(name, {}), revive, met)


def facts(state: Stored) -> Snapshot:
    """The declared state in a snapshot, with no trace of how Python held it."""
    found = {"seed": state["seed"]}
    for section in ("world", "story"):
        found[section] = snapshot.facts(state.get(section, {}), [])
    met: list[snapshot.Fact] = []
    for section in ("commanders", "directors", "scripts"):
        for owner, holders in state.get(section, {}).items():
            for name, fields in holders.items():
                if not _continues(state, section, name):
                    met = []
                found.setdefault(section, {}).setdefault(owner, {})[name] = snapshot.facts(fields, met)
    return {"commanders": {}} | found


def _continues(state: Mapping[str, object], section: str, name: str) -> bool:
    return (section, name) == _WAITS and "format" in state


def _holders(world: MatchWorld) -> Iterator[tuple[str, str, str, Schema]]:
    """Every behaviour and script that has state outside the tables, with its three keys in a snapshot."""
    for section, schedulers in (("commanders", world.commanders), ("directors", {DIRECTOR: world.director})):
        for owner, scheduler in schedulers.items():
            for name, behaviour in zip(scheduler.names, scheduler.behaviours, strict=True) if scheduler else ():
                yield section, owner, name, behaviour
    for owner, commander in world.commanders.items():
        yield "commanders", owner, _OWN_STATE, commander.state
    for runner in world.script_host.runners:
        yield "scripts", runner.name, "fields", runner.script
        yield "scripts", runner.name, "waits", runner
