"""The album folders under review, and the settings that they share."""

import os
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from album_caption.describing import Task, tasks_in
from album_caption.errors import AlbumError
from album_caption.hiding.marks import Marks
from album_caption.options import Grouping, Options
from album_caption.photos.scan import scan
from album_caption.session import Session
from album_caption.settings import SETTINGS_FILE, Settings, read_settings


class Folders:
    """A library's tasks hold all its settings as they were when it was listed. This keeps them current.

    Listing a large library takes seconds, so it is done again only for a change that may bear on several albums.
    """

    def __init__(self, root: Path, by: Grouping, chosen: Options, session: Session) -> None:
        self._root, self._by, self._chosen, self._session = root, by, chosen, session
        self._lock = Lock()
        # With broken settings, a library would be listed as one album.
        read_settings(root)
        self._tasks = self._list()
        if list(self._tasks) == [root]:
            # As `describe FOLDER` caches it. Such a task reads its settings each time.
            self._tasks = {root: Task(root)}
        self.paths = list(self._tasks)
        self._above = {parent for path in self.paths for parent in path.parents} | set(root.resolve().parents)
        self._files = {folder: str(folder / SETTINGS_FILE) for folder in (*self._above, *self.paths)}
        self._states = {folder: _state_of(file) for folder, file in self._files.items()}

    def tasks(self, folders: Iterable[Path]) -> list[Task]:
        """How to describe each of these folders now."""
        with self._lock:
            if library := next(iter(self._tasks.values())).library:
                self._catch_up(library.marks)
            # A folder that has lost its photos says so when it is described.
            return [self._tasks.get(folder) or Task(folder, self._root) for folder in folders]

    def _list(self) -> dict[Path, Task]:
        return {task.folder: task for task in tasks_in(self._root, self._by, self._chosen, self._session)}

    def _catch_up(self, marks: Marks) -> None:
        states = {folder: _state_of(file) for folder, file in self._files.items()}
        changed = [folder for folder, state in states.items() if state != self._states[folder]]
        if not all(folder not in self._above and self._read_again(folder, marks) for folder in changed):
            read_settings(self._root)
            self._tasks = self._list()
        self._states = states

    def _read_again(self, folder: Path, marks: Marks) -> bool:
        """Give the library's marks an album's new corrections, unless its pins or hides have changed too."""
        try:
            files = [item.file for item in scan(folder, inside="")]
            own = Marks(folder, files, Options(), self._session.cache, self._session.progress)
        except AlbumError:
            return False
        old, new = marks.stored.get(own.root), own.stored.get(own.root)
        # Settings that were missing may have been broken, which the marks remember.
        if not new or (not old and self._states[folder]):
            return False
        if _marks_in(old or Settings()) != _marks_in(new):
            return False
        marks.stored[own.root] = new
        return True


def _marks_in(settings: Settings) -> object:
    return settings.corrections.pin, settings.corrections.hide


def _state_of(file: str) -> object:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
