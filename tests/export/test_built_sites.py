"""What real Hugo and real sigal publish after our default output."""

import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from album_caption import undo
from tests.export.albums import cli, contents, gallery_site, program, published, shoot
from tests.making import LISBON, START, exif, marked, red_corner, regions, save, xmp

pytestmark = pytest.mark.usefixtures("fake")
every_gallery = pytest.mark.parametrize("kind", ["hugo", "sigal"])
LINKS_ORIGINALS = "{{ .Title }} {{ range .Resources }}{{ .RelPermalink }} {{ end }}"
PRIVATE = r"secret|anabel|lisbon|\.xmp|\.toml|\.undo|album-caption\.json|openstreetmap"


def private_library(root):
    """2019/party has positions, a person, a rejected photo and a hidden one."""
    party = shoot(root / "2019/party", "a.jpg", "b.jpg", position=LISBON)
    shoot(party, "secret-hidden.jpg", "secret-rejected.jpg", position=LISBON, shows="a secret")
    (party / "a.xmp").write_text(regions(("Anabel", 0.5, 0.5)))
    (party / "secret-rejected.xmp").write_text(xmp(attributes="xmp:Rating='-1'"))
    cli("describe", root, "--by=folder", "--hide=2019/party/secret-hidden.jpg", "--remember", "--write=json")
    return root


def plain_site(root):
    (root / "layouts/_default").mkdir(parents=True)
    (root / "layouts/_default/single.html").write_text(LINKS_ORIGINALS)
    (root / "config.toml").touch()
    return root / "content"


def build(kind, site):
    """Build the site from its content folder, with the program's defaults."""
    if kind == "hugo":
        subprocess.run([program("hugo"), "--quiet", "--source", site, "--cacheDir", site / "cache"], check=True)
    else:
        (site / "sigal.conf.py").touch()
        subprocess.run([sys.executable, "-m", "sigal", "build", "-q", "-n1", "content", "public"], cwd=site, check=True)
        shutil.rmtree(site / "public/static")
    return site / "public"


def assert_clean(public):
    assert not re.search(PRIVATE, published(public))
    pictures = list(public.rglob("*.jpg"))
    assert pictures
    for path in pictures:
        with Image.open(path) as image:
            assert not image.getexif()


@every_gallery
def test_a_site_built_from_the_bundle_holds_nothing_private(tmp_path, kind):
    library, content = private_library(tmp_path / "library"), plain_site(tmp_path / "site")
    before = contents(library)
    assert cli("describe", library, "--by=folder", f"--write={kind}", "--out", content) == 0
    public = build(kind, tmp_path / "site")
    assert_clean(public)
    assert sorted(path.name for path in public.glob("party-*/*.jpg")) == ["a.jpg", "b.jpg"]
    undo(content)
    assert (contents(library), contents(content)) == (before, {})


def test_the_themes_own_means_keep_a_site_clean_in_place(tmp_path):
    version = re.search(r"v0\.(\d+)", subprocess.check_output([program("hugo"), "version"], text=True))
    if version and int(version[1]) < 123:
        pytest.skip("needs Hugo 0.123, as hugo-theme-gallery does")
    content = private_library(gallery_site(tmp_path))
    save(content / "all hidden/secret.jpg", position=LISBON)
    assert cli("describe", content, "--by=folder", "--write=hugo", "--write=xmp", "--hide=all hidden") == 1
    assert_clean(build("hugo", tmp_path))
    assert len(list(tmp_path.glob("public/2019/party/*.jpg"))) == 2


def test_the_theme_is_told_to_keep_back_originals_hidden_photos_and_our_settings(tmp_path):
    content = private_library(gallery_site(tmp_path))
    assert cli("describe", content, "--by=folder", "--write=hugo") == 0
    album, home = (content / "2019/party/index.md").read_text(), (content / "_index.md").read_text()
    assert all("build: {publishResources: false}" in text for text in (album, home))
    assert re.findall(r'src: "(.*)", params: {hidden: true}', album) == ["secret-hidden.jpg", "secret-rejected.jpg"]


def test_the_theme_gets_a_link_to_every_album_and_shows_a_branchs_own_photos(tmp_path):
    content = gallery_site(tmp_path)
    for folder in ("2019/coast", "2019/private", "zoo", "zoo/lions", "pets/cats"):
        shoot(content / folder, "a.jpg", "b.jpg")
    save(content / "pets/feature.jpg")
    (content / "2019/private/index.md").write_text("---\nparams:\n  private: true\n---\n")
    assert cli("describe", content, "--by=folder", "--write=hugo") == 0
    pages = {path.parent.relative_to(content).as_posix(): path.read_text() for path in content.rglob("*index.md")}
    assert {name for name in pages if "featured: true" in pages[name]} == {"2019/coast", "zoo/lions"}
    assert {name for name in pages if 'layout: "single"' in pages[name]} == {"zoo"}


@pytest.mark.parametrize(
    ("kinds", "name", "tags", "option", "reason"),
    [
        ("hugo sigal", "b.jpg", {"position": LISBON}, "--publish=home", "the GPS position in b.jpg"),
        ("hugo sigal", "b.jpg", {}, "--hide=b.jpg", "b.jpg, which is hidden"),
        ("hugo sigal", "Recently Deleted/b.jpg", {}, "--by=folder", "b.jpg, which is hidden"),
        ("hugo sigal", "Lisbon.jpg", {}, "--home=Lisbon", "the name of Lisbon.jpg"),
        ("sigal", ".trashed-1-b.jpg", {}, "--by=album", "b.jpg, which is hidden"),
        ("hugo", "b.jpg", {}, "--write=xmp", "--write xmp"),
        ("hugo", "b.jpg", {}, "--remember", "album-caption.toml"),
    ],
)
def test_writing_in_place_is_refused_where_the_build_would_leak(tmp_path, capsys, kinds, name, tags, option, reason):
    for kind in kinds.split():
        folder = shoot(plain_site(tmp_path / kind) / "party", "a.jpg")
        save(folder / name, **tags)
        assert cli("describe", folder, f"--write={kind}", "--tags=5", option) == 1
        assert re.search(f"would publish .*{reason}.*--out", capsys.readouterr().err)
        assert not list(folder.rglob("*.md"))


@every_gallery
def test_a_refusal_still_takes_a_hidden_photo_out_of_our_earlier_text(tmp_path, kind):
    folder = shoot(plain_site(tmp_path) / "party", "a.jpg")
    save(folder / "b.jpg", taken=START, shows="a secret")
    assert cli("describe", folder, f"--write={kind}", "--pin=b.jpg") == 0
    assert cli("describe", folder, f"--write={kind}", "--hide=b.jpg") == 1
    assert ("secret" in published(folder), (folder / "index.md").exists()) == (False, True)


def test_hugo_publishes_a_folder_that_is_named_after_home_under_another_name(tmp_path):
    content = plain_site(tmp_path)
    shoot(content / "Lisbon days", "a.jpg")
    shoot(content / "all hidden", "secret.jpg")
    cli("describe", content, "--by=folder", "--write=hugo", "--home=Lisbon", "--hide=all hidden")
    public = build("hugo", tmp_path)
    assert [path.name for path in public.rglob("*.jpg")] == ["a.jpg"]
    assert not re.search(PRIVATE, published(public))


def test_a_bundle_follows_its_album(tmp_path):
    folder, out = shoot(tmp_path / "party", "a.jpg", "b.png", "c.jpg", "d.jpg"), tmp_path / "out"
    cli("describe", folder, "--write=hugo", "--out", out)
    (bundle,) = out.iterdir()
    untouched = (bundle / "b.png.jpg").stat().st_ino
    marked().rotate(90, expand=True).save(folder / "a.jpg", exif=exif(START, orientation=6), comment=b"Secret")
    (folder / "c.jpg").unlink()
    save(bundle / "mine.jpg")
    assert cli("describe", folder, "--write=hugo", "--out", out, "--hide=d.jpg") == 0
    assert sorted(contents(bundle)) == ["a.jpg", "b.png.jpg", "index.md", "mine.jpg"]
    assert (red_corner(Image.open(bundle / "a.jpg")), (bundle / "b.png.jpg").stat().st_ino) == ("top left", untouched)
    assert b"Secret" not in (bundle / "a.jpg").read_bytes()
    undo(out)
    assert list(contents(bundle)) == ["mine.jpg"]


def test_a_bundle_goes_neither_into_its_album_nor_beside_private_files(tmp_path):
    folder, content = shoot(tmp_path / "party", "a.jpg"), plain_site(tmp_path)
    assert cli("describe", folder, "--write=sigal", "--out", folder / "site") == 1
    assert cli("describe", folder, "--write=json", "--write=hugo", "--out", content) == 2
    assert (list(contents(folder)), content.exists()) == (["a.jpg"], False)
