"""What the photo services have in common: a search that gives pages of hits."""

import json
import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

import lxml.html

from album_caption.classes.crawl.web import TransientError

MAX_TEXT = 2000
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BLOCK = re.compile(r"</?(br|p|div|li|d[dt]|t[dh])\b", re.IGNORECASE)
_HIDDEN = "self::style or self::script or contains(translate(@style, ' ', ''), 'display:none')"
_VISIBLE = f"//text()[not(ancestor::*[{_HIDDEN}])]"


@dataclass(frozen=True, slots=True)
class Hit:
    """An openly licensed photo. Its fields are those of the JSON file beside the download."""

    source: str
    url: str
    """The photo's page, which a credit links to."""
    image_url: str
    title: str
    text: str
    author: str
    licence: str
    licence_url: str


Ask = Callable[[Mapping[str, str | int]], Awaitable[Any]]
"""Sends these parameters to the endpoint, and gives the checked reply."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    endpoint: str
    domains: tuple[str, ...]
    """The domains that its images come from."""
    search: Callable[[Ask, str], AsyncGenerator[list[Hit]]]
    check: Callable[[dict[str, Any], Mapping[str, str]], None]
    """Raises the error that a reply holds, given its headers too. Both services send errors as HTTP 200."""
    seconds_between_searches: float
    downloads_at_once: int
    bytes_per_second: float = float("inf")


def json_object(body: bytes) -> dict[str, Any]:
    try:
        if isinstance(reply := json.loads(body), dict):
            return reply
    except (ValueError, RecursionError):
        pass
    raise TransientError("the reply is not the service's JSON")


def search_terms(words: str) -> str:
    """Keep only the words. Both services would read quotes, a leading minus, `name:` or NOT as an instruction."""
    return " ".join(re.sub(r'["\\:*?~!|&()<>]|(?<!\w)[-+]+', " ", words.lower()).split())


def plain(value: object) -> str:
    """Make one line of text of a value, without control characters."""
    if value is None:
        return ""
    return " ".join(_CONTROL.sub(" ", str(value)).split())


def without_html(value: object) -> str:
    """Keep the text that a reader would see. Commons hides machine-readable copies of a title beside it."""
    markup = _BLOCK.sub(r" \g<0>", plain(value))
    root = lxml.html.document_fromstring(f"<html><body><div>{markup}</div></body></html>")
    return plain("".join(cast(list[str], root.xpath(_VISIBLE))))[:MAX_TEXT]


def own_text(*parts: str) -> str:
    """Join a photo's texts, each on a line and only once."""
    return "\n".join(dict.fromkeys(filter(None, parts)))
