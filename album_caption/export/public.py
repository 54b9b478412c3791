"""An album that is fit to publish: taking names out of its text and out of its files' names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from album_caption.album import Album, Place
from album_caption.english.lexicon import upper_first
from album_caption.export.names import out_name, path_hash
from album_caption.photos.gazetteer import UNSPACED, plain
from album_caption.words.mentions import WORD, holds

LONGEST_NAME = 12
"""In words."""

_GONE = "\0"


@dataclass(frozen=True)
class Secrets:
    """Names that a text must lose, in any case and with or without accents."""

    names: frozenset[str] = frozenset()
    other_names: frozenset[str] = frozenset()
    """Only what a person typed can hold these: "Lisboa" for Lisbon."""
    spared: frozenset[str] = frozenset()
    """Names that stay whole although a secret is part of them: New York, for someone from York."""

    @cached_property
    def _plain(self) -> list[set[str]]:
        return [set(map(plain, names)) - {""} for names in (self.names, self.names | self.other_names, self.spared)]

    def scrub(self, text: str, *, is_prose: bool = False) -> str:
        """In prose a name has a capital, so that a woman may still be reading in an album from Reading."""
        # Some names are not capitalised words: "Frankfurt (Oder)", "Lyon 01", "el hed".
        for name in sorted(self.names, key=len, reverse=True):
            if name.islower() or not (name[0].isalpha() and name[-1].isalpha()):
                text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _GONE, text)
        for start, end in reversed(list(self._spans(text, is_prose))):
            text = text[:start] + _GONE + text[end:]
        return _mended(text) if _GONE in text else text

    def _spans(self, text: str, is_prose: bool) -> Iterator[tuple[int, int]]:
        own, every, spared = self._plain
        names = own if is_prose else every
        inner = [] if is_prose else [name for name in own if len(name) > 1]
        inner += [name for name in names if len(name) > 1 and name >= UNSPACED]
        words, done = list(WORD.finditer(text)), 0
        for index, first in enumerate(words):
            if first.start() < done:
                continue
            for last in reversed(words[index : index + LONGEST_NAME]):
                said = text[first.start() : last.end()]
                name = "" if is_prose and said.islower() else plain(said)
                is_inside = last is first and name not in spared and holds(name, inner)
                if name in names or is_inside:
                    yield first.start(), last.end()
                elif name not in spared:
                    continue
                done = last.end()
                break

    def scrub_album(self, album: Album) -> Album:
        def prose(text: str) -> str:
            return self.scrub(text, is_prose=True)

        def place(old: Place | None) -> Place | None:
            return replace(old, name=name) if old and (name := self.scrub(old.name)) else None

        events = tuple(
            replace(
                event,
                place=place(event.place),
                description=prose(event.description),
                key_photos=tuple(replace(key, caption=prose(key.caption)) for key in event.key_photos),
            )
            for event in album.events
        )
        return replace(
            album,
            events=events,
            place=place(album.place),
            title=upper_first(self.scrub(album.title)) or "Photos",
            description=prose(album.description),
            tags=tuple(tag for tag in album.tags if self.scrub(tag) == tag),
        )


@dataclass(frozen=True, slots=True)
class Public:
    """An album that is fit to publish."""

    album: Album
    secrets: Secrets
    in_names: Secrets
    """What the names of its files must lose: people too."""

    @property
    def out_name(self) -> str:
        name = self.album.folder.resolve().name
        if (shown := self.in_names.scrub(name)) != name:
            shown = re.sub(r"(?i)^(?:[&+] ?|and |with )+|(?: [&+]| and| with)+$", "", shown)
        return out_name(self.album.folder, shown)

    def earlier(self, out: Path, ending: str) -> list[Path]:
        """What this album was called under `out` when more, or less, of its name could be shown."""
        whole, ending = plain(self.album.folder.resolve().name), f"-{path_hash(self.album.folder)}{ending}"
        # The hash alone is too short to tell.
        return [
            path
            for path in sorted(out.glob(f"*{ending}"))
            if not path.name.startswith(self.out_name)
            and all(plain(word) in whole or word == "album" for word in WORD.findall(path.name.removesuffix(ending)))
        ]


def _mended(text: str) -> str:
    """The sentence without the holes, and without the little words that led to them."""
    text = re.sub(f"{_GONE} and (?=[{_GONE}A-ZÀ-Þ])| and (?={_GONE})", "", text)
    text = re.sub(
        f"(?i)(?:, (?=\\w+ {_GONE},))?(?:\\b(?:in|near|at|to|from|of|around) )?{_GONE}(?:['\u2019]s)?", "", text
    )
    text = re.sub(r"(?:These photos were|This photo was) taken ?\.", "", text)
    return re.sub(r" (?=[,.:])|(?<=[,:]) ?[,:]", "", " ".join(text.split())).strip(" ,:-_")
