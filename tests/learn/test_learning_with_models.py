"""Tags and recommendations with the real models."""

import json
import shutil

import numpy as np
import pytest

from album_caption import Options, Session, inspect
from album_caption.api.recommend import recommend
from album_caption.learn.tags.names import find_names
from album_caption.learn.tags.tagger import embed_tags
from tests.making import FILES, run

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def session():
    return Session()


def test_the_first_region_is_the_embedding(session):
    models, (cat,) = session.models(Options().machine), inspect(FILES / "cat.jpg")
    np.testing.assert_allclose(next(models.embed_regions([cat]))[0], next(models.embed_photos([cat])).vector, atol=1e-3)


def test_names_are_told_from_things(session):
    names = ["Ana", "rose", "grandma", "lisbontrip", "Nice", "grand canyon", "yellowstone", "summer2019", "tuesday"]
    things = ["cat", "Sunset", "Golden Hour", "catsofinstagram", "StreetFood", "morning coffee"]
    assert find_names(names + things, lambda tags: embed_tags(tags, session.models(Options().machine))) == set(names)


def test_an_album_of_the_same_walk_is_recommended_first(session, sample, tmp_path):
    photos = sorted(sample.glob("*.jpg"))
    for name, files in {"Monday": photos[:2], "Second": photos[2:4], "Third": [FILES / "coffee.jpg"]}.items():
        (tmp_path / "library" / f"{name} outing").mkdir(parents=True)
        for file in files:
            shutil.copy(file, tmp_path / "library" / f"{name} outing")
    first, _ = recommend(tmp_path / "library", "Monday outing", session=session)
    printed = run("recommend", "--in", tmp_path / "library", "--liked", "Monday outing", "--top", 1, "--format", "json")
    assert json.loads(printed.stdout) == {"album": first.album, "score": first.score, "because": first.because}
    assert first.album.endswith("Second outing")
