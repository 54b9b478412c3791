"""What holds for all formats."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from album_caption import AlbumCaptionError, describe
from album_caption.api.undo import undo
from album_caption.export import records
from album_caption.files import TEMPORARY
from album_caption.publishing import Writer
from tests.export.albums import HOSTILE, contents, described, gallery_site, shoot, write
from tests.making import FILES, imported_by, run, xmp

FORMATS = ["html", "xmp", "hugo", "sigal", "markdown", "json", "txt"]
every_format = pytest.mark.parametrize("kind", FORMATS)
CAPTIONS = {"a.jpg": "A cake on a table.", "day 2/b.jpg": HOSTILE}


@pytest.fixture
def album(tmp_path):
    folder = shoot(gallery_site(tmp_path) / "party", *CAPTIONS)
    (folder / "a.xmp").write_text(xmp(attributes="xmp:Rating='3'"), encoding="utf-16")
    (folder / "index.md").write_bytes(b"\xef\xbb\xbfMy words.\r\n\r\nAnd no last line end")
    (folder / "notes.txt").write_text("Mine.")
    return described(folder, CAPTIONS)


@every_format
def test_a_second_write_changes_nothing_and_undo_restores_every_byte_after_a_move(album, kind, tmp_path, monkeypatch):
    before = contents(album.folder)
    write(album, kind)
    write(described(album.folder, dict.fromkeys(CAPTIONS, "A dog."), title="Newer"), kind)
    written = contents(album.folder)
    assert not any(b"A cake" in data for data in written.values() if data)
    assert written != before
    assert all(written[name] == before[name] for name in CAPTIONS)

    again = write(described(album.folder, dict.fromkeys(CAPTIONS, "A dog."), title="Newer"), kind)
    assert (set(again.values()), contents(album.folder)) == ({"unchanged"}, written)

    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "another cache"))
    moved = album.folder.rename(tmp_path / "moved")
    assert undo(moved)
    assert (contents(moved), undo(moved)) == (before, [])


@every_format
def test_a_dry_run_tells_what_the_real_one_does(album, kind):
    before = contents(album.folder)
    planned = write(album, kind, dry_run=True)
    assert contents(album.folder) == before
    assert write(album, kind) == planned
    written = contents(album.folder)
    planned = undo(album.folder, dry_run=True)
    assert contents(album.folder) == written
    assert undo(album.folder) == planned


@every_format
def test_out_leaves_the_album_untouched_and_keeps_namesakes_apart(album, kind, tmp_path):
    namesake = described(shutil.copytree(album.folder, tmp_path / "2020" / "party"), CAPTIONS)
    before, writer = contents(album.folder), Writer([kind], tmp_path / "out")
    first, second = ({outcome.path for outcome in writer.write(each)} for each in (album, namesake))
    writer.finish()
    assert first
    assert first.isdisjoint(second)
    assert all(path.relative_to(tmp_path / "out").parts[0].startswith("party-") for path in first)
    assert {outcome.action for outcome in writer.write(album)} == {"unchanged"}
    undo(tmp_path / "out")
    assert (contents(album.folder), contents(tmp_path / "out")) == (before, {})


@every_format
def test_no_link_is_followed_out_of_the_album(album, kind, tmp_path):
    outside = shoot(tmp_path / "outside", "c.jpg", taken="2020:01:02 03:04:05")
    (outside / "theirs").write_text(xmp())
    (album.folder / "linked").symlink_to(outside)
    (album.folder / "day 2" / records.FOLDER).symlink_to(outside)
    for name in ("a.jpg.xmp", "a.txt", "a.md", *(f"album-caption.{end}" for end in ("md", "json", "html"))):
        (album.folder / name).symlink_to(outside / "theirs")
    before = contents(outside)
    linked = described(album.folder, CAPTIONS | {"linked/c.jpg": "A cat."})
    outcomes = list(Writer([kind]).attempt(linked))
    undo(album.folder)
    assert contents(outside) == before
    assert (album.folder / "a.txt").is_symlink()
    assert kind == "hugo" or any("link" in (outcome.reason or "") for outcome in outcomes)


def test_merged_files_and_their_records_keep_the_permissions(album):
    for name in ("a.xmp", "index.md"):
        (album.folder / name).chmod(0o600)
    write(album, "xmp", "hugo")
    paths = [album.folder / "a.xmp", album.folder / "index.md", *(album.folder / records.FOLDER).iterdir()]
    assert {path.stat().st_mode & 0o777 for path in paths} == {0o600}


def test_one_kept_page_does_not_stop_the_other_formats(album):
    (album.folder / "album-caption.md").write_text("Mine.")
    with pytest.raises(AlbumCaptionError, match="kept"):
        write(album, "markdown", "json")
    assert (album.folder / "album-caption.json").exists()


def test_txt_holds_the_caption_alone_and_never_replaces_a_persons(album):
    (album.folder / "a.txt").write_text("Mine.")
    assert write(album, "txt") == {"a.txt": "kept", "b.txt": "created"}
    assert (album.folder / "day 2/b.txt").read_text() == f"{HOSTILE}\n"
    (album.folder / "day 2/b.txt").write_text("Corrected.")
    assert write(album, "txt") == {"a.txt": "kept", "b.txt": "kept"}
    undo(album.folder)
    assert [(album.folder / name).read_text() for name in ("a.txt", "day 2/b.txt")] == ["Mine.", "Corrected."]
    assert not list(album.folder.rglob(records.FOLDER))


def test_two_photos_of_one_stem_get_no_shared_caption(tmp_path):
    album = described(shoot(tmp_path, "a.jpg", "a.png"), {"a.jpg": "A cake.", "a.png": "A dog."})
    assert write(album, "txt") == {"a.txt": "kept"}
    assert not (tmp_path / "a.txt").exists()


def test_a_record_from_a_newer_version_is_named_and_its_file_kept(album):
    write(album, "txt")
    record = records.place_of(album.folder / "a.txt")
    record.write_bytes(record.read_bytes().replace(b'"version": 1', b'"version": 2'))
    assert "newer version" in undo(album.folder)[0].reason
    assert (album.folder / "a.txt").exists()
    assert record.exists()


@every_format
def test_what_the_last_release_wrote_is_replaced_and_undone_exactly(tmp_path, kind):
    released = FILES / "released"
    for replaces in (False, True):
        folder = shutil.copytree(released / "before", gallery_site(tmp_path / str(replaces)) / "party")
        before = contents(shoot(folder, *CAPTIONS))
        shutil.copytree(released / kind, folder, dirs_exist_ok=True)
        if replaces:
            outcomes = write(described(folder, dict.fromkeys(CAPTIONS, "A dog."), title="Newer"), kind)
            assert set(outcomes.values()) == {"updated"}
            assert not any(b"A cake" in data for data in contents(folder).values() if data)
        undo(folder)
        assert contents(folder) == before


def test_undo_removes_what_a_killed_run_left(album, tmp_path):
    before = contents(album.folder)
    for folder in (album.folder, album.folder / "day 2" / records.FOLDER, tmp_path / "out/party-0a1b2c/day 2"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TEMPORARY.replace("*", "0123456789abcdef")).write_text("Half a")
    undo(album.folder)
    undo(tmp_path / "out")
    assert (contents(album.folder), contents(tmp_path / "out")) == (before, {})


def test_undo_spares_a_persons_empty_folder_that_is_named_as_ours_are(tmp_path):
    (tmp_path / "scans-201906").mkdir()
    assert (undo(tmp_path), list(contents(tmp_path))) == ([], ["scans-201906"])


def test_another_programs_library_is_neither_written_in_nor_undone(album):
    write(album, "xmp")
    package = (album.folder / "day 2").rename(album.folder / "Photos Library.photoslibrary")
    (album.folder / "day 2").symlink_to(package)
    before = contents(package)
    assert write(album, "txt")["b.txt"] == "kept"
    with pytest.raises(AlbumCaptionError, match="a Photos library"):
        write(album, "html", out=package / "site")
    undo(album.folder)
    assert contents(package) == before


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
@every_format
def test_what_root_writes_belongs_to_the_albums_owner(album, kind, tmp_path):
    for path in (album.folder, *album.folder.rglob("*")):
        os.chown(path, 1234, 5678)
    write(album, kind)
    writer = Writer([kind], tmp_path / "new/out")
    writer.write(album)
    writer.finish()
    paths = [*album.folder.rglob("*"), tmp_path / "new", *(tmp_path / "new").rglob("*")]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in paths} == {(1234, 5678)}


def test_a_rewritten_sidecar_keeps_its_own_owner_and_extended_attributes(album):
    path = album.folder / "a.xmp"
    try:
        os.chown(path, 4321, 8765)
        os.setxattr(path, "user.xdg.tags", b"Mine")
    except (OSError, AttributeError):
        pytest.skip("needs root and extended attributes")
    for change in (lambda: write(album, "xmp"), lambda: undo(album.folder)):
        change()
        assert (path.stat().st_uid, path.stat().st_gid, os.getxattr(path, "user.xdg.tags")) == (4321, 8765, b"Mine")


def test_a_copy_of_our_page_under_a_persons_name_is_not_undone(album):
    write(album, "html")
    copy = shutil.copy(album.folder / "album-caption.html", album.folder / "for grandma.html")
    undo(album.folder)
    assert copy.exists()


def test_undo_prints_each_file_and_loads_nothing_heavy(album):
    write(replace(album, title=HOSTILE), "markdown", "xmp")
    assert f"would remove {album.folder / 'album-caption.md'}" in run("undo", album.folder, "--dry-run").stdout
    modules, result = imported_by("undo", album.folder, album.folder / "missing", "--format", "json")
    assert [json.loads(line)["action"] for line in result.stdout.splitlines()] == ["updated", "removed", "removed"]
    assert (result.returncode, "no such folder" in result.stderr) == (1, True)
    assert modules.isdisjoint({"torch", "numpy", "PIL"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--dry-run", "--dry-run needs --write"),
        ("--write hugo --write sigal", "cannot serve both"),
        ("--write hugo --by trip", "need --out"),
        ("--write html --all-captions", "needs --write hugo|sigal|txt|xmp"),
        ("--write html --home Lisbonn", "not 'Lisbonn'"),
    ],
)
def test_options_that_cannot_work_are_refused_before_any_model_runs(album, arguments, message):
    result = run("describe", album.folder, *arguments.split())
    assert (result.returncode, message in result.stderr) == (2, True)


@pytest.mark.models
def test_the_real_program_writes_everything_and_then_says_the_same(sample, monkeypatch):
    monkeypatch.setenv("ALBUM_CAPTION_HOME", "Santa Cruz")
    before, text = contents(sample), describe(sample)
    arguments = [
        "describe",
        sample,
        "--all-captions",
        *(f"--write={kind}" for kind in FORMATS if kind not in ("hugo", "sigal")),
    ]
    assert "would create" in run(*arguments, "--dry-run", "--tags", "10", "--remember").stdout
    assert contents(sample) == before
    assert run(*arguments).returncode == 0
    written = contents(sample)
    for name in (name for name in before if name.endswith(".jpg")):
        assert written[name.replace(".jpg", ".txt")].strip() in written[f"{name}.xmp"]
    assert b"Santa Cruz" not in written["album-caption.html"]
    assert describe(sample) == text
    assert (run(*arguments).returncode, contents(sample)) == (0, written)
    assert (run("undo", sample).returncode, contents(sample)) == (0, before)
