"""An album's cast: who is in the photos that were searched, and how much each of them means to the viewer."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import numpy as np

from album_caption.identity.database import transaction
from album_caption.identity.gallery import LEAST_PIXELS, Gallery
from album_caption.identity.known import known_people
from album_caption.identity.naming import labels_of
from album_caption.identity.portrait import portrait
from album_caption.identity.register import Register, StoredFace, Trust, match_name
from album_caption.models import faces
from album_caption.models.protocol import Models, by_photo
from album_caption.options import AlbumOptions, is_photo_name
from album_caption.photo import Box, Photo
from album_caption.progress import Progress

Who = str | int
"""A name, or else a number that means one person within one album."""

CENSUS_PHOTOS = 24
"""How many photos that `people scan` has not seen are searched, evenly spread, for who recurs."""
COMPANION_PHOTOS = 2
COMPANION = 0.5
"""What someone who is in all of the viewer's photos means, where the viewer means 1."""


@dataclass(frozen=True, slots=True)
class Figure:
    """Someone in a photo."""

    box: Box | None
    """None for a person whom only the metadata lists."""
    name: str | None = None
    """Given only where it is certain enough to print."""
    who: Who | None = None
    """The likeliest person, which is enough for choosing photos."""


@dataclass(frozen=True, slots=True)
class Cast:
    figures: Mapping[Photo, tuple[Figure, ...]] = field(default_factory=dict)
    searched: frozenset[Photo] = frozenset()
    """The photos that faces were looked for in."""
    affinity: Mapping[Who, float] = field(default_factory=dict)
    """What each person means to the viewer, from 0 to 1."""


@dataclass(frozen=True, slots=True, eq=False)
class _Seen:
    photo: Photo
    box: Box
    pixels: int
    encoding: np.ndarray
    person: int | None = None
    told: str | None = None


class Casting:
    """Knows the register's names and the viewer. Making one checks the viewer, and loads no model."""

    def __init__(self, photos: Sequence[Photo], options: AlbumOptions, models: Models, progress: Progress) -> None:
        viewer = options.viewer
        self._models, self._progress, self._viewer = models, progress, viewer
        self._uses_faces = (options.faces or bool(viewer)) and faces.is_installed()
        self._known = known_people()
        self._names, self._renamed = self._known.names, dict(self._known.aliases)
        listed = {self._spelled(region.name) for photo in photos for region in photo.metadata.people}
        known_names = sorted({*self._names.values(), *listed})
        self._portrait = portrait(Path(viewer), models) if viewer and is_photo_name(viewer) else None
        if viewer and self._portrait is None:
            self._viewer = match_name(viewer, known_names)
            if self._viewer not in listed:
                faces.require()

    def photos_to_search(self, photos: Sequence[Photo], shortlist: Sequence[Photo]) -> list[Photo]:
        """Where to look for faces. To tell who recurs, named people are looked for beyond the likely key photos."""
        if self._viewer:
            return list(photos)
        if not (self._uses_faces and self._names):
            return list(shortlist)
        scanned = _stored(photos)
        others = [photo for photo in photos if photo not in scanned]
        return list(dict.fromkeys([*shortlist, *scanned, *others[:: 1 + len(others) // CENSUS_PHOTOS]]))

    def cast(self, photos: Sequence[Photo], searched: Sequence[Photo]) -> Cast:
        """Faces are looked for in `searched`, and encoded only if there is a viewer or a name to look for."""
        figures: dict[Photo, list[Figure]] = {photo: [] for photo in searched if self._uses_faces}
        is_searched = frozenset(figures)
        viewer: Who | None = self._viewer
        stored = _stored([*searched, *(photo for photo in photos if photo.metadata.people)])
        if self._uses_faces and (self._viewer or self._names):
            for photo in searched:
                figures[photo] += [Figure(face.box) for face in stored.get(photo, ()) if face.trust == Trust.FORGOTTEN]
            seen = self._encoded(searched, stored)
            identified, viewer = self._identify(seen)
            for face, figure in zip(seen, identified, strict=True):
                figures[face.photo].append(figure)
        elif self._uses_faces:
            for photo, found in self._find_faces(searched, faces.PROMINENT).items():
                names = self._labels(photo, [face.box for face in found])
                figures[photo] = [Figure(face.box, names.get(i), names.get(i)) for i, face in enumerate(found)]
        for photo in (photo for photo in photos if photo.metadata.people):
            placed = {figure.name for figure in figures.setdefault(photo, [])}
            # The register has the last word on a region whose face the user has since split off or forgotten.
            overruled = [
                face.box for face in stored.get(photo, ()) if face.label is not None and face.trust < Trust.TOLD
            ]
            wrong = labels_of(photo, overruled).values()
            listed = dict.fromkeys(self._spelled(r.name) for r in photo.metadata.people if r.name not in wrong)
            figures[photo] += [Figure(None, name, name) for name in listed if name not in placed]
        cast = Cast({photo: tuple(found) for photo, found in figures.items()}, is_searched)
        return cast if viewer is None else replace(cast, affinity=self._affinity(viewer, cast))

    def _find_faces(self, photos: Sequence[Photo], search: faces.Search) -> dict[Photo, tuple[faces.Face, ...]]:
        return by_photo(photos, self._models.find_faces(photos, search))[0]

    def _spelled(self, name: str) -> str:
        return self._renamed.setdefault(name.casefold(), name)

    def _labels(self, photo: Photo, boxes: Sequence[Box]) -> dict[int, str]:
        return {index: self._spelled(name) for index, name in labels_of(photo, boxes).items()}

    def _encoded(self, photos: Sequence[Photo], stored: Mapping[Photo, list[StoredFace]]) -> list[_Seen]:
        """From the register where it has the photo, since the user may have corrected or forgotten its faces."""
        new = self._find_faces([photo for photo in photos if photo not in stored], faces.RECOGNISABLE)
        seen = []
        for photo in photos:
            for face in (face for face in stored.get(photo, ()) if face.trust != Trust.FORGOTTEN):
                told = self._names.get(face.person or 0) if face.trust == Trust.TOLD else None
                seen.append(_Seen(photo, face.box, face.pixels, face.encoding, face.person, told))
            labels = self._labels(photo, [face.box for face in new.get(photo, ())])
            for index, found in enumerate(new.get(photo, ())):
                encoding = np.array(found.encoding, np.float32)
                seen.append(_Seen(photo, found.box, found.pixels, encoding, told=labels.get(index)))
        return seen

    def _identify(self, seen: Sequence[_Seen]) -> tuple[list[Figure], Who | None]:
        """A figure for each face, and who the viewer is among them."""
        from album_caption.identity.grouping import group

        gallery = Gallery(self._known.examples + [(face.told, face.encoding, True) for face in seen if face.told])
        names = [face.told or self._sure_name(face, gallery) for face in seen]
        # Nobody is in a photo twice, so two faces that claim one name are lookalikes.
        claims = Counter(zip((face.photo for face in seen), names, strict=True))
        names = [
            name if face.told or claims[face.photo, name] == 1 else None for face, name in zip(seen, names, strict=True)
        ]

        fresh = count(-1, -1)
        who: list[Who] = [
            n or self._names.get(f.person or 0) or f.person or next(fresh) for f, n in zip(seen, names, strict=True)
        ]
        encodings, photos = [face.encoding for face in seen], [face.photo.fingerprint for face in seen]
        if self._portrait is not None:
            who, encodings = [*who, gallery.name(self._portrait) or next(fresh)], [*encodings, self._portrait]
            photos.append("")
        people = list(dict.fromkeys(who))
        numbers = {person: number for number, person in enumerate(people)}
        labels = np.array([numbers[person] for person in who])
        kept = {number for person, number in numbers.items() if isinstance(person, str)}
        who = [people[n] for n in group(np.array(encodings), np.unique(photos, return_inverse=True)[1], labels, kept)]
        viewer = self._viewer if self._portrait is None else who[-1]
        return list(map(Figure, (face.box for face in seen), names, who)), viewer

    def _sure_name(self, face: _Seen, gallery: Gallery) -> str | None:
        name = gallery.name(face.encoding) if face.pixels >= LEAST_PIXELS else None
        # The register has this face as someone else: a sibling who was split off, or who has no name yet.
        return name if face.person is None or name == self._names.get(face.person) else None

    def _affinity(self, viewer: Who, cast: Cast) -> dict[Who, float]:
        """Companions count by their share of the viewer's photos, in this album and in all that were scanned."""
        present: dict[str, Set[Who]] = dict(self._known.company.get(str(viewer), {}))
        for photo, figures in cast.figures.items():
            present[photo.fingerprint] = {figure.who for figure in figures if figure.who is not None}
        together = Counter(who for people in present.values() if viewer in people for who in people)
        if not any(figure.who == viewer for figures in cast.figures.values() for figure in figures):
            self._progress.note(f"the viewer {self._viewer} was not found in these photos")
        often = {who: photos for who, photos in together.items() if photos >= COMPANION_PHOTOS}
        return {who: COMPANION * (photos / together[viewer]) ** 0.5 for who, photos in often.items()} | {viewer: 1.0}


def _stored(photos: Sequence[Photo]) -> dict[Photo, list[StoredFace]]:
    with transaction() as db:
        register = Register(db)
        scanned = (photo for photo in photos if register.has_scanned(photo.fingerprint))
        return {photo: register.faces("photo = ?", photo.fingerprint, forgotten=True) for photo in scanned}
