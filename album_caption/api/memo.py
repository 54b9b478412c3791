"""Whole albums in the cache, so that an unchanged folder is answered from its listing alone."""

import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from album_caption.album import Album, Skipped
from album_caption.bundled import RESOURCES
from album_caption.models.hub import model_version
from album_caption.options import Options, is_photo_name
from album_caption.photos.scan import Found
from album_caption.store.cache import Cache, code_version, digest
from album_caption.store.people import register_path
from album_caption.store.records import pack, unpack


class Memo:
    def __init__(self, cache: Cache, found: Sequence[Found | Skipped], options: Options, *context: object) -> None:
        self._cache, self._found = cache, found
        files = [
            options.weights or RESOURCES / "weights.json",
            RESOURCES / "templates.toml",
            options.templates,
            options.tagger,
            register_path(),
            Path(options.viewer) if options.viewer and is_photo_name(options.viewer) else None,
        ]
        machine = (find_spec("face_recognition") is not None, time.timezone, time.tzname)
        versions = (
            code_version(""),
            model_version(options.model),
            [_version(path) for path in files if path],
        )
        self._key = digest(found, options, context, machine, versions)

    def recall(self) -> tuple[Album, ...] | None:
        stored = self._cache.get("album", [self._key])
        albums = unpack(tuple[Album, ...], stored[self._key]) if stored else ()
        failed = {item.file for album in albums for item in album.skipped if not item.is_twin}
        files = (file for item in self._found if isinstance(item, Found) for file in (item, *item.sidecars))
        if retries := [file.path for file in files if file.file in failed]:
            from album_caption.photos.read import is_readable

            # New permissions or a newly installed extra change no file's size or time.
            if any(map(is_readable, retries)):
                return None
        return albums or None

    def keep(self, albums: Sequence[Album]) -> None:
        self._cache.put("album", {self._key: pack(albums)})


def _version(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:  # Reading it will say what is wrong.
        return None
    return str(path.resolve()), status.st_size, status.st_mtime_ns
