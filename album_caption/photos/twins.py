"""Counting a photo once: copies, RAW+JPEG pairs, Live Photos and edited versions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from album_caption.photo import Photo, Skipped
from album_caption.photos.export_names import COPY_NUMBER, fold, without_edit_suffix
from album_caption.photos.kinds import RAW, VIDEO, extension
from album_caption.photos.merge import merge
from album_caption.photos.sidecars import without_part_numbers

LIVE_PHOTO_SECONDS = 6
SAME_SHOT_SECONDS = 2
ANY_ZONE_SECONDS = 15 * 3600

_PIXEL_PART = re.compile(r"\.raw-\d\d(\.mp)?\.(cover|original)$|\.mp$")
_ANDROID_EDIT = re.compile(r"~\d$")
_APPLE_EDIT = re.compile(r"(?<=img_)e(?=\d{4}$)")


def count_once(photos: Iterable[Photo]) -> tuple[list[Photo], list[Skipped]]:
    """Return one photo for each shot, holding the facts of all its files; and the files that those stand for."""
    kept = sorted(photos, key=_preference)
    names = _shot_names(kept)
    kept, same_name = _fold_twins(kept, lambda photo: [names[photo.file]], _are_one_shot)
    kept, live_halves = _fold_twins(kept, lambda photo: photo.metadata.content_ids, _are_still_and_video)
    kept, copies = _fold_twins(kept, lambda photo: [photo.content_id], lambda first, other: True)
    return kept, same_name + live_halves + copies


def _fold_twins(
    photos: list[Photo], keys_of: Callable[[Photo], Iterable[Hashable]], are_twins: Callable[[Photo, Photo], bool]
) -> tuple[list[Photo], list[Skipped]]:
    """Fold each photo into the first one before it that shares a key and is its twin."""
    kept: list[Photo] = []
    skipped = []
    places: dict[Hashable, list[int]] = defaultdict(list)
    for photo in photos:
        keys = list(keys_of(photo))
        candidates = (place for key in keys for place in places[key])
        twin = next((place for place in candidates if are_twins(kept[place], photo)), None)
        if twin is None:
            for key in keys:
                places[key].append(len(kept))
            kept.append(photo)
        else:
            kept[twin] = _pooled(kept[twin], photo)
            skipped.append(Skipped.twin(photo.file, kept[twin].file))
    return kept, skipped


def _pooled(kept: Photo, twin: Photo) -> Photo:
    metadata = merge(kept.metadata, twin.metadata)
    # Cameras write a rating of 0, which must not hide the one given to the other file.
    rating = metadata.rating or twin.metadata.rating or metadata.rating
    metadata = replace(metadata, seconds=kept.metadata.seconds, rating=rating)
    return replace(kept, metadata=metadata, twins=(*kept.twins, twin.file, *twin.twins))


def _preference(photo: Photo) -> tuple[bool, bool, bool, int, str]:
    """A still before a video, a developed file before a RAW one, and the owner's edit before its original."""
    return _is_video(photo), extension(photo.file) in RAW, not _is_edit(photo), len(photo.file), photo.file


def _shot_names(photos: list[Photo]) -> dict[str, str]:
    """Return each file's name without what tells the files of one shot apart."""
    names = {photo.file: _shot_name(photo) for photo in photos}
    counts = Counter(names.values())
    for photo in photos:
        name = names[photo.file]
        # "a-edited(1)" is the edit of "a(1)" if there is such a file, and else a second edit of "a".
        if name.endswith(")") and counts[name] == 1 and _is_edit(photo):
            names[photo.file] = COPY_NUMBER.sub("", name)
    return names


def _shot_name(photo: Photo) -> str:
    folder, _, stem = without_part_numbers(fold(photo.file)).rpartition(".")[0].rpartition("/")
    return f"{folder}/{_original_stem(_PIXEL_PART.sub('', stem))}"


def _original_stem(stem: str) -> str:
    return _APPLE_EDIT.sub("", _ANDROID_EDIT.sub("", without_edit_suffix(stem)))


def _is_edit(photo: Photo) -> bool:
    stem = fold(photo.file.rpartition("/")[2]).rpartition(".")[0]
    return _original_stem(stem) != stem


def _is_video(photo: Photo) -> bool:
    return extension(photo.file) in VIDEO


def _are_still_and_video(first: Photo, other: Photo) -> bool:
    return _is_video(first) != _is_video(other)


def _are_one_shot(first: Photo, other: Photo) -> bool:
    """Two cameras can both make an IMG_0001, so a shared name is not enough."""
    if first.metadata.camera and other.metadata.camera and first.metadata.camera != other.metadata.camera:
        return False
    one, two = first.metadata.stamp, other.metadata.stamp
    apart = abs((one.time - two.time).total_seconds()) if one and two else 0
    if _is_video(other) and not _is_video(first):
        return (other.metadata.seconds or 0) <= LIVE_PHOTO_SECONDS and apart < ANY_ZONE_SECONDS
    if one and two and one.is_utc == two.is_utc:
        return apart <= SAME_SHOT_SECONDS
    return extension(other.file) in RAW or _is_edit(first)
