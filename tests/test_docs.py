"""The manual's examples run, its links lead somewhere, and its reference is current.

A block whose first line is `# name.ext` is a file, or with `, at the end` is added to one. Other `python` blocks run in
order, and so do the commands in `sh` blocks that need no window. `console` blocks are too slow to run here.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rts.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M):
        if file := re.match(r"# ([\w/]+\.(?:py|toml))(, at the end)?\n", code):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            with Path(file[1]).open("a" if file[2] else "w", encoding="utf-8") as text:
                text.write(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in re.findall(r"^rts ((?:run|check|new|pack|waves|why|replay \S+ --verify).*)", code, re.M):
                result = CliRunner().invoke(app, shlex.split(line, comments=True), catch_exceptions=False)
                assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["reference", "api"])
def test_a_generated_page_is_current(name):
    generated = runpy.run_path(str(ROOT / "docs" / f"make_{name}.py"))[name]()
    assert generated == (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
