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
    """Count the classes of the library's events: first overall, and then for each year."""
    from album_caption.classes.interests import find_interests

    chosen = combine(options, fields)
    album = find_events(library, chosen, session=session)
    return find_interests(album, session.models(chosen.machine), session.progress)
