"""Searching Wikimedia Commons through the MediaWiki API."""

from collections.abc import AsyncGenerator, Mapping
from typing import Any

from album_caption.classes.crawl.service import Ask, Hit, Service, own_text, plain, without_html
from album_caption.classes.crawl.web import BusyError, retry_after
from album_caption.errors import UnreadableError

NAME = "Wikimedia Commons"
SECONDS_WITHOUT_CONTACT = 60 / 10
MAX_RESULTS = 10_000
PAGE = 50
THUMBNAIL_WIDTH = 960
MAXLAG_SECONDS = 5

_FIELDS = "ObjectName ImageDescription Categories Artist Attribution LicenseShortName LicenseUrl NonFree".split()
_QUERY: dict[str, str | int] = {
    "action": "query",
    "format": "json",
    "generator": "search",
    "gsrnamespace": 6,
    "gsrlimit": PAGE,
    "prop": "imageinfo",
    "iiprop": "url|size|mime|extmetadata",
    "iiextmetadatafilter": "|".join(_FIELDS),
    "iiurlwidth": THUMBNAIL_WIDTH,
    "maxlag": MAXLAG_SECONDS,
}
_BUSY = ("ratelimited", "readonly", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


async def search(ask: Ask, terms: str) -> AsyncGenerator[list[Hit]]:
    """Yield the pages of hits."""
    continuation: dict[str, Any] = {}
    used: list[dict[str, Any]] = []
    # One batch of results may take several replies, which then continue `imageinfo` and not the search.
    for _ in range(2 * MAX_RESULTS // PAGE):
        if continuation in used or int(continuation.get("gsroffset", 0)) >= MAX_RESULTS:
            return
        used.append(continuation)
        reply = await ask(_QUERY | {"gsrsearch": f"filetype:bitmap {terms}"} | continuation)
        # PHP writes an empty object as [].
        pages = (reply.get("query") or {}).get("pages") or {}
        ranked = sorted(pages.values(), key=lambda page: page.get("index", 0))
        yield list(filter(None, map(_hit, ranked)))
        continuation = reply.get("continue") or {}


def check(reply: dict[str, Any], headers: Mapping[str, str]) -> None:
    """Raise the error that a reply holds."""
    error = reply.get("error")
    if not error:
        return
    code = plain(error.get("code"))
    if code == "maxlag":
        raise BusyError(code, max(retry_after(headers), MAXLAG_SECONDS))
    if code in _BUSY or code.startswith("internal_api_error"):
        raise BusyError(code, retry_after(headers))
    raise UnreadableError(f"{plain(error.get('info'))} ({code})")


def _has_thumbnail(info: dict[str, Any]) -> bool:
    """Whether `thumburl` is a thumbnail.

    For a file no wider than was asked for, MediaWiki gives the original's address there instead (see
    TransformationalImageHandler::doTransform), and Wikimedia limits downloads of originals far more strictly.
    """
    thumbnail = info.get("thumburl")
    if not thumbnail:
        return False
    # The two addresses may differ in their tracking parameters.
    return plain(thumbnail).partition("?")[0] != plain(info.get("url")).partition("?")[0]


def _hit(page: dict[str, Any]) -> Hit | None:
    info = (page.get("imageinfo") or [{}])[0]
    metadata = info.get("extmetadata") or {}
    fields = {name: _value(metadata.get(name) or {}) for name in _FIELDS}
    is_free = fields["LicenseShortName"] and fields["NonFree"].lower() in ("", "false", "0")
    if not is_free or not _has_thumbnail(info):
        return None
    title = fields["ObjectName"] or plain(page.get("title")).removeprefix("File:").rpartition(".")[0]
    return Hit(
        source=NAME,
        url=plain(info.get("descriptionurl") or info["thumburl"]),
        image_url=plain(info["thumburl"]),
        title=title,
        text=own_text(title, fields["ImageDescription"], fields["Categories"].replace("|", ", ")),
        # Where the licensor has worded an attribution, it replaces the author's name.
        author=fields["Attribution"] or fields["Artist"],
        licence=fields["LicenseShortName"],
        licence_url=fields["LicenseUrl"],
    )


def _value(field: dict[str, Any]) -> str:
    value = field.get("value")
    if isinstance(value, dict):
        by_language = {key: text for key, text in value.items() if key != "_type"}
        value = by_language.get("en") or next(iter(by_language.values()), "")
    return without_html(value or "")


# 200 API requests a minute. Wikimedia's robot policy allows two media downloads at once, and 25 Mbit/s
# over any ten seconds; 24 leaves room for running ahead.
COMMONS = Service(
    NAME,
    "https://commons.wikimedia.org/w/api.php",
    ("wikimedia.org",),
    search,
    check,
    seconds_between_searches=60 / 200,
    downloads_at_once=2,
    bytes_per_second=24e6 / 8,
)
