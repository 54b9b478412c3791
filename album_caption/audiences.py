"""What the public may not learn from the albums of one run: people's names, and any town that may be home."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from album_caption.album import Album
from album_caption.errors import AlbumError
from album_caption.options import Options
from album_caption.photo import Photo
from album_caption.photos.folder import read_album
from album_caption.photos.scan import scan
from album_caption.progress import Progress
from album_caption.session import Session
from album_caption.settings import album_options
from album_caption.story.audience import Audience
from album_caption.story.home import Homes


class Audiences:
    def __init__(
        self, publish: Sequence[str], home: Sequence[str], library: Sequence[Path], by_trip: bool, session: Session
    ) -> None:
        """The arguments are a `Writer`'s fields."""
        self._publish, self._by_trip, self._session = publish, by_trip, session
        self._homes, self._library = Homes(home), tuple(map(Path, library))
        self._roots_read: tuple[Path, ...] = ()
        self._noted: set[str] = set()

    def of(self, album: Album, within: Path | None) -> Audience:
        """The public, for this album. `within` is the folder that was split into albums."""
        audience = Audience()
        if "names" not in self._publish:
            audience = Audience(withholds_people=True, people=frozenset([*album.known_names, *album.people]))
            if album.people:
                self._note_once("left out people's names; --publish names shows them")
        if "home" not in self._publish:
            self._learn_home(album, within)
            audience = self._homes.withhold(album, audience)
            if audience.places and not self._homes.is_known:
                self._note_once(
                    f"left out {', '.join(sorted({place.name for place in audience.places}))}, which may be your home; "
                    "say where you live with --home TOWN, or use --publish home to show every town"
                )
        return audience

    def _learn_home(self, album: Album, within: Path | None) -> None:
        roots = self._library or (within or album.folder,)
        if roots == (album.folder,) and not (within or self._by_trip):
            self._homes.learn(album.photos)
        elif roots != self._roots_read:
            self._roots_read = roots
            self._homes.learn(photo for root in roots for photo in self._photos_in(root, album))

    def _photos_in(self, root: Path, album: Album) -> list[Photo]:
        with suppress(AlbumError):  # Describing it will say what is wrong.
            options = album_options(root, Options(shift=album.options.shift or None))
            return read_album(root, scan(root, options.exclude), options, self._session.cache, Progress())[0]
        return []

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self._session.progress.note(message)
