"""Small files and records for the tests."""

import os
import re
import subprocess
import sys
import zlib
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from album_caption.album import Candidate, KeyPhoto, Merit
from album_caption.classes.weights import load_weights
from album_caption.models.embeddings import Embedding
from album_caption.models.specs import ENCODER
from album_caption.photo import Metadata, Photo, Stamp
from album_caption.photos.clocks import set_clocks

FILES = Path(__file__).parent / "files"
WEIGHTS = load_weights(None, str(ENCODER))
ANY_TEXT = np.mean(list(WEIGHTS.vectors.values()), 0)
START = datetime(2019, 6, 15, 9)
LISBON, PORTO, PARIS, BERLIN = (38.71, -9.14), (41.15, -8.61), (48.858, 2.294), (52.52, 13.40)


def marked(width=96, height=64):
    """Blue, with a red top left quarter."""
    image = Image.new("RGB", (width, height), "blue")
    image.paste("red", (0, 0, width // 2, height // 2))
    return image


def red_corner(image):
    """Which quarter is red: "top left" when a `marked` image is upright."""
    quarters = np.asarray(image.resize((2, 2), Image.Resampling.BOX), dtype=int).reshape(4, 3)
    return ["top left", "top right", "bottom left", "bottom right"][(quarters[:, 0] - quarters[:, 2]).argmax()]


def exif(taken=None, offset=None, position=None, camera=None, orientation=None, shows=None):
    """`shows` is what the fake models see in the photo, such as "a beach"."""
    tags = Image.Exif()
    if shows:
        tags[Base.Software] = shows
    if taken:
        text = taken if isinstance(taken, str) else f"{taken:%Y:%m:%d %H:%M:%S}"
        tags[IFD.Exif] = {Base.DateTimeOriginal: text} | ({Base.OffsetTimeOriginal: offset} if offset else {})
    if position:
        tags[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "NS"[position[0] < 0],
            GPS.GPSLatitude: (abs(position[0]), 0, 0),
            GPS.GPSLongitudeRef: "EW"[position[1] < 0],
            GPS.GPSLongitude: (abs(position[1]), 0, 0),
        }
    if camera:
        tags[Base.Model] = camera
    if orientation:
        tags[Base.Orientation] = orientation
    return tags.tobytes()


def save(path, image=None, **tags):
    """Without an image, noise that differs from name to name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Without pytest's numbered folders, so that every run has the same photos.
    name = re.sub(rb".*/pytest-\d+/(popen-gw\d+/)?", b"", os.fsencode(path))
    noise = np.random.default_rng(zlib.crc32(name)).integers(0, 255, (24, 32, 3), dtype=np.uint8)
    (image or Image.fromarray(noise)).save(path, exif=exif(**tags))
    return path


def xmp(body="", attributes=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:digiKam="http://www.digikam.org/ns/1.0/" {attributes}>'
        f"{body}</rdf:Description></rdf:RDF></x:xmpmeta>"
    )


def photo(name, time=None, offset=None, *, source="exif", is_utc=False, **metadata):
    """`time` is a datetime, or hours after START."""
    time = START + timedelta(hours=time) if isinstance(time, int | float) else time
    stamp = Stamp(time, offset and offset * 3600, source, is_utc) if time else None
    return Photo(Path(name), name, name, Metadata(stamp, **metadata), taken=time)


def timeline(hours, **metadata):
    return set_clocks([photo(f"p{index}.jpg", hour, **metadata) for index, hour in enumerate(hours)], {})


def look(*texts, noise=0.0, sharpness=50.0, seed=0, light=0.5):
    """The look of a photo that shows these prompts or words of the default weights."""
    vector = WEIGHTS.centre + 0.3 * sum(WEIGHTS.vectors[f"a photo of {text}"] - ANY_TEXT for text in texts)
    vector = vector + noise * np.random.default_rng(seed).normal(size=len(vector)) / len(vector) ** 0.5
    outline = light * np.random.default_rng([seed, zlib.crc32(repr(texts).encode())]).uniform(0.9, 1.1, 64)
    return Embedding(vector / np.linalg.norm(vector), sharpness, outline)


def key(of, caption):
    won = Candidate(caption, -1.0, 0.0, 1.0, 0.0)
    return KeyPhoto(of, Merit(1, 1, 1, 0, 0, 1), stands_for=3, caption=caption, draft=caption, candidates=(won,))


def command(*arguments):
    return [sys.executable, "-m", "album_caption", *map(str, arguments)]


def run(*arguments, **environment):
    """The real program, in a process of its own."""
    variables = os.environ | {"COLUMNS": "200"} | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command(*arguments), capture_output=True, text=True, env=variables, check=False)


def imported_by(*arguments):
    """The top-level modules that the program imports for this command, and its result."""
    result = run(*arguments, PYTHONPROFILEIMPORTTIME=1)
    lines = (line for line in result.stderr.splitlines() if line.startswith("import time:"))
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}, result


def encoding(person, seed=0):
    """Two of one made-up person's faces are 0.35 apart, and two people's 0.9, about as with the real encoder."""
    own, noise = (np.random.default_rng(key).normal(size=128) / 128**0.5 for key in ([1, person], [2, person, seed]))
    return (0.6 * own + 0.25 * noise).astype(np.float32)


def regions(*faces):
    """A sidecar with a face region for each (name, x, y)."""
    items = "".join(
        f'<rdf:li><rdf:Description m:Name="{name}" m:Type="Face"><m:Area a:x="{x}" a:y="{y}" a:w="0.2" a:h="0.2"/>'
        "</rdf:Description></rdf:li>"
        for name, x, y in faces
    )
    spaces = (
        'xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:a="http://ns.adobe.com/xmp/sType/Area#"'
    )
    listed = f"<m:RegionList><rdf:Bag>{items}</rdf:Bag></m:RegionList>"
    return xmp(f'<m:Regions rdf:parseType="Resource">{listed}</m:Regions>', spaces)
