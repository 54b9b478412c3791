"""Reading written files as a stranger would: their names, their words in any escaping, and their pictures."""

import html
import re
import unicodedata
from base64 import b64decode
from io import BytesIO
from urllib.parse import unquote

from PIL import Image
from PIL.ExifTags import IFD

from tests.leaks.libraries import COLOUR_STEP

_JPEG = re.compile(r"/9j/[\w+/=]{100,}")


def leaks_in(name, data, secrets, hidden):
    """What a file of this name and these bytes gives away of the secrets and the hidden shots."""
    text, pictures = _parts(name, data)
    traces = [*(secret.trace for secret in secrets), *(shot.mark for shot in hidden)]
    leaks = []
    for trace in traces:
        if found := re.search(trace, text):
            leaks.append(text[max(0, found.start() - 60) : found.end() + 40])
    for picture in pictures:
        with Image.open(BytesIO(picture)) as image:
            if image.getexif().get_ifd(IFD.GPSInfo):
                leaks.append("a GPS position")
            colour = image.getpixel((0, 0))
        leaks += [f"the picture {shot.path.name}" for shot in hidden if _is_alike(colour, shot.colour)]
    return leaks


def _parts(name, data):
    if name.endswith(".jpg"):
        # All before the start of the scan is metadata.
        return _plain(f"{name} {data[: data.index(bytes([0xFF, 0xDA]))].decode(errors='ignore')}"), [data]
    text = data.decode()
    return _plain(f"{name} {_JPEG.sub('', text)}"), [b64decode(picture) for picture in _JPEG.findall(text)]


def _plain(text):
    text = re.sub(r"\\u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return unicodedata.normalize("NFC", unquote(html.unescape(text))).lower()


def _is_alike(one, other):
    return all(abs(first - second) < COLOUR_STEP / 3 for first, second in zip(one, other, strict=True))
