import os

# Two workers share the cores, and threads that spin while they wait would take them. This must precede numpy.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import shutil
import signal
import time

import pytest
from hypothesis import HealthCheck, settings

from album_caption import Session
from album_caption.bundled import RESOURCES
from tests.fake_models import FakeModels

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts its background jobs deaf to Ctrl-C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One cache for the run, apart from the user's, so that the real models see each photo once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ALBUM_CAPTION_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("ALBUM_CAPTION_CONFIG", str(tmp_path_factory.mktemp("config")))
        # No test may reach a real photo service, or the user's own warm worker.
        patch.setenv("ALBUM_CAPTION_CRAWL_ENDPOINT", "http://127.0.0.1:1/")
        patch.delenv("ALBUM_CAPTION_KEEP_WARM", raising=False)
        yield


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(RESOURCES / "sample", tmp_path / "photos")


@pytest.fixture
def albums(tmp_path, fake):
    """A folder for albums of fake photos. Its parents' names say nothing, as the test's own name might."""
    return tmp_path / "Documents" / "Pictures" / "Albums"


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA device")


@pytest.fixture
def fake(tmp_path_factory, monkeypatch):
    """Fake models in place of the real ones for every session of this process, with an empty cache and register."""
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("ALBUM_CAPTION_DATA", str(tmp_path_factory.mktemp("data")))
    models = FakeModels()
    monkeypatch.setattr(Session, "uncached_models", lambda session, machine: session._given or models)
    return models


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.export.albums import program

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)


@pytest.fixture
def zone():
    """Sets the machine's time zone, which is UTC until then. No home is set."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ALBUM_CAPTION_HOME", raising=False)

        def set_zone(name):
            patch.setenv("TZ", name)
            time.tzset()

        set_zone("UTC")
        yield set_zone
    time.tzset()
