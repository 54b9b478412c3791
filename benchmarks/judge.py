"""The source thesis's experiment, for a blind judge.

`python benchmarks/judge.py pack DATA OUT` writes, for each album, a contact sheet and three descriptions in
shuffled order into OUT/sheets, and the key apart from them. The judge sees OUT/sheets alone, and answers with
the JSON that its INSTRUCTIONS.md asks for. `python benchmarks/judge.py score OUT ANSWERS...` counts.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from table import header, row

import album_caption

SYSTEMS = ("plain captions", "--boost 0", "ours")
COLUMNS, CELL = 7, (224, 180)
INSTRUCTIONS = """\
Each NAME.png is a contact sheet of one whole photo album, in order, with each photo's time where it is known.
NAME.txt has three descriptions of that album, A, B and C. Look at the sheet, then:

1. Rank the descriptions as the album's owner would, who wants to keep one: it should be true, say what the
   occasion was, cover what matters and read well. Give a strict order, even if it is close.
2. For each description, list every statement that the photos show to be false.

Answer in one JSON file:
{"NAME": {"ranking": ["B", "A", "C"], "false": {"A": ["..."], "B": [], "C": []}, "why": "one sentence"}}
"""


def sheet(photos, *, labelled=True):
    image = Image.new("RGB", (COLUMNS * CELL[0], -(-len(photos) // COLUMNS) * CELL[1]), "white")
    for index, photo in enumerate(photos):
        left, top = index % COLUMNS * CELL[0], index // COLUMNS * CELL[1]
        image.paste(ImageOps.contain(Image.open(photo.path), (CELL[0] - 4, CELL[1] - 16)), (left, top + 14))
        if labelled:
            ImageDraw.Draw(image).text((left, top), f"{index + 1}  {photo.taken or ''}"[:21], "black")
    return image


def pack(data, out):
    (out / "sheets").mkdir(parents=True)
    (out / "sheets/INSTRUCTIONS.md").write_text(INSTRUCTIONS)
    key = {}
    for folder in sorted(path for path in (data / "albums").iterdir() if path.is_dir()):
        ours = album_caption.describe(folder)
        count, photos = len(ours.key_photos), ours.photos
        spaced = [photos[int((n + 0.5) * len(photos) / count)].path for n in range(count)]
        plain = " ".join(result.caption for result in album_caption.caption(spaced))
        texts = dict(
            zip(SYSTEMS, (plain, album_caption.describe(folder, boost=0).description, ours.description), strict=True)
        )
        order = dict(zip("ABC", random.Random(folder.name).sample(SYSTEMS, 3), strict=True))
        sheet(photos).save(out / f"sheets/{folder.name}.png")
        (out / f"sheets/{folder.name}.txt").write_text("".join(f"{k}: {texts[name]}\n\n" for k, name in order.items()))
        key[folder.name] = {"order": order, "same": texts["ours"] == texts["--boost 0"]}
    (out / "key.json").write_text(json.dumps(key))


def score(out, *answer_files):
    """Where ours and --boost 0 are the same text, a first place is a tie and goes to neither."""
    key = json.loads((out / "key.json").read_text())
    answers = [pair for file in answer_files for pair in json.loads(file.read_text()).items()]
    header(
        "Half", "Verdicts", *(f"First: {name}" for name in (*SYSTEMS, "tie")), *(f"False: {name}" for name in SYSTEMS)
    )
    for half, names in {"tuning": list(key)[::2], "held out": list(key)[1::2], "all": list(key)}.items():
        first, false = Counter(), Counter()
        for name, answer in answers:
            if name in names:
                winner = key[name]["order"][answer["ranking"][0]]
                first["tie" if key[name]["same"] and winner != SYSTEMS[0] else winner] += 1
                false.update({system: len(answer["false"][letter]) for letter, system in key[name]["order"].items()})
        row(half, first.total(), *(first[name] for name in (*SYSTEMS, "tie")), *(false[name] for name in SYSTEMS))


if __name__ == "__main__":
    if sys.argv[1:2] not in (["pack"], ["score"]):
        sys.exit(__doc__)
    {"pack": pack, "score": score}[sys.argv[1]](*map(Path, sys.argv[2:]))
