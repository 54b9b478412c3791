"""The albums under review. They are described on other threads, so that no page waits for a model."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Condition, Thread
from traceback import print_exc
from typing import NoReturn

from album_caption.errors import AlbumCaptionError, first_line
from album_caption.options import Grouping, MachineOptions, Options
from album_caption.review.cards import Card, card_of
from album_caption.review.folders import Folders
from album_caption.review.opened import Opened, describe_one, key_of, open_album
from album_caption.review.turns import ModelsInTurns
from album_caption.session import Session

OPEN_ALBUMS = 12
"""How many albums are kept in memory whole. Of the others there is only the card."""


@dataclass(eq=False)
class Entry:
    """One album's place on the shelf."""

    folder: Path
    name: str
    """Its path from the library."""
    key: str
    card: Card | None = None
    opened: Opened | None = None
    error: str = ""
    asked: int = 0
    """How many times it was asked to be described. While `answered` is less, a thread is at it."""
    answered: int = 0
    chores: list[Callable[[], object]] = field(default_factory=list)
    """Slow work to do before it is next described."""

    @property
    def is_busy(self) -> bool:
        return self.answered < self.asked

    @property
    def is_waiting(self) -> bool:
        return not (self.card or self.error)

    @property
    def is_to_review(self) -> bool:
        return bool(self.card and self.card.photos and not self.card.is_done)

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK)

    @property
    def rank(self) -> tuple[float, str]:
        return (self.card.sureness if self.card else 0.0, self.name)


class _NotCachedError(Exception):
    """The album needs more than the cache has."""


class _CacheOnly(Session):
    def models(self, machine: MachineOptions) -> NoReturn:
        raise _NotCachedError


class Shelf:
    def __init__(self, root: Path, by: Grouping, chosen: Options, session: Session) -> None:
        self.root, self.chosen = root, chosen
        self._models = ModelsInTurns(session.uncached_models(chosen.machine))
        self.session = Session(session.progress, self._models)
        self.folders = Folders(root, by, chosen, self.session)
        self.entries: dict[str, Entry] = {}
        for folder in self.folders.paths:
            name = root.resolve().name if folder == root else folder.relative_to(root).as_posix()
            self.entries[key_of(folder)] = Entry(folder, name, key_of(folder))
        self._changed = Condition()
        self._recent = deque[Entry]()
        self._is_closed = False
        self._filler = Thread(target=self._fill, daemon=True)

    def start(self) -> None:
        """Begin to describe every album, first those that the cache holds."""
        self._filler.start()

    def close(self) -> None:
        self._is_closed = True
        self._models.close()

    def wait_until_full(self, seconds: float | None = None) -> None:
        self._filler.join(seconds)

    def in_order(self) -> list[Entry]:
        """Those to review with the least sure first, then those not described yet, then the others."""
        return sorted(
            self.entries.values(), key=lambda entry: (not entry.is_to_review, not entry.is_waiting, entry.rank)
        )

    def after(self, entry: Entry) -> Entry | None:
        """The next album to review, starting over at the end."""
        others = [other for other in self.in_order() if other.is_to_review and other is not entry]
        later = [other for other in others if other.rank > entry.rank]
        return next(iter(later + others), None)

    def refresh(self, entry: Entry, chore: Callable[[], object] | None = None) -> None:
        """Have the album described anew, from its folder and its settings as they are now."""
        with self._changed:
            if chore:
                entry.chores.append(chore)
            if not entry.is_busy:
                Thread(target=self._catch_up, args=[entry], daemon=True).start()
            entry.asked += 1

    def wait_for(self, entry: Entry, seconds: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not entry.is_busy, seconds)

    def opened(self, entry: Entry, *, is_fresh: bool = False) -> Opened:
        """The album as it was last described, or as it is now. Raises AlbumCaptionError if it cannot be described."""
        if not is_fresh and (opened := entry.opened):
            return opened
        self.refresh(entry)
        self.wait_for(entry)
        if not (opened := entry.opened):
            raise AlbumCaptionError(entry.error)
        return opened

    def keep_open(self, entry: Entry) -> None:
        """Note that the owner is looking at this album."""
        with self._changed:
            if entry in self._recent:
                self._recent.remove(entry)
            self._recent.append(entry)
            if len(self._recent) > OPEN_ALBUMS:
                self._recent.popleft().opened = None

    def _fill(self) -> None:
        entries = list(self.entries.values())
        # Naming a GPU would have it looked for.
        chosen, cache_only = replace(self.chosen, device=None), _CacheOnly(self.session.progress)
        for entry, task in zip(entries, self.folders.tasks(self.folders.paths), strict=True):
            if self._is_closed:
                return
            with suppress(_NotCachedError, AlbumCaptionError, OSError):
                card = card_of(describe_one(task, chosen, cache_only))
                with self._changed:
                    entry.card = entry.card or card
        for entry in entries:
            if entry.is_waiting and not self._is_closed:
                self.refresh(entry)
                self.wait_for(entry)
                if entry not in self._recent:
                    entry.opened = None

    def _catch_up(self, entry: Entry) -> None:
        while True:
            with self._changed:
                asked, chores, entry.chores = entry.asked, entry.chores, []
            self._describe(entry, chores)
            with self._changed:
                entry.answered = asked
                self._changed.notify_all()
                if not entry.is_busy:
                    return

    def _describe(self, entry: Entry, chores: list[Callable[[], object]]) -> None:
        try:
            for chore in chores:
                chore()
            (task,) = self.folders.tasks([entry.folder])
            opened = open_album(task, self.chosen, self.session)
            entry.card, entry.opened, entry.error = card_of(opened.album), opened, ""
        except Exception as error:  # One album's failure must not leave its page waiting for ever.
            if not isinstance(error, AlbumCaptionError | OSError | CancelledError):
                print_exc()
            entry.card, entry.opened, entry.error = None, None, first_line(error)
