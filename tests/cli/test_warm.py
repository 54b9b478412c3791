import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from tests.making import FILES, command, run


@pytest.fixture
def home(monkeypatch):
    """The worker's folder. A socket's path must be shorter than pytest's are."""
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    yield folder / f"album-caption-{os.getuid()}"
    for worker in workers():
        worker.kill()
    shutil.rmtree(folder)


def workers():
    found = psutil.process_iter(["cmdline", "environ"])
    found = (process for process in found if "album_caption.cli.warm.worker" in (process.info["cmdline"] or ()))
    return [p for p in found if (p.info["environ"] or {}).get("XDG_RUNTIME_DIR") == os.environ["XDG_RUNTIME_DIR"]]


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it did not happen")


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def test_errors_and_exit_codes_are_as_without_it_and_one_private_worker_serves_all(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty é").mkdir()
    cases = [
        ("describe", "empty é"),
        ("describe", ".", "--tags", "-1"),
        ("caption", "none.jpg"),
        ("describe", "--nope"),
    ]
    plain = [outcome(run(*case)) for case in cases]
    assert not workers()
    assert [outcome(run(*case, ALBUM_CAPTION_KEEP_WARM=30)) for case in cases] == plain
    (worker,) = workers()
    assert (home.stat().st_mode & 0o777, worker.net_connections("inet")) == (0o700, [])
    assert run("describe", ".", "--keep-warm", "soon").returncode == 2


def test_an_idle_worker_leaves(home, tmp_path):
    run("describe", tmp_path, "--keep-warm=1")
    until(lambda: not workers())
    assert not (home / "worker").exists()


def test_a_dead_or_different_worker_is_replaced(home, tmp_path):
    home.mkdir(mode=0o700)
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(home / "worker"))
    assert "no photos" in run("describe", tmp_path, "--keep-warm", 30).stderr
    (first,) = workers()
    assert "no photos" in run("describe", tmp_path, "--keep-warm", 30, OMP_NUM_THREADS=1).stderr
    until(lambda: len(workers()) == 1 and workers() != [first])


def test_a_folder_that_others_can_enter_is_refused(home, tmp_path):
    home.mkdir()
    home.chmod(0o777)
    assert "yours alone" in run("describe", tmp_path, "--keep-warm", 30).stderr
    assert not workers()


def test_a_call_whose_output_is_not_read_holds_up_no_other(home, tmp_path):
    missing = [tmp_path / f"{number:0200}" for number in range(400)]
    with subprocess.Popen(command("caption", *missing, "--keep-warm", 30), stderr=subprocess.PIPE) as unread:
        unread.stderr.read(1)
        assert "no photos" in run("describe", tmp_path, "--keep-warm", 30).stderr
        assert unread.stderr.read().count(b"\n") == 400


def test_parallel_calls_share_a_worker_that_survives_ctrl_c_and_a_closed_pipe(fake_program, home, tmp_path, sample):
    folders = [tmp_path / name for name in ("cat", "coffee", "astronaut", "admiral")]
    for folder in folders:
        folder.mkdir()
        shutil.copy(FILES / f"{folder.name}.jpg", folder)
    options = ["--boost", "0", "--fast", "--no-faces", "--format", "json"]
    fresh = os.environ | {"ALBUM_CAPTION_CACHE": str(tmp_path / "empty"), "ALBUM_CAPTION_KEEP_WARM": "60"}
    xargs = ["xargs", "-P", "4", "-n", "1", *command("describe", *options)]
    together = subprocess.run(xargs, input="\n".join(map(str, folders)), capture_output=True, text=True, env=fresh)
    plain = run("describe", *folders, *options)
    assert (sorted(together.stdout.splitlines()), together.stderr) == (sorted(plain.stdout.splitlines()), "")
    (worker,) = workers()

    stalling = fresh | {"STALL_AT_CAPTIONS": str(tmp_path / "stalled")}
    with subprocess.Popen(command("describe", sample), env=stalling, stderr=subprocess.PIPE) as process:
        until((tmp_path / "stalled").exists)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("describe", *folders, *options), env=fresh, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    again = subprocess.run(command("describe", *folders, *options), env=fresh, text=True, **pipes)
    assert (again.stdout, workers()) == (plain.stdout, [worker])
