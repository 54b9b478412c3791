"""The ids that were seen for a folder's references and that its settings lack, as those of a name typed by hand.

Only `--remember` may write into an album, and the cache may be deleted, so they are kept with the user's data.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from album_caption.cache import digest
from album_caption.errors import AlbumError
from album_caption.files import write_bytes
from album_caption.identity.database import register_path
from album_caption.settings import PhotoRef, Settings

VERSION = 1


class SeenIds:
    def __init__(self, folder: Path, settings: Settings) -> None:
        """`folder` is the real path of the one that has the settings."""
        self._path = register_path().with_name("seen") / f"{digest(str(folder)).hex()}.json"
        self._stored = settings
        self._seen = self._read()

    @property
    def settings(self) -> Settings:
        """The folder's settings, with the ids that were seen."""
        ids = {ref.name: ref.ids.union(self._seen.get(ref.name, ())) for ref in self._stored.refs}
        return replace(self._stored, ids=ids)

    def keep(self, refs: Iterable[PhotoRef]) -> None:
        """Keep the ids of these references, and forget those of any that the settings no longer have."""
        ids = dict(self.settings.ids) | {ref.name: ref.ids for ref in refs}
        seen = {}
        for ref in self._stored.refs:
            if new := ids[ref.name] - ref.ids:
                seen[ref.name] = sorted(new)
        if seen != self._seen:
            write_bytes(self._path, json.dumps({"version": VERSION, "ids": seen}).encode(), mode=0o600)
            self._seen = seen

    def _read(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads(self._path.read_bytes())["ids"])
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise AlbumError(f"cannot read {self._path}, which tells renamed photos; restore or delete it") from error
