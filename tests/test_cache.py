import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from album_caption import Album, Event
from album_caption.cache import DAY, Cache, Kind
from album_caption.errors import UnreadableError
from album_caption.progress import NoteKeeper, Progress
from album_caption.serialization import pack, unpack
from tests.making import LISBON, key, photo

WORDS = Kind("words", 1, str.encode, bytes.decode)


def shout(cache, words, kind=WORDS, **more):
    """Each word in capitals, and the words that had to be computed. "bad" fails."""
    computed = []

    def compute(new):
        for word in new:
            computed.append(word)
            yield UnreadableError(word) if word == "bad" else word.upper()

    return list(map(str, cache.get_or_compute(kind, words, lambda word: word, compute, **more))), computed


@given(calls=st.lists(st.lists(st.sampled_from("abcdef")), max_size=3))
def test_results_come_in_order_and_each_is_computed_once(tmp_path_factory, monkeypatch, calls):
    monkeypatch.setattr("album_caption.cache.ITEMS_AT_ONCE", 4)
    cache, all_computed = Cache(tmp_path_factory.mktemp("cache")), []
    for words in calls:
        results, computed = shout(cache, words)
        assert results == [word.upper() for word in words]
        all_computed += computed
    assert all_computed == list(dict.fromkeys(word for words in calls for word in words))


def test_a_failure_is_not_kept(tmp_path):
    assert shout(Cache(tmp_path), ["bad", "a", "bad"]) == (["bad", "A", "bad"], ["bad", "a"])
    assert shout(Cache(tmp_path), ["bad", "a"]) == (["bad", "A"], ["bad"])


def test_a_result_that_is_not_current_is_replaced(tmp_path):
    cache = Cache(tmp_path)
    shout(cache, "ab")
    assert shout(cache, "aba", is_current=lambda word, result: result != "A") == (["A", "B", "A"], ["a"])
    assert cache.counts() == {"words": 2}


def test_a_result_is_yielded_before_the_next_is_computed_and_kept_if_no_more_are_wanted(tmp_path):
    def compute(new):
        yield "A"
        pytest.fail("more was computed than was asked for")

    results = Cache(tmp_path).get_or_compute(WORDS, "ab", lambda word: word, compute)
    assert next(results) == "A"
    results.close()
    assert shout(Cache(tmp_path), "ab")[1] == ["b"]


def test_a_run_that_is_killed_in_a_long_batch_keeps_all_earlier_results(tmp_path):
    script = """
import pathlib, sys, time
from album_caption.cache import Cache, Kind
def compute(new):
    yield from "AB"
    time.sleep(120)
kind = Kind("words", 1, str.encode, bytes.decode)
list(Cache(pathlib.Path(sys.argv[1])).get_or_compute(kind, "abc", lambda word: word, compute))
"""
    with subprocess.Popen([sys.executable, "-c", script, tmp_path]) as process:
        while process.poll() is None and Cache(tmp_path).counts() != {"words": 2}:
            time.sleep(0.05)
        process.kill()
    assert shout(Cache(tmp_path), "abc") == (["A", "B", "C"], ["c"])


def test_records_come_back_whole():
    one = photo("caf\udce9.jpg", 1.5, 2, position=LISBON, keywords=("a",))
    album = Album(Path("x"), (Event("e", 1, (one,), key_photos=(key(one, "A dog."),)),))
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
    shout(cache, ["used", "unused"])
    monkeypatch.setattr(time, "time", lambda: now + 100 * DAY)
    shout(cache, ["used"])
    assert cache.prune(90) == 1
    assert shout(cache, ["used", "unused"])[1] == ["unused"]


def test_a_raised_version_is_computed_anew_and_prune_drops_what_is_superseded(tmp_path):
    cache, newer = Cache(tmp_path), replace(WORDS, version=10)
    cache.put("look", {b"as release 0.2 stored it": b"1"})
    shout(cache, "ab", replace(WORDS, version=9))
    assert shout(cache, "a", newer)[1] == ["a"]
    assert (cache.prune(90), cache.counts(), shout(cache, "a", newer)[1]) == (3, {"words": 1}, [])


def test_erase_leaves_no_trace_of_any_version(tmp_path):
    cache = Cache(tmp_path)
    cache.put("words", {b"as release 0.2 stored it": b"MARIA"})
    for kind in (WORDS, replace(WORDS, version=2), replace(WORDS, name="other")):
        shout(cache, ["maria" if kind.name == "words" else "lake"], kind)
    cache.erase("words")
    assert cache.counts() == {"other": 1}
    assert b"MARIA" not in cache.path.read_bytes()


@pytest.mark.parametrize("limit", ["query_only = ON", "max_page_count = 1"])
def test_a_read_only_or_full_cache_still_answers_and_says_once_that_it_keeps_nothing(tmp_path, monkeypatch, limit):
    """SQLite's own limits, since file modes do not bind root."""
    progress, connect, now = NoteKeeper(Progress()), sqlite3.connect, time.time()
    shout(Cache(tmp_path), "a")

    def limited(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute(f"PRAGMA {limit}")
        return db

    monkeypatch.setattr(sqlite3, "connect", limited)
    monkeypatch.setattr(time, "time", lambda: now + 2 * DAY)
    long = "b" * 100_000
    for _ in range(2):
        assert shout(Cache(tmp_path, progress), ["a", long]) == (["A", long.upper()], [long])
    assert [note.partition(":")[0] for note in progress.notes] == ["results are not kept"]


def test_prune_needs_no_free_space(tmp_path):
    """No file may grow beyond the cache's present size, which a journal of all its pages would."""
    resource = pytest.importorskip("resource")
    cache = Cache(tmp_path)
    cache.put("look", {b"superseded": bytes(20_000)})
    shout(cache, [f"{number}" * 4000 for number in range(100)])
    size = cache.path.stat().st_size
    script = (
        f"import resource, runpy; resource.setrlimit({resource.RLIMIT_FSIZE}, ({size}, {size})); "
        "runpy.run_module('album_caption')"
    )
    environment = os.environ | {"ALBUM_CAPTION_CACHE": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script, "cache", "prune"], env=environment, capture_output=True)
    assert (result.returncode, result.stderr, cache.counts()) == (0, b"", {"words": 100})
    assert cache.path.stat().st_size < size


def test_only_its_owner_can_read_the_cache(tmp_path):
    Cache(tmp_path).counts()
    assert Cache(tmp_path).path.stat().st_mode & 0o077 == 0
