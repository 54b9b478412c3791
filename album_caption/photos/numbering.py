"""The order that cameras and scanners give their files by numbering them."""

import re

from album_caption.photo import Photo

NUMBERS_APART = 10
"""Files whose numbers differ by no more than this are neighbours; those between them were deleted."""

_DIGITS = re.compile(r"([0-9]+)")


def name_order(file: str) -> list[str]:
    """Return a key that sorts IMG_9 before IMG_10, and IMG_10 before IMG_10-2."""
    stem = file.lower().rpartition(".")[0] or file.lower()
    parts = _DIGITS.split(stem)
    parts[1::2] = [number.zfill(20) for number in parts[1::2]]
    return [*parts, "", file]


def folder_of(photo: Photo) -> str:
    return photo.file.rpartition("/")[0]


def series_of(photo: Photo) -> tuple[str, str]:
    """Return what the files of one numbered series share: the folder, and the name without its numbers."""
    return folder_of(photo), _DIGITS.sub("0", _stem(photo))


def number_of(photo: Photo) -> int:
    return int("".join(_DIGITS.findall(_stem(photo)))[-18:] or 0)


def _stem(photo: Photo) -> str:
    return photo.file.rpartition("/")[2].rpartition(".")[0].lower()
