"""A TCP proxy on loopback that delays what passes, counts it, and cuts connections when told to."""

import asyncio
import random
from contextlib import suppress

from rts.net.websocket import Endpoint

LOOPBACK = "127.0.0.1"


class Proxy(Endpoint):
    """It adds `round_trip` seconds, give or take `jitter`, on the way to a port of this machine and back."""

    def __init__(self, port, round_trip=0.0, jitter=0.0, seed=0):
        super().__init__()
        self._target = port
        self._round_trip = round_trip
        self._jitter = jitter
        self._random = random.Random(seed)
        self._writers = []
        self.bytes = {"up": 0, "down": 0}
        self._server = self._run(asyncio.start_server(self._serve, LOOPBACK, 0))
        self.port = self._server.sockets[0].getsockname()[1]

    def cut(self):
        for writer in list(self._writers):
            self.loop.call_soon_threadsafe(writer.transport.abort)

    async def _serve(self, near_reader, near_writer):
        writers = [near_writer]
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._target)
            writers.append(far_writer)
            self._writers += writers
            await asyncio.gather(self._pass(near_reader, far_writer, "up"), self._pass(far_reader, near_writer, "down"))
        for writer in writers:
            writer.close()
        self._writers = [writer for writer in self._writers if writer not in writers]

    async def _pass(self, reader, writer, way):
        due = 0.0
        with suppress(OSError):
            while data := await reader.read(65536):
                self.bytes[way] += len(data)
                delay = (self._round_trip + self._random.uniform(-self._jitter, self._jitter)) / 2
                due = max(self.loop.time() + delay, due + 1e-6)  # TCP keeps its order
                self.loop.call_at(due, _write, writer, data)
        await asyncio.sleep(max(due - self.loop.time(), 0) + 0.001)
        writer.close()

    async def _finish(self):
        self._server.close()
        await super()._finish()


def _write(writer, data):
    if not writer.is_closing():
        writer.write(data)
