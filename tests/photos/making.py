"""Files that only the tests of reading need."""

import json
import struct
import zlib
from datetime import UTC
from fractions import Fraction

import av
from PIL import Image

import album_caption
from tests.making import marked

NAMESPACES = (
    'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/" '
    'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:xmpDM="http://ns.adobe.com/xmp/1.0/DynamicMedia/" '
    'xmlns:core="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" '
)


def read(path):
    """The first photo at the path."""
    return next(item for item in album_caption.inspect(path) if isinstance(item, album_caption.Photo))


def write_jpeg(path, tags=None, iptc=(), packet=None, image=None, **options):
    """`tags` are EXIF's, by number, and `iptc` has pairs of a dataset's number and its text."""
    exif = Image.Exif()
    exif.update(tags or {})
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or marked()).save(path, "JPEG", exif=exif, xmp=packet and packet.encode(), **options)
    if iptc:
        block = b"".join(struct.pack(">BBBH", 0x1C, 2, n, len(text.encode())) + text.encode() for n, text in iptc)
        body = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(block)) + block + bytes(len(block) % 2)
        data = path.read_bytes()
        path.write_bytes(data[:2] + b"\xff\xed" + struct.pack(">H", len(body) + 2) + body + data[2:])
    return path


def write_video(path, seconds=3, packet=None, picture=None, codec=None, flags="use_metadata_tags", **metadata):
    """`packet` is XMP, and `codec` has attributes for an H.264 encoder."""
    picture = picture or marked()
    with av.open(path, "w", options={"movflags": flags} if flags else {}) as container:
        container.metadata.update(metadata)
        stream = container.add_stream(
            "libx264" if codec else "mpeg4", rate=Fraction(4), width=96, height=64, gop_size=2, **(codec or {})
        )
        for index in range(4 * seconds):
            container.mux(stream.encode(av.VideoFrame.from_image(picture if index < 8 else picture.rotate(180))))
        container.mux(stream.encode())
    if packet:
        body = b"uuid" + bytes.fromhex("BE7ACFCB97A942E89C71999491E3AFAC") + packet.encode()
        path.write_bytes(path.read_bytes() + struct.pack(">I", len(body) + 4) + body)
    return path


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_takeout(path, taken, uploaded=None, **fields):
    """The times are UTC."""
    for name, time in (("photoTakenTime", taken), ("creationTime", uploaded)):
        if time:
            fields[name] = {"timestamp": str(int(time.replace(tzinfo=UTC).timestamp()))}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(fields))
