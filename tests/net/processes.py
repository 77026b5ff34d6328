"""`rts host` and `rts join` as real processes on loopback, for the long run and the benchmark."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack

from net.proxy import LOOPBACK

CODE = "sesame"
TIMEOUT = 1800  # seconds; only a run that fails waits so long


class Process:
    """One `rts` command with no window. `prelude` is Python that runs before it."""

    def __init__(self, words, folder, prelude=""):
        code = f"{prelude}\nimport rts.cli\nrts.cli.main()"
        command = [sys.executable, "-c", code, *map(str, words), "--code", CODE, "--no-window", "--json"]
        folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), folder)
        self.folder = folder
        self.lines = []
        """What it has written to standard error."""
        self._process = subprocess.Popen(
            command, env=os.environ | folders, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )
        self._reader = threading.Thread(target=lambda: self.lines.extend(self._process.stderr), daemon=True)
        self._reader.start()

    @property
    def is_running(self):
        return self._reader.is_alive()

    def wait_for(self, text, since=0):
        """The first line that has this text, from that line on."""
        deadline = time.monotonic() + TIMEOUT
        while True:
            was_running = self.is_running
            if found := [line for line in self.lines[since:] if text in line]:
                return found[0]
            assert was_running and time.monotonic() < deadline, f"{text!r} never came:\n{''.join(self.lines)}"
            time.sleep(0.01)

    def report(self):
        """Its JSON, once it has ended well."""
        assert self._process.wait(TIMEOUT) == 0, "".join(self.lines)
        self._reader.join()
        return json.loads(self._process.stdout.read())

    def kill(self):
        self._process.kill()
        self._process.wait()


class Processes(ExitStack):
    """Each has data folders of its own. Those that still run at the end of the block are killed."""

    def host(self, scene, *words):
        """The host, and its port."""
        host = self._start(["host", scene, "--listen", f"{LOOPBACK}:0", *words])
        address = host.wait_for("Listening on").split()[2]
        return host, int(address.rstrip(".").rpartition(":")[2])

    def join(self, port, seat, *words, prelude=""):
        return self._start(["join", f"{LOOPBACK}:{port}", "--seat", seat, *words], prelude)

    def _start(self, words, prelude=""):
        process = Process(words, self.enter_context(tempfile.TemporaryDirectory()), prelude)
        self.callback(process.kill)
        return process
