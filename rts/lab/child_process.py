"""A Python child process that answers requests, and that can hang or die without harming its parent.

Requests and replies are messages of bytes, sent over the child's standard input and output. The parent uses
`ChildProcess`. The child calls `open_pipes`, and then `read_messages` and `write_message`.
"""

import os
import queue
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

_HEADER = struct.Struct("<Q")  # the length of the message that follows

# What the child imports lasts as long as it does, so searching that for garbage would only slow it down.
_PROGRAM = "import gc; gc.disable(); from {module} import main; gc.freeze(); gc.enable(); main()"


class ChildProcess:
    """Runs a module's `main()`, with the parent's import path. With `new_session`, Ctrl-C does not reach it."""

    def __init__(
        self, module: str, arguments: Sequence[str], environment: Mapping[str, str], *, new_session: bool = False
    ) -> None:
        import_path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM.format(module=module), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**environment, "PYTHONPATH": import_path},
            start_new_session=new_session,
        )
        assert self._process.stdin and self._process.stdout
        self._stdin = self._process.stdin
        self._stdout = self._process.stdout
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()  # None follows the last reply
        threading.Thread(target=self._read_replies, daemon=True).start()

    def send(self, request: bytes) -> None:
        """Return at once, even if the child has stopped reading. Wait for the reply before sending again."""
        threading.Thread(target=self._write_request, args=(request,), daemon=True).start()

    def receive(self, seconds: float) -> bytes:
        """The next reply. Raises `TimeoutError` if none comes in time, and `EOFError` if the child has ended."""
        try:
            reply = self._replies.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            raise TimeoutError from None
        if reply is None:
            raise EOFError
        return reply

    def send_signal(self, number: int) -> None:
        self._process.send_signal(number)

    def stop(self, grace: float = 0.0) -> int:
        """Kill the child, unless it ends by itself within `grace` seconds, and return its exit status."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        self._process.kill()
        status = self._process.wait()
        with suppress(OSError):
            self._stdin.close()
        return status

    def _write_request(self, request: bytes) -> None:
        with suppress(OSError, ValueError):  # if the child has ended, `receive` reports that
            write_message(self._stdin, request)

    def _read_replies(self) -> None:
        try:
            with self._stdout:
                for reply in read_messages(self._stdout):
                    self._replies.put(reply)
        finally:
            self._replies.put(None)


def open_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In the child: the pipes for requests and for replies.

    From then on, users' code reads nothing from standard input, and what it prints goes to standard error.
    """
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def write_message(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(_HEADER.pack(len(message)))
    pipe.write(message)
    pipe.flush()


def read_messages(pipe: IO[bytes]) -> Iterator[bytes]:
    """Each message, until the pipe is closed. A last message that was cut short is dropped."""
    while len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        (length,) = _HEADER.unpack(header)
        message = pipe.read(length)
        if len(message) < length:
            return
        yield message
