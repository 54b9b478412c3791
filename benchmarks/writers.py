"""What each writer costs, beside an uncached `describe`. `python benchmarks/writers.py DATA WORK` prints tables.

The small album is 50 camera photos. The large one is 100 links to each of them, in 100 times the events, with 100
key photos. Describing 5,000 distinct photos takes several minutes, so that baseline is a floor: 100 times what
decoding and embedding the 50 takes with the model loaded. Other figures are whole processes, unless their row says so.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import photo_sets
from speed import OURS, built, measure
from table import header, row

from album_caption import Album, Session, describe
from album_caption.export.writers import WRITERS
from album_caption.publishing import Writer
from album_caption.serialization import pack, unpack

PHOTOS, COPIES = 50, 100
HOME = "Lisbon"


def linked(album, folder, copies):
    """The album `copies` times over."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    events = []
    for copy in range(copies):
        photos = {}
        for photo in album.photos:
            (path := folder / f"{copy:03}-{photo.file}").hardlink_to(photo.path)
            photos[photo] = replace(photo, path=path, file=path.name)
        for event in album.events:
            keys = tuple(replace(key, photo=photos[key.photo]) for key in event.key_photos)
            events.append(replace(event, photos=tuple(map(photos.get, event.photos)), key_photos=keys))
    # About one key photo for each day's shooting.
    step = max(1, len(album.key_photos) * (copies > 1))
    kept = set([key.file for event in events for key in event.key_photos][::step])
    events = [replace(e, key_photos=tuple(key for key in e.key_photos if key.file in kept)) for e in events]
    return replace(album, folder=folder, events=tuple(events), cover=min(kept), worded=None)


def out_for(kind, folder):
    """A gallery of photos with positions cannot be written in place."""
    return folder.with_name(f"{folder.name}-site") if WRITERS[kind].is_gallery else None


def embedding_seconds(folder):
    session, album = Session(), describe(folder)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["ALBUM_CAPTION_CACHE"] = empty
        models = session.models(album.machine)
        list(models.embed_photos(album.photos[:1]))
        start = time.perf_counter()
        list(models.embed_photos(album.photos[1:]))
        return (time.perf_counter() - start) / (len(album.photos) - 1)


def main(data, work):
    source = built(photo_sets.camera_set, data, work / "camera", PHOTOS)
    shutil.rmtree(small := work / "small", ignore_errors=True)
    photo_sets.first(source, small, PHOTOS)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ALBUM_CAPTION_CACHE"] = os.environ["ALBUM_CAPTION_DATA"] = cache
        uncached = measure([*OURS, "describe", small], cache).seconds
        captions = measure([*OURS, "caption", small], cache).seconds
        cached = measure([*OURS, "describe", small], cache).seconds
        floor = built(embedding_seconds, small) * PHOTOS * COPIES
        print(f"\n{PHOTOS} photos: describe {uncached:.1f} s, cached {cached:.2f} s, `caption` {captions:.1f} s")
        print(f"{PHOTOS * COPIES:,} photos: describe at least {floor:.0f} s")

        album = describe(small)
        for name, copies in (("few", 1), ("many", COPIES)):
            (work / f"{name}.json").write_bytes(pack(linked(album, work / name, copies)))
        header("Format", "50, CLI", "Share", "50, Python", "5,000, Python", "Share", "Again", "`undo`", "Peak GB")
        for kind in WRITERS:
            # With a home to look up, the publishing formats load the gazetteer.
            command = [*OURS, "describe", small, "--write", kind, "--home", HOME]
            if out := out_for(kind, small):
                command += ["--out", out]
            cli = measure(command, cache).seconds
            measure([*OURS, "undo", out or small], cache)
            row(f"`{kind}`", f"{cli:.2f}", f"{cli / uncached:.1%}", *from_python(kind, work, cache, floor))
        for photo in [*(work / "few").iterdir(), *(work / "many").iterdir()]:
            shutil.copyfile(data / "formats/files/lightroom_squirrel.xmp", f"{photo}.xmp")
        row("`xmp`, into 16 KB Lightroom sidecars", "", "", *from_python("xmp", work, cache, floor))
        measure([*OURS, "describe", small, "--write", "xmp"], cache)
        print(f"\nThe first describe after --write xmp: {measure([*OURS, 'describe', small], cache).seconds:.2f} s")


def from_python(kind, work, cache, floor):
    write = [sys.executable, __file__, "--write", kind]
    few, many, again = (measure([*write, work / f"{name}.json"], cache) for name in ("few", "many", "many"))
    written = [out_for(kind, work / name) or work / name for name in ("many", "few")]
    undo = measure([*OURS, "undo", *written], cache)
    times = [f"{run.seconds:.2f}" for run in (few, many, again, undo)]
    return *times[:2], f"{many.seconds / floor:.1%}", *times[2:], f"{many.gigabytes:.2f}"


def write_packed(kind, path):
    album = unpack(Album, path.read_bytes())
    writer = Writer([kind], out_for(kind, album.folder), home=HOME)
    writer.write(album)
    writer.finish()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_packed(sys.argv[2], Path(sys.argv[3]))
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("data", type=Path)
        parser.add_argument("work", type=Path)
        given = parser.parse_args()
        main(given.data, given.work.resolve())
