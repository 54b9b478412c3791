"""Fetching a corpus of openly licensed photos, for `build_weights`."""

import os
from collections.abc import Callable
from pathlib import Path

from album_caption.classes.crawl import MAX_PER_CLASS, Crawled, Source
from album_caption.errors import UsageError
from album_caption.session import Session

PER_CLASS = 100


def crawl(
    corpus: str | os.PathLike[str],
    classes: str | os.PathLike[str] | None = None,
    per_class: int = PER_CLASS,
    *,
    source: Source = "commons",
    contact: str | None = None,
    key: str | None = None,
    endpoint: str | None = None,
    on_class: Callable[[Crawled], object] = lambda crawled: None,
    session: Session | None = None,
) -> list[Crawled]:
    """Fill a folder in `corpus` for each class in the file `classes`. A second call goes on where the first stopped.

    `contact`, `key` and `endpoint` default to ALBUM_CAPTION_CONTACT, FLICKR_API_KEY and ALBUM_CAPTION_CRAWL_ENDPOINT.
    `on_class` gets each class's result as soon as it is known.
    """
    from album_caption.classes.crawl.access import resolve_access
    from album_caption.classes.crawl.lists import wanted_classes
    from album_caption.classes.crawl.run import crawl_classes

    if type(per_class) is not int or not 0 < per_class <= MAX_PER_CLASS:
        raise UsageError(f"per-class must be a whole number from 1 to {MAX_PER_CLASS:,}, not {per_class!r}")
    access = resolve_access(source, contact, key, endpoint)
    wanted = wanted_classes(Path(corpus), classes)
    progress = (session or Session()).progress
    if source == "commons" and not access.contact:
        progress.note("Wikimedia asks who is crawling; without --contact EMAIL it allows only 10 searches a minute")
    return crawl_classes(Path(corpus), wanted, per_class, access, progress, on_class)
