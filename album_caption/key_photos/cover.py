"""The key photo that stands for the whole album."""

from dataclasses import replace

from album_caption.album import Album, KeyPhoto
from album_caption.key_photos.picker import score

BREADTH, MAIN_CLASS, LANDSCAPE, STILL = 1.0, 0.5, 0.3, 1.0
"""What it adds to stand for most photos, to be from the album's kind of event, to fit a banner, and to be no video."""


def choose_cover(album: Album) -> str | None:
    most = max((key.stands_for for key in album.key_photos), default=1)

    def worth(key: KeyPhoto, class_name: str) -> float:
        width, height = key.photo.metadata.size or (0, 0)
        # The parts that depend on the order of picking say nothing about the photo.
        own = score(replace(key.merit, typical=0, novel=0, moment=0, cast=0))
        shape = LANDSCAPE * (width > height) + STILL * (not key.photo.metadata.seconds)
        return own + BREADTH * key.stands_for / most + MAIN_CLASS * (class_name == album.vote.name) + shape

    worths = {key.file: worth(key, event.vote.name) for event in album.events for key in event.key_photos}
    return max(worths, key=worths.__getitem__, default=None)
