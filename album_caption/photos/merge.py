"""Combining facts from several sources, in order of trust."""

from dataclasses import replace

from album_caption.photo import Metadata, Precision, Stamp
from album_caption.photos.dates import best_of, covers
from album_caption.photos.exif import Exif
from album_caption.photos.keywords import unique_keywords
from album_caption.photos.regions import once_each
from album_caption.photos.xmp import Xmp

NOTHING = Metadata()


def merge(best: Metadata, rest: Metadata) -> Metadata:
    """Return `best`, with what it lacks taken from `rest`. A rating in `best` takes back a rejection in `rest`."""
    stamp = _merge_stamps(best.stamp, rest.stamp)
    return Metadata(
        stamp=stamp,
        position=best.position or rest.position,
        size=best.size or rest.size,
        camera=best.camera or rest.camera,
        rating=rest.rating if best.rating is None else best.rating,
        favourite=best.favourite or rest.favourite,
        rejected=best.rejected or (rest.rejected and not best.rating),
        keywords=unique_keywords(best.keywords + rest.keywords),
        seconds=best.seconds or rest.seconds,
        content_ids=best.content_ids or rest.content_ids,
        people=once_each([*best.people, *rest.people]),
        orientation=best.orientation or rest.orientation,
        captions=tuple(dict.fromkeys(best.captions + rest.captions)),
        tag_paths=tuple(dict.fromkeys(best.tag_paths + rest.tag_paths)),
        altitude=rest.altitude if best.altitude is None else best.altitude,
        typed_place=best.typed_place or rest.typed_place,
        has_unreadable_sidecar=best.has_unreadable_sidecar or rest.has_unreadable_sidecar,
        gps_time=best.gps_time or rest.gps_time,
    )


def merge_peers(best: Metadata, rest: Metadata) -> Metadata:
    """Merge what two programs say. Neither knew of the other's rejection, so neither can have taken it back."""
    return replace(merge(best, rest), rejected=best.rejected or rest.rejected)


def embedded_metadata(exif: Exif, xmp: Xmp, size: tuple[int, int], older: Metadata = NOTHING) -> Metadata:
    """Merge the blocks inside one file. `older` is from IPTC and the format's own text fields."""
    own = exif.metadata()
    merged = own
    for other in (xmp.metadata, older):
        if other != NOTHING:
            merged = merge(merged, other)
    return replace(
        merged,
        stamp=best_of(own.stamp, xmp.metadata.stamp, older.stamp, exif.digitized, xmp.created),
        size=size,
        rating=own.rating if xmp.metadata.rating is None else xmp.metadata.rating,
        rejected=xmp.metadata.rejected,
    )


def _merge_stamps(best: Stamp | None, rest: Stamp | None) -> Stamp | None:
    """Editors copy a date into XMP and often drop its offset, its fraction or its whole time of day."""
    if not best or not rest:
        return best or rest
    if best.precision is not rest.precision and covers(best, rest):
        return rest
    is_same = abs((best.time - rest.time).total_seconds()) < 1 and rest.precision is Precision.TIME
    adds_offset = best.offset is not None and best.offset != rest.offset
    if is_same and not adds_offset and rest.offset is not None:
        return rest
    return best
