"""Fetching a corpus of openly licensed photos, for `build_weights`."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from album_caption.classes.crawl import MAX_PER_CLASS, Crawled, Source
from album_caption.errors import AlbumError, UsageError
from album_caption.options import check_choice
from album_caption.session import Session

if TYPE_CHECKING:
    from album_caption.classes.crawl.run import Access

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
    from album_caption.classes.corpus.class_list import CLASSES_FILE, read_classes
    from album_caption.classes.crawl.run import crawl_classes
    from album_caption.classes.weights import default_classes

    if type(per_class) is not int or not 0 < per_class <= MAX_PER_CLASS:
        raise UsageError(f"per-class must be a whole number from 1 to {MAX_PER_CLASS:,}, not {per_class!r}")
    access = _access(source, contact, key, endpoint)
    root, progress = Path(corpus), (session or Session()).progress
    if root.exists() and not root.is_dir():
        raise AlbumError(f"not a folder: {root}")
    earlier = read_classes(root / CLASSES_FILE) if (root / CLASSES_FILE).exists() else {}
    wanted = (earlier or default_classes()[0]) if classes is None else read_classes(Path(classes), earlier)
    if source == "commons" and not access.contact:
        progress.note("Wikimedia asks who is crawling; without --contact EMAIL it allows only 10 searches a minute")
    results: list[Crawled] = []

    def finish(crawled: Crawled) -> None:
        results.append(crawled)
        on_class(crawled)

    crawl_classes(root, wanted, per_class, access, progress, finish)
    return results


def _access(source: Source, contact: str | None, key: str | None, endpoint: str | None) -> "Access":
    from album_caption.classes.crawl import commons, flickr
    from album_caption.classes.crawl.run import Access

    check_choice("source", source, Source)
    service = flickr.FLICKR if source == "flickr" else commons.COMMONS
    if endpoint is None:
        endpoint = os.environ.get("ALBUM_CAPTION_CRAWL_ENDPOINT") or None
    if endpoint is not None:
        service = replace(service, endpoint=_checked(endpoint.strip()), domains=())

    contact = _setting(contact, "ALBUM_CAPTION_CONTACT")
    if contact and not re.search(r"\S@\S|https?://\S|User:\S", contact):
        raise UsageError(f"contact must be your email address or the address of your own page, not {contact!r}")
    if source == "commons" and not contact:
        service = replace(service, seconds_between_searches=commons.SECONDS_WITHOUT_CONTACT, downloads_at_once=1)

    key = _setting(key, "FLICKR_API_KEY") if source == "flickr" else ""
    if source == "flickr" and not re.fullmatch(r"[\w.-]+", key, re.ASCII):
        raise UsageError("Flickr needs your API key, and nothing else, in the environment variable FLICKR_API_KEY")
    # A header holds only ASCII, and Flickr knows the user by the key.
    return Access(service, quote(contact, safe=" @:/;,+=?&%#<>") if source == "commons" else "", key)


def _setting(given: str | None, variable: str) -> str:
    """Windows' `set NAME="value"` keeps the quotes."""
    return (os.environ.get(variable, "") if given is None else given).strip().strip("\"'")


def _checked(endpoint: str) -> str:
    import httpx

    try:
        url = httpx.URL(endpoint)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return endpoint
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise UsageError("endpoint must be an address such as http://localhost:8080/w/api.php")
