"""A library's interests."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from album_caption.api.photos import find_events
from album_caption.api.session import SHARED, Session
from album_caption.options import Options, changed
from album_caption.settings import options_for

if TYPE_CHECKING:
    from album_caption.library.interests import Interests


def interests(
    library: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> list["Interests"]:
    """The classes of the library's events: first overall, and then for each year."""
    from album_caption.classes import load_weights
    from album_caption.library.interests import interests_of, voters
    from album_caption.models.hub import ENCODER

    given = changed(options or Options()) | given
    options = options_for(Path(library), given)
    weights, album = load_weights(options.weights, str(ENCODER)), find_events(library, session=session, **given)
    looks, unreadable = session.models(options).look([photo for event in album.events for photo in voters(event)])
    for item in (item for item in (*album.skipped, *unreadable) if not item.is_twin):
        session.progress.note(f"skipped {item.file}: {item.reason}")
    return interests_of(album.events, looks, weights)
