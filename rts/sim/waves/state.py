"""How far the waves have got, and which wave each unit came with."""

from typing import NotRequired, TypedDict

from rts.engine.ecs.schema import Schema, saved


class OpenWave(TypedDict):
    """A wave that has begun, and is not cleared yet."""

    name: str
    player: int
    is_out: bool
    """All of its units have come out."""
    is_told: bool
    """It was announced, and so its end will be."""
    tick: int
    """When its latest units came out."""
    began: int
    to_come: NotRequired[int]
    is_called_off: NotRequired[bool]
    fallen: NotRequired[list[int]]
    """The handles of its dead, whose effects may still summon more members."""
    lives: NotRequired[dict[int, int]]
    """By handle, the lives that a unit takes, where its group says so."""


class NextWave(TypedDict):
    time: float | None
    groups: dict[str, int]
    name: str
    places: list[tuple[float, float]]
    boss: bool
    pause: NotRequired[float]


class WaveState(Schema):
    """`world.waves`."""

    wave: int = saved(0, "how many waves have begun")
    open_waves: dict[int, OpenWave] = saved({}, "by number, those that are not cleared yet")
    survived: int = saved(0, "the defender was still standing when every wave up to this one had ended")
    skipped: int = saved(0)
    upcoming: NextWave | None = saved(None, "the next wave, as it is to be shown")
    unnamed: dict[int, int] = saved({}, "by player, the wave that a script's spawns are joining")
    scripted: list[int] = saved([], "the attackers that a script has spawned for, or that have nothing else")
    began: float = saved(0.0, "the time from which waves' own times count")
    defender: int = saved(-1, "the player whom the waves are against")
    is_next_called: bool = saved(False, "the next wave has been called early, and is to begin in the next tick")
    lives_lost: dict[int, int] = saved({}, "by number, how many lives each wave has taken")
    lives_added: int = saved(0, "by scripts", least=None)


class WaveMember(Schema):
    """Every unit's column."""

    wave: int = saved(0, "the number of the wave that it came with", indexes="waves", bits=32)
