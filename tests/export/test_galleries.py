"""index.md as real Hugo and real sigal read it."""

import json
import shutil
import subprocess
import sys

import pytest
from lxml import html
from sigal.utils import read_markdown

from album_caption import AlbumCaptionError
from album_caption.api.undo import undo
from album_caption.export import records
from album_caption.publishing import Writer
from tests.export.albums import HOSTILE, described, program, shoot, write

ODD_NAME = "b [1] {x} 'é'.jpg"
CAPTIONS = {"a.jpg": "A cake.", ODD_NAME: HOSTILE}
LAYOUT = """{{ $all := dict }}{{ range .Resources.ByType "image" }}
{{ $all = merge $all (dict .Name (slice .Title .Params.cover)) }}{{ end }}
{{ dict "title" .Title "description" (markdownify .Description) "date" (.Date.Format "2006-01-02") "body" .Plain
   "tags" .Params.tags "photos" $all | jsonify | safeHTML }}"""
THEIRS = {
    "hugo": [
        "",
        "Only a body.\n",
        "\n---\n# A comment\nTitle: Mine\nweight: 3\n---\nBody.\n",
        "---\r\ntitle: Mine\r\nresources:\r\n- src: a.jpg\r\n  title: My cake\r\n---\r\n",
        '+++\ntitle = "Mine"\n[params]\n  theme = "dark"\n+++\nBody.',
        '+++\nresources = [\n  {src = "a.jpg", title = "My cake"}\n]\n+++\n',
        '+++\n[[resources]]\nsrc = "a.jpg"\ntitle = "My cake"\n+++\n',
    ],
    "sigal": [
        "Only a body.\n",
        "\ufeffTitle: Mine\r\nAuthor: Me\r\n    And you\r\n\r\nBody.",
        "---\nAuthor: Me\n---\n",
    ],
}


@pytest.fixture
def folder(tmp_path):
    return shoot(tmp_path / "content" / "party", *CAPTIONS)


def hugo(site):
    (site / "layouts/_default").mkdir(parents=True, exist_ok=True)
    (site / "layouts/_default/single.html").write_text(LAYOUT)
    (site / "config.toml").touch()
    subprocess.run([program("hugo"), "--quiet", "--source", site, "--cacheDir", site / "cache"], check=True)
    return json.loads((site / "public/party/index.html").read_text())


def test_hugo_reads_every_field_and_text_stays_text(folder, tmp_path):
    write(described(folder, CAPTIONS, title=HOSTILE, description="<b>{{< x >}} *&amp;*", tags=(HOSTILE,)), "hugo")
    page = hugo(tmp_path)
    assert (page["title"], page["tags"], page["date"]) == (HOSTILE, [HOSTILE], "2019-06-15")
    assert html.fromstring(f"<p>{page['description']}</p>").text == "<b>{{< x >}} *&amp;*"
    assert page["photos"] == {"a.jpg": ["A cake.", True], ODD_NAME: [HOSTILE, None]}


@pytest.mark.parametrize("theirs", THEIRS["hugo"][2:])
def test_hugo_sees_the_persons_values_and_ours_for_the_rest(folder, tmp_path, theirs):
    (folder / "index.md").write_bytes(theirs.encode())
    write(described(folder, CAPTIONS), "hugo")
    page = hugo(tmp_path)
    assert page["title"] == ("Mine" if "Mine" in theirs else "Birthday")
    assert page["photos"]["a.jpg"] == ["My cake" if "My cake" in theirs else "A cake.", True]
    assert page["photos"][ODD_NAME][0] == HOSTILE
    assert not list((tmp_path / "public").rglob(f"*{records.SUFFIX}"))
    assert ("Body." in page["body"], "15 June" in page["description"]) == ("Body." in theirs, True)


def test_an_album_with_albums_below_it_is_a_branch_bundle(folder):
    album = described(shoot(folder.parent, "a.jpg"))
    assert [outcome.path.name for outcome in Writer(["hugo"], by="folder").write(album, folder.parent)] == ["_index.md"]


def test_sigal_builds_a_gallery_with_our_text_as_text(folder, tmp_path):
    (folder / "index.md").write_text("Author: Me")
    write(described(folder, CAPTIONS, title=HOSTILE, description=f"1. {HOSTILE}", cover=ODD_NAME), "sigal")
    (tmp_path / "sigal.conf.py").write_text("theme = 'photoswipe'\n")
    subprocess.run(
        [sys.executable, "-m", "sigal", "build", "-q", "-n", "1", "content", "site"], cwd=tmp_path, check=True
    )
    top, page = (html.fromstring((tmp_path / "site" / name / "index.html").read_text()) for name in ("", "party"))
    assert top.xpath("//*[@class='album_title']/text()") == [HOSTILE]
    assert "b%20%5B1%5D" in top.xpath("//img[@class='album_thumb']/@src")[0]
    assert page.get_element_by_id("description").text_content().strip() == f"1. {HOSTILE}"
    assert [text.rpartition(" - ")[0] for text in page.xpath("//figcaption/text()")] == list(CAPTIONS.values())
    assert not list((tmp_path / "site").rglob(records.FOLDER))


@pytest.mark.parametrize("theirs", THEIRS["sigal"])
def test_sigal_sees_the_persons_values_and_ours_for_the_rest(folder, theirs):
    (folder / "index.md").write_bytes(theirs.encode())
    before = read_markdown(folder / "index.md")
    write(described(folder), "sigal")
    after = read_markdown(folder / "index.md")
    assert before["meta"].items() <= after["meta"].items()
    assert (after["title"], after["meta"]["thumbnail"]) == (before.get("title", "Birthday"), ["a.jpg"])
    assert after["description"] == (before["description"] or f"<p>{described(folder).description}</p>")


@pytest.mark.parametrize(("kind", "theirs"), [(kind, text) for kind in THEIRS for text in THEIRS[kind]])
def test_undo_needs_only_the_file(folder, kind, theirs):
    (folder / "index.md").write_bytes(theirs.encode())
    write(described(folder, CAPTIONS), kind)
    shutil.rmtree(folder / records.FOLDER, ignore_errors=True)
    undo(folder)
    assert (folder / "index.md").read_bytes() == theirs.encode()


@pytest.mark.parametrize("kind", THEIRS)
def test_an_edited_line_is_the_persons_and_the_others_stay_ours(folder, kind):
    write(described(folder), kind)
    path = folder / "index.md"
    path.write_text(path.read_text().replace("Birthday", "Oma is 80"))
    write(described(folder, title="Newer", description="Newer words."), kind)
    assert ("Oma is 80" in path.read_text(), path.read_text().count("Newer"), "June" in path.read_text()) == (1, 1, 0)
    undo(folder)
    assert path.read_text().strip() == {"hugo": '---\ntitle: "Oma is 80"\n---', "sigal": "Title: Oma is 80"}[kind]


def test_a_gallery_can_change_from_one_program_to_the_other(folder):
    write(described(folder), "hugo")
    write(described(folder), "sigal")
    assert read_markdown(folder / "index.md")["title"] == "Birthday"


@pytest.mark.parametrize(
    ("kind", "theirs", "reason"),
    [
        ("hugo", b"---\ntitle: [\n---\n", "cannot be parsed"),
        ("hugo", b"---\ntitle: Mine\n", "no closing ---"),
        ("hugo", b'{"title": "Mine"}\n', "JSON"),
        ("hugo", b"---\nresources: [{src: a.jpg}]\n---\n", "on one line"),
        ("hugo", "Mine".encode("utf-16"), "UTF-8"),
        ("sigal", "Titel: Café".encode("cp1252"), "UTF-8"),
        ("sigal", b"---\nresources:\n- src: a.jpg\n---\n", "Hugo's"),
    ],
)
def test_a_file_that_cannot_be_merged_is_kept(folder, kind, theirs, reason):
    (folder / "index.md").write_bytes(theirs)
    with pytest.raises(AlbumCaptionError, match=reason):
        write(described(folder), kind)
    assert (folder / "index.md").read_bytes() == theirs
