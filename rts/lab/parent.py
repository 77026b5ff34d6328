"""Lets a worker notice that the process which started it has gone."""

import os
import sys
import time


def wait_for_end(parent: int) -> None:
    """Return once this process's parent, whose id this is, has ended."""
    if sys.platform == "win32":  # there, getppid goes on naming a parent that has ended
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        except OSError:  # it has ended already
            return
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(1)
