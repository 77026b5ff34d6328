"""The command line, with the inputs that Windows gives it."""

import os
import subprocess
import sys
from pathlib import Path

import rts

AS_ON_WINDOWS = """
import os, types, typer.core
typer.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
from rts.cli import main
main()
"""


def command(folder, *words):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(Path(rts.__file__).parents[1])}
    line = [sys.executable, "-c", AS_ON_WINDOWS, *words]
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)


def test_a_pattern_is_expanded_and_redirected_output_keeps_every_letter(tmp_path):
    (tmp_path / "good.toml").write_text("size = [8, 8]")
    (tmp_path / "карта.toml").write_text("not TOML")
    done = command(tmp_path, "check", "*.toml")
    assert done.returncode == 2 and "карта.toml: this is not valid TOML" in done.stdout and "2 files" in done.stdout
