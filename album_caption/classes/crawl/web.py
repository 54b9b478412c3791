"""Polite HTTP: paced, retried, and limited in size, in time and in where it may lead."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from album_caption.errors import AlbumCaptionError, UnreadableError, first_line
from album_caption.progress import Progress

T = TypeVar("T")

MAX_BYTES = 20_000_000
MAX_SECONDS = 60.0
MAX_REDIRECTS = 5
FIRST_WAIT_SECONDS = 1.0
"""The wait after a first failure. It doubles with each further one."""
MAX_WAIT_SECONDS = 900
"""The longest pause. A service that asks for a longer one ends the crawl."""
TRIES = 3
TRIES_WHEN_BUSY = 7
AHEAD_SECONDS = 0.3
"""How far downloads may run ahead of their rate. With none, each round trip's wait is lost on top of the pause."""
_NOTED_WAIT_SECONDS = 5


class TransientError(UnreadableError):
    """A failure after which another try may work."""


class BusyError(TransientError):
    """The service wants fewer requests, or is down."""

    def __init__(self, reason: str, seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass(slots=True)
class RateLimiter:
    """The rate limit that requests of one kind share, and the places where they may go."""

    endpoint: httpx.URL
    domains: Sequence[str] = ()
    seconds_apart: float = 0
    seconds_per_byte: float = 0
    opens_at: float = 0
    """When the next request may start."""
    drained_at: float = 0
    """When the bytes so far would have arrived at the permitted rate."""

    async def acquire(self) -> None:
        while (wait := self.opens_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self.pause(self.seconds_apart)

    def pause(self, seconds: float) -> None:
        self.opens_at = max(self.opens_at, time.monotonic() + seconds)

    def count(self, size: int) -> None:
        self.drained_at = max(self.drained_at, time.monotonic()) + size * self.seconds_per_byte
        self.opens_at = max(self.opens_at, self.drained_at - AHEAD_SECONDS)


def is_allowed(url: httpx.URL, endpoint: httpx.URL, domains: Sequence[str]) -> bool:
    """Whether a reply may lead here: to the endpoint's own host, or by HTTPS to the service's `domains`."""
    if url.userinfo not in (b"", endpoint.userinfo) or not 0 < (url.port or 1) < 2**16:
        return False
    if url.host == endpoint.host:
        return url.scheme in ("https", endpoint.scheme)
    is_in_domain = any(f".{url.host}".endswith(f".{domain}") for domain in domains)
    return is_in_domain and url.scheme == "https" and url.port is None


def retry_after(headers: Mapping[str, str]) -> float:
    """Read the seconds to wait from Retry-After, which holds seconds or a date."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        if value.isdecimal():
            return int(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


@dataclass(frozen=True, slots=True)
class Web:
    client: httpx.AsyncClient
    progress: Progress

    async def get(self, limiter: RateLimiter, url: str | httpx.URL, read: Callable[[bytes, httpx.Headers], T]) -> T:
        """Fetch, and return what `read` makes of the reply. It may raise `TransientError` or `BusyError` to retry."""

        def wait(state: RetryCallState) -> float:
            seconds = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)
            if busy := _busy_error(state):
                return max(seconds, busy.seconds)
            return seconds

        def stop(state: RetryCallState) -> bool:
            if state.upcoming_sleep > MAX_WAIT_SECONDS:
                host = limiter.endpoint.host
                raise AlbumCaptionError(f"{host} asks for a long pause; run crawl again later to go on")
            tries = TRIES_WHEN_BUSY if _busy_error(state) else TRIES
            return state.attempt_number >= tries

        def hold_others_back(state: RetryCallState) -> None:
            if error := _busy_error(state):
                limiter.pause(state.upcoming_sleep)
                if state.upcoming_sleep >= _NOTED_WAIT_SECONDS:
                    self.progress.note(f"the service is busy ({error}); waiting {state.upcoming_sleep:.0f} s")

        async def attempt() -> T:
            await limiter.acquire()
            try:
                async with asyncio.timeout(MAX_SECONDS):
                    body, headers = await self._follow(limiter, url)
            except TimeoutError:
                raise UnreadableError(f"it took longer than the limit of {MAX_SECONDS:g} s") from None
            except (httpx.InvalidURL, UnicodeError):
                raise UnreadableError("its address is not valid") from None
            except httpx.RequestError as error:
                raise TransientError(f"the connection failed ({first_line(error)})") from None
            return read(body, headers)

        retry = retry_if_exception_type(TransientError)
        retrying = AsyncRetrying(retry=retry, wait=wait, stop=stop, before_sleep=hold_others_back, reraise=True)
        return await retrying(attempt)

    async def _follow(self, limiter: RateLimiter, url: str | httpx.URL) -> tuple[bytes, httpx.Headers]:
        """Fetch and follow redirects. httpx would follow one to anywhere, and read its body without a limit."""
        request = self.client.build_request("GET", url)
        for _ in range(MAX_REDIRECTS + 1):
            if not is_allowed(request.url, limiter.endpoint, limiter.domains):
                raise UnreadableError(f"it leads outside the service, to {request.url.scheme}://{request.url.host}")
            response = await self.client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return await _body(response, limiter), response.headers
                request = response.next_request
            finally:
                await response.aclose()
        raise UnreadableError("it is redirected too often")


async def _body(response: httpx.Response, limiter: RateLimiter) -> bytes:
    status = f"HTTP {response.status_code}"
    if response.status_code in (429, 503):
        raise BusyError(status, retry_after(response.headers))
    if response.is_server_error:
        raise TransientError(status)
    if response.status_code != 200:
        raise UnreadableError(status)
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        limiter.count(len(chunk))
        if len(body) > MAX_BYTES:
            raise UnreadableError(f"it is larger than the limit of {MAX_BYTES / 1e6:g} MB")
    return bytes(body)


def _busy_error(state: RetryCallState) -> BusyError | None:
    if state.outcome and isinstance(error := state.outcome.exception(), BusyError):
        return error
    return None


@contextmanager
def kept_from_logs(secret: str) -> Iterator[None]:
    """Keep a secret out of the logs. httpx logs each address, and httpcore each reply's headers."""

    def hide(record: logging.LogRecord) -> bool:
        record.msg = redact(secret, record.getMessage())
        record.args = ()
        return True

    loggers = [logging.getLogger(name) for name in ("httpx", "httpcore.http11")]
    for logger in loggers:
        logger.addFilter(hide)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(hide)


def redact(secret: str, text: str) -> str:
    return text.replace(secret, "[key]") if secret else text
