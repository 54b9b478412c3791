"""The corpus on disk: photos, their records, and each class's journal of what was tried."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from album_caption.classes.crawl.pictures import NAME_LENGTH, Picture, SeenHashes
from album_caption.classes.crawl.service import Hit
from album_caption.files import write_bytes, write_text

JOURNAL = ".crawled-1.jsonl"
"""The journal's name, with its format's version. Without it, crawl only fetches some photos a second time."""
_OURS = "[0-9a-f]" * NAME_LENGTH + ".jpg"


def crawled_photos(corpus: Path) -> Iterator[Path]:
    return corpus.glob(f"*/{_OURS}")


class CorpusFolder:
    """What a corpus holds. A photo that the user deletes stays in the journal, and so is not fetched again."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settled: set[str] = set()
        """The pages of the photos that were downloaded, duplicates included."""
        self.failed: set[str] = set()
        self._names = {photo.stem for photo in crawled_photos(root)}
        self._hashes = SeenHashes()
        for journal in root.glob(f"*/{JOURNAL}"):
            for line in journal.read_bytes().splitlines():
                with suppress(ValueError, KeyError, TypeError):  # A line that a kill cut short.
                    self._replay(json.loads(line))

    def count(self, name: str) -> int:
        return len(list((self.root / name).glob(_OURS)))

    def add(self, name: str, hit: Hit, picture: Picture) -> bool:
        """Add a picture to a class, and say whether it was new. One that any class has already is only logged."""
        is_new = picture.name not in self._names and picture.dhash not in self._hashes
        if is_new:
            # In this order, a kill never leaves a photo without its licence.
            path = self.root / name / picture.name
            write_text(path.with_suffix(".json"), json.dumps(asdict(hit), indent=1, ensure_ascii=False) + "\n")
            write_bytes(path.with_suffix(".jpg"), picture.jpeg)
        self._log(name, {"url": hit.url, "name": picture.name, "pattern": f"{picture.dhash:x}"})
        return is_new

    def fail(self, name: str, hit: Hit, reason: str) -> None:
        self._log(name, {"url": hit.url, "failed": reason})

    def _log(self, name: str, entry: dict[str, str]) -> None:
        (self.root / name).mkdir(parents=True, exist_ok=True)
        with (self.root / name / JOURNAL).open("a", encoding="ascii") as journal:
            journal.write(f"\n{json.dumps(entry)}")
        self._replay(entry)

    def _replay(self, entry: dict[str, str]) -> None:
        if "failed" in entry:
            self.failed.add(entry["url"])
        else:
            self._hashes.add(int(entry["pattern"], 16))
            self._names.add(entry["name"])
            self.settled.add(entry["url"])
