import time

import numpy as np
import pytest

from album_caption.places.landmark_list import load_landmarks
from album_caption.places.landmarks import EMBEDDINGS
from album_caption.vectors import unit
from tests import fake_models
from tests.leaks.libraries import SIGHTS


@pytest.fixture(autouse=True)
def machine_on_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ALBUM_CAPTION_HOME", raising=False)
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="session")
def sight_vectors():
    names = [landmark.name for landmark in load_landmarks()]
    with np.load(EMBEDDINGS) as stored:
        vectors = stored["vectors"].astype(np.float32)
    return {shows: unit(vectors[names.index(name)]).astype("<f2") for shows, name in SIGHTS.items()}


@pytest.fixture(autouse=True)
def fake_sees_landmarks(fake, monkeypatch, sight_vectors):
    usual = fake_models._photo_vector
    monkeypatch.setattr(
        fake_models, "_photo_vector", lambda photo, shows: sight_vectors.get(shows, usual(photo, shows))
    )
