"""The manual's Python and the tutorial's commands run, and its links lead somewhere."""

import re
import shutil

import pytest

import pegenv
from tests.manual import ROOT, TUTORIAL, follow

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = [page for page in PAGES if "```python\n" in page.read_text(encoding="utf-8")]
# Training is cut to one round, and long counts of games to a few.
SHORTER = {
    r"--steps \d+": "--steps 1",
    r"\.learn\([\d_]+\)": ".learn(1)",
    r"(tune .*--games) \d+": r"\1 300",
}


def shortened(source):
    for long, short in SHORTER.items():
        source = re.sub(long, short, source)
    return source


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_pages_run(page, tmp_path, monkeypatch):
    """The tutorial also prints what it shows, but for shortened steps and those that read their files."""
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    text, rough_files = page.read_text(encoding="utf-8"), []
    for step in follow(page, shortened):
        if step.run_as != step.source:
            rough_files += re.findall(r"--out (\S+)", step.source)
        elif page == TUTORIAL and not any(file in step.source for file in rough_files):
            assert step.output == text[step.shown_at], "python scripts/tutorials.py renews the output"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_site_lists_every_page():
    listed = re.findall(r": (\S+\.md)$", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"), re.MULTILINE)
    assert {ROOT / name for name in listed} == set(PAGES)


def test_the_api_reference_has_every_public_name():
    listed = re.findall(r"^::: pegenv\.(\w+)$", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE)
    assert set(listed) == set(pegenv.__all__)


def test_the_api_reference_has_every_name_of_the_toolkit():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^::: pegenv\.toolkit\.(\w+)$", page, re.MULTILINE)) == set(pegenv.toolkit.__all__)
