"""The named people of each key photo, and those whom the album is about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album, KeyPhoto
from album_caption.identity.cast import Cast, Figure, Who
from album_caption.photo import Photo

MOST_NAMES = 4
MAIN_SHARE = 0.25
"""Of the photos of the most photographed person. Someone in fewer is not whom the album is about."""
CENTRE_SHARE, CENTRE_LEAD = 0.5, 1.5
"""The second at the centre has this share of the first's photos, and each has this lead over everyone else."""
SUBJECT_FACE = 0.1
"""The width, as a share of the photo, from which a lone face belongs to the person that a caption is about."""


def centre_of(photos: Sequence[Photo], cast: Cast) -> frozenset[Who]:
    """The person or the pair whom the photos are about, named or not. Empty if they are about a group or nobody."""
    ranked = _appearances(photos, cast).most_common(3)
    counts = [count for _, count in ranked] + [0, 0, 0]
    if counts[1] >= max(2, CENTRE_SHARE * counts[0], CENTRE_LEAD * counts[2]):
        return frozenset(who for who, _ in ranked[:2])
    if counts[0] >= max(2, CENTRE_LEAD * counts[1]):
        return frozenset([ranked[0][0]])
    return frozenset()


def with_people(album: Album, cast: Cast) -> Album:
    """Each key photo with its named people from left to right, and the album with those who recur in it."""

    def named(key: KeyPhoto) -> KeyPhoto:
        figures = sorted(cast.figures.get(key.photo, ()), key=lambda figure: figure.box.x if figure.box else 2)
        names = dict.fromkeys(figure.name for figure in figures if figure.name)
        return replace(key, people=tuple(names), portrait_of=_portrait_of(figures))

    events = tuple(replace(event, key_photos=tuple(map(named, event.key_photos))) for event in album.events)
    seen = Counter[str]()
    for photo in album.photos:
        seen.update({figure.name for figure in cast.figures.get(photo, ()) if figure.name})
    least = MAIN_SHARE * max(seen.values(), default=0)
    viewer = next((name for name in seen if cast.affinity.get(name) == 1), None)
    recurring = [name for name in seen if seen[name] >= least or name == viewer]
    people = tuple(sorted(recurring, key=lambda name: (name != viewer, -seen[name], name))[:MOST_NAMES])
    centre = centre_of(album.photos, cast)
    # Half of a couple in a title would be worse than neither.
    at_centre = tuple(name for name in people if name in centre) if centre <= set(people) else ()
    return replace(album, events=events, people=people, main_people=at_centre)


def _appearances(photos: Sequence[Photo], cast: Cast) -> Counter[Who]:
    counts = Counter[Who]()
    for photo in photos:
        counts.update({figure.who: 1 for figure in cast.figures.get(photo, ()) if figure.who is not None})
    return counts


def _portrait_of(figures: Sequence[Figure]) -> str | None:
    if len(figures) != 1 or not (box := figures[0].box):
        return None
    return figures[0].name if max(box.width, box.height) >= SUBJECT_FACE else None
