"""The crawl: search by each class's words in turn, and download until its folder is full."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Any

import httpx
from anyio.from_thread import start_blocking_portal

from album_caption.classes.crawl import Crawled
from album_caption.classes.crawl.access import Access
from album_caption.classes.crawl.folder import CorpusFolder
from album_caption.classes.crawl.lists import keep_classes, write_credits
from album_caption.classes.crawl.pictures import Picture, read_picture
from album_caption.classes.crawl.service import Hit, json_object, search_terms
from album_caption.classes.crawl.web import BusyError, RateLimiter, Web, kept_from_logs, redact
from album_caption.classes.weights import AlbumClass
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.progress import Progress

MAX_FAILURES_IN_A_ROW = 25
"""The number of failed downloads that ends a crawl. So many mean a block or a login page, not bad luck."""


def crawl_classes(
    corpus: Path,
    classes: Mapping[str, AlbumClass],
    per_class: int,
    access: Access,
    progress: Progress,
    on_class: Callable[[Crawled], object],
) -> list[Crawled]:
    """Fill each class's folder. `on_class` gets each result as soon as it is known."""
    results = []

    async def run() -> None:
        # Each request has one deadline for its whole length, in `Web.get`.
        async with httpx.AsyncClient(headers={"User-Agent": access.user_agent}, timeout=None) as client:
            crawler = _Crawler(access, Web(client, progress), CorpusFolder(corpus))
            for name, known in classes.items():
                crawled = await crawler.fill(name, known.words, per_class)
                results.append(crawled)
                on_class(crawled)

    keep_classes(corpus, classes, progress)
    try:
        # The loop has a thread of its own because a notebook's thread is already running one.
        with kept_from_logs(access.key), start_blocking_portal() as portal:
            portal.call(run)
    finally:
        write_credits(corpus, progress)
    return results


class _Crawler:
    def __init__(self, access: Access, web: Web, folder: CorpusFolder) -> None:
        self.service = access.service
        self.key = access.key
        self.web = web
        self.folder = folder
        endpoint = httpx.URL(self.service.endpoint)
        self.searches = RateLimiter(endpoint, seconds_apart=self.service.seconds_between_searches)
        seconds_per_byte = 1 / self.service.bytes_per_second
        self.downloads = RateLimiter(endpoint, self.service.domains, seconds_per_byte=seconds_per_byte)
        self.tried: set[str] = set()
        self.failures_in_a_row = 0

    async def fill(self, name: str, words: Sequence[str], wanted: int) -> Crawled:
        """Download until the class has `wanted` photos, or the search has no more."""
        had = self.folder.count(name)
        tally: Counter[str] = Counter()
        running: dict[asyncio.Task[Picture], Hit] = {}
        with self.web.progress.task(name, max(wanted - had, 0)) as advance:
            try:
                async with aclosing(self._hits(words)) as hits:
                    while True:
                        room = min(self.service.downloads_at_once, wanted - had - tally["new"]) - len(running)
                        if room > 0 and (hit := await anext(hits, None)):
                            running[asyncio.create_task(self._download(hit))] = hit
                            continue
                        if not running:
                            break
                        done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                        for task in done:
                            outcome = await self._record(name, running.pop(task), task)
                            tally[outcome] += 1
                            advance(outcome == "new")
            finally:
                for task in running:
                    task.cancel()
                await asyncio.gather(*running, return_exceptions=True)
        return Crawled(name, had + tally["new"], tally["new"], tally["duplicate"], tally["failed"])

    async def _download(self, hit: Hit) -> Picture:
        return await self.web.get(self.downloads, hit.image_url, lambda body, headers: read_picture(body))

    async def _record(self, name: str, hit: Hit, download: asyncio.Task[Picture]) -> str:
        """Store a finished download, and say whether it is "new", a "duplicate" or "failed"."""
        try:
            picture = download.result()
        except BusyError as error:
            raise self._stopped(f"refuses downloads ({error}); run crawl again later to go on") from None
        except UnreadableError as error:
            reason = redact(self.key, str(error))
            self.web.progress.note(f"skipped {hit.url}: {reason}")
            # A later run meets all the earlier failures one after another.
            if hit.url not in self.folder.failed:
                self.failures_in_a_row += 1
            self.folder.fail(name, hit, reason)
            if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                raise self._stopped(f"failed {MAX_FAILURES_IN_A_ROW} downloads in a row; the last: {reason}") from None
            return "failed"
        self.failures_in_a_row = 0
        return "new" if self.folder.add(name, hit, picture) else "duplicate"

    async def _hits(self, words: Sequence[str]) -> AsyncGenerator[Hit]:
        """Yield the next untried photo of each word in turn, so that every word has its share of the class."""
        terms = dict.fromkeys(filter(None, map(search_terms, words)))
        turns = deque((self.service.search(self._ask, text), deque[Hit]()) for text in terms)
        while turns:
            pages, waiting = turns[0]
            if not waiting:
                try:
                    waiting += authors_in_turn(await anext(pages))
                except StopAsyncIteration:
                    turns.popleft()
                except (LookupError, TypeError, ValueError, AttributeError):
                    raise self._stopped("gave a reply that is not a search result; check the endpoint") from None
                continue
            hit = waiting.popleft()
            if hit.url not in self.tried and hit.url not in self.folder.settled:
                self.tried.add(hit.url)
                turns.rotate(-1)
                yield hit

    async def _ask(self, parameters: Mapping[str, str | int]) -> dict[str, Any]:
        def read(body: bytes, headers: httpx.Headers) -> dict[str, Any]:
            reply = json_object(body)
            self.service.check(reply, headers)
            return reply

        if self.key:
            parameters = {**parameters, "api_key": self.key}
        url = self.searches.endpoint.copy_merge_params(parameters)
        try:
            return await self.web.get(self.searches, url, read)
        except UnreadableError as error:
            raise self._stopped(f"cannot be searched at {url.host}: {error}") from None

    def _stopped(self, why: str) -> AlbumCaptionError:
        return AlbumCaptionError(redact(self.key, f"{self.service.name} {why}"))


def authors_in_turn(page: list[Hit]) -> list[Hit]:
    """Put everyone's best photo before anyone's second: one person's fifty shots of a day teach little."""
    shown = Counter[str]()
    turns = {}
    for hit in page:
        turns[hit] = shown[hit.author]
        shown[hit.author] += 1
    return sorted(turns, key=turns.__getitem__)
