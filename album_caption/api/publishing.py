"""An album as strangers may see it: without people's names, and without any town that may be home."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from album_caption.album import Album, Photo
from album_caption.api.albums import albums_of
from album_caption.api.session import Session
from album_caption.errors import AlbumError
from album_caption.export.home import Homes
from album_caption.export.public import Public, Secrets
from album_caption.identity.register import Register
from album_caption.photos.folder import read_album
from album_caption.photos.scan import scan
from album_caption.progress import Progress
from album_caption.settings import options_for
from album_caption.store.people import transaction

PEOPLE_TAGS = frozenset(("people", "persons", "personen", "personnes", "personas", "persone", "faces"))
"""Photo managers keep names under such a parent tag."""


class Publisher:
    """The arguments are a `Writer`'s fields."""

    def __init__(
        self,
        publish: Sequence[str],
        home: Sequence[str],
        library: Sequence[Path],
        given: dict[str, Any],
        by_trip: bool,
        session: Session,
    ) -> None:
        self._publish, self._given, self._by_trip, self._session = publish, given, by_trip, session
        self._homes, self._library = Homes(home), tuple(map(Path, library))
        self._learned: tuple[Path, ...] = ()
        self._nameless: tuple[Path | None, list[Album]] = None, []
        self._mentioned: set[str] = set()
        self._has_told_of_names = False

    def prepare(self, album: Album, within: Path | None) -> Public:
        people: set[str] = set()
        has_named = bool(album.people) and "names" not in self._publish
        if "names" not in self._publish:
            people, options = _known_people(album), options_for(album.folder, self._given, within)
            # Any keyword may be a name. Without these, a second description would be the same.
            has_keywords = options.keywords or options.tagger or any(photo.facts.keywords for photo in album.photos)
            if people or has_keywords:
                album = self._without_names(album, within)
        if has_named and not self._has_told_of_names:
            self._has_told_of_names = True
            self._session.progress.note("left out people's names; --publish names shows them")
        secrets = Secrets() if "home" in self._publish else self._towns(album, within)
        # A folder is often named after someone, by their first name alone.
        words = {word for name in people for word in name.split() if len(word) > 1}
        return Public(secrets.scrub_album(album), secrets, replace(secrets, names=secrets.names | words))

    def _without_names(self, album: Album, within: Path | None) -> Album:
        if self._nameless[0] != album.folder or not self._by_trip:
            given = self._given | {"names": False}
            again = albums_of(album.folder, given, self._session, "trip" if self._by_trip else "album", within)
            self._nameless = album.folder, list(again)
        keys = [key.file for key in album.key_photos]
        for other in self._nameless[1]:
            if [key.file for key in other.key_photos] == keys and other.events[0].id == album.events[0].id:
                return other
        raise AlbumError(f"cannot leave out the names in {album.folder}: it changed, or had other options")

    def _towns(self, album: Album, within: Path | None) -> Secrets:
        roots = self._library or (within or album.folder,)
        if roots == (album.folder,) and not (within or self._by_trip):
            self._homes.learn(album.photos)
        elif roots != self._learned:
            self._learned = roots
            self._homes.learn(photo for root in roots for photo in self._photos_in(root))
        secrets, doubted = self._homes.secrets(album)
        said = " ".join(place.name for place in (album.place, *(event.place for event in album.events)) if place)
        if new := [town for town in doubted if town in said and town not in self._mentioned]:
            self._mentioned.update(new)
            self._session.progress.note(
                f"left out {', '.join(new)}, which may be your home; "
                "say where you live with --home TOWN, or use --publish home to show every town"
            )
        return secrets

    def _photos_in(self, root: Path) -> list[Photo]:
        with suppress(AlbumError):  # Describing it will say what is wrong.
            options = options_for(root, self._given)
            return read_album(root, scan(root, options.exclude), options, self._session.cache, Progress())[0]
        return []


def _known_people(album: Album) -> set[str]:
    with transaction() as db:
        names = {*Register(db).names().values(), *album.people}
    names.update(name for key in album.key_photos for name in key.people)
    for facts in (photo.facts for photo in album.photos):
        names.update(region.name for region in facts.people)
        names.update(path[-1] for path in facts.tag_paths if path[1:] and path[0].casefold() in PEOPLE_TAGS)
    return names
