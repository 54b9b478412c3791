from dataclasses import replace

import numpy as np
import pytest

from album_caption import describe
from album_caption.export.json_format import album_json
from tests.fake_albums import names, shoot
from tests.places.test_landmarks import album  # noqa: F401

VENICE = ("Rialto Bridge", "Doge's Palace", "Doge's Palace", "food")


@pytest.fixture
def venice(fake, album, monkeypatch):  # noqa: F811
    """Makes the fake models see the sights of Venice in any four photos."""
    embed, vectors = fake.embed_photos, album(*VENICE).astype(np.float32)

    def embed_photos(photos):
        return (replace(each, vector=vector) for each, vector in zip(embed(photos), vectors, strict=True))

    monkeypatch.setattr(fake, "embed_photos", embed_photos)
    return ["a street"] * len(VENICE)


def test_landmarks_name_the_town_and_reach_the_text_and_tags(tmp_path, venice):
    described = describe(shoot(tmp_path / "DCIM", *venice))
    record = album_json(described)
    assert (record["place"], record["country"]) == ("Venice", "IT")
    assert record["landmarks"] == record["events"][0]["landmarks"] == ["Doge's Palace", "Rialto Bridge"]
    assert "Venice" in described.title
    assert "the Rialto Bridge" in described.description
    assert {"Venice", "Italy", "Rialto Bridge"} <= set(described.tags)


def test_a_replica_far_from_the_original_is_not_named(tmp_path, venice):
    described = describe(shoot(tmp_path / "DCIM", *venice, position=(59.33, 18.07)))
    assert names(described.places) == ["Stockholm"]
    assert described.landmarks == ()
