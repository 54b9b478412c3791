"""Combining facts from several sources, in order of trust."""

from dataclasses import replace

from album_caption.photo import Metadata, Precision
from album_caption.photos.exif import Exif
from album_caption.photos.regions import once_each
from album_caption.photos.xmp import Xmp


def merge(best: Metadata, rest: Metadata) -> Metadata:
    """`best`, with what it lacks taken from `rest`."""
    stamp = best.stamp or rest.stamp
    if best.stamp and rest.stamp:
        # Editors copy a date into XMP and often drop its offset, its fraction or its whole time of day.
        is_day = best.stamp.precision is Precision.DAY and best.stamp.time.date() == rest.stamp.time.date()
        is_same = abs((best.stamp.time - rest.stamp.time).total_seconds()) < 1
        lost_offset = best.stamp.offset is None and rest.stamp.offset is not None and not rest.stamp.is_utc
        if is_day or (is_same and lost_offset):
            stamp = rest.stamp
    return Metadata(
        stamp=stamp,
        position=best.position or rest.position,
        size=best.size or rest.size,
        camera=best.camera or rest.camera,
        rating=rest.rating if best.rating is None else best.rating,
        favourite=best.favourite or rest.favourite,
        rejected=best.rejected or (rest.rejected and not best.rating),
        keywords=tuple(dict.fromkeys(best.keywords + rest.keywords)),
        seconds=best.seconds or rest.seconds,
        content_ids=best.content_ids or rest.content_ids,
        people=once_each([*best.people, *rest.people]),
        orientation=best.orientation or rest.orientation,
        captions=tuple(dict.fromkeys(best.captions + rest.captions)),
        tag_paths=tuple(dict.fromkeys(best.tag_paths + rest.tag_paths)),
        altitude=rest.altitude if best.altitude is None else best.altitude,
        typed_place=best.typed_place or rest.typed_place,
        has_unreadable_sidecar=best.has_unreadable_sidecar or rest.has_unreadable_sidecar,
    )


def embedded_metadata(exif: Exif, xmp: Xmp, size: tuple[int, int]) -> Metadata:
    own = exif.metadata()
    stamp = own.stamp or xmp.metadata.stamp or exif.digitized or xmp.created
    rating = own.rating if xmp.metadata.rating is None else xmp.metadata.rating
    return replace(merge(own, xmp.metadata), stamp=stamp, size=size, rating=rating, rejected=xmp.metadata.rejected)
