"""An album as its page needs it: described, and with the photos that are kept out of it."""

from dataclasses import dataclass
from functools import cached_property

from album_caption.album import Album
from album_caption.cache import digest
from album_caption.describing import Task, describe_tasks, list_album
from album_caption.errors import AlbumError, AllHiddenError
from album_caption.options import Options
from album_caption.photo import Photo
from album_caption.photos.folder import read_album
from album_caption.progress import Progress
from album_caption.session import Session


def key_of(name: object) -> str:
    """Stands for a file or folder in an address. It is only ever looked up, so no request can name a path."""
    return digest(str(name)).hex()[:16]


@dataclass(frozen=True)
class Opened:
    album: Album
    """It has no events if every photo is hidden."""
    withheld: tuple[Photo, ...] = ()

    @cached_property
    def keys(self) -> dict[str, str]:
        """Each photo's key, by its file."""
        return {photo.file: key_of(photo.file) for photo in (*self.album.photos, *self.withheld)}

    @cached_property
    def photos(self) -> dict[str, Photo]:
        """Each photo, by its key."""
        return {self.keys[photo.file]: photo for photo in (*self.album.photos, *self.withheld)}

    @cached_property
    def version(self) -> str:
        """Differs whenever something does that an approval would keep."""
        return key_of((self.album.text, self.album.cover))


def describe_one(task: Task, chosen: Options, session: Session) -> Album:
    ((_, result),) = describe_tasks([task], chosen, session)
    if isinstance(result, AllHiddenError):
        return Album(task.folder, events=(), hidden=result.files, title=task.folder.name)
    if isinstance(result, AlbumError):
        raise result
    return result


def open_album(task: Task, chosen: Options, session: Session) -> Opened:
    album = describe_one(task, chosen, session)
    if not album.hidden:
        return Opened(album)
    listing = list_album(task, chosen, session)
    photos, _ = read_album(task.folder, listing.found, listing.options, session.cache, Progress(), metadata_only=True)
    hidden = set(album.hidden)
    return Opened(album, tuple(photo for photo in photos if photo.file in hidden))
