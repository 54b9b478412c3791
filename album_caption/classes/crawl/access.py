"""Which service a crawl asks, and as whom: from the caller's arguments and the environment."""

import os
import re
from dataclasses import dataclass, replace
from importlib.metadata import version
from urllib.parse import quote

import httpx

from album_caption.classes.crawl import Source, commons, flickr
from album_caption.classes.crawl.service import Service
from album_caption.errors import UsageError
from album_caption.options import check_choice


@dataclass(frozen=True, slots=True, repr=False)
class Access:
    service: Service
    contact: str = ""
    key: str = ""

    @property
    def user_agent(self) -> str:
        contact = f" ({self.contact})" if self.contact else ""
        return f"album-caption/{version('album-caption')}{contact} httpx/{httpx.__version__}"


def resolve_access(source: Source, contact: str | None, key: str | None, endpoint: str | None) -> Access:
    """Check the arguments. One that is None is read from its environment variable."""
    check_choice("source", source, Source)
    service = flickr.FLICKR if source == "flickr" else commons.COMMONS
    if endpoint is None:
        endpoint = os.environ.get("ALBUM_CAPTION_CRAWL_ENDPOINT") or None
    if endpoint is not None:
        service = replace(service, endpoint=_checked_endpoint(endpoint.strip()), domains=())

    contact = _setting(contact, "ALBUM_CAPTION_CONTACT")
    if contact and not re.search(r"\S@\S|https?://\S|User:\S", contact):
        raise UsageError(f"contact must be your email address or the address of your own page, not {contact!r}")

    if source == "flickr":
        # Flickr knows the user by the key, and is not sent the contact.
        return Access(service, key=_checked_key(_setting(key, "FLICKR_API_KEY")))
    if not contact:
        service = replace(service, seconds_between_searches=commons.SECONDS_WITHOUT_CONTACT, downloads_at_once=1)
    # A header holds only ASCII.
    return Access(service, contact=quote(contact, safe=" @:/;,+=?&%#<>"))


def _setting(given: str | None, variable: str) -> str:
    if given is None:
        given = os.environ.get(variable, "")
    # Windows' `set NAME="value"` keeps the quotes.
    return given.strip().strip("\"'")


def _checked_key(key: str) -> str:
    if not re.fullmatch(r"[\w.-]+", key, re.ASCII):
        need = "Flickr needs your API key, and nothing else, in the environment variable FLICKR_API_KEY"
        raise UsageError(f"{need}; it gives keys only to paid accounts (Flickr Pro), while Commons needs none")
    return key


def _checked_endpoint(endpoint: str) -> str:
    try:
        url = httpx.URL(endpoint)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return endpoint
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise UsageError("endpoint must be an address such as http://localhost:8080/w/api.php")
