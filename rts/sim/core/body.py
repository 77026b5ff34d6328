"""The one component that every prefab has, and the columns that every unit has."""

from typing import Annotated, ClassVar, Literal, get_args

from pydantic import PlainValidator

from rts.content.artwork import checked_shape
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import saved, saved_handle, setting
from rts.sim.core.constants import EVERYONE

Shape = Literal[
    "unit", "worker", "drone", "brawler", "ranger", "scout", "tank", "artillery", "medic", "gunship",
    "stormcaster", "firecaster", "charger", "guardian", "spinner", "archer", "creep", "beast", "boss", "cloud",
    "building", "base", "depot", "barracks", "factory", "lab", "refinery", "turret", "tower", "core", "field",
    "vent",
    "rich_field", "watchtower", "rocks", "camp",
    "grub", "mite", "quill", "scarab", "moth", "lantern", "drifter", "trapjaw", "bloater", "goliath",
    "hive", "pod", "den", "roost", "gland", "thorn",
    "siege_gun", "airlifter", "spotter", "infiltrator", "pillbox",
    "assassin", "treant", "frostcaster", "hunter", "tidecaster", "bomber", "whirlpool", "golem",
]  # fmt: skip
_AnyShape = Annotated[
    Shape | str, PlainValidator(lambda value, info: checked_shape(value, get_args(Shape), info.context))
]


class Body(Component):
    """A circle that takes up room. A building's is the square round that circle."""

    prefix: ClassVar[str] = ""

    radius: float = setting(0.4, "in tiles", least=0.01, most=32)
    flying: bool = setting(False, "it ignores terrain and units on the ground")
    classes: list[str] = setting([], "names that bonuses, research and `of_class` can refer to")

    position: tuple[float, float] = saved((0.0, 0.0), visible="everyone")
    facing: tuple[float, float] = saved((1.0, 0.0), least=-1.01, most=1.01, visible="everyone")
    half_extent: float = saved(0.0, "half the side of a building, and 0 for a round body")
    kind: int = saved(0, "its prefab", indexes="prefabs", survives_death=True)
    owner: int = saved(0, indexes="players", survives_death=True)
    team: int = saved(0, indexes="teams")
    owner_spawn_index: int = saved(0, "how many units its owner had spawned before it", survives_death=True)
    tag: int = saved(0, indexes="tags", survives_death=True)
    seen_by: int = saved(0, "a bit for each team that sees it", visible="scenario")
    unfinished: bool = saved(False, "it is under construction, and does nothing yet")
    kills: int = saved(0, survives_death=True)
    hit_by: int = saved_handle(visible="scenario")
    hit_at: float = saved(float("-inf"), "the tick at which it was last damaged")
    hit_seen_by: int = saved(EVERYONE, "a bit for each team that has seen it ever since then", visible="scenario")


class Look(Component):
    """How the window shows a prefab. It changes no rule."""

    title: str = setting("", "default: the prefab's name")
    description: str = setting("", "for its tooltip")
    shape: _AnyShape | None = setting(
        None, "default: a plain unit or building; it may also be a PNG file, or a drawing"
    )
    hotkey: str = setting("", "the letter that trains or builds it")
