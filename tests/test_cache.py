import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from album_caption import Album, AlbumCaptionError, Event
from album_caption.cache import DAY, Cache
from album_caption.facts import Place
from album_caption.serialization import pack, unpack
from tests.making import LISBON, key, photo


def test_records_come_back_whole():
    one = photo("caf\udce9.jpg", 1.5, 2, position=LISBON, keywords=("a",))
    album = Album(Path("x"), (Event("e", 1, (one,), place=Place("Lisbon"), key_photos=(key(one, "A dog."),)),))
    back = unpack(Album, pack(album))
    assert (back, back.photos[0].metadata, back.photos[0].taken) == (album, one.metadata, one.taken)


@pytest.mark.parametrize("start", [0, 4096])
def test_a_corrupt_cache_is_rebuilt(tmp_path, start):
    cache = Cache(tmp_path)
    cache.put("kind", {b"old": b"1"})
    cache.path.write_bytes(cache.path.read_bytes()[:start] + b"garbage!" * 2000)
    assert cache.get("kind", [b"old"]) == {}
    cache.put("kind", {b"new": b"2"})
    assert cache.get("kind", [b"new"]) == {b"new": b"2"}


def test_a_damaged_value_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.put("kind", {b"key": b"a value"})
    cache.path.write_bytes(cache.path.read_bytes().replace(b"a value", b"a vague"))
    assert cache.get("kind", [b"key"]) == {}


def test_eight_processes_share_one_cache(tmp_path):
    script = (
        "import sys, pathlib; from album_caption.cache import Cache; cache = Cache(pathlib.Path(sys.argv[1]))\n"
        "for n in range(30): key = f'{sys.argv[2]} {n}'.encode(); "
        "cache.put('k', {key: key}); assert cache.get('k', [key])"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script, tmp_path, str(n)]) for n in range(8)]
    assert [process.wait() for process in processes] == [0] * 8
    assert Cache(tmp_path).counts() == {"k": 240}


def test_prune_keeps_what_was_used_lately(tmp_path, monkeypatch):
    cache, now = Cache(tmp_path), time.time()
    cache.put("kind", {b"used": b"1", b"unused": b"2"})
    monkeypatch.setattr(time, "time", lambda: now + 100 * DAY)
    cache.get("kind", [b"used"])
    assert cache.prune(90) == 1
    assert list(cache.get("kind", [b"used", b"unused"])) == [b"used"]


def test_a_full_disk_is_one_clear_error(tmp_path, monkeypatch):
    cache, connect = Cache(tmp_path), sqlite3.connect
    cache.put("kind", {b"kept": b"1"})

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 4")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(AlbumCaptionError, match="disk is full"):
        cache.put("kind", {b"large": bytes(100_000)})
    assert cache.counts() == {"kind": 1}


def test_only_its_owner_can_read_the_cache(tmp_path):
    Cache(tmp_path).counts()
    assert Cache(tmp_path).path.stat().st_mode & 0o077 == 0
