"""What the public may not learn from the albums of one run: people's names, and any town that may be home."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from album_caption.album import Album
from album_caption.errors import AlbumError
from album_caption.library_secrets import Secrets, keep_secrets, secrets_above
from album_caption.options import Options
from album_caption.photo import Photo
from album_caption.photos.folder import read_album
from album_caption.photos.scan import scan
from album_caption.progress import Progress
from album_caption.session import Session
from album_caption.settings import album_options
from album_caption.story.audience import Audience
from album_caption.story.home import Homes
from album_caption.story.tagged_names import names_in


class Audiences:
    def __init__(
        self, publish: Sequence[str], home: Sequence[str], library: Sequence[Path], by_trip: bool, session: Session
    ) -> None:
        """The arguments are a `Writer`'s fields."""
        self._publish, self._by_trip, self._session = publish, by_trip, session
        self._homes = Homes(home)
        self._library = tuple(map(Path, library))
        self._roots_read: tuple[Path, ...] = ()
        self._photos: dict[str, list[Photo]] = {}
        """Every shot in those folders, hidden or not, by each folder that holds one of its files."""
        self._names: frozenset[str] = frozenset()
        self._noted: set[str] = set()

    def of(self, album: Album, within: Path | None) -> Audience:
        """The public, for this album. `within` is the folder that was split into albums."""
        audience = Audience()
        if {"names", "home"} <= set(self._publish):
            return audience
        self._read_library(self._library or (within or album.folder,), album)
        if "names" not in self._publish:
            self._names = self._names.union(album.known_names, album.people)
            audience = Audience(withholds_people=True, people=self._names)
            if album.people:
                self._note_once("left out people's names; --publish names shows them")
        if "home" not in self._publish:
            audience = self._homes.withhold(album, audience, self._unshown(album))
            if audience.places and not self._homes.is_known:
                self._note_once(
                    f"left out {', '.join(sorted({place.name for place in audience.places}))}, which may be your home; "
                    "say where you live with --home TOWN, or use --publish home to show every town"
                )
        return audience

    def _read_library(self, roots: tuple[Path, ...], album: Album) -> None:
        """Learn names and home from all photos of the call, since one album's title may tell of another's people."""
        if roots == self._roots_read:
            return
        earlier = secrets_above(roots)
        self._roots_read, self._photos = roots, defaultdict(list)
        photos_by_root = {root: self._photos_in(root, album) for root in roots}
        photos = []
        for root, own in photos_by_root.items():
            for photo in own:
                photos.append(photo)
                for folder in {_folder_of(root / file) for file in (photo.file, *photo.twins)}:
                    self._photos[folder].append(photo)
        self._names = self._names.union(names_in(photos), earlier.names)
        self._homes.learn(photos, earlier.haunts)
        for root, own in photos_by_root.items():
            if any("/" in photo.file for photo in own):
                keep_secrets(root, Secrets(frozenset(names_in(own)), self._homes.learned))

    def _photos_in(self, root: Path, album: Album) -> list[Photo]:
        with suppress(AlbumError):  # Describing it will say what is wrong.
            options = album_options(root, Options(shift=album.options.shift or None))
            return read_album(
                root, scan(root, options.exclude), options, self._session.cache, Progress(), metadata_only=True
            )[0]
        return []

    def _unshown(self, album: Album) -> list[Photo]:
        """All photos in the folders of the album's hidden and undated ones. A folder's name may tell of them."""
        files = list(album.hidden)
        if self._by_trip:
            # The undated photos of a folder are named after it, and have no positions to say where it was.
            files += [photo.file for photo in album.photos if not photo.taken]
        folders = {_folder_of(album.folder / file) for file in files}
        return [photo for folder in folders for photo in self._photos.get(folder, ())]

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self._session.progress.note(message)


def _folder_of(file: Path) -> str:
    return os.path.abspath(file.parent)  # noqa: PTH100
