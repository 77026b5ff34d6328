"""The messages. Each is sent as its class's name, a space, and its fields in JSON, and is checked as it is read.

Text from another machine loses whatever is not printable. Snapshots and replays are sent as bytes; see `states`.
"""

from collections.abc import Mapping
from functools import cache
from importlib import metadata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from rts.match.replay import code_hash
from rts.net.limits import MAX_CHAT_LENGTH, MAX_CODE_LENGTH, MAX_NAME_LENGTH

MIN_SPEED = 0.25
MAX_SPEED = 1000.0


class ProtocolError(ValueError):
    """A peer has sent what no honest one would. The text completes "it sent ..."."""


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH + 4), AfterValidator(printable)]  # with room for a number
Line = Annotated[str, Field(max_length=MAX_CHAT_LENGTH), AfterValidator(printable)]
Text = Annotated[str, Field(max_length=4000), AfterValidator(printable)]
Key = Annotated[str, Field(max_length=500)]
"""A name from the scene, which has to stay as it is."""
Secret = Annotated[str, Field(max_length=MAX_CODE_LENGTH)]
Count = Annotated[int, Field(ge=0, lt=2**48)]
Pace = Annotated[float, Field(ge=MIN_SPEED, le=MAX_SPEED)]
Value = bool | int | float | Key | list[int] | list[float] | list[list[float]] | None


class Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


# From a guest


class Hello(Message):
    """The first message. Other versions must be able to read its `version` and `code`, so it may have more fields."""

    model_config = ConfigDict(extra="ignore")

    version: Line
    code: Secret
    name: Name = ""
    seat: Key | None = None
    spectates: bool = False
    uses_stand_in: bool = False
    """It holds a seat, and leaves the playing to the scene's AI."""
    token: Secret = ""
    """From an earlier `Welcome`, when it comes back."""


class Say(Message):
    text: Line
    to_allies: bool = False


class Ready(Message):
    is_ready: bool


class Sit(Message):
    seat: Key | None


class Choose(Message):
    """Set one of a seat's choices or, with no seat, one of the match's."""

    seat: Key | None
    key: Key
    value: Key


class Order(Message):
    """A command, for a tick. A seat's orders are numbered, so that none is lost or repeated when a link is cut."""

    number: Count
    tick: Count
    name: Key
    arguments: dict[Key, Value]


class Ack(Message):
    tick: Count


class Pong(Message):
    number: Count


class Pause(Message):
    is_paused: bool


class Speed(Message):
    speed: Pace


class Desync(Message):
    """Its digest at this tick is not the host's, and it wants the host's state."""

    tick: Count


class DesyncReport(Message):
    """What it found to differ, once it had the host's state."""

    text: Text


# From the host


class Welcome(Message):
    name: Name
    token: Secret
    orders_taken: Count = 0
    """The number of the last order that the host has had for the seat."""


class Choice(Message):
    value: Key
    options: Annotated[list[Key], Field(max_length=200)]


class Seat(Message):
    name: Key
    colour: Key
    team: Key
    is_open: bool
    """A person or a bot may take it."""
    choices: dict[Key, Choice] = {}


class Person(Message):
    name: Name
    seat: Key | None = None
    is_ready: bool = False
    is_host: bool = False
    round_trip: Count = 0
    """In milliseconds."""


class Script(Message):
    name: Key
    digest: Key
    shipped: bool
    helpers: list[tuple[Key, Key]] = []


class Lobby(Message):
    title: Text
    choices: dict[Key, Choice]
    seats: Annotated[list[Seat], Field(max_length=32)]
    people: Annotated[list[Person], Field(max_length=32)]
    scripts: Annotated[list[Script], Field(max_length=1000)]


class Chat(Message):
    name: Name
    """Empty for the host's own announcements."""
    text: Text
    to_allies: bool = False


class Status(Message):
    speed: Pace = 1.0
    delay: Annotated[int, Field(ge=0, le=100_000)] = 1
    """The ticks from giving an order to its taking effect."""
    paused_by: Name = ""
    waiting_for: Annotated[list[Name], Field(max_length=32)] = []


class SeatOrder(Message):
    seat: Count
    order: Order


class Turn(Message):
    """All that is needed to play one tick. Its parts apply in this order."""

    tick: Count
    digest: Key | None = None
    """The host's, before the tick."""
    is_last: bool = False
    """The match ends here, and the tick is not played."""
    humans: list[Key] | None = None
    """The seats that are played from outside from now on. Stand-ins play the other open ones."""
    orders: list[SeatOrder] = []


class Ping(Message):
    number: Count


# From either


class Bye(Message):
    reason: Text = ""


def _by_name(*kinds: type[Message]) -> dict[str, type[Message]]:
    return {kind.__name__: kind for kind in kinds}


BEFORE_WELCOME = _by_name(Hello)
FROM_GUEST = _by_name(Say, Ready, Sit, Choose, Order, Ack, Pong, Pause, Speed, Desync, DesyncReport, Bye)
FROM_HOST = _by_name(Welcome, Lobby, Chat, Status, Turn, Ping, Bye)


def encode(message: Message) -> str:
    return f"{type(message).__name__} {message.model_dump_json(exclude_defaults=True)}"


def decode(packet: str | bytes, kinds: Mapping[str, type[Message]]) -> Message:
    name, _, fields = packet.partition(" ") if isinstance(packet, str) else ("", "", "")
    if name not in kinds:
        raise ProtocolError("a message of no known kind")
    try:
        return kinds[name].model_validate_json(fields)
    except ValidationError:
        raise ProtocolError(f"a malformed {name} message") from None


@cache
def version() -> str:
    """Machines can play together if this is the same on each. Between releases, only the rules' hash tells."""
    try:
        release = metadata.version("rts-sandbox")
    except metadata.PackageNotFoundError:  # `play.py` runs from a plain folder
        release = "unreleased"
    return f"{release} (rules {code_hash.fingerprint()[:8]})"
