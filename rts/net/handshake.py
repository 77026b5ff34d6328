"""Connections that have not yet shown the code.

After a wrong code, the next hello from that address waits before it is even read, so that a right guess is no
quicker than a wrong one. A player who comes back with a token does not wait, and needs no code, since the host may
have changed that.
"""

import hmac
import secrets
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rts.net import messages as m
from rts.net.limits import JOINS, MAX_HELLO_BYTES, TokenBucket
from rts.net.link import Link

WRONG_CODE = "That is not the host's code."

_MAX_WAITING = 64
_MAX_PER_ADDRESS = 24
_TIMEOUT = 30.0  # seconds in which a connection must have been let in
_FIRST_PENALTY = 0.5
_MAX_PENALTY = 4.0
_FORGIVEN_AFTER = 60.0
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another


def random_code() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def is_same_secret(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode())


def reject(link: Link, reason: str) -> None:
    link.send(m.encode(m.Bye(reason=reason)))
    link.close()


def _has_token(hello: m.Hello, tokens: Collection[str]) -> bool:
    return any(is_same_secret(hello.token, token) for token in tokens)


@dataclass
class _Applicant:
    link: Link
    came: float
    hello: m.Hello | None = None


class _Penalty(NamedTuple):
    seconds: float
    until: float


class Handshakes:
    def __init__(self, code: str, accept: Callable[[], Link | None], now: float) -> None:
        self.code = code
        self._accept = accept
        self._applicants: list[_Applicant] = []
        self._penalties: dict[str, _Penalty] = {}
        self._joins = TokenBucket(JOINS, now)

    def admit(self, now: float, tokens: Collection[str]) -> Iterator[tuple[Link, m.Hello]]:
        """Those who have shown the code and the right version since the last call."""
        while link := self._accept():
            self._add(link, now)
        self._penalties = {where: one for where, one in self._penalties.items() if now < one.until + _FORGIVEN_AFTER}
        for applicant in list(self._applicants):
            link = applicant.link
            if not self._read(applicant) or link.is_closed or now > applicant.came + _TIMEOUT:
                self._dismiss(applicant)
            elif (hello := applicant.hello) and self._is_due(link.address, hello, now, tokens):
                if refusal := self._refusal(link.address, hello, now, tokens):
                    self._applicants.remove(applicant)
                    reject(link, refusal)
                elif self._joins.take(now):
                    self._applicants.remove(applicant)
                    yield link, hello

    def close(self) -> None:
        for applicant in list(self._applicants):
            self._dismiss(applicant)

    def _add(self, link: Link, now: float) -> None:
        """The oldest makes way, or else idle connections could keep everyone out."""
        neighbours = [one for one in self._applicants if one.link.address == link.address]
        if len(neighbours) >= _MAX_PER_ADDRESS:
            self._dismiss(neighbours[0])
        elif len(self._applicants) >= _MAX_WAITING:
            self._dismiss(self._applicants[0])
        self._applicants.append(_Applicant(link, now))

    def _dismiss(self, applicant: _Applicant) -> None:
        applicant.link.close()
        self._applicants.remove(applicant)

    def _read(self, applicant: _Applicant) -> bool:
        """Take its hello if that has come, and return False if something else has."""
        if (packet := applicant.link.receive()) is None:
            return True
        if applicant.hello or len(packet) > MAX_HELLO_BYTES:
            return False
        try:
            hello = m.decode(packet, m.BEFORE_WELCOME)
        except m.ProtocolError:
            return False
        assert isinstance(hello, m.Hello)
        applicant.hello = hello
        return True

    def _is_due(self, address: str, hello: m.Hello, now: float, tokens: Collection[str]) -> bool:
        penalty = self._penalties.get(address)
        return not penalty or now >= penalty.until or _has_token(hello, tokens)

    def _refusal(self, address: str, hello: m.Hello, now: float, tokens: Collection[str]) -> str:
        has_code = is_same_secret(hello.code.strip().casefold(), self.code.strip().casefold())
        if not (has_code or _has_token(hello, tokens)):
            last = self._penalties.get(address)
            seconds = min(2 * last.seconds, _MAX_PENALTY) if last else _FIRST_PENALTY
            self._penalties[address] = _Penalty(seconds, now + seconds)
            return WRONG_CODE
        if hello.version != m.version():
            return f"The host has version {m.version()}, and you have {hello.version}. You need the same one."
        return ""
