"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import runpy
from pathlib import Path
from typing import get_args

import pytest
from manual import run_examples

from rts.content.symbols import SYMBOLS
from rts.sim.core.body import Shape

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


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


def test_the_example_features_imports_are_real():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    imports = re.findall(r"^from rts\.(?!sim\.burning)\S+ import .*", page, re.M)
    assert imports
    exec("\n".join(imports), {})


def test_every_shape_and_symbol_is_listed():
    listed = re.findall(r"`(\w+)`", (ROOT / "docs" / "looks.md").read_text(encoding="utf-8"))
    assert {*get_args(Shape), *SYMBOLS} <= set(listed)
