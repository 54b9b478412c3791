"""How good the text is. `python benchmarks/quality.py DATA` prints Markdown tables.

DATA holds captions/, albums/ and corpus/. Settings are chosen on the tuning half of each set, which is
its first, third, fifth... item; the other half is held out.
"""

import argparse
import csv
import json
import random
import shutil
import tempfile
from pathlib import Path

import measures
from PIL import Image, ImageDraw
from table import header, row

import album_caption

HALVES = {"tuning": slice(0, None, 2), "held out": slice(1, None, 2), "all": slice(None)}
MIXES, MIX_PHOTOS = 6, 20


def captions(data, speeds, with_peer):
    records = [json.loads(line) for line in (data / "captions/references.jsonl").read_text().splitlines()]
    paths = [data / "captions" / record["file"] for record in records]
    systems = {speed: lambda s=speed: [c.caption for c in album_caption.caption(paths, speed=s)] for speed in speeds}
    if with_peer:
        from peer import Peer

        systems["stock prompt"] = lambda: list(Peer().caption(paths))
    header("Captions", *(f"CIDEr, {half}" for half in HALVES), "Invented object: tuning, held out", "Words")
    for name, run in systems.items():
        texts = run()
        references = [record["captions"] for record in records]
        scores = [f"{measures.cider(references[half], texts[half]):.3f}" for half in HALVES.values()]
        invented = [measures.invents_object(*pair) for pair in zip(texts, records, strict=True)]
        length = sum(len(measures.words(text)) for text in texts) / len(texts)
        row(name, *scores, f"{sum(invented[::2])} + {sum(invented[1::2])} of {len(texts)}", f"{length:.1f}")


def album_labels(data):
    with (data / "albums/labels.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def classes(data, speeds):
    """The class alone, which is quick to get even in full precision."""
    labels = album_labels(data)
    header("Album classes", "Right", "Wrong")
    for speed in speeds:
        quick = {"speed": speed, "key_photos": 1, "boost": 0, "faces": False}
        names = [album_caption.describe(data / "albums" / label["album"], **quick).vote.name for label in labels]
        pairs = zip(labels, names, strict=True)
        wrong = [f"{label['album']}: {name}" for label, name in pairs if name not in label["event"].split("|")]
        row(speed, f"{len(labels) - len(wrong)} of {len(labels)}", ", ".join(wrong))


def albums(data, speeds):
    labels = album_labels(data)
    header("Albums", "Half", "Right class", "Class words: caption / draft", "Ratio", "Wrong")
    for speed in speeds:
        described = [album_caption.describe(data / "albums" / label["album"], speed=speed) for label in labels]
        pairs = [(album, label["event"].split("|")) for album, label in zip(described, labels, strict=True)]
        for name, half in HALVES.items():
            wrong = [f"{a.folder.name}: {a.vote.name}" for a, truth in pairs[half] if a.vote.name not in truth]
            keys = [(key, truth) for album, truth in pairs[half] for key in album.key_photos]
            ours = sum(measures.class_words(key.caption, truth) for key, truth in keys) / len(keys)
            drafts = sum(measures.class_words(key.draft, truth) for key, truth in keys) / len(keys)
            right = f"{len(pairs[half]) - len(wrong)} of {len(pairs[half])}"
            counts = f"{ours:.2f} / {drafts:.2f}"
            row(speed, name, right, counts, f"{ours / drafts:.2f}", ", ".join(wrong))


def no_class(data):
    rng = random.Random(2027)
    pools = {"corpus": sorted(data.glob("corpus/*/*.jpg")), "albums": sorted(data.glob("albums/*/*.jpg"))}
    header("Folders with no class", "Called unknown")
    for name in [*pools, "screenshots"]:
        unknown = 0
        for _ in range(MIXES):
            with tempfile.TemporaryDirectory() as folder:
                for number in range(MIX_PHOTOS):
                    if name in pools:
                        shutil.copyfile(rng.choice(pools[name]), f"{folder}/{number}.jpg")
                    else:
                        screenshot(rng).save(f"{folder}/{number}.png")
                album = album_caption.describe(folder, key_photos=1, boost=0, faces=False)
                unknown += album.vote.name == "unknown"
        row(f"random photos from {name}/" if name in pools else "drawn screenshots", f"{unknown} of {MIXES}")


def screenshot(rng):
    """A chat, a list or a page of text, as a phone or a desktop shows it."""
    text = "meeting tomorrow invoice total settings battery order delivered thanks update password ticket".split()
    is_dark, size = rng.random() < 0.4, rng.choice([(540, 1170), (1280, 800)])
    image = Image.new("RGB", size, "#15171a" if is_dark else "white")
    draw, accent = ImageDraw.Draw(image), tuple(rng.randrange(40, 220) for _ in range(3))
    draw.rectangle((0, 0, size[0], 80), accent)
    draw.text((20, 26), rng.choice(text).title(), "white", font_size=28)
    for top in range(110, size[1] - 60, rng.choice([44, 70])):
        line, left = " ".join(rng.choices(text, k=rng.randint(2, 4))), rng.choice([20, 20, size[0] // 4])
        if rng.random() < 0.4:
            draw.rounded_rectangle((left - 8, top - 6, left + 11 * len(line), top + 30), 12, accent)
        draw.text((left, top), line, "white" if is_dark else "black", font_size=20)
    return image


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=["captions", "albums", "classes", "no-class"])
    parser.add_argument("--speeds", nargs="+", default=["default"], choices=["default", "fast", "precise"])
    parser.add_argument("--no-peer", action="store_true", help="leave out the stock prompt, which is slow")
    given = parser.parse_args()
    if not given.only or "captions" in given.only:
        captions(given.data, given.speeds, not given.no_peer)
    if not given.only or "albums" in given.only:
        albums(given.data, given.speeds)
    if given.only and "classes" in given.only:
        classes(given.data, given.speeds)
    if not given.only or "no-class" in given.only:
        no_class(given.data)
