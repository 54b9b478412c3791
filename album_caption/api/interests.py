"""A library's interests."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from album_caption.api.photos import find_events
from album_caption.options import Options, combine
from album_caption.session import SHARED, Session

if TYPE_CHECKING:
    from album_caption.classes.interests import Interests


def interests(
    library: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> list["Interests"]:
    """The classes of the library's events: first overall, and then for each year."""
    from album_caption.classes.interests import interests_of, voters
    from album_caption.classes.weights import load_weights
    from album_caption.models.protocol import by_photo
    from album_caption.models.specs import ENCODER

    chosen = combine(options, fields)
    album = find_events(library, chosen, session=session)
    weights = load_weights(album.options.weights, str(ENCODER))
    photos = [photo for event in album.events for photo in voters(event)]
    embeddings, unreadable = by_photo(photos, session.models(chosen.machine).embed_photos(photos))
    for item in (item for item in (*album.skipped, *unreadable) if item.is_unreadable):
        session.progress.note(f"skipped {item.file}: {item.reason}")
    return interests_of(album.events, embeddings, weights)
