"""Searching Wikimedia Commons through the MediaWiki API."""

from collections.abc import AsyncGenerator, Mapping
from typing import Any

from album_caption.classes.crawl.service import Ask, Hit, Service, own_text, plain, without_html
from album_caption.classes.crawl.web import BusyError, retry_after
from album_caption.errors import UnreadableError

NAME = "Wikimedia Commons"
SECONDS_WITHOUT_CONTACT = 60 / 10
MAX_RESULTS, PAGE = 10_000, 50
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
    "iiurlwidth": 960,
    "maxlag": 5,
}
_BUSY = ("maxlag", "ratelimited", "readonly", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


async def search(ask: Ask, terms: str) -> AsyncGenerator[list[Hit]]:
    onward: dict[str, Any] = {}
    used: list[dict[str, Any]] = []
    # One batch of results may take several replies, which then continue `imageinfo` and not the search.
    while onward not in used and len(used) < 2 * MAX_RESULTS / PAGE and int(onward.get("gsroffset", 0)) < MAX_RESULTS:
        used.append(onward)
        reply = await ask(_QUERY | {"gsrsearch": f"filetype:bitmap {terms}"} | onward)
        # PHP writes an empty object as [].
        pages = (reply.get("query") or {}).get("pages") or {}
        ranked = sorted(pages.values(), key=lambda page: page.get("index", 0))
        yield [hit for page in ranked if (hit := _hit(page))]
        onward = reply.get("continue") or {}


def check(reply: dict[str, Any], headers: Mapping[str, str]) -> None:
    if error := reply.get("error"):
        code = plain(error.get("code"))
        if code in _BUSY or code.startswith("internal_api_error"):
            raise BusyError(code, max(retry_after(headers), MAXLAG_SECONDS if code == "maxlag" else 0))
        raise UnreadableError(f"{plain(error.get('info'))} ({code})")


def _hit(page: dict[str, Any]) -> Hit | None:
    info = (page.get("imageinfo") or [{}])[0]
    metadata = info.get("extmetadata") or {}
    said = {name: _value(metadata.get(name) or {}) for name in _FIELDS}
    is_free = said["LicenseShortName"] and said["NonFree"].lower() in ("", "false", "0")
    if not is_free or not info.get("thumburl"):
        return None
    title = said["ObjectName"] or plain(page.get("title")).removeprefix("File:").rpartition(".")[0]
    return Hit(
        source=NAME,
        url=plain(info.get("descriptionurl") or info["thumburl"]),
        image_url=plain(info["thumburl"]),
        title=title,
        text=own_text(title, said["ImageDescription"], said["Categories"].replace("|", ", ")),
        # Where the licensor has worded an attribution, it replaces the author's name.
        author=said["Attribution"] or said["Artist"],
        licence=said["LicenseShortName"],
        licence_url=said["LicenseUrl"],
    )


def _value(field: dict[str, Any]) -> str:
    value = field.get("value")
    if isinstance(value, dict):  # By language.
        value = value.get("en") or next((text for key, text in value.items() if key != "_type"), "")
    return without_html(value) if value else ""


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
