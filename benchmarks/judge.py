"""A blind test of titles, descriptions and captions, for judges who have seen neither the code nor other verdicts.

    python benchmarks/judge.py sheets ALBUMS OUT          a contact sheet of each folder in ALBUMS, for a labeller
    python benchmarks/judge.py pack OUT SYSTEM.jsonl ...  each system's `describe --format json`, shuffled, for judges
    python benchmarks/judge.py score OUT LABELS VERDICTS ...

The labeller sees only OUT/sheets, and a judge also OUT/texts and OUT/captions. Each has its INSTRUCTIONS.md.
"""

import json
import random
import re
import sys
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps
from table import header, row

import album_caption
from album_caption.language.english.lexicon import content_lemmas

COLUMNS, CELL = 6, (260, 210)
CAPTIONS_PER_ALBUM = 2
CAPTION_COLUMNS, CAPTIONS_PER_SHEET, CAPTION_CELL = 4, 12, (390, 380)
BLANK_NAME = re.compile(r"album-\d+")
LABELLING = """\
Each NAME.png shows all the photos of one album, in order. Say what its owner would want told. Answer in one JSON file:

{"NAME": {"occasion": "what the album is about, in a few words, or null for a mix of unrelated photos",
          "place": "the town or area, if a well-known sight shows it, or null",
          "highlights": ["three to five things that mattered, each in one to four words"]}}
"""
JUDGING = """\
texts/albums.txt has each album's folder name and several texts for it, in shuffled order. sheets/NAME.png shows all its
photos. Take dates as given, and judge as the album's owner would, on finding this text above their photos.
A place may come from GPS or from the folder's name, so it is false only if the photos contradict it.

title, description: keep, edit (a word or two) or rewrite. A description is `keep` if the owner would send it to family
    unchanged: true, natural, and about what mattered. True but empty, trivial or plainly machine-made is not `keep`.
false: each statement that the photos contradict.
broken: each ungrammatical or senseless phrase.
missed: highlights that the owner would miss.
names_occasion: whether the title or description rightly says what the album is about; null if it is about nothing.
wrong_place: whether it names a place that the photos contradict.
best: the text that the owner would rather have.

Answer in one JSON file:

{"NAME": {"best": "A", "A": {"title": "keep", "description": "edit", "false": [], "broken": [], "missed": [],
                             "names_occasion": true, "wrong_place": false}, "B": {}},
 "wrong_captions": [3, 17]}

`wrong_captions` has the numbers of the captions in captions/*.png that say something false of their photo.
"""


def sheet(photos, *, labelled=True):
    image = Image.new("RGB", (COLUMNS * CELL[0], -(-len(photos) // COLUMNS) * CELL[1]), "white")
    for index, photo in enumerate(photos):
        left, top = index % COLUMNS * CELL[0], index // COLUMNS * CELL[1]
        image.paste(picture(photo.path, (CELL[0] - 4, CELL[1] - 16)), (left, top + 14))
        if labelled:
            ImageDraw.Draw(image).text((left, top), f"{index + 1}  {photo.taken or ''}"[:21], "black")
    return image


def picture(path, size):
    return ImageOps.contain(ImageOps.exif_transpose(Image.open(path)), size)


def sheets(albums, out):
    (out / "sheets").mkdir(parents=True)
    (out / "sheets/INSTRUCTIONS.md").write_text(LABELLING)
    folders = {f"n{number:02}": folder for number, folder in enumerate(sorted(albums.iterdir()), 1)}
    for name, folder in folders.items():
        photos = [photo for event in album_caption.find_events(folder).events for photo in event.photos]
        sheet(photos).save(out / f"sheets/{name}.png")
    (out / "folders.json").write_text(json.dumps({name: folder.name for name, folder in folders.items()}))


def pack(out, *systems):
    records = {}
    for path in systems:
        for record in map(json.loads, path.read_text().splitlines()):
            records[path.stem, Path(record["folder"]).name] = record
    key, lines, captions = {"albums": {}}, [], []
    for name, folder in json.loads((out / "folders.json").read_text()).items():
        chance = random.Random(name)
        order = dict(zip("ABCDEF", chance.sample([path.stem for path in systems], len(systems)), strict=False))
        lines.append(f"\n{name} (folder name: {folder})")
        texts = {}
        for letter, system in order.items():
            record = records[system, folder]
            lines += [f"  {letter} title: {record['title']}", f"  {letter} description: {record['description']}"]
            texts[system] = [record["title"], record["description"]]
            keys = [photo for event in record["events"] for photo in event["key_photos"]]
            for photo in chance.sample(keys, min(CAPTIONS_PER_ALBUM, len(keys))):
                captions.append((system, Path(record["folder"], photo["file"]), photo["caption"]))
        key["albums"][name] = {"order": order, "texts": texts, "is_blank": bool(BLANK_NAME.fullmatch(folder))}
    random.Random(0).shuffle(captions)
    key["captions"] = [system for system, _, _ in captions]
    (out / "texts").mkdir()
    (out / "texts/INSTRUCTIONS.md").write_text(JUDGING)
    (out / "texts/albums.txt").write_text("\n".join(lines))
    write_caption_sheets(captions, out / "captions")
    (out / "key.json").write_text(json.dumps(key))


def write_caption_sheets(captions, folder):
    folder.mkdir()
    width, height = CAPTION_CELL
    for start in range(0, len(captions), CAPTIONS_PER_SHEET):
        image = Image.new("RGB", (CAPTION_COLUMNS * width, CAPTIONS_PER_SHEET // CAPTION_COLUMNS * height), "white")
        for index, (_, path, caption) in enumerate(captions[start : start + CAPTIONS_PER_SHEET]):
            left, top = index % CAPTION_COLUMNS * width, index // CAPTION_COLUMNS * height
            image.paste(picture(path, (width - 8, height - 75)), (left, top + 65))
            words = textwrap.fill(f"{start + index}. {caption}", 46)
            ImageDraw.Draw(image).text((left, top + 4), words, "black", ImageFont.load_default(16))
        image.save(folder / f"{start:03}.png")


def is_told(highlight, text):
    words = content_lemmas(highlight)
    return 2 * len(set(words) & set(content_lemmas(text))) >= len(words)


def score(out, labels_file, *verdict_files):
    key, labels = json.loads((out / "key.json").read_text()), json.loads(labels_file.read_text())
    counts = defaultdict(Counter)
    for verdicts in (json.loads(path.read_text()) for path in verdict_files):
        for number, system in enumerate(key["captions"]):
            counts[system].update(captions=1, wrong_captions=number in verdicts["wrong_captions"])
        for name, album in key["albums"].items():
            for letter, system in album["order"].items():
                verdict, (title, description) = verdicts[name][letter], album["texts"][system]
                has_occasion = album["is_blank"] and verdict["names_occasion"] is not None
                counts[system].update(
                    verdicts=1,
                    descriptions=verdict["description"] == "keep",
                    near=verdict["description"] != "rewrite",
                    titles=verdict["title"] == "keep",
                    false=len(verdict["false"]),
                    broken=len(verdict["broken"]),
                    best=verdicts[name]["best"] == letter,
                    wrong_place=verdict["wrong_place"],
                    occasions=has_occasion,
                    named=has_occasion and verdict["names_occasion"],
                    highlights=len(labels[name]["highlights"]),
                    told=sum(is_told(each, f"{title} {description}") for each in labels[name]["highlights"]),
                    words=len(description.split()),
                )
    header("Measure", *counts)
    for measure, part, whole, form in (
        ("Descriptions kept unchanged", "descriptions", "verdicts", ".0%"),
        ("Descriptions kept, or with a word or two changed", "near", "verdicts", ".0%"),
        ("Titles kept", "titles", "verdicts", ".0%"),
        ("False statements in an album's text", "false", "verdicts", ".2f"),
        ("Broken phrases in an album's text", "broken", "verdicts", ".2f"),
        ("Wrong key-photo captions", "wrong_captions", "captions", ".0%"),
        ("Preferred", "best", "verdicts", ".0%"),
        ("Occasion named, under a blank name", "named", "occasions", ".0%"),
        ("Wrong places", "wrong_place", "verdicts", ".0%"),
        ("Labelled highlights told", "told", "highlights", ".0%"),
        ("Words in a description", "words", "verdicts", ".0f"),
    ):
        row(measure, *(format(count[part] / count[whole], form) for count in counts.values()))


if __name__ == "__main__":
    commands = {"sheets": sheets, "pack": pack, "score": score}
    if not sys.argv[1:] or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*map(Path, sys.argv[2:]))
