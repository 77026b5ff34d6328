"""`rts why`: explain the decisions at one moment of a replay."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import JsonOption, SceneOption, ScriptOption, fail, parse_time, print_json, say, user_errors
from rts.content.to_json import clock

if TYPE_CHECKING:
    from collections.abc import Sequence

    from rts.ai.inspector import Candidate, Consideration, Decision, Inspector, Option

_BAR = 20
_MOST_SWITCHES = 12
_MOST_NUMBERS = 8


def why(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay.")],
    at: Annotated[str, typer.Option(metavar="SECONDS", help="The moment: 90 or 1:30.")],
    players: Annotated[
        list[str] | None, typer.Option("--player", metavar="NAME", help="Explain this commander. [default: all]")
    ] = None,
    units: Annotated[
        list[int] | None, typer.Option("--unit", metavar="NUMBER", help="Explain this unit's brain.")
    ] = None,
    scene: SceneOption = None,
    scripts: ScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain a moment of a replay: each behaviour's score, the considerations behind it, and the latest switches."""
    from rts.engine.constants import TICK_RATE
    from rts.match.replay.replay import Replay
    from rts.match.replay.why import explain

    seconds = parse_time("--at", at)
    with user_errors(as_json):
        replay = Replay(file, scene=scene, scripts=scripts or ())
        first, last = replay.first_tick / TICK_RATE, replay.last_tick / TICK_RATE
        if not first <= seconds <= last:
            fail(f"--at {at} is outside this replay, which runs from {first:g} s to {last:g} s")
        moment = explain(replay, round(seconds * TICK_RATE), players or (), units or ())
    if as_json:
        agents = [_as_data(inspector) for inspector in moment.inspectors]
        print_json({"tick": moment.tick, "seconds": moment.tick / TICK_RATE, "agents": agents, "units": moment.census})
        return
    for inspector in moment.inspectors:
        _print_inspector(inspector)
    if moment.census and not units:
        say("Units, by what they are doing. Explain one with --unit NUMBER.")
        for group in moment.census:
            numbers = ", ".join(map(str, group["units"][:_MOST_NUMBERS]))
            more = f" and {len(group['units']) - _MOST_NUMBERS} more" if len(group["units"]) > _MOST_NUMBERS else ""
            say(f"  {group['player']}'s {group['prefab']}, {group['winner'] or 'nothing'}: {numbers}{more}")
    elif not moment.inspectors:
        say("No commander or brain is at work at that moment.")


def _print_inspector(inspector: Inspector) -> None:
    from rts.engine.constants import TICK_RATE

    _print_decision(inspector.decision)
    for channel, switches in inspector.channels.items():
        latest = (f"{clock(s.tick / TICK_RATE)} {s.winner or 'nothing'}" for s in switches[-_MOST_SWITCHES:])
        say(f"  lately{f' in {channel}' if channel else ''}: {', '.join(latest)}")
    say("")
    for decision in inspector.squads:
        _print_decision(decision)
        say("")


def _print_decision(decision: Decision) -> None:
    from rts.engine.constants import TICK_RATE

    when = f", at {decision.tick / TICK_RATE:g} s" if decision.options else ""
    say(f"{decision.agent}{when}: {decision.note or decision.winner or 'nothing runs'}")
    names = [name for option in decision.options for name in _labels(option)]
    width = max(map(len, names), default=0)
    top = max([1.0, *(option.score for option in decision.options)])
    for channel in dict.fromkeys(sorted((option.channel for option in decision.options), key=bool)):
        if channel:
            say(f" channel {channel}")
        options = [option for option in decision.options if option.channel == channel]
        for option in sorted(options, key=lambda option: (option.status != "won", -option.score)):
            _print_option(option, width, top)


def _print_option(option: Option, width: int, top: float) -> None:
    bar = "#" * round(_BAR * option.score / top)
    rank = f"rank {option.rank}, " if option.rank else ""
    details = f"weight {option.weight:.2f}, {rank}{option.status}"
    say(f"  {option.name:{width}}  {bar:{_BAR}} {option.score:5.2f}  {details}")
    for label, factor in zip(_labels(option)[1:], option.considerations, strict=True):
        source = "" if factor.input is None else f"  from {factor.input:.4g}"
        say(f"  {label:{width}}  {'':{_BAR}} {factor.score:5.2f}{source}")
    if option.candidates:
        say("    among: " + "; ".join(f"{each.name}: {each.score:.3g}" for each in option.candidates))


def _labels(option: Option) -> list[str]:
    return [option.name, *(f"  {factor.name}" for factor in option.considerations)]


def _as_data(inspector: Inspector) -> dict[str, object]:
    return _decision_data(inspector.decision) | {
        "switches": [switch._asdict() for switch in inspector.switches],
        "channels": {name: [switch._asdict() for switch in each] for name, each in inspector.channels.items()},
        "squads": list(map(_decision_data, inspector.squads)),
    }


def _decision_data(decision: Decision) -> dict[str, object]:
    options = [
        option._asdict() | {"considerations": _finite(option.considerations), "candidates": _finite(option.candidates)}
        for option in decision.options
    ]
    return decision._asdict() | {"options": options}


def _finite(lines: Sequence[Consideration | Candidate]) -> list[dict[str, object]]:
    """JSON has no infinity, so an endless number is null."""
    return [
        {key: None if isinstance(v, float) and not math.isfinite(v) else v for key, v in line._asdict().items()}
        for line in lines
    ]
