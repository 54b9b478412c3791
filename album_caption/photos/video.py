"""Videos, by their header and a few keyframes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from PIL import Image

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata, Stamp
from album_caption.photos import parsing, stills
from album_caption.photos.exif import camera_name
from album_caption.photos.kinds import check_size, from_extra
from album_caption.photos.xmp import read_embedded_xmp

# Left to itself, FFmpeg would also follow a playlist to other files or to the network.
_CONTAINERS = "mov,mp4,matroska,webm,avi,mpeg,mpegts,mpegvideo,asf"
_ISO_6709 = re.compile(r"([+-]\d\d(?:\.\d+)?)([+-]\d\d\d?(?:\.\d+)?|[+-]\d\.\d+)", re.ASCII)
_APPLE = "com.apple.quicktime."


def read_metadata(file: BinaryIO) -> Metadata:
    with _open(file) as container:
        # PyAV keeps the bytes that are not UTF-8 as surrogates.
        tags = {name: parsing.decoded(tag.encode(errors="surrogateescape")) for name, tag in container.metadata.items()}
        place = _ISO_6709.match(tags.get(f"{_APPLE}location.ISO6709") or tags.get("location", ""))
        content_id = tags.get(f"{_APPLE}content.identifier")
        frame, xmp = _next_keyframe(container), read_embedded_xmp(tags.get("xmp", "").encode()).metadata
        return Metadata(
            stamp=_stamp(tags),
            position=parsing.position(float(place[1]), float(place[2])) if place else None,
            size=(frame.height, frame.width) if frame.rotation % 180 else (frame.width, frame.height),
            camera=camera_name(tags.get(f"{_APPLE}make", ""), tags.get(f"{_APPLE}model", "")),
            seconds=container.duration / 1e6 if container.duration else None,
            content_ids=(content_id,) if content_id else (),
            captions=parsing.captions(
                *map(tags.get, (f"{_APPLE}description", "description", "comment")), *xmp.captions
            ),
            tag_paths=parsing.flat_tags(tags.get(f"{_APPLE}keywords", "").split(",")) + xmp.tag_paths,
        )


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    """The keyframes at or before `count` evenly spread moments, the middle one first."""
    with _open(file) as container:
        frames = {}
        for share in sorted(((n + 0.5) / count for n in range(count)), key=lambda share: abs(share - 0.5)):
            container.seek((container.start_time or 0) + int(share * (container.duration or 0)))
            frame = next(container.decode(video=0), None)
            if frame is not None and frame.pts not in frames:
                frames[frame.pts] = _upright(frame, side)
        if not frames:
            container.seek(0)
        return list(frames.values()) or [_upright(_next_keyframe(container), side)]


@contextmanager
def _open(file: BinaryIO) -> Iterator[Any]:
    av = from_extra("av", "video")
    try:
        with av.open(file, "r", options={"format_whitelist": _CONTAINERS, "export_xmp": "1"}) as container:
            if not container.streams.video:
                raise UnreadableError("a video file with no picture")
            if codec := container.streams.video[0].codec_context:
                check_size(codec.width, codec.height)
            yield container
    except av.FFmpegError as error:
        raise UnreadableError("not a video in a known format, or damaged") from error


def _next_keyframe(container: Any) -> Any:
    frame = next(container.decode(video=0), None)
    if frame is None:
        raise UnreadableError("a video with no readable frame")
    return frame


def _upright(frame: Any, side: int) -> Image.Image:
    return stills.decode(frame.to_image(), side).rotate(frame.rotation, expand=True)


def _stamp(tags: dict[str, str]) -> Stamp | None:
    """Apple's creation date has the local time and its offset; the header has UTC alone."""
    dates = (parsing.parse_date(tags.get(name, ""), "video") for name in (f"{_APPLE}creationdate", "creation_time"))
    return next(filter(None, dates), None)
