"""The keys of a scene's top level, and of its seats."""

from typing import Literal

from rts.content.ai_config import DEFAULT_COMMANDER
from rts.content.factions import FactionName
from rts.content.library import LibraryConfig
from rts.content.resources import OtherResources
from rts.content.validation import (
    ClassName,
    PrefabName,
    Spot,
)
from rts.engine.ecs.schema import Definition, setting

Colour = Literal["blue", "red", "yellow", "green", "purple", "orange", "cyan", "white"]


class SceneConfig(LibraryConfig):
    """A scene's top level."""

    title: str = setting("", "shown in the window; default: the file's name, or for a `scene.toml` its folder's")
    fog: bool = setting(True, "whether each team sees only what its units see")
    line_of_sight: bool = setting(False, "rock, trees and higher ground block sight and direct fire")
    uphill_damage: float = setting(
        0.5, "with `line_of_sight`, the share of its damage that a shot at higher ground does", above=0, most=1
    )
    index: Literal["kdtree", "grid", "brute"] = setting("kdtree", "what answers range queries; the match is the same")
    victory: Literal["units", "buildings", "none"] = setting("units", "the last team that has any of these wins")
    stalemate: float = setting(
        600.0, "seconds with no damage, no new unit and no outside order before a draw; 0 is never"
    )
    supply_limit: float = setting(200.0, "the most supply that a player's buildings can give")
    jitter: float | None = setting(
        None, "the most tiles by which the seed shifts each starting unit; default: 0, but 0.5 in a batch", most=10
    )
    lives: int | None = setting(
        None, "a wave's unit that reaches its `to` leaves, and costs one; at 0 the defender loses", least=1
    )
    mazing: bool = setting(False, "a building may stand anywhere that leaves every wave a way that is wide enough")
    early_bonus: float = setting(0.0, "credits for each defender when the next wave is called early")
    early_bonus_per_second: float = setting(0.0, "and so many more for each second that the call saves")
    foundation_damage: float = setting(2.0, "an unfinished building takes this many times the damage", above=0)
    work_under_fire: float = setting(
        0.25, "the share of the usual speed of building and repair, for 3 seconds after a hit", above=0, most=1
    )
    defence_range: float | None = setting(
        None, "an armed building must be this near a finished drop-off of its team's; default: anywhere", above=0
    )
    full_refunds: bool = setting(False, "a cancelled foundation returns its whole price, however hurt it is")
    sandbox: bool = setting(False, "the window offers the sandbox's tools")
    field: PrefabName = setting("field", "the prefab that stands at each of the map's `fields`")


class PlayerConfig(Definition):
    """A seat."""

    commander: object = setting(None, '`"human"` or a commander; leave it out for a side that scripts drive')
    stand_in: object = setting(
        DEFAULT_COMMANDER, "the commander that takes a human's seat when there is no window; in a maze, `mazer`"
    )
    brain: object = setting(None, "one that its units get in place of their own, named as for `rts duel --brains`")
    brain_for: list[ClassName] = setting([], "which get it; default: the armed that move, but for workers and heroes")
    faction: FactionName | None = setting(None, "whose opening it gets; default: that of `[opening]`")
    opening: bool = setting(True, "false gives it nothing of any opening, for a seat whose units are all placed")
    team: str | None = setting(None, "default: the player's own name")
    start: Spot | None = setting(None, "default: its seat on the map, or else where its first units stand")
    credits: float | None = setting(None, "default: the opening's, or 0")
    resources: OtherResources = setting({}, "its other resources, such as `{ gas = 100 }`; default: the opening's")
    colour: Colour | None = setting(None, "default: the player's name if that is one, else the next free")
