"""Many albums in one call."""

import shutil
import threading
from pathlib import Path

import pytest

from album_caption import Album, Skipped, describe, describe_all
from album_caption.errors import AlbumError
from album_caption.many_albums import describe_together
from tests.fake_models import FakeModels
from tests.making import FILES


class Doubling(FakeModels):
    """Its captioner doubles numbers, and records its batches."""

    def __init__(self):
        super().__init__()
        self.batches = []

    def caption(self, jobs, settings):
        self.batches.append((settings, list(jobs)))
        return (2 * job for job in jobs)


def two_steps(number, models):
    if number == 2:
        raise AlbumError("bad")
    (draft,) = models.caption([number], "draft")
    yield Album(Path(), (), title=str(list(models.caption([draft, 1], "caption"))))


def test_batches_span_albums_and_each_gets_its_own_answers_in_order():
    models = Doubling()
    results = describe_together(range(4), two_steps, models)
    titles = [(task, getattr(result, "title", None)) for task, result in results]
    assert titles == [(0, "[0, 2]"), (1, "[4, 2]"), (2, None), (3, "[12, 2]")]
    assert models.batches == [("draft", [0, 1, 3]), ("caption", [0, 1, 2, 1, 6, 1])]


def test_a_result_does_not_wait_for_the_next_name():
    answered = threading.Event()

    def slowly():
        yield 0
        assert answered.wait(30)
        yield 1

    assert [answered.set() or task for task, _ in describe_together(slowly(), two_steps, Doubling())] == [0, 1]


def test_an_album_gets_each_result_before_the_batch_ends_so_that_it_can_be_cached():
    received = threading.Event()

    class Waiting(FakeModels):
        def caption(self, jobs, settings):
            yield "first"
            assert received.wait(30)
            yield "second"

    def describe_one(task, models):
        sentences = [received.set() or sentence for sentence in models.caption([1, 2], None)]
        yield Album(Path(), (), title=" ".join(sentences))

    assert [album.title for _, album in describe_together([0], describe_one, Waiting())] == ["first second"]


@pytest.mark.parametrize("good_results", [0, 1])
def test_a_models_failure_ends_the_run_and_its_threads(good_results):
    models, before = Doubling(), set(threading.enumerate())
    models.caption = lambda jobs, settings: (1 / (good_results - index) for index in range(len(jobs)))
    with pytest.raises(ZeroDivisionError):
        list(describe_together(range(50), two_steps, models))
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


@pytest.fixture
def folders(tmp_path):
    for name in ("cat", "coffee"):
        (tmp_path / f"a {name}\n").mkdir()
        shutil.copy(FILES / f"{name}.jpg", tmp_path / f"a {name}\n")
    return [tmp_path / "a cat\n", tmp_path / "missing", tmp_path / "a coffee\n"]


def test_together_they_are_described_as_alone(fake, folders, tmp_path, monkeypatch):
    alone = [describe(folder) for folder in folders[::2]]
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "empty"))
    cat, missing, coffee = describe_all(folders)
    assert missing == Skipped(str(folders[1]), f"no such folder: {folders[1]}")
    assert [(a.title, a.description, a.tags) for a in (cat, coffee)] == [
        (a.title, a.description, a.tags) for a in alone
    ]
