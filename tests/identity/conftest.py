import numpy as np
import pytest

from album_caption.models import faces
from album_caption.photo import Box
from tests.making import encoding, save


@pytest.fixture(autouse=True)
def own_register(tmp_path, monkeypatch):
    monkeypatch.setenv("ALBUM_CAPTION_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def shoot(tmp_path, monkeypatch, fake):
    """Makes a file in which the fake models find these made-up people, from left to right."""

    def shoot(file, *people):
        path, seed = save(tmp_path / file), 10 * len(fake.faces)
        found = []
        for index, who in enumerate(people):
            box = Box((index + 0.5) / len(people), 0.5, 0.2, 0.2)
            numbers = who if isinstance(who, np.ndarray) else encoding(who, seed + index)
            found.append(faces.Face(box, 100, tuple(numbers.tolist())))
        fake.faces[path.name] = tuple(found)
        return path

    monkeypatch.setattr(faces, "is_installed", lambda: True)
    return shoot
