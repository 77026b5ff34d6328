"""Runs the examples on a page of the manual, in the working folder: `python tests/manual.py docs/recipes.md`.

A block whose first line is `# name.ext` or `<!-- name.ext -->` is a file, or with `, at the end` is added to one. Other
`python` blocks run in order, and so do the commands in `sh` blocks that need no window. `console` blocks are too slow.
"""

import re
import shlex
import sys
from pathlib import Path

from typer.testing import CliRunner

from rts.cli import app


def run_examples(page):
    names = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M):
        if file := re.match(r"(?:#|<!--) ([\w/]+\.(?:py|toml|tmx))(, at the end)?(?: -->)?\n", code):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            with Path(file[1]).open("a" if file[2] else "w", encoding="utf-8") as text:
                text.write(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in re.findall(r"^rts ((?:run|check|new|pack|waves|why|replay \S+ --verify).*)", code, re.M):
                result = CliRunner().invoke(app, shlex.split(line, comments=True), catch_exceptions=False)
                assert result.exit_code == 0, result.output


if __name__ == "__main__":
    run_examples(Path(sys.argv[1]))
