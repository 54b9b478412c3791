"""Many albums in one call."""

import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from album_caption import Album, Options, Session, Skipped, describe, describe_all
from album_caption.errors import AlbumError
from album_caption.many_albums import side_by_side
from tests.making import FILES, command


class Counting(Session):
    """Its captioner doubles numbers, and records its batches."""

    def __init__(self):
        super().__init__()
        self.batches = []

    def models(self, options):
        return self

    def write(self, jobs, label):
        self.batches.append((label, list(jobs)))
        return [2 * job for job in jobs]


def two_steps(number, session):
    if number == 2:
        raise AlbumError("bad")
    (draft,) = session.models(Options()).write([number], "draft")
    yield Album(Path(), (), title=str(session.models(Options()).write([draft, 1], "caption")))


def test_batches_span_albums_and_each_gets_its_own_answers_in_order():
    session = Counting()
    results = [(task, getattr(result, "title", None)) for task, result in side_by_side(range(4), two_steps, session)]
    assert results == [(0, "[0, 2]"), (1, "[4, 2]"), (2, None), (3, "[12, 2]")]
    assert session.batches == [("draft", [0, 1, 3]), ("caption", [0, 1, 2, 1, 6, 1])]


def test_a_result_does_not_wait_for_the_next_name():
    answered = threading.Event()

    def slowly():
        yield 0
        assert answered.wait(30)
        yield 1

    assert [answered.set() or task for task, _ in side_by_side(slowly(), two_steps, Counting())] == [0, 1]


def test_a_models_failure_ends_the_run_and_its_threads():
    session, before = Counting(), set(threading.enumerate())
    session.write = lambda jobs, label: 1 / 0
    with pytest.raises(ZeroDivisionError):
        list(side_by_side(range(50), two_steps, session))
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


@pytest.fixture
def folders(tmp_path):
    for name in ("cat", "coffee"):
        (tmp_path / f"a {name}\n").mkdir()
        shutil.copy(FILES / f"{name}.jpg", tmp_path / f"a {name}\n")
    return [tmp_path / "a cat\n", tmp_path / "missing", tmp_path / "a coffee\n"]


@pytest.mark.models
def test_together_they_are_described_as_alone(folders, tmp_path, monkeypatch):
    alone = [describe(folder) for folder in folders[::2]]
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "empty"))
    cat, missing, coffee = describe_all(folders)
    assert missing == Skipped(str(folders[1]), f"no such folder: {folders[1]}")
    assert [(a.title, a.description, a.tags) for a in (cat, coffee)] == [
        (a.title, a.description, a.tags) for a in alone
    ]


@pytest.mark.models
def test_names_come_from_stdin_and_a_closed_pipe_ends_it_quietly(folders):
    list(describe_all(folders))
    program, names = command("describe", "-", "-0", "--format", "json"), "\0".join(map(str, folders))
    result = subprocess.run(program, input=names, capture_output=True, text=True)
    assert [Path(json.loads(line)["folder"]) for line in result.stdout.splitlines()] == folders[::2]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)

    with subprocess.Popen(
        program, text=True, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    ) as process:
        print(folders[0], end="\0", file=process.stdin, flush=True)
        process.stdout.readline(), process.stdout.close()
        print(folders[2], end="\0", file=process.stdin, flush=True)
        assert process.stderr.read() == ""


def test_a_list_from_windows_is_read_and_one_from_print0_is_explained(tmp_path):
    def errors(data):
        return subprocess.run(command("describe", "-"), input=data, capture_output=True, cwd=tmp_path).stderr.decode()

    assert errors('\ufeffone\r\n\r\n"two é"'.encode()) == "error: no such folder: one\nerror: no such folder: two é\n"
    assert "add -0" in errors(b"one\0two\0")
