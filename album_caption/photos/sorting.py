"""Parting what was found or read from what was skipped."""

from collections.abc import Iterable
from typing import TypeVar

from album_caption.photo import Skipped

T = TypeVar("T")


def photos_and_skipped(items: Iterable[T | Skipped]) -> tuple[list[T], list[Skipped]]:
    photos: list[T] = []
    skipped: list[Skipped] = []
    for item in items:
        if isinstance(item, Skipped):
            skipped.append(item)
        else:
            photos.append(item)
    return photos, skipped
