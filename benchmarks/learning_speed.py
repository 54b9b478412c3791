"""The speed of tags and recommendations. `python benchmarks/learning_speed.py DATA WORK` prints a Markdown table.

Every figure is a whole process. The baseline only embeds the same photos and texts, in a plain transformers loop:
the least that any other method on this encoder has to do.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from speed import OURS, measure
from table import header, row
from taste import build_library

BASELINE = """
import json, sys, torch
from PIL import Image
from tokenizers import Tokenizer
from transformers import AutoModel, SiglipImageProcessorPil
from album_caption.models.specs import ENCODER
from album_caption.models.download import fetch
from album_caption.progress import Progress
folder, pairs = fetch(ENCODER, Progress()), json.load(open(sys.argv[1]))
model, pixels = AutoModel.from_pretrained(folder), SiglipImageProcessorPil()
tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
tokenizer.enable_truncation(64)
tokenizer.enable_padding(length=64)
with torch.inference_mode():
    for start in range(0, len(pairs), 16):
        files, texts = zip(*pairs[start : start + 16])
        tokens = torch.tensor([text.ids for text in tokenizer.encode_batch(list(texts))])
        model(input_ids=tokens, **pixels([Image.open(file).convert("RGB") for file in files], return_tensors="pt"))
"""
SUGGEST = "import sys; from album_caption.api.tags import suggest_tags; list(suggest_tags(*sys.argv[1:]))"
RECOMMEND = "import sys; from album_caption.api.recommend import recommend; recommend(*sys.argv[1:])"


def tags(data, work, count):
    lines = (data / "hashtags/train.jsonl").read_text().splitlines()
    posts = [post | {"file": str(data / "hashtags" / post["file"])} for post in map(json.loads, lines)][:count]
    source, tagger = work / "posts.jsonl", work / "tagger.safetensors"
    source.write_text("\n".join(map(json.dumps, posts)))
    return [(post["file"], post["text"]) for post in posts], {
        "`tags learn`, empty cache": [*OURS, "tags", "learn", source, "-o", tagger],
        "`tags learn` again": [*OURS, "tags", "learn", source, "-o", tagger],
        "`tags suggest`, cached": [*OURS, "tags", "suggest", source, "--tagger", tagger],
        "`suggest_tags()`, cached": [sys.executable, "-c", SUGGEST, source, tagger],
    }


def taste(data, work, count):
    (library, likes), learned = build_library(data, work, count), work / "taste.safetensors"
    albums = sorted(library.iterdir())
    recommend = [*OURS, "recommend", "--in", library, "--liked", albums[0].name]
    return [(str(album / "poster.jpg"), album.name) for album in albums], {
        "`recommend`, empty cache": recommend,
        "`taste learn`, cached": [*OURS, "taste", "learn", likes, "--in", library, "-o", learned],
        "`recommend --taste`, cached": [*recommend, "--taste", learned],
        "`recommend()`, cached": [sys.executable, "-c", RECOMMEND, library, albums[0].name, learned],
    }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tags, taste)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sizes", nargs="+", type=int, default=(15, 150))
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    header("Work", "Photos", "Seconds", "Baseline's seconds", "Peak GB")
    for name in given.only:
        for count in given.sizes:
            pairs, commands = parts[name](given.data.resolve(), given.work, count)
            (given.work / "pairs.json").write_text(json.dumps(pairs))
            baseline = f"{measure([sys.executable, '-c', BASELINE, given.work / 'pairs.json']).seconds:.1f}"
            with tempfile.TemporaryDirectory() as cache:
                for label, command in commands.items():
                    run = measure(command, cache)
                    row(label, count, f"{run.seconds:.1f}", baseline * ("empty" in label), f"{run.gigabytes:.2f}")
