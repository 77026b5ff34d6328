"""A bare `pytest` spreads the whole suite over a few cores. Naming tests, or giving `-n`, leaves that to you."""

import os

import pytest

MOST_PROCESSES = 4


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    is_bare = not config.invocation_params.args and not hasattr(config, "workerinput")
    if is_bare and config.pluginmanager.hasplugin("xdist"):
        config.option.numprocesses = min(os.cpu_count() or 1, MOST_PROCESSES)
    return (yield)
