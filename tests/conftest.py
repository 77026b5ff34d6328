"""Keeps every test away from the user's own settings and data, and spreads the suite over the cores.

`pytest` uses a few cores, unless you name tests, debug them, or give `-n`.
"""

import gc
import itertools
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import platformdirs
import pytest
from warm_start import start_process

from rts.lab import child_process

MOST_PROCESSES = 4

_test_numbers = itertools.count()


def wants_every_core(config):
    option = config.option
    is_narrowed = option.file_or_dir or option.keyword
    is_debugged = option.usepdb or option.trace or option.capture == "no"
    only_lists = option.collectonly or option.help or option.version
    is_decided = option.numprocesses is not None or hasattr(config, "workerinput")
    return not (is_narrowed or is_debugged or only_lists or is_decided)


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    if config.pluginmanager.hasplugin("xdist") and wants_every_core(config):
        config.option.numprocesses = min(os.cpu_count() or 1, MOST_PROCESSES)
        config.option.dist = "worksteal"  # so that no core is left alone with the slow tests at the end
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests' processes already fill the cores
        # Compile the kernels once, or else every worker would do so at the same time.
        subprocess.run([sys.executable, "-c", "import rts; rts.load('sandbox')"], check=False)
    return (yield)


def pytest_collection_finish():
    # The tests and the compiler's objects last the whole run, so searching them for garbage only takes time.
    gc.freeze()
    gc.set_threshold(20_000)
    # Hundreds of tests start a process, and without cached bytecode each would compile the whole package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def move_user_folders(patch, folder):
    """It sets the environment, so child processes follow. On Windows, settings and data share one folder."""
    patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))  # Linux and macOS
    patch.setenv("XDG_DATA_HOME", str(folder / "data"))
    patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder / "data"))
    if not all(
        path.is_relative_to(folder) for path in (platformdirs.user_config_path(), platformdirs.user_data_path())
    ):
        pytest.exit("The tests would change your own settings and saves. Run: pip install 'platformdirs>=4.8'", 1)


@pytest.fixture(autouse=True, scope="session")
def shared_user_folders(tmp_path_factory):
    """For fixtures that outlast a test."""
    folder = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        move_user_folders(patch, folder)
        yield folder


@pytest.fixture(autouse=True)
def user_folders(request, monkeypatch, shared_user_folders):
    """Each test has its own. They lie in its `tmp_path` if it has one, as making that gets slower with every test."""
    if "tmp_path" in request.fixturenames:
        move_user_folders(monkeypatch, request.getfixturevalue("tmp_path"))
    else:
        move_user_folders(monkeypatch, shared_user_folders / f"test-{next(_test_numbers)}")


@pytest.fixture(autouse=True)
def warm_workers(monkeypatch):
    """Set RTS_COLD_WORKERS to start every worker as users do."""
    if sys.platform == "linux" and not os.environ.get("RTS_COLD_WORKERS"):
        monkeypatch.setattr(child_process, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": start_process}))
