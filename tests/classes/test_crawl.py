"""The crawl, over real HTTP. The `server` fixture applies to every test here, so none can reach a live service."""

import asyncio
import csv
import json
import logging
import re
import shutil
import signal
import socket
import subprocess
import time
from dataclasses import replace

import pytest
from PIL import Image

from album_caption import AlbumCaptionError, Session
from album_caption.api.crawl import crawl
from album_caption.classes.class_list import read_classes
from album_caption.classes.crawl import Crawled, commons, flickr, web
from album_caption.classes.weights import default_classes
from album_caption.errors import UsageError
from album_caption.progress import Progress
from tests.classes.crawl_server import COMMONS, FLICKR, KEY, Server, answer, cut, endless, picture, redirect
from tests.making import command, imported_by, run

ENDPOINT = "ALBUM_CAPTION_CRAWL_ENDPOINT"
REAL_COMMONS = commons.COMMONS
HTML = answer(b"<!DOCTYPE html><title>Log in</title>", headers={"Content-Type": "image/jpeg"})


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Names itself as the endpoint, for child processes too. With a named endpoint, no other host is allowed."""
    real_connect = socket.socket.connect

    def connect(self, address):
        assert address == server.server_address
        return real_connect(self, address)

    with Server() as server:
        monkeypatch.setenv(ENDPOINT, server.address + COMMONS)
        monkeypatch.setenv("ALBUM_CAPTION_CONTACT", "me@example.org")
        monkeypatch.setenv("FLICKR_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(socket.socket, "connect", connect)
        quick = {"seconds_between_searches": 0, "bytes_per_second": 1e12, "endpoint": f"{server.address}/default"}
        monkeypatch.setattr(commons, "COMMONS", replace(commons.COMMONS, **quick))
        monkeypatch.setattr(flickr, "FLICKR", replace(flickr.FLICKR, **quick))
        monkeypatch.setattr(web, "FIRST_WAIT_SECONDS", 0.001)
        server.results["regatta"] = range(1, 200)
        yield server


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "deep" / "corpus"
    folder.mkdir(parents=True)
    (folder / "classes.toml").write_text("[classes.regatta]\n")
    return folder


@pytest.fixture
def on_flickr(server, monkeypatch):
    monkeypatch.setenv(ENDPOINT, server.address + FLICKR)


def telling(notes):
    progress = Progress()
    progress.note = notes.append
    return Session(progress)


def records(corpus, name="regatta"):
    return [json.loads(photo.with_suffix(".json").read_bytes()) for photo in (corpus / name).glob("*.jpg")]


def numbers(corpus, name="regatta"):
    return sorted(int(record["image_url"].rpartition("/")[2]) for record in records(corpus, name))


def classes_file(corpus, text):
    (path := corpus.parent / "mine.csv").write_text(text, encoding="utf-8")
    return path


def test_a_file_too_narrow_to_have_a_thumbnail_is_passed_over(server, corpus):
    server.widths = {1: 640, 2: 960, 3: 961}
    assert crawl(corpus, per_class=2) == [Crawled("regatta", 2, 2, 0, 0)]
    assert numbers(corpus) == [3, 4]
    assert not any(asked.path.startswith("/original/") for asked in server.asked)


def test_without_a_key_flickr_is_said_to_need_a_paid_account(corpus, on_flickr):
    with pytest.raises(UsageError, match="only to paid accounts"):
        crawl(corpus, source="flickr", key="")


def test_a_photo_comes_with_its_credit_and_text_under_a_name_of_ours(server, corpus, tmp_path):
    assert crawl(corpus, per_class=1) == [Crawled("regatta", 1, 1, 0, 0)]
    [photo] = tmp_path.rglob("*.jpg")
    assert re.fullmatch("regatta/[0-9a-f]{20}.jpg", photo.relative_to(corpus).as_posix())
    assert photo.read_bytes() == picture(1)
    assert records(corpus) == [
        {
            "source": "Wikimedia Commons",
            "url": f"{server.address}/wiki/1",
            "image_url": f"{server.address}/image/1",
            "title": "Boat 1",
            "text": "Boat 1\nSails & masts at Cowes\nRegattas, Solent",
            "author": "Zoë 1",
            "licence": "CC BY-SA 4.0",
            "licence_url": f"{server.address}/licence",
        }
    ]
    assert all(re.fullmatch(r"album-caption/\S+ \(me@example.org\) httpx/\S+", asked.agent) for asked in server.asked)
    assert server.searches()[0].query["maxlag"] == "5"


@pytest.mark.parametrize("infos_per_reply", [50, 20])
def test_paging_passes_empty_pages_and_takes_no_more_than_is_wanted(server, corpus, infos_per_reply):
    server.results["regatta"], server.infos_per_reply = [*range(50), *[None] * 50, *range(50, 300)], infos_per_reply
    crawl(corpus, per_class=60)
    assert numbers(corpus) == list(range(60))
    assert len(server.downloads()) == 60


def test_paging_ends_at_the_last_result_that_commons_gives(server, corpus):
    server.results["regatta"] = [*[None] * 9999, 1, 2]
    assert crawl(corpus, per_class=5)[0].photos == 1


def test_a_continuation_that_leads_nowhere_ends_the_search(server, corpus):
    server.faults[COMMONS] = [answer({"continue": {"gsroffset": 50}})] * 10
    assert crawl(corpus)[0].photos == 0
    assert len(server.searches()) == 2


def test_words_and_authors_take_turns(server, corpus):
    server.results["yacht race"] = range(500, 600)
    server.metadata = {number: {"LicenseShortName": "CC0", "Artist": "Prolific"} for number in range(1, 40)}
    crawl(corpus, classes_file(corpus, "class;words\nregatta;regatta, nothing, yacht race"), 6)
    assert numbers(corpus) == [1, 40, 41, 500, 501, 502]


def test_only_photos_with_an_open_licence_are_fetched(server, corpus):
    server.results["regatta"] = [1, 2, 3, 4]
    server.metadata = {
        1: {},
        2: {"LicenseShortName": "Fair use", "NonFree": "true"},
        3: {"LicenseShortName": "Public domain", "ObjectName": {"de": "Boot", "_type": "lang"}, "NonFree": "false"},
        4: {"Artist": "Someone"},
    }
    crawl(corpus)
    assert [(r["text"], r["author"], r["licence"]) for r in records(corpus)] == [("Boot", "", "Public domain")]
    assert len(server.downloads()) == 1


def test_a_picture_is_kept_once_across_sizes_formats_classes_and_runs(server, corpus):
    server.results = {"regatta": [1, 2], "rowing": [1, 3, 4, 5, 6]}
    for number, copy in {3: picture(2), 4: picture(2, 500, quality=50), 5: picture(1, kind="PNG")}.items():
        server.faults[f"/image/{number}"] = [answer(copy)]
    crawl(corpus)
    assert crawl(corpus, classes_file(corpus, "rowing")) == [Crawled("rowing", 1, 1, 3, 0)]
    assert (numbers(corpus), numbers(corpus, "rowing"), len(server.downloads())) == ([1, 2], [6], 6)


def test_other_formats_become_jpeg(server, corpus):
    server.faults["/image/1"] = [answer(picture(1, kind="PNG"))]
    crawl(corpus, per_class=1)
    with Image.open(next(corpus.glob("*/*.jpg"))) as image:
        assert (image.format, image.size) == ("JPEG", (240, 180))


def test_a_second_run_fetches_only_what_is_missing_and_not_what_was_deleted(server, corpus):
    crawl(corpus, per_class=3)
    server.asked.clear()
    assert crawl(corpus, per_class=3) == [Crawled("regatta", 3, 0, 0, 0)]
    assert not server.asked
    next(photo for photo in corpus.glob("*/*.jpg") if photo.read_bytes() == picture(2)).unlink()
    with next(corpus.glob("regatta/.crawled*")).open("a") as journal:
        journal.write('\n{"url": "cut sho')
    crawl(corpus, per_class=4)
    assert (numbers(corpus), len(server.downloads())) == ([1, 3, 4, 5], 2)
    shutil.rmtree(corpus / "regatta")
    crawl(corpus, per_class=2)
    assert numbers(corpus) == [1, 2]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_crawl_resumes(server, corpus, stop, code):
    server.faults["/image/5"] = [endless(b".", 0.05)]
    server.faults["/image/6"] = [endless(b".", 0.05)]
    with subprocess.Popen(command("crawl", corpus, "--per-class", 9), stderr=subprocess.PIPE) as process:
        while len(server.downloads()) < 6 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
    assert (process.returncode, numbers(corpus)) == (code, [1, 2, 3, 4])
    crawl(corpus, per_class=9)
    assert (numbers(corpus), len(server.downloads())) == (list(range(1, 10)), 11)


@pytest.mark.parametrize(
    ("faults", "reason"),
    [
        ([HTML], "not an image"),
        ([answer(picture(1)[:2000])], "damaged"),
        ([answer(picture(1, 8))], "8 by 6 pixels"),
        ([answer(status=404)], "HTTP 404"),
        ([answer(status=500)] * 3, "HTTP 500"),
        ([cut] * 3, "connection failed"),
        ([endless(b"x" * 100_000)], "limit of 20 MB"),
        ([endless(b"x", 0.05)], "limit of 2 s"),
        ([redirect("/image/1")] * 6, "redirected too often"),
    ],
)
def test_a_bad_download_is_named_and_replaced(server, corpus, monkeypatch, faults, reason):
    monkeypatch.setattr(web, "MAX_SECONDS", 2)
    server.faults["/image/1"] = list(faults)
    assert crawl(corpus, per_class=2, session=telling(notes := [])) == [Crawled("regatta", 2, 2, 0, 1)]
    assert numbers(corpus) == [2, 3]
    assert len(notes) == 1
    assert re.match(f"skipped {server.address}/wiki/1: .*{reason}", notes[0])


@pytest.mark.parametrize("fault", [cut, answer(status=502), answer(status=429), redirect("/image/1")])
def test_a_download_is_tried_again_or_followed(server, corpus, fault):
    server.faults["/image/1"] = [fault]
    crawl(corpus, per_class=1)
    assert [photo.read_bytes() for photo in corpus.glob("*/*.jpg")] == [picture(1)]


def test_a_download_goes_only_where_the_guard_allows(server, corpus, monkeypatch):
    monkeypatch.setattr(web, "is_allowed", lambda url, endpoint, domains: not domains and url.path != "/image/77")
    server.faults["/image/1"] = [redirect("/image/77")]
    assert crawl(corpus, per_class=1)[0].failed == 1
    assert [asked.path for asked in server.downloads()] == ["/image/1", "/image/2"]


@pytest.mark.parametrize("fault", [cut, HTML, answer({"error": {"code": "cirrussearch-too-busy-error"}})])
def test_a_search_is_tried_again(server, corpus, fault):
    server.faults[COMMONS] = [fault, fault]
    assert crawl(corpus, per_class=2)[0].photos == 2


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [(answer(status=429, headers={"Retry-After": 1}), 1), (answer({"error": {"code": "maxlag"}}), 5)],
)
def test_a_busy_service_is_given_the_pause_that_it_asks_for(server, corpus, fault, seconds):
    server.faults[COMMONS] = [fault]
    assert crawl(corpus, per_class=1, session=telling(notes := []))[0].photos == 1
    first, second = server.searches()
    assert second.time - first.time >= seconds
    assert notes == ["the service is busy (maxlag); waiting 5 s"] * (seconds == 5)


def test_one_refused_download_holds_the_others_back(server, corpus):
    server.faults["/image/1"] = [answer(status=429, headers={"Retry-After": 1})]
    server.delay = 0.1
    crawl(corpus, per_class=8)
    refused = next(asked for asked in server.asked if asked.path == "/image/1")
    assert server.downloads()[4].time - refused.time >= 1


@pytest.mark.parametrize(
    ("path", "faults", "message"),
    [
        (COMMONS, [answer(status=429, headers={"Retry-After": 86400})], "long pause"),
        (COMMONS, [answer(status=403)], "cannot be searched at 127.0.0.1: HTTP 403"),
        (COMMONS, [HTML] * 3, "not the service's JSON"),
        (COMMONS, [answer({"error": {"code": "badvalue", "info": "No such value."}})], "No such value"),
        (COMMONS, [answer({"query": {"pages": 3}})], "not a search result"),
        ("/image/1", [answer(status=429)] * 7, "refuses downloads"),
    ],
)
def test_a_refusal_ends_the_crawl_with_its_reason(server, corpus, path, faults, message):
    server.faults[path] = list(faults)
    with pytest.raises(AlbumCaptionError, match=message):
        crawl(corpus, per_class=1)
    assert not server.faults[path]


def test_a_long_run_of_failures_stops_the_crawl_but_not_the_next_one(server, corpus):
    server.faults |= {f"/image/{number}": [HTML] * 2 for number in range(1, 31)}
    with pytest.raises(AlbumCaptionError, match="25 downloads in a row"):
        crawl(corpus, per_class=1)
    assert crawl(corpus, per_class=1) == [Crawled("regatta", 1, 1, 0, 30)]


def test_commons_limits_on_rate_and_concurrency_are_kept(server, corpus, monkeypatch):
    monkeypatch.setattr(commons, "COMMONS", replace(REAL_COMMONS, endpoint=f"{server.address}/default"))
    server.results["regatta"], server.delay = [*[None] * 150, *range(8)], 0.05
    server.picture = lambda number: picture(number) + bytes(625_000)
    start = time.monotonic()
    crawl(corpus, per_class=8)
    assert server.searches()[3].time - start >= 3 * 60 / 200
    assert server.downloads()[7].time - server.downloads()[0].time >= 6 * 625_000 * 8 / 25e6 - web.AHEAD_SECONDS
    assert server.most_busy == {"w": 1, "image": 2}


def test_without_a_contact_the_crawl_is_slower_and_says_so(server, corpus, monkeypatch):
    monkeypatch.setattr(commons, "SECONDS_WITHOUT_CONTACT", 0.3)
    server.results["regatta"], server.delay = [*[None] * 50, 1, 2, 3], 0.02
    start = time.monotonic()
    crawl(corpus, contact="", session=telling(notes := []))
    assert server.searches()[1].time - start >= 0.3
    assert server.most_busy["image"] == 1
    assert "--contact" in notes[0]
    assert "(" not in server.asked[0].agent


def test_flickr_gives_open_photos_and_the_key_goes_only_to_its_searches(server, corpus, on_flickr, caplog):
    caplog.set_level(logging.DEBUG)
    server.results["regatta"] = [1, 2, 3, 4]
    server.flickr_fields = {1: {"license": "0"}, 2: {"license": 14}, 3: {"url_l": None}}
    moved = redirect(f"{FLICKR}?api_key={KEY}&text=regatta&page=1&per_page=500")
    server.faults[FLICKR] = [answer({"stat": "fail", "code": 105, "message": "Unavailable"}), cut, moved]
    crawl(corpus, source="flickr")
    [record] = records(corpus)
    assert (record["text"], record["author"]) == ("Boat 4\nSails & masts\nregatta solent", "Zoë 4")
    assert (record["licence"], record["url"]) == ("CC BY 2.0", "https://www.flickr.com/photos/1@N00/4")
    assert "api_key=[key]" in caplog.text
    assert KEY not in caplog.text + str(server.downloads())
    assert not any(KEY.encode() in path.read_bytes() for path in corpus.rglob("*") if path.is_file())


def test_flickr_is_searched_by_upload_date_past_its_4000_results(server, corpus, on_flickr):
    server.results["regatta"] = range(4600)
    server.flickr_fields = {number: {"license": "0"} for number in range(4600) if number % 400}
    crawl(corpus, source="flickr")
    assert numbers(corpus) == list(range(0, 4600, 400))
    assert max(int(asked.query["page"]) for asked in server.searches()) == 8


def test_a_bad_flickr_key_is_named_but_not_shown(server, corpus, on_flickr):
    result = run("crawl", corpus, "--source", "flickr", FLICKR_API_KEY="wrong0123456789")
    assert (result.returncode, len(server.asked)) == (1, 1)
    assert "check FLICKR_API_KEY" in result.stderr
    assert "wrong0123456789" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "options",
    [{"per_class": 0}, {"source": "flickr", "key": ""}, {"source": "bing"}, {"contact": "me"}, {"endpoint": ""}],
)
def test_a_bad_option_is_refused_before_any_request(server, tmp_path, options):
    with pytest.raises(UsageError):
        crawl(tmp_path / "new", **options)
    assert not server.asked
    assert not (tmp_path / "new").exists()


def test_the_default_classes_are_used_and_kept_when_none_are_given(tmp_path):
    assert [crawled.name for crawled in crawl(tmp_path / "new", per_class=1)] == list(default_classes()[0])
    assert read_classes(tmp_path / "new" / "classes.toml") == default_classes()[0]


def test_the_list_of_classes_follows_the_users_file_until_they_edit_it(corpus):
    kept = corpus / "classes.toml"
    kept.unlink()
    crawl(corpus, classes_file(corpus, 'class,title\nrowing,\nSt. Mary\'s "fête",Typo'), 1)
    crawl(corpus, mine := classes_file(corpus, 'class,title\nSt. Mary\'s "fête",Mended'), 1)
    assert list(read_classes(kept)) == ["rowing", "st._mary's_fête"]
    assert read_classes(kept)["st._mary's_fête"] == read_classes(mine)["st._mary's_fête"]

    edited = kept.read_text(encoding="utf-8").replace('"Rowing"', '"Eights"  # mine')
    kept.write_text(edited, encoding="utf-8")
    crawl(corpus, classes_file(corpus, "class,title\nrowing,Sculls\nsports,"), 1, session=telling(notes := []))
    assert kept.read_text(encoding="utf-8").startswith(edited)
    assert read_classes(kept)["sports"] == default_classes()[0]["sports"]
    assert "your own wording of rowing" in notes[0]


def test_a_later_list_of_names_keeps_the_earlier_wording(corpus):
    (corpus / "classes.toml").unlink()
    crawl(corpus, classes_file(corpus, "class,title\nrowing,Henley"), 1)
    crawl(corpus, classes_file(corpus, "rowing\npolo"), 1)
    assert [known.title for known in read_classes(corpus / "classes.toml").values()] == ["Henley", "Polo"]


def test_every_field_of_a_class_is_kept(corpus):
    mine = corpus.parent / "mine.toml"
    mine.write_text('[classes.wedding]\nincludes = []\n[classes.polo]\nneeds = 0.2\nkinds.bike = ["Bike", "a game"]')
    crawl(corpus, mine, 1)
    assert read_classes(mine).items() <= read_classes(corpus / "classes.toml").items()


def test_the_credits_keep_formulas_as_text_and_edits_as_they_are(server, corpus):
    server.metadata[1] = {"LicenseShortName": "CC0", "Artist": '=1+1, "Zoë"', "ObjectName": "@home"}
    crawl(corpus, per_class=1)
    crawl(corpus, per_class=2)
    credits = corpus / "credits.csv"
    rows = list(csv.DictReader(credits.read_text(encoding="utf-8-sig").splitlines()))
    assert {(row["title"], row["author"]) for row in rows} == {("'@home", '\'=1+1, "Zoë"'), ("Boat 2", "Zoë 2")}
    assert all((corpus / row["file"]).is_file() for row in rows)
    credits.write_text("my notes")
    crawl(corpus, per_class=3)
    assert credits.read_text() == "my notes"


def test_it_can_be_called_from_a_running_event_loop(corpus):
    async def notebook():
        return crawl(corpus, per_class=1)

    assert asyncio.run(notebook())[0].photos == 1


def test_the_command_prints_each_class_and_fails_for_an_empty_one(server, corpus):
    server.results["rowing"] = [1, 300]
    listed = classes_file(corpus, "Regatta\nRowing\nxyzzy")
    modules, result = imported_by("crawl", corpus, "--classes", listed, "--per-class", 2)
    assert result.stdout.splitlines()[:2] == [
        "regatta: 2 photos (2 new)",
        "rowing: 1 photo (1 new); the search has no more, so it is 1 short",
    ]
    assert (result.returncode, "torch" in modules) == (1, False)
    assert "error: found no photo for xyzzy" in result.stderr
    options = ("--per-class", 1, "--format", "json", "--endpoint", server.address + COMMONS)
    result = run("crawl", corpus, *options, **{ENDPOINT: f"{server.address}/overridden"})
    first = {"class": "regatta", "photos": 2, "new": 0, "duplicates": 0, "failed": 0}
    assert [json.loads(line) for line in result.stdout.splitlines()][::2] == [
        first,
        first | {"class": "xyzzy", "photos": 0},
    ]
