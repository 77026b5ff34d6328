"""`rts why`: explain the decisions at one moment of a replay."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import JsonOption, SceneOption, ScriptOption, fail, parse_time, print_json, say, user_errors
from rts.content.to_json import clock

if TYPE_CHECKING:
    from rts.ai.inspector import Inspector, Option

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
        _print_decision(inspector)
    if moment.census and not units:
        say("Units, by what they are doing. Explain one with --unit NUMBER.")
        for group in moment.census:
            numbers = ", ".join(map(str, group["units"][:_MOST_NUMBERS]))
            more = f" and {len(group['units']) - _MOST_NUMBERS} more" if len(group["units"]) > _MOST_NUMBERS else ""
            say(f"  {group['player']}'s {group['prefab']}, {group['winner'] or 'nothing'}: {numbers}{more}")
    elif not moment.inspectors:
        say("No commander or brain is at work at that moment.")


def _print_decision(inspector: Inspector) -> None:
    from rts.engine.constants import TICK_RATE

    decision = inspector.decision
    when = f", at {decision.tick / TICK_RATE:g} s" if decision.options else ""
    say(f"{decision.agent}{when}: {decision.note or decision.winner or 'nothing runs'}")
    names = [name for option in decision.options for name in _labels(option)]
    width = max(map(len, names), default=0)
    top = max([1.0, *(option.score for option in decision.options)])
    for option in sorted(decision.options, key=lambda option: (option.status != "won", -option.score)):
        bar = "#" * round(_BAR * option.score / top)
        rank = f"rank {option.rank}, " if option.rank else ""
        details = f"weight {option.weight:.2f}, {rank}{option.status}"
        say(f"  {option.name:{width}}  {bar:{_BAR}} {option.score:5.2f}  {details}")
        for label, factor in zip(_labels(option)[1:], option.considerations, strict=True):
            source = "" if factor.input is None else f"  from {factor.input:.4g}"
            say(f"  {label:{width}}  {'':{_BAR}} {factor.score:5.2f}{source}")
    if switches := inspector.switches[-_MOST_SWITCHES:]:
        say("  lately: " + ", ".join(f"{clock(s.tick / TICK_RATE)} {s.winner or 'nothing'}" for s in switches))
    say("")


def _labels(option: Option) -> list[str]:
    return [option.name, *(f"  {factor.name}" for factor in option.considerations)]


def _as_data(inspector: Inspector) -> dict[str, object]:
    """JSON has no infinity, so an endless input is null."""

    def factors(option: Option) -> list[dict[str, object]]:
        return [
            {key: None if isinstance(v, float) and not math.isfinite(v) else v for key, v in factor._asdict().items()}
            for factor in option.considerations
        ]

    options = [option._asdict() | {"considerations": factors(option)} for option in inspector.decision.options]
    return inspector.decision._asdict() | {"options": options, "switches": [s._asdict() for s in inspector.switches]}
