import pytest


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """Fake embeddings of texts must not reach the cache that the real models use."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
