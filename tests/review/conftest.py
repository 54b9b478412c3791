from datetime import timedelta

import pytest
from threadpoolctl import threadpool_limits

from album_caption import Options, Session
from album_caption.review.shelf import Shelf
from tests.making import LISBON, START, save


@pytest.fixture(autouse=True)
def one_blas_thread():
    """The others would spin on these small matrices, and take the cores from the browser."""
    with threadpool_limits(1, user_api="blas"):
        yield


@pytest.fixture
def library(tmp_path, fake):
    """Two albums. "trip" has two events of four photos."""
    root = tmp_path / "library"
    for number in range(8):
        taken = START + timedelta(days=number // 4, minutes=number)
        save(root / f"trip/{number}.jpg", taken=taken, position=LISBON, shows="a beach")
    for number in range(3):
        save(root / f"misc/{number}.jpg", taken=START + timedelta(days=90, minutes=number), shows=f"thing {number}")
    return root


@pytest.fixture
def make_shelf():
    shelves = []

    def make(root, by="folder"):
        shelves.append(Shelf(root, by, Options(), Session()))
        return shelves[-1]

    yield make
    # A thread that outlived its test would use the next one's cache.
    for shelf in shelves:
        shelf.close()
        for entry in shelf.entries.values():
            shelf.wait_for(entry)
