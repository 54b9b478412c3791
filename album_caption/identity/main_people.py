"""The named people of each key photo, and those whom the album is about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album, KeyPhoto
from album_caption.identity.cast import Cast, Figure

MOST_NAMES = 4
MAIN_SHARE = 0.25
"""Of the photos of the most photographed person. Someone in fewer is not whom the album is about."""
SUBJECT_FACE = 0.1
"""The width, as a share of the photo, from which a lone face belongs to the person that a caption is about."""


def with_people(album: Album, cast: Cast) -> Album:
    """Each key photo with its named people from left to right, and the album with its main ones."""

    def named(key: KeyPhoto) -> KeyPhoto:
        figures = sorted(cast.figures.get(key.photo, ()), key=lambda figure: figure.box.x if figure.box else 2)
        names = dict.fromkeys(figure.name for figure in figures if figure.name)
        return replace(key, people=tuple(names), portrait_of=_portrait_of(figures))

    events = tuple(replace(event, key_photos=tuple(map(named, event.key_photos))) for event in album.events)
    shown = Counter(name for event in events for key in event.key_photos for name in key.people)
    seen = Counter(
        name for photo in album.photos for name in {figure.name for figure in cast.figures.get(photo, ())} if name
    )
    least = MAIN_SHARE * max(seen.values(), default=0)
    main = (name for name in shown if seen[name] >= least or cast.affinity.get(name) == 1)
    ranked = sorted(main, key=lambda name: (-shown[name], -seen[name], name))
    return replace(album, events=events, people=tuple(ranked[:MOST_NAMES]))


def _portrait_of(figures: Sequence[Figure]) -> str | None:
    if len(figures) != 1 or not (box := figures[0].box):
        return None
    return figures[0].name if max(box.width, box.height) >= SUBJECT_FACE else None
