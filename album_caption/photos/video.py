"""Videos, by their header and a few keyframes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any, BinaryIO

from PIL import Image

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata, Stamp
from album_caption.photos import parsing
from album_caption.photos.colour_tags import Coding
from album_caption.photos.dates import best_of, parse_date, parse_offset
from album_caption.photos.decoding import decode
from album_caption.photos.exif import camera_name
from album_caption.photos.keywords import split_keywords
from album_caption.photos.kinds import check_size, from_extra
from album_caption.photos.memory import DECODING
from album_caption.photos.merge import merge
from album_caption.photos.xmp import Xmp, read_embedded_xmp

SQUARE_ENOUGH = 0.02
"""Encoders round a picture's size, and make up for it with pixels that are this close to square."""
BYTES_PER_PIXEL = 24
"""A decoder holds several frames, of up to three bytes a pixel, before the RGB copies are made."""

_OPTIONS = {
    # Left to itself, FFmpeg would also follow a playlist to other files or to the network.
    "format_whitelist": "mov,mp4,matroska,webm,avi,mpeg,mpegts,mpegvideo,asf",
    "export_xmp": "1",
    "export_all": "1",
}
_ISO_6709 = re.compile(r"([+-]\d\d?(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)([+-]\d+(?:\.\d+)?)?", re.ASCII)
_APPLE = "com.apple.quicktime."
_ANDROID = "com.android."
# When the content was made, as Apple, Canon, Matroska and the common "©day" spell it. An export keeps these.
_CONTENT_DATES = (f"{_APPLE}creationdate", "idit", "date_recorded", "date")


def read_metadata(file: BinaryIO) -> Metadata:
    with _open(file) as container:
        tags = _tags(container)
        frame = _next_keyframe(container)
        width, height = _shown_size(frame, container)
        seconds = container.duration / 1e6 if container.duration else None
    xmp = read_embedded_xmp(tags.get("xmp", "").encode())
    place = _ISO_6709.match(tags.get(f"{_APPLE}location.iso6709") or tags.get("location", ""))
    content_id = tags.get(f"{_APPLE}content.identifier")
    keywords = tags.get(f"{_APPLE}keywords", "").split(",")
    own = Metadata(
        position=parsing.position(place[1], place[2]) if place else None,
        altitude=parsing.altitude(place[3]) if place else None,
        size=(height, width) if frame.rotation % 180 else (width, height),
        camera=camera_name(tags.get(f"{_APPLE}make", ""), tags.get(f"{_APPLE}model", ""))
        or camera_name(tags.get(f"{_ANDROID}manufacturer", ""), tags.get(f"{_ANDROID}model", "")),
        seconds=seconds,
        content_ids=(content_id,) if content_id else (),
        captions=parsing.captions(*map(tags.get, (f"{_APPLE}description", "description", "comment"))),
        keywords=split_keywords(keywords),
        tag_paths=parsing.flat_tags(keywords),
    )
    # XMP in a video is there because a photo manager wrote the owner's changes.
    return merge(xmp.metadata, replace(own, stamp=_stamp(tags, xmp)))


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    """Return the keyframes at or before `count` evenly spread moments, the middle one first."""
    shares = sorted(((number + 0.5) / count for number in range(count)), key=lambda share: abs(share - 0.5))
    with _open(file) as container, DECODING.reserve(BYTES_PER_PIXEL * _pixels(container)):
        frames = {}
        for share in shares:
            container.seek((container.start_time or 0) + int(share * (container.duration or 0)))
            frame = next(container.decode(video=0), None)
            if frame is not None and frame.pts not in frames:
                frames[frame.pts] = _upright(frame, container, side)
        if frames:
            return list(frames.values())
        container.seek(0)
        return [_upright(_next_keyframe(container), container, side)]


@contextmanager
def _open(file: BinaryIO) -> Iterator[Any]:
    av = from_extra("av", "video")
    try:
        with av.open(file, "r", options=dict(_OPTIONS)) as container:
            if not container.streams.video:
                raise UnreadableError("a video file with no picture")
            if codec := container.streams.video[0].codec_context:
                check_size(codec.width, codec.height)
            yield container
    except av.FFmpegError as error:
        raise UnreadableError("not a video in a known format, or damaged") from error


def _tags(container: Any) -> dict[str, str]:
    tags = {}
    for name, value in container.metadata.items():
        # PyAV keeps the bytes that are not UTF-8 as surrogates.
        tags[name.lower()] = parsing.decoded(value.encode(errors="surrogateescape"))
    return tags


def _pixels(container: Any) -> int:
    codec = container.streams.video[0].codec_context
    return int(codec.width * codec.height) if codec else 0


def _next_keyframe(container: Any) -> Any:
    frame = next(container.decode(video=0), None)
    if frame is None:
        raise UnreadableError("a video with no readable frame")
    return frame


def _shown_size(frame: Any, container: Any) -> tuple[int, int]:
    """DV, HDV and AVCHD camcorders store pixels that are not square."""
    aspect = float(container.streams.video[0].sample_aspect_ratio or 1)
    if abs(aspect - 1) < SQUARE_ENOUGH or not 1 / 4 <= aspect <= 4:
        return frame.width, frame.height
    return max(1, round(frame.width * aspect)), frame.height


def _upright(frame: Any, container: Any, side: int) -> Image.Image:
    width, height = _shown_size(frame, container)
    coding = Coding(int(frame.color_primaries), int(frame.color_trc))
    image = decode(frame.to_image(width=width, height=height), side, coding)
    return image.rotate(frame.rotation, expand=True)


def _stamp(tags: dict[str, str], xmp: Xmp) -> Stamp | None:
    """A content date has the local time and its offset. The header has UTC alone, and an editor resets it."""
    header = parse_date(tags.get("creation_time", ""), "video")
    offset = parse_offset(tags.get("com.samsung.android.utc_offset", ""))
    if header and header.is_utc and offset is not None:
        header = Stamp(header.time + timedelta(seconds=offset), offset, header.source)
    content_dates = [parse_date(tags.get(name, ""), "video") for name in _CONTENT_DATES]
    return best_of(*content_dates, header, xmp.created)
