"""Measurements that take turns. Each lives in a process of its own, which gives one figure whenever it is asked."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

Job = Callable[..., Iterator[float]]


def serve(*jobs: Job) -> None:
    """Be the job that the command line names. Its other arguments are the job's."""
    name, *arguments = sys.argv[1:]
    figures = {job.__name__: job for job in jobs}[name](*arguments)
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a peer prints as it loads
    for _ in sys.stdin:
        try:
            reply = next(figures)
        except ModuleNotFoundError as error:
            reply = f"missing: {error.name} is not installed for {sys.executable}"
        except Exception as error:
            reply = f"failed: {error}"
        print(json.dumps(reply), file=replies, flush=True)


def in_turns(commands: dict[str, list[str]], rounds: int) -> dict[str, list[float] | str]:
    """Each job's figures, or why it has none. A first round warms them up, and is not counted."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
    threads["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    figures: dict[str, list[float]] = {name: [] for name in commands}
    faults: dict[str, str] = {}
    with ExitStack() as running:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": os.environ | threads}
        children = {
            name: running.enter_context(subprocess.Popen([python, str(Path(__file__).with_name(file)), *rest], **pipes))
            for name, (python, file, *rest) in commands.items()
        }
        for name in list(commands) * (rounds + 1):
            if name not in faults:
                with suppress(BrokenPipeError):
                    print(file=children[name].stdin, flush=True)
                reply = json.loads(children[name].stdout.readline() or '"failed: its process ended"')
                if isinstance(reply, str):
                    faults[name] = reply
                else:
                    figures[name].append(reply)
    return {name: faults.get(name, figures[name][1:]) for name in commands}
