"""The fake models for programs that a test starts, and for their warm workers and cluster nodes."""

import os
from pathlib import Path

import pytest

_SITECUSTOMIZE = """
import os, time
from album_caption.models import local

def fake_models(machine, progress):
    from tests.fake_models import FakeModels

    class Models(FakeModels):
        def caption(self, jobs, settings):
            if stall_file := os.environ.get("STALL_AT_CAPTIONS"):
                open(stall_file, "w").close()
                time.sleep(120)
            return super().caption(jobs, settings)

    return Models()

local.LocalModels = fake_models
"""


@pytest.fixture
def fake_program(tmp_path_factory, monkeypatch):
    """Give every Python process that starts from now on the fake models and an empty cache.

    One with STALL_AT_CAPTIONS in its environment creates that file when it comes to captioning, and then waits.
    """
    folder = tmp_path_factory.mktemp("site")
    (folder / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(Path(__file__).parents[2])]))
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path_factory.mktemp("cache")))
