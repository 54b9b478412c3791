"""Counting a photo once: copies, RAW+JPEG pairs, Live Photos and edited versions."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from album_caption.photo import Photo, Skipped
from album_caption.photos.export_names import fold, without_edit_suffix
from album_caption.photos.kinds import RAW, VIDEO, extension
from album_caption.photos.merge import merge

LIVE_PHOTO_SECONDS = 6
SAME_SHOT_SECONDS = 2

_PIXEL_PART = re.compile(r"\.raw-\d\d(\.mp)?\.(cover|original)$|\.mp$")
_EDIT = re.compile(r"~\d$")
_APPLE_EDIT = re.compile(r"(?<=img_)e(?=\d{4}$)")


def count_once(photos: Iterable[Photo]) -> tuple[list[Photo], list[Skipped]]:
    """One photo for each shot, holding the facts of all its files; and the files that it stands for."""
    kept = sorted(photos, key=_preference)
    skipped: list[Skipped] = []
    rules: list[tuple[Callable[[Photo], Iterable[Hashable]], Callable[[Photo, Photo], bool]]] = [
        (lambda photo: [_shot_name(photo)], _are_one_shot),
        (lambda photo: photo.metadata.content_ids, lambda first, other: _is_video(other) != _is_video(first)),
        (lambda photo: [photo.fingerprint], lambda first, other: True),
    ]
    for keys_of, are_twins in rules:
        left: list[Photo] = []
        places: dict[Hashable, list[int]] = defaultdict(list)
        for photo in kept:
            keys = list(keys_of(photo))
            twin = next((i for key in keys for i in places[key] if are_twins(left[i], photo)), None)
            if twin is None:
                for key in keys:
                    places[key].append(len(left))
                left.append(photo)
            else:
                metadata = replace(merge(left[twin].metadata, photo.metadata), seconds=left[twin].metadata.seconds)
                # Cameras write a rating of 0, which must not hide the one given to the other file.
                metadata = replace(metadata, rating=metadata.rating or photo.metadata.rating or metadata.rating)
                left[twin] = replace(left[twin], metadata=metadata, twins=(*left[twin].twins, photo.file, *photo.twins))
                skipped.append(Skipped.twin(photo.file, left[twin].file))
        kept = left
    return kept, skipped


def _preference(photo: Photo) -> tuple[bool, bool, bool, int, str]:
    """A still before a video, a developed file before a RAW one, and the owner's edit before its original."""
    return _is_video(photo), extension(photo.file) in RAW, not _is_edit(photo), len(photo.file), photo.file


def _stem(photo: Photo) -> str:
    return fold(photo.file).rpartition(".")[0]


def _shot_name(photo: Photo) -> str:
    return _APPLE_EDIT.sub("", _EDIT.sub("", without_edit_suffix(_PIXEL_PART.sub("", _stem(photo)))))


def _is_edit(photo: Photo) -> bool:
    return without_edit_suffix(_stem(photo)) != _stem(photo) or bool(
        _EDIT.search(_stem(photo)) or _APPLE_EDIT.search(_stem(photo))
    )


def _is_video(photo: Photo) -> bool:
    return extension(photo.file) in VIDEO


def _are_one_shot(first: Photo, other: Photo) -> bool:
    """Two cameras can both make an IMG_0001, so a shared name is not enough."""
    if first.metadata.camera and other.metadata.camera and first.metadata.camera != other.metadata.camera:
        return False
    one, two = first.metadata.stamp, other.metadata.stamp
    apart = abs((one.time - two.time).total_seconds()) if one and two else None
    if _is_video(other) and not _is_video(first):
        is_short = (other.metadata.seconds or 0) <= LIVE_PHOTO_SECONDS
        # The video's time may be UTC, and so be off by any time zone.
        return is_short and (apart is None or apart < 15 * 3600)
    if apart is not None and one and two and one.is_utc == two.is_utc:
        return apart <= SAME_SHOT_SECONDS
    return extension(other.file) in RAW or _is_edit(first)
