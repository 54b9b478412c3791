"""Searching Flickr through flickr.photos.search."""

import time
from collections import deque
from collections.abc import AsyncGenerator, Mapping
from typing import Any

from album_caption.classes.crawl.service import MAX_TEXT, Ask, Hit, Service, own_text, plain, without_html
from album_caption.classes.crawl.web import BusyError, retry_after
from album_caption.errors import UnreadableError

NAME = "Flickr"
PAGE = 500
MAX_RESULTS = 4000
"""The number of results after which a search's pages repeat."""
YEAR_SECONDS = 366 * 86400
FIRST_UPLOAD = 1_072_915_200  # 1 January 2004.

_CC = "https://creativecommons.org"
# The licences that allow any use. NonCommercial and NoDerivatives are left out, as they are on Commons.
LICENCES = {
    "4": ("CC BY 2.0", f"{_CC}/licenses/by/2.0/"),
    "5": ("CC BY-SA 2.0", f"{_CC}/licenses/by-sa/2.0/"),
    "7": ("No known copyright restrictions", "https://www.flickr.com/commons/usage/"),
    "8": ("United States Government Work", "https://www.usa.gov/government-copyright"),
    "9": ("CC0 1.0", f"{_CC}/publicdomain/zero/1.0/"),
    "10": ("Public Domain Mark 1.0", f"{_CC}/publicdomain/mark/1.0/"),
    "11": ("CC BY 4.0", f"{_CC}/licenses/by/4.0/"),
    "12": ("CC BY-SA 4.0", f"{_CC}/licenses/by-sa/4.0/"),
}
_QUERY: dict[str, str | int] = {
    "method": "flickr.photos.search",
    "license": ",".join(LICENCES),
    "sort": "relevance",
    "media": "photos",
    "safe_search": 1,
    "per_page": PAGE,
    "extras": "license,owner_name,description,tags,url_l,url_m",
    "format": "json",
    "nojsoncallback": 1,
}
_UNAVAILABLE = ("0", "10", "105", "201")
_BAD_KEY = "100"


async def search(ask: Ask, terms: str) -> AsyncGenerator[list[Hit]]:
    """Yield the pages of hits. A span of upload dates with more results than Flickr gives is searched in halves."""
    whole = (FIRST_UPLOAD, int(time.time()))
    spans = deque([whole])
    seen: set[object] = set()
    while spans:
        start, end = span = spans.popleft()
        query = _QUERY | {"text": terms}
        if span != whole:
            query |= {"min_upload_date": start, "max_upload_date": end}
        ids = set()
        for page in range(1, MAX_RESULTS // PAGE + 1):
            reply = (await ask(query | {"page": page}))["photos"]
            photos = reply.get("photo") or []
            ids |= {photo.get("id") for photo in photos}
            new = [photo for photo in photos if photo.get("id") not in seen]
            yield list(filter(None, map(_hit, new)))
            if page >= int(reply["pages"]):
                break
        # A half can repeat its parent's best results. Only a span of over a year is given that benefit of the doubt.
        shortest = 1 if ids - seen else YEAR_SECONDS
        if int(reply.get("total", 0)) > MAX_RESULTS and end - start > shortest:
            middle = (start + end) // 2
            spans += [(middle + 1, end), (start, middle)]
        seen |= ids


def check(reply: dict[str, Any], headers: Mapping[str, str]) -> None:
    """Raise the error that a reply holds."""
    if reply.get("stat") == "ok":
        return
    code = plain(reply.get("code"))
    if code in _UNAVAILABLE:
        raise BusyError(f"code {code}", retry_after(headers))
    message = f"{plain(reply.get('message'))} (code {code})"
    if code == _BAD_KEY:
        message += "; check FLICKR_API_KEY"
    raise UnreadableError(message)


def _hit(photo: dict[str, Any]) -> Hit | None:
    licence = LICENCES.get(str(photo.get("license")))
    # A photo that was uploaded small has no large size.
    image = photo.get("url_l") or photo.get("url_m")
    if not licence or not image:
        return None
    title = plain(photo.get("title"))
    description = without_html((photo.get("description") or {}).get("_content"))
    return Hit(
        source=NAME,
        url=plain(f"https://www.flickr.com/photos/{photo.get('owner')}/{photo.get('id')}"),
        image_url=plain(image),
        title=title,
        text=own_text(title, description, plain(photo.get("tags"))[:MAX_TEXT]),
        author=plain(photo.get("ownername") or photo.get("owner")),
        licence=licence[0],
        licence_url=licence[1],
    )


FLICKR = Service(
    NAME,
    "https://api.flickr.com/services/rest/",
    ("staticflickr.com", "flickr.com"),
    search,
    check,
    seconds_between_searches=3600 / 3600,
    downloads_at_once=4,
)
