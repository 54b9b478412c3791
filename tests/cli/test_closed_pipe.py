"""As in `album-caption describe ... | head -1`."""

import os
import subprocess
import tempfile

import pytest

from album_caption.settings import SETTINGS_FILE
from tests.making import START, command, save

pytestmark = pytest.mark.usefixtures("fake_program")


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def albums(tmp_path):
    return [save(tmp_path / name / "1.jpg", taken=START).parent for name in ("one", "two")]


@pytest.mark.parametrize("options", [[], ["--format", "json"], ["--keep-warm", "1"]])
def test_files_are_written_and_options_remembered_all_the_same(albums, closed_pipe, options):
    program = command("describe", *albums, "--write", "json", "--tags", "2", "--remember", *options)
    with tempfile.TemporaryDirectory(dir="/tmp") as short_path:
        environment = os.environ | {"XDG_RUNTIME_DIR": short_path}
        assert subprocess.run(program, stdout=closed_pipe, stderr=closed_pipe, env=environment).returncode == 0
    for album in albums:
        assert {path.name for path in album.iterdir()} >= {"album-caption.json", SETTINGS_FILE}


@pytest.mark.parametrize("output", ["text", "json"])
def test_a_command_that_only_prints_ends_quietly_without_waiting_for_more_work(albums, closed_pipe, output):
    program = command("describe", "-", "--format", output)
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=closed_pipe, stderr=subprocess.PIPE) as process:
        process.stdin.write(os.fsencode(f"{albums[0]}\n"))
        process.stdin.flush()
        assert (process.wait(60), process.stderr.read()) == (1, b"")
