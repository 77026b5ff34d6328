import io
import os

import pytest

from rts.lab.child_process import ChildProcess, read_messages, write_message

ECHO = """
import time
from rts.lab.child_process import open_pipes, read_messages, write_message

def main():
    requests, replies = open_pipes()
    for request in read_messages(requests):
        print("this is no reply", flush=True)
        if request == b"hang":
            time.sleep(60)
        if request == b"exit":
            raise SystemExit(7)
        write_message(replies, request[::-1])
"""


@pytest.fixture
def child(tmp_path, monkeypatch):
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.syspath_prepend(tmp_path)
    process = ChildProcess("echo", [], os.environ)
    yield process
    process.stop()


def test_a_message_that_was_cut_short_is_dropped():
    pipe = io.BytesIO()
    for message in (b"", b"one\ntwo", b"last"):
        write_message(pipe, message)
    for missing in range(1, 12):
        assert list(read_messages(io.BytesIO(pipe.getvalue()[:-missing]))) == [b"", b"one\ntwo"]


def test_a_child_answers_until_it_exits_and_its_status_is_kept(child):
    request = bytes(range(256)) * 4096  # more than a pipe holds
    child.send(request)
    assert child.receive(60) == request[::-1]
    child.send(b"exit")
    with pytest.raises(EOFError):
        child.receive(60)
    assert child.stop(grace=60) == 7


def test_a_child_that_hangs_times_out(child):
    child.send(b"hang")
    with pytest.raises(TimeoutError):
        child.receive(0.2)
    assert child.stop() != 0
