"""A connection between a guest and the host. It keeps messages whole and in order, and never blocks."""

from collections.abc import Callable
from typing import Protocol

Packet = str | bytes
Clock = Callable[[], float]
"""It gives the time in seconds, from any start."""


class NetworkError(Exception):
    """Hosting or joining is not possible. Its text is for the user."""


class Link(Protocol):
    @property
    def address(self) -> str:
        """The other end's, without a port."""

    @property
    def is_closed(self) -> bool:
        """Whether it has ended, and all that came has been received."""

    @property
    def error(self) -> Exception | None:
        """Why it could not be opened."""

    def send(self, packet: Packet) -> None:
        """What is sent before it opens waits, and what is sent after it closes is lost."""

    def receive(self) -> Packet | None:
        """The next packet, if one has come."""

    def close(self) -> None:
        """End it, after what has been sent so far."""
