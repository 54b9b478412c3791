"""Finished albums of real files, made without a model, and ways to look at what was written."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from album_caption import find_events
from album_caption.album import Vote
from album_caption.cli.app import run
from album_caption.facts import Basis, Occasion
from album_caption.places.locate import locate
from album_caption.publishing import Writer
from tests.making import START, key, save

HOSTILE = "<script>alert(1)</script> \"a\" 'b' --- {{ c }} {{< d >}} [e](f) *g* # `h` &amp; \\ שלום 日本"
GALLERY_LAYOUT = """{{ range .Resources.ByType "image" }}{{ if not .Params.hidden }}
{{ if eq $.Params.build.publishResources false }}{{ (.Fit "99x99").RelPermalink }}{{ else }}{{ .RelPermalink }}{{ end }}
{{ end }}{{ end }}"""


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


def shoot(folder, *names, **tags):
    for number, name in enumerate(names):
        save(folder / name, **{"taken": START.replace(minute=number)} | tags)
    return folder


def gallery_site(root):
    """A Hugo site with a theme that keeps back photos as hugo-theme-gallery does. Returns its content folder."""
    files = {
        "config.toml": 'theme = "gallery"',
        "themes/gallery/layouts/_default/single.html": '{{ partial "gallery.html" . }}',
        "themes/gallery/layouts/_default/list.html": "{{ .Title }}",
        "themes/gallery/layouts/partials/gallery.html": GALLERY_LAYOUT,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root / "content"


def described(folder, captions=None, kind="birthday", title="Birthday", **fields):
    """`captions` are by the files that are to be key photos. The text counts as typed by the caller."""
    captions = {"a.jpg": "A cake on a table."} if captions is None else captions
    album = locate(find_events(folder))
    vote = Vote(kind, 0.9, ((kind, 0.9),))
    occasion = None if kind == "unknown" else Occasion(kind.replace("_", " "), title, kind, Basis())
    events = []
    for event in album.events:
        keys = tuple(key(photo, captions[photo.file]) for photo in event.photos if photo.file in captions)
        keys = tuple(replace(each, subjects=tuple(re.findall("cake|dog", captions[each.file]))) for each in keys)
        events.append(replace(event, vote=vote, occasion=occasion, description="A day out.", key_photos=keys))
    usual = {
        "title": title,
        "description": "These photos are from a day out on 15 June 2019.",
        "tags": ("cake",),
        "cover": next(iter(captions), None),
    }
    return replace(album, events=tuple(events), vote=vote, occasion=occasion, **usual | fields)


def write(album, *formats, **options):
    """What became of each file, by its name."""
    return {outcome.path.name: outcome.action for outcome in Writer(formats, **options).write(album)}


def cli(*arguments):
    """The program's exit code. It runs in this process, and so with the fake models."""
    return run(list(map(str, arguments)))


def published(folder):
    """All names and text in lower case, without the pictures."""
    files = contents(folder)
    texts = [data.decode() for name, data in files.items() if data and not name.endswith(".jpg")]
    return re.sub(r"[\w+/=]{200,}", "", " ".join([*files, *texts])).lower()


def contents(folder):
    """Every file's bytes, and every folder."""
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def exiftool(path):
    printed = subprocess.check_output([program("exiftool"), "-json", "-G1", "-struct", "-XMP:all", "-Warning", path])
    return {name: value for name, value in json.loads(printed)[0].items() if name != "SourceFile"}
