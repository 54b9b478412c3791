import re
from pathlib import Path

import pytest

from scripts.build_reference import TARGET, reference

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]
MOST_WORDS = 9000


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", read(page))


def links(page):
    """The targets that lie in this repository."""
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_the_command_reference_is_current():
    assert read(TARGET) == reference(), "run: python scripts/build_reference.py"


def test_the_manual_is_short():
    assert sum(len(read(page).split()) for page in MANUAL) < MOST_WORDS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(MANUAL[1:]) - linked == set()


def test_pages_that_the_code_names_exist():
    for source in (ROOT / "album_caption").rglob("*.py"):
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", read(source)):
            assert resolves(link, ROOT / "README.md"), f"{source} names {link}"


def test_options_in_the_examples_exist():
    known = set(re.findall(r"--[a-z][a-z-]*", reference()))
    for page in MANUAL:
        for example in re.findall(r"(?m)\balbum-caption [a-z][^`#&;\n]*", read(page)):
            assert set(re.findall(r"--[a-z][a-z-]*", example)) <= known, f"{page.name}: {example}"
