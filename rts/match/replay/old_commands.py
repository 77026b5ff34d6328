"""The commands in replays of format 1, brought up to today's records.

Format 1 held a tick, a name and a list of arguments, and no issuer. So they are all played as the scenario's, which may
do whatever a player could; or, where an order went to the brains' layer, as a brain's.
"""

from collections.abc import Sequence
from typing import Any

from rts.match.storage import migrations
from rts.sim.core.authority import OWN_BRAIN, SCENARIO
from rts.sim.core.command_record import CommandRecord
from rts.sim.orders.kinds import AI_LAYER

RENAMED = {"walk": "move", "pursue": "target_unit", "stay": "stop_or_hold", "erase": "remove"}
PARAMETERS = {
    "walk": "handles kind goal layer queue formation facing together",
    "pursue": "handles kind targets points layer queue",
    "stay": "handles kind layer queue",
    "set_stance": "handles stance leash",
    "gather": "handles near queue",
    "repair": "handles building queue",
    "build": "player kind point exact among queue",
    "produce": "player item among",
    "cancel": "handles place",
    "rally": "handles point",
    "cast": "handles ability targets points layer queue",
    "learn": "handles ability",
    "choose_talent": "handles talent",
    "spend_points": "handles",
    "follow_build": "handles follows",
    "surrender": "player",
    "spawn": "kind player count at tag",
    "hit": "handles amounts code",
    "kill": "handles",
    "erase": "handles",
    "give": "handles player",
    "set_brain": "handles number",
    "write": "handles column values",
    "add_credits": "player amount",
    "draw": "count",
    "end": "outcome winner",
    "add_buff": "handles buff seconds level source data",
    "remove_buff": "handles buff",
    "set_ability": "handles ability level owned",
    "knock_back": "handles origins distances seconds",
    "strengthen": "handles stat factors",
    "add_experience": "handles amounts",
    "add_mana": "handles amounts",
    "say": "text at player",
    "ping": "at player look",
    "set_objective": "name text state",
    "begin_wave": "player name message at",
    "enlist": "handles number",
    "close_wave": "number",
    "hold_back": "number count",
    "call_off_wave": "number news",
    "skip_wave": "name reason",
    "expect_wave": "upcoming",
    "warn_of_wave": "number name seconds at",
}
"""By a command's old name, today's names for its arguments in their old order."""


def upgraded(tick: int, name: str, values: Sequence[Any]) -> CommandRecord:
    arguments = dict(zip(PARAMETERS[name].split(), values, strict=True))
    if name == "strengthen":
        arguments["stat"] = migrations.stat_named(arguments["stat"])
    issuer = OWN_BRAIN if arguments.pop("layer", None) == AI_LAYER else SCENARIO
    return CommandRecord(tick, issuer, RENAMED.get(name, name), arguments)
