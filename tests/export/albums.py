"""Finished albums of real files, made without a model, and ways to look at what was written."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from album_caption import find_events
from album_caption.album import Vote
from album_caption.places.naming import place_of
from album_caption.publishing import Writer
from tests.making import START, key, save

HOSTILE = "<script>alert(1)</script> \"a\" 'b' --- {{ c }} {{< d >}} [e](f) *g* # `h` &amp; \\ שלום 日本"


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


def shoot(folder, *names, **tags):
    for number, name in enumerate(names):
        save(folder / name, **{"taken": START.replace(minute=number)} | tags)
    return folder


def described(folder, captions=None, kind="birthday", title="Birthday", **fields):
    """`captions` are by the files that are to be key photos."""
    album, captions = find_events(folder), {"a.jpg": "A cake on a table."} if captions is None else captions
    place, vote = place_of(album.photos), Vote(kind, 0.9, ((kind, 0.9),))
    events = tuple(
        replace(
            event,
            vote=vote,
            description=f"A day {event.place or 'out'}.",
            key_photos=tuple(key(photo, captions[photo.file]) for photo in event.photos if photo.file in captions),
        )
        for event in album.events
    )
    usual = {
        "title": f"{title} {place}" if place else title,
        "description": f"These photos are from a day {place or 'out'} on 15 June 2019.",
        "tags": ("cake", *([place.name] if place else [])),
        "cover": next(iter(captions), None),
    }
    return replace(album, events=events, vote=vote, place=place, **usual | fields)


def write(album, *formats, **options):
    """What became of each file, by its name."""
    return {outcome.path.name: outcome.action for outcome in Writer(formats, **options).write(album)}


def contents(folder):
    """Every file's bytes, and every folder."""
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def exiftool(path):
    printed = subprocess.check_output([program("exiftool"), "-json", "-G1", "-struct", "-XMP:all", "-Warning", path])
    return {name: value for name, value in json.loads(printed)[0].items() if name != "SourceFile"}
