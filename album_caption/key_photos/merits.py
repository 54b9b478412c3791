"""What each photo is worth on its own, before any other is picked."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from album_caption.album import Album, Event, Merit
from album_caption.classes.vote import CENTRING, Ballots, share_for
from album_caption.classes.weights import Weights, word_prompt
from album_caption.identity.cast import Cast, Figure, Who
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks

CLEAR_FACE = 0.08
"""A face this wide, as a share of the photo, shows its person as well as any larger one."""
HALF_WORTH_RANK = 6
"""The rank at which a highlight is worth half of the first."""
APPEAL_RANGE = 0.032
"""In cosine: four standard deviations of appeal within one of the tuning albums."""
WELL_LIT = (0.25, 0.75)
"""The mean brightness outside which a photo loses marks, unless its whole event is as dark or as bright."""

_PAPER_PROMPT = re.compile("screenshot|document|chart")
_PAPER_NAME = re.compile(r"(?i)(^|/)(screen[ _]?shot|bildschirmfoto|capture d.e\W?cran)[^/]*$")


def own_merits(event: Event, embeddings: Embeddings, ballots: Ballots, weights: Weights) -> dict[Photo, Merit]:
    sharpness = np.array([embeddings[photo].sharpness for photo in event.photos])
    sharp = np.clip(sharpness / max(1.0, float(np.median(sharpness))), 0, 1)
    light = np.array([embeddings[photo].brightness for photo in event.photos])
    low, high = min(WELL_LIT[0], 0.8 * np.median(light)), max(WELL_LIT[1], 0.2 + 0.8 * np.median(light))
    exposed = np.minimum(1, np.minimum(light / max(low, 1e-3), (1 - light) / max(1 - high, 1e-3))) ** 2
    appeal = vectors_of(event.photos, embeddings) @ weights.appeal
    # A dull photo loses more than a fine one gains.
    appealing = 1 - np.clip(0.5 - (appeal - appeal.mean()) / APPEAL_RANGE, 0, 1) ** 1.5
    merits = {}
    for photo, is_sharp, is_exposed, appeals in zip(event.photos, sharp, exposed, appealing, strict=True):
        telling = 0.3 * (1 - ballots[photo][-1]) + 0.7 * share_for(event.vote.name, ballots[photo], weights)
        liked = 1.0 if photo.metadata.favourite else min(1.0, max(0.0, ((photo.metadata.rating or 0) - 2) / 3))
        parts = {"telling": telling, "sharp": is_sharp, "exposed": is_exposed, "appealing": appeals, "liked": liked}
        merits[photo] = Merit(**{name: round(float(part), 3) for name, part in parts.items()})
    return merits


def with_people(merit: Merit, figures: Sequence[Figure], cast: Cast, centre: Set[Who]) -> Merit:
    """Faces get full marks when together they fill a twentieth of the photo."""
    if not figures:
        return merit
    area = sum(figure.box.width * figure.box.height for figure in figures if figure.box)
    strangeness = math.prod(1 - cast.affinity.get(figure.who or "", 0) * clarity(figure) for figure in figures)
    together = (len(centre & {figure.who for figure in figures}) / len(centre)) ** 2 if centre else 0.0
    people = round(min(1.0, math.sqrt(20 * area)), 3)
    return replace(merit, people=people, viewer=round(1 - strangeness, 3), together=together)


def highlights_by_photo(album: Album) -> dict[str, dict[str, float]]:
    """By file: the landmarks and highlights that it shows, each with a worth that falls with its rank."""
    shown: dict[str, dict[str, float]] = defaultdict(dict)
    parts: list[Album | Event] = [*album.events, album]
    for part in parts:
        ranked = [(place.name, place.basis) for place in part.landmarks]
        ranked += [(highlight.tag, highlight.basis) for highlight in part.highlights]
        for rank, (name, basis) in enumerate(ranked):
            for file in basis.photos:
                shown[file][name] = max(shown[file].get(name, 0), 1 / (1 + rank / HALF_WORTH_RANK))
    return shown


def clarity(figure: Figure) -> float:
    return 0.6 + 0.4 * min(1.0, max(figure.box.width, figure.box.height) / CLEAR_FACE) if figure.box else 0.8


def paperwork(photos: Sequence[Photo], embeddings: Embeddings, ballots: Ballots, weights: Weights) -> set[Photo]:
    """Screenshots, receipts and documents. The vote for no class also goes to pets and empty rooms, which are not."""
    prompts = [*weights.no_class, *map(word_prompt, weights.things)]
    vectors = np.array([weights.vectors[prompt] for prompt in prompts])
    found = {photo for photo in photos if _PAPER_NAME.search(photo.file)}
    for part in chunks((photo for photo in photos if ballots[photo][-1] > 0.5), 1024):
        best = ((vectors_of(part, embeddings) - CENTRING * weights.centre) @ vectors.T).argmax(1)
        found.update(photo for photo, index in zip(part, best, strict=True) if _PAPER_PROMPT.search(prompts[index]))
    return found
