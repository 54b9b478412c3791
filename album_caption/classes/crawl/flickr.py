"""Searching Flickr through flickr.photos.search."""

import time
from collections import deque
from collections.abc import AsyncGenerator, Mapping
from typing import Any

from album_caption.classes.crawl.service import MAX_TEXT, Ask, Hit, Service, own_text, plain, without_html
from album_caption.classes.crawl.web import BusyError, retry_after
from album_caption.errors import UnreadableError

NAME = "Flickr"
MAX_RESULTS, PAGE = 4000, 500
"""After this many results, a search's pages repeat."""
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
_UNAVAILABLE, _BAD_KEY = ("0", "10", "105", "201"), "100"


async def search(ask: Ask, terms: str) -> AsyncGenerator[list[Hit]]:
    """A span of upload dates with more results than Flickr gives is searched again as two halves."""
    whole = (FIRST_UPLOAD, int(time.time()))
    spans, seen = deque([whole]), set[object]()
    while spans:
        start, end = span = spans.popleft()
        dates = {} if span == whole else {"min_upload_date": start, "max_upload_date": end}
        ids = set()
        for page in range(1, MAX_RESULTS // PAGE + 1):
            reply = (await ask({**_QUERY, "text": terms, "page": page, **dates}))["photos"]
            photos = reply.get("photo") or []
            ids |= {photo.get("id") for photo in photos}
            yield [hit for photo in photos if photo.get("id") not in seen and (hit := _hit(photo))]
            if page >= int(reply["pages"]):
                break
        # A half can repeat its parent's best results. Only a span of over a year is given that benefit of the doubt.
        if int(reply.get("total", 0)) > MAX_RESULTS and end - start > (1 if ids - seen else 366 * 86400):
            spans += [((start + end) // 2 + 1, end), (start, (start + end) // 2)]
        seen |= ids


def check(reply: dict[str, Any], headers: Mapping[str, str]) -> None:
    if reply.get("stat") != "ok":
        code = plain(reply.get("code"))
        if code in _UNAVAILABLE:
            raise BusyError(f"code {code}", retry_after(headers))
        advice = "; check FLICKR_API_KEY" if code == _BAD_KEY else ""
        raise UnreadableError(f"{plain(reply.get('message'))} (code {code}){advice}")


def _hit(photo: dict[str, Any]) -> Hit | None:
    # A photo that was uploaded small has no large size.
    licence, image = LICENCES.get(str(photo.get("license"))), photo.get("url_l") or photo.get("url_m")
    if not licence or not image:
        return None
    title, description = plain(photo.get("title")), without_html((photo.get("description") or {}).get("_content"))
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
