"""A monster's states. The standard ones are written as a designer would write them, and a brain's lie over these."""

from collections.abc import Iterator, Mapping

from rts.content.ai_config import MOST_BEHAVIOURS
from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.toml_types import TomlTable
from rts.content.validation import Spot, merged, read
from rts.engine.ecs.schema import Definition, setting

_AT_HOME = 1.0
_LONGEST_WALK_HOME = 30.0  # seconds, after which one that is cut off resets where it is


class Monster(Definition):
    """Gives a brain the standard states: `waiting`, `idle` or `patrol`, `combat` and `disengage`."""

    entrance: float | None = setting(None, "it lies hidden until it sees an enemy within this gap, or its wave arrives")
    entrance_when: object = setting(
        [], "it lies hidden until these hold, which are written as a rule's `when`; with no target, it then idles"
    )
    on_entrance: object = setting([], "actions for when it comes out")
    patrol: list[Spot] = setting([], "places that it walks round while at peace")
    wander: float = setting(0.0, "how far from its post it strolls while idle")
    leash: float = setting(14.0, "how far from its post it fights", above=0)
    patience: float = setting(
        4.0, "seconds for which it looks for a target of which it has no sign, or tries for one that it cannot reach"
    )

    @property
    def waits(self) -> bool:
        return self.entrance is not None or bool(self.entrance_when)

    def validate(self) -> Iterator[tuple[str, str]]:
        if self.on_entrance and not self.waits:
            yield "on_entrance", "only a monster that waits has one; set `entrance` or `entrance_when`"
        if self.patrol and self.wander:
            yield "wander", "it has a `patrol`, so it is never idle; remove one"
        if self.wander >= self.leash:
            yield "wander", f"it would stroll past its leash of {self.leash:g}; lower this"


class State(Definition):
    """One of `states`, by its name. A standard state's name changes that state."""

    to: dict[str, object] = setting(
        {}, "by a state's name, the conditions for going there, as a rule's; `false` is never"
    )
    action: object = setting([], "what it keeps doing here")
    behaviours: list[str] | None = setting(
        None, "those that run here; default: none if it is peaceful or has an `action`, or else the fighting ones"
    )
    on_enter: object = setting([], "actions")
    on_exit: object = setting([], "actions")
    peaceful: bool = setting(False, "it is no part of a fight: rules, the leash and its pack pass it over")
    start: bool = setting(False, "it begins here; default: in the first")


def read_states(
    raw: Mapping[str, object], monster: Monster | None, location: SourceLocation, diagnostics: Diagnostics
) -> dict[str, State]:
    """Read a brain's states, over the standard ones if it is a monster. It starts in the first of the result."""
    if len(raw) > MOST_BEHAVIOURS:
        diagnostics.add(location, f"the limit is {MOST_BEHAVIOURS} states; list fewer")
    tables = _standard(monster) if monster else {}
    for name, table in list(raw.items())[:MOST_BEHAVIOURS]:
        if table is not False and diagnostics.is_table(table, location / name):
            usual = tables.get(name) or ({"to": _ways_out(monster)} if monster and not table.get("peaceful") else {})
            tables[name] = merged(usual, table)
            for key in usual.keys() & table.keys() & {"on_enter", "on_exit"}:
                tables[name][key] = [*_as_list(table[key]), *usual[key]]
    states = {name: read(State, table, location / name, diagnostics) or State() for name, table in tables.items()}
    starts = [name for name, state in states.items() if state.start]
    for name in starts[1:]:
        diagnostics.add(location / name / "start", f"it already starts in {starts[0]!r}; remove one")
    return {name: states[name] for name in (*starts, *states)} or {"": State()}


def _standard(monster: Monster) -> TomlTable:
    peace: dict[str, object] = {"peaceful": True, "to": {"combat": "has_target"}}
    if monster.patrol:
        peace["action"] = {"do": "patrol", "through": [list(p) for p in monster.patrol if isinstance(p, tuple)]}
    elif monster.wander:
        peace["action"] = {"do": "wander", "radius": monster.wander}
    waiting = {
        "peaceful": True,
        "on_enter": [{"do": "add_buff", "buff": "hidden"}],
        "on_exit": [{"do": "remove_buff", "buff": "hidden"}],
        "to": _entrances(monster),
    }
    is_back = [[{"input": "home_distance", "below": _AT_HOME}], [{"input": "timer", "at_least": _LONGEST_WALK_HOME}]]
    return ({"waiting": waiting} if monster.waits else {}) | {
        _peace(monster): peace,
        "combat": {"to": _ways_out(monster)},
        "disengage": {"peaceful": True, "action": "go_home", "on_exit": ["reset"], "to": {_peace(monster): is_back}},
    }


def _entrances(monster: Monster) -> dict[str, object]:
    """The transitions out of `waiting`."""
    is_near = [] if monster.entrance is None else [[{"input": "enemy_distance", "below": monster.entrance}]]
    if not monster.entrance_when:
        return {"combat": [*is_near, ["alerted"], ["wave_arrived"]]}
    when = _as_list(monster.entrance_when)
    cues = [_as_list(one) for one in when] if any(isinstance(one, list) for one in when) else [when]
    return {"combat": [*is_near, ["alerted"], *(["has_target", *cue] for cue in cues)], _peace(monster): cues}


def _as_list(raw: object) -> list[object]:
    return raw if isinstance(raw, list) else [raw]


def _peace(monster: Monster) -> str:
    return "patrol" if monster.patrol else "idle"


def _ways_out(monster: Monster) -> dict[str, object]:
    """The transitions out of every fighting state. A marcher has no home, and so is not healed after each fight."""
    is_alone = {"input": "has_target", "invert": True, "name": "no target"}
    is_leashed = {"input": "home_distance", "at_least": monster.leash}
    has_tried = {"input": "timer", "at_least": monster.patience}
    gives_up = ["cut_off", has_tried, {"input": "marching", "invert": True, "name": "has a post"}]
    return {_peace(monster): ["marching", is_alone], "disengage": [[is_leashed], [is_alone], gives_up]}
