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

MAX_BYTES, MAX_SECONDS, MAX_REDIRECTS = 20_000_000, 60.0, 5
FIRST_WAIT_SECONDS = 1.0
"""The wait after a first failure. It doubles with each further one."""
MAX_WAIT_SECONDS = 900
"""A service that asks for a longer pause ends the crawl."""
TRIES, TRIES_WHEN_BUSY = 3, 7
AHEAD_SECONDS = 0.3
"""How far downloads may run ahead of their rate. With none, each round trip's wait is lost on top of the pause."""
_NOTED_WAIT_SECONDS = 5


class PassingError(UnreadableError):
    """Another try may work."""


class BusyError(PassingError):
    """The service wants fewer requests, or is down."""

    def __init__(self, reason: str, seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass(slots=True)
class Lane:
    """Requests of one kind, which share a rate limit and the places where they may go."""

    endpoint: httpx.URL
    domains: Sequence[str] = ()
    seconds_apart: float = 0
    seconds_per_byte: float = 0
    opens_at: float = 0
    paid_at: float = 0
    """When the bytes so far would have arrived at the permitted rate."""

    async def enter(self) -> None:
        while (wait := self.opens_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self.close_for(self.seconds_apart)

    def close_for(self, seconds: float) -> None:
        self.opens_at = max(self.opens_at, time.monotonic() + seconds)

    def count(self, size: int) -> None:
        self.paid_at = max(self.paid_at, time.monotonic()) + size * self.seconds_per_byte
        self.opens_at = max(self.opens_at, self.paid_at - AHEAD_SECONDS)


def is_allowed(url: httpx.URL, endpoint: httpx.URL, domains: Sequence[str]) -> bool:
    """A reply may lead to the endpoint's own host, or by HTTPS to the service's `domains`, and nowhere else."""
    if url.userinfo not in (b"", endpoint.userinfo) or not 0 < (url.port or 1) < 2**16:
        return False
    if url.host == endpoint.host:
        return url.scheme in ("https", endpoint.scheme)
    return url.scheme == "https" and url.port is None and any(f".{url.host}".endswith(f".{d}") for d in domains)


def retry_after(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        return int(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    return 0


@dataclass(frozen=True, slots=True)
class Web:
    client: httpx.AsyncClient
    progress: Progress

    async def get(self, lane: Lane, url: str | httpx.URL, read: Callable[[bytes, httpx.Headers], T]) -> T:
        """What `read` makes of the reply. It may raise `PassingError` or `BusyError` for another try."""

        def wait(state: RetryCallState) -> float:
            error, seconds = _error_of(state), FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)
            return max(seconds, error.seconds) if isinstance(error, BusyError) else seconds

        def stop(state: RetryCallState) -> bool:
            if state.upcoming_sleep > MAX_WAIT_SECONDS:
                raise AlbumCaptionError(f"{lane.endpoint.host} asks for a long pause; run crawl again later to go on")
            return state.attempt_number >= (TRIES_WHEN_BUSY if isinstance(_error_of(state), BusyError) else TRIES)

        def hold_others_back(state: RetryCallState) -> None:
            if isinstance(error := _error_of(state), BusyError):
                lane.close_for(state.upcoming_sleep)
                if state.upcoming_sleep >= _NOTED_WAIT_SECONDS:
                    self.progress.note(f"the service is busy ({error}); waiting {state.upcoming_sleep:.0f} s")

        async def attempt() -> T:
            await lane.enter()
            try:
                async with asyncio.timeout(MAX_SECONDS):
                    body, headers = await self._follow(lane, url)
            except TimeoutError:
                raise UnreadableError(f"it took longer than the limit of {MAX_SECONDS:g} s") from None
            except (httpx.InvalidURL, UnicodeError):
                raise UnreadableError("its address is not valid") from None
            except httpx.RequestError as error:
                raise PassingError(f"the connection failed ({first_line(error)})") from None
            return read(body, headers)

        retry = retry_if_exception_type(PassingError)
        return await AsyncRetrying(retry=retry, wait=wait, stop=stop, before_sleep=hold_others_back, reraise=True)(
            attempt
        )

    async def _follow(self, lane: Lane, url: str | httpx.URL) -> tuple[bytes, httpx.Headers]:
        """httpx would follow a redirect to anywhere, and read its body without a limit."""
        request = self.client.build_request("GET", url)
        for _ in range(MAX_REDIRECTS + 1):
            if not is_allowed(request.url, lane.endpoint, lane.domains):
                raise UnreadableError(f"it leads outside the service, to {request.url.scheme}://{request.url.host}")
            response = await self.client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return await _body(response, lane), response.headers
                request = response.next_request
            finally:
                await response.aclose()
        raise UnreadableError("it is redirected too often")


async def _body(response: httpx.Response, lane: Lane) -> bytes:
    status = f"HTTP {response.status_code}"
    if response.status_code in (429, 503):
        raise BusyError(status, retry_after(response.headers))
    if response.status_code != 200:
        raise (PassingError if response.is_server_error else UnreadableError)(status)
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        lane.count(len(chunk))
        if len(body) > MAX_BYTES:
            raise UnreadableError(f"it is larger than the limit of {MAX_BYTES / 1e6:g} MB")
    return bytes(body)


def _error_of(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


@contextmanager
def kept_from_logs(secret: str) -> Iterator[None]:
    """httpx logs each address, and httpcore each reply's headers."""

    def hide(record: logging.LogRecord) -> bool:
        record.msg, record.args = hidden(secret, record.getMessage()), ()
        return True

    loggers = [logging.getLogger(name) for name in ("httpx", "httpcore.http11")]
    for logger in loggers:
        logger.addFilter(hide)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(hide)


def hidden(secret: str, text: str) -> str:
    return text.replace(secret, "[key]") if secret else text
