"""Folders of photos in which the fake models see given subjects."""

from datetime import timedelta
from random import Random

from PIL import Image

from tests.fake_models import subjects
from tests.making import START, save, xmp


def shoot(folder, *shown, start=START, minutes=10, position=None, prefix=None):
    """One photo for each of `shown`, such as "gondola, canal". Without a `start` they are undated."""
    prefix = prefix or (f"{start:%j%H}" if start else "p")
    for number, tags in enumerate(shown):
        taken = start and start + timedelta(minutes=minutes * number)
        path = folder / f"{prefix}-{number:02}.jpg"
        # The same bytes on every run, wherever the folder is, so that the fake embeddings are the same too.
        noise = Random(f"{folder.name}/{path.name}").randbytes(32 * 24 * 3)
        save(path, Image.frombytes("RGB", (32, 24), noise), taken=taken, position=position, shows=subjects(tags))
    return folder


def add_sidecars(folder, body="", attributes=""):
    spaces = 'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" '
    for photo in folder.glob("*.jpg"):
        photo.with_suffix(".xmp").write_text(xmp(body, spaces + attributes), encoding="utf-8")
    return folder


def names(places):
    return [place.name for place in places]


def occasion(part):
    return part.occasion and part.occasion.tag


def prose(album):
    """Every title and description."""
    return " ".join(text for part in (album, *album.events) for text in (part.title, part.description))
