"""Starts batches' and benchmarks' workers by forking a process that has already imported their code.

Hundreds of tests start workers, and importing takes each of them a second. A forked one is still a real child of the
test's process, with its own pipes, environment and signals. Commands that tests run as programs start theirs afresh.
It works on Linux alone, which lets a process adopt its grandchild.
"""

import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback

PR_SET_CHILD_SUBREAPER = 36
LONGEST_REQUEST = 1 << 17
WARM_UP = {
    "rts.lab.batch.worker_main": "import rts.lab.batch.worker_main; rts.load('sandbox')",
    "rts.lab.spatial.worker": "import rts.lab.spatial.worker, rts.spatial",
}

_templates = {}
_forking = threading.Lock()


def start_process(command, **options):
    """In place of `subprocess.Popen`."""
    for module in WARM_UP:
        if any(module in word for word in command):
            return ForkedProcess(module, command, **options)
    return subprocess.Popen(command, **options)


class ForkedProcess:
    """The part of `subprocess.Popen` that `ChildProcess` uses."""

    def __init__(self, module, command, *, stdin, stdout, env, start_new_session):
        assert stdin == stdout == subprocess.PIPE
        program, *arguments = command[command.index("-c") + 1 :]
        child_reads, we_write = os.pipe()
        we_read, child_writes = os.pipe()
        request = json.dumps([program, arguments, env, os.getcwd(), start_new_session]).encode()
        with _forking:
            if module not in _templates:
                _templates[module] = _start_template(module, env)
            line, _ = _templates[module]
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
            socket.send_fds(line, [request], [child_reads, child_writes, 2])
            self.pid = int(line.recv(32))
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0)
        os.close(child_reads)
        os.close(child_writes)
        self.stdin = os.fdopen(we_write, "wb")
        self.stdout = os.fdopen(we_read, "rb")
        self._status = None
        self._reaping = threading.Lock()

    def poll(self):
        with self._reaping:
            if self._status is None:
                pid, status = os.waitpid(self.pid, os.WNOHANG)
                self._status = os.waitstatus_to_exitcode(status) if pid else None
            return self._status

    def wait(self, timeout=float("inf")):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() >= deadline:
                raise subprocess.TimeoutExpired("a worker", timeout)
            time.sleep(0.002)
        return self._status

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _start_template(module, environment):
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__, WARM_UP[module]]
        return ours, subprocess.Popen(command, stdin=theirs, env=environment, start_new_session=True)


def _serve(warm_up):
    """The template's life: it forks a worker for each request, until the tests' process closes the line."""
    own_path = sys.path[len(os.environ["PYTHONPATH"].split(os.pathsep)) :]
    exec(warm_up, {})
    line = socket.socket(fileno=os.dup(0))
    while True:
        request, files, _, _ = socket.recv_fds(line, LONGEST_REQUEST, 3)
        if not request:
            return
        read_pid, write_pid = os.pipe()
        if not (go_between := os.fork()):
            go_between = os.getpid()
            if worker := os.fork():
                os.write(write_pid, str(worker).encode())
                os._exit(0)
            line.close()
            while os.getppid() == go_between:
                time.sleep(0.001)
            _become_worker(files, own_path, *json.loads(request))
        os.waitpid(go_between, 0)
        line.send(os.read(read_pid, 32))
        for file in (*files, read_pid, write_pid):
            os.close(file)


def _become_worker(files, own_path, program, arguments, environment, folder, new_session):
    try:
        for standard, file in enumerate(files):
            os.dup2(file, standard)
            os.close(file)
        if new_session:
            os.setsid()
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        sys.path[:] = environment["PYTHONPATH"].split(os.pathsep) + own_path
        sys.argv = ["-c", *arguments]
        exec(program, {"__name__": "__main__"})
    except SystemExit as exit_request:
        os._exit(exit_request.code if isinstance(exit_request.code, int) else 1)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    _serve(sys.argv[1])
