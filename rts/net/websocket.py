"""Links over websockets. Each server and client runs an event loop in a thread, and hands packets over in queues."""

import asyncio
import logging
import ssl
import threading
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import Server as WebSocketServer
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidHandshake, WebSocketException
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory

from rts.net.limits import MAX_BYTES_FROM_GUEST, MAX_BYTES_FROM_HOST
from rts.net.link import Link, NetworkError, Packet

T = TypeVar("T")

PORT = 7777

_PING_EVERY = 2.0  # seconds
_PING_TIMEOUT = 20.0  # a pong may have to wait behind a snapshot
_CLOSE_TIMEOUT = 2.0
_MAX_CONNECTIONS = 128
_PACKET_OVERHEAD = 100  # bytes, so that empty packets fill a queue too
_LOG = logging.getLogger("rts.net")
_LOG.addHandler(logging.NullHandler())  # or else a stranger's bad handshake would be printed
_LOG.propagate = False


class Address(NamedTuple):
    host: str
    port: int
    is_secure: bool = False
    path: str = ""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """`HOST`, `HOST:PORT`, or a URL that starts with ws:// or wss://. A tunnel's https:// is taken as wss://."""
        text = text.strip()
        with suppress(ValueError):
            url = urlsplit(text if "://" in text else f"//{text}")
            is_secure = url.scheme in ("wss", "https")
            if url.hostname and url.scheme in ("", "ws", "wss", "http", "https") and not url.username:
                url.hostname.encode("idna")  # it raises a ValueError for what cannot be a name
                usual = 443 if is_secure else 80 if url.scheme else PORT
                return cls(url.hostname, usual if url.port is None else url.port, is_secure, url.path)
        raise NetworkError(f"{text!r} is not an address. Write HOST:PORT, as in 192.168.1.20:{PORT}, or wss://HOST.")

    def __str__(self) -> str:
        return f"{'wss://' if self.is_secure else ''}{self._place}{self.path}"

    @property
    def url(self) -> str:
        return f"{'wss' if self.is_secure else 'ws'}://{self._place}{self.path}"

    @property
    def is_loopback(self) -> bool:
        return self.host in ("localhost", "::1") or self.host.startswith("127.")

    @property
    def _place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class _Link:
    """Each counter has one thread that writes it."""

    def __init__(self, endpoint: "Endpoint", address: str, max_unread: int) -> None:
        self.address = address
        self.error: Exception | None = None
        self._endpoint = endpoint
        self._max_unread = max_unread
        self._inbox: deque[Packet] = deque()
        self._outbox: asyncio.Queue[Packet | None] = asyncio.Queue()
        self._bytes_received = self._bytes_read = self._bytes_queued = self._bytes_sent = 0
        self._is_closing = self._has_ended = False

    @property
    def is_closed(self) -> bool:
        return self._is_closing or (self._has_ended and not self._inbox)

    def send(self, packet: Packet) -> None:
        if self._is_closing or self._has_ended:
            return
        if self._bytes_queued - self._bytes_sent > MAX_BYTES_FROM_HOST // 4:  # the other end is not reading
            self.close()
            return
        self._bytes_queued += len(packet) + _PACKET_OVERHEAD
        self._endpoint.loop.call_soon_threadsafe(self._outbox.put_nowait, packet)

    def receive(self) -> Packet | None:
        if not self._inbox:
            return None
        packet = self._inbox.popleft()
        self._bytes_read += len(packet) + _PACKET_OVERHEAD
        return packet

    def close(self) -> None:
        if not (self._is_closing or self._has_ended):
            self._endpoint.loop.call_soon_threadsafe(self._outbox.put_nowait, None)
        self._is_closing = True

    async def carry(self, connection: Connection) -> None:
        """Move packets both ways until the connection ends."""
        writing = asyncio.create_task(self._write(connection))
        try:
            with suppress(ConnectionClosed):
                async for packet in connection:
                    await self._take(packet)
        finally:
            writing.cancel()
            self.end()

    def end(self, error: Exception | None = None) -> None:
        self.error = error
        self._has_ended = True
        self._endpoint.has_activity.set()

    async def _take(self, packet: Packet) -> None:
        if not self._is_closing:
            self._bytes_received += len(packet) + _PACKET_OVERHEAD
            self._inbox.append(packet)
            self._endpoint.has_activity.set()
        while self._bytes_received - self._bytes_read > self._max_unread and not self._is_closing:
            await asyncio.sleep(0.02)

    async def _write(self, connection: Connection) -> None:
        with suppress(ConnectionClosed):
            while (packet := await self._outbox.get()) is not None:
                await connection.send(packet)
                self._bytes_sent += len(packet) + _PACKET_OVERHEAD
            await connection.close()


class Endpoint:
    """An event loop in its own thread."""

    def __init__(self) -> None:
        self.has_activity = threading.Event()
        self.loop = asyncio.new_event_loop()
        self._links: set[asyncio.Task[object]] = set()
        self._thread = threading.Thread(target=self.loop.run_forever, name="network", daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        """Sleep until a packet or a connection comes, or for that long."""
        self.has_activity.wait(seconds)
        self.has_activity.clear()

    def close(self) -> None:
        """Give the links that have been closed a moment to send what is left, and then stop."""
        if self.loop.is_closed():
            return
        self._run(self._finish())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    def _run(self, coroutine: Coroutine[object, object, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def _note_link(self) -> None:
        task = asyncio.current_task()
        assert task
        self._links.add(task)
        task.add_done_callback(self._links.discard)

    async def _finish(self) -> None:
        if self._links:
            await asyncio.wait(self._links, timeout=_CLOSE_TIMEOUT)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        if others:
            await asyncio.wait(others, timeout=_CLOSE_TIMEOUT)


class Server(Endpoint):
    """Listens from now until it is closed. `certificate` is a PEM file, and turns TLS on; it may hold the `key` too."""

    def __init__(self, address: Address, certificate: Path | None = None, key: Path | None = None) -> None:
        super().__init__()
        self._arrivals: deque[Link] = deque()
        self._server: WebSocketServer | None = None
        try:
            self._server = self._run(self._listen(address, _server_context(certificate, key)))
        except (OSError, NetworkError) as error:
            self.close()
            reason = f"Cannot listen on {address}: {getattr(error, 'strerror', None) or error}"
            raise NetworkError(reason) from None
        port = next(iter(self._server.sockets)).getsockname()[1]
        self.address = Address(address.host, port, certificate is not None)

    def accept(self) -> Link | None:
        return self._arrivals.popleft() if self._arrivals else None

    async def _listen(self, address: Address, context: ssl.SSLContext | None) -> WebSocketServer:
        return await serve(
            self._serve,
            address.host,
            address.port,
            ssl=context,
            origins=[None],  # a browser always names one, so no web page can connect
            server_header=None,
            # The usual window of 4 KB is too short to see that an order names the same army as the last one did.
            extensions=[ServerPerMessageDeflateFactory(server_max_window_bits=15, client_max_window_bits=15)],
            max_size=MAX_BYTES_FROM_GUEST,
            max_queue=4,
            ping_interval=_PING_EVERY,
            ping_timeout=_PING_TIMEOUT,
            close_timeout=_CLOSE_TIMEOUT,
            logger=_LOG,
        )

    async def _serve(self, connection: Connection) -> None:
        if max(len(self._links), len(self._arrivals)) >= _MAX_CONNECTIONS:
            return
        self._note_link()
        link = _Link(self, str((connection.remote_address or ("",))[0]), MAX_BYTES_FROM_GUEST)
        self._arrivals.append(link)
        self.has_activity.set()
        await link.carry(connection)

    async def _finish(self) -> None:
        if self._server:
            self._server.server.close()
        await super()._finish()


class Client(Endpoint):
    """Opens links to one address. `trusted` is a PEM file that takes the place of the system's certificates."""

    def __init__(self, address: Address, trusted: Path | None = None) -> None:
        try:
            self._context = ssl.create_default_context(cafile=trusted) if address.is_secure else None
        except OSError as error:
            raise NetworkError(f"Cannot read the certificate {trusted}: {error.strerror or error}") from None
        if trusted and not address.is_secure:
            raise NetworkError(f"A certificate is for TLS, so write the address as wss://{address}")
        super().__init__()
        self.address = address

    def connect(self) -> Link:
        link = _Link(self, self.address.host, MAX_BYTES_FROM_HOST)
        asyncio.run_coroutine_threadsafe(self._connect(link), self.loop)
        return link

    async def _connect(self, link: _Link) -> None:
        self._note_link()
        try:
            connection = await connect(
                self.address.url,
                host=self.address.host,  # with these two given, it follows no redirect to anywhere else
                port=self.address.port,
                ssl=self._context,
                proxy=None,
                user_agent_header=None,
                max_size=MAX_BYTES_FROM_HOST,
                ping_interval=_PING_EVERY,
                ping_timeout=_PING_TIMEOUT,
                close_timeout=_CLOSE_TIMEOUT,
                logger=_LOG,
            )
        except InvalidHandshake:
            link.end(NetworkError("what answers there is not a host of this game, or it wants wss://"))
        except (OSError, ValueError, WebSocketException) as error:
            link.end(error)
        else:
            await link.carry(connection)


def _server_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if certificate is None:
        if key:
            raise NetworkError("a key needs its certificate")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise NetworkError(f"{certificate} and its key cannot be used: {error.strerror or error}") from None
    return context
