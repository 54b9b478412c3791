"""Making a photo a key photo without the captioner."""

from collections.abc import Iterable
from dataclasses import replace

from album_caption.album import Album, Event, KeyPhoto, Merit
from album_caption.photo import Photo


def with_key_photos(album: Album, files: Iterable[str | None]) -> Album:
    """The album with these among its key photos."""
    wanted = set(files)
    events = []
    for event in album.events:
        present = {key.file: key for key in event.key_photos}
        photos = [photo for photo in event.photos if photo.file in wanted or photo.file in present]
        keys = tuple(present.get(photo.file) or plain_key_photo(photo, event) for photo in photos)
        events.append(replace(event, key_photos=keys))
    return replace(album, events=tuple(events))


def plain_key_photo(photo: Photo, event: Event) -> KeyPhoto:
    """Its caption will be worded from the event's highlights and landmarks that it shows."""
    subjects = tuple(highlight.tag for highlight in event.highlights if photo.file in highlight.basis.photos)
    landmark = next((place for place in event.landmarks if photo.file in place.basis.photos), None)
    return KeyPhoto(photo, Merit(), subjects=subjects, landmark=landmark)
