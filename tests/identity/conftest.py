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
def shoot(tmp_path, monkeypatch):
    """Makes a file in which the detector finds these made-up people, from left to right."""
    planted = {}

    def faces_of(paths, search):
        shoot.searched += [(path.name, search) for path in paths]
        return (planted[path.name] for path in paths)

    def shoot(file, *people):
        path, seed = save(tmp_path / file), 10 * len(planted)
        boxes = [Box((index + 0.5) / len(people), 0.5, 0.2, 0.2) for index in range(len(people))]
        encodings = [
            np.asarray(who if isinstance(who, np.ndarray) else encoding(who, seed + n)) for n, who in enumerate(people)
        ]
        planted[path.name] = tuple(
            faces.Face(box, 100, tuple(e.tolist())) for box, e in zip(boxes, encodings, strict=True)
        )
        return path

    shoot.searched = []
    monkeypatch.setattr(faces, "faces_of", faces_of)
    monkeypatch.setattr(faces, "is_installed", lambda: True)
    return shoot
