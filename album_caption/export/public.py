"""An album that is fit to publish: taking names out of its text and out of its files' names."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.album import Album, Place
from album_caption.export.names import out_name, path_hash
from album_caption.photos.gazetteer import plain

LONGEST_NAME = 6
"""In words."""
TELLING_LETTERS = 5
"""A name this long counts inside a longer word too, as in "lisbonbirthday"."""

# Digits part words, and so does a capital after a small letter.
_WORD = re.compile(r"[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_]|[\u0300-\u036f])*")
_UNSPACED = "\u2e80"
"""Scripts from here on have short names, and no spaces around them."""
_GONE = "\0"


@dataclass(frozen=True, slots=True)
class Secrets:
    """Names that a text must lose, in any case and with or without accents."""

    names: frozenset[str] = frozenset()
    other_names: frozenset[str] = frozenset()
    """Only what a person typed can hold these: "Lisboa" for Lisbon."""

    def scrub(self, text: str, *, is_prose: bool = False) -> str:
        """In prose a name has a capital, so that a woman may still be reading in an album from Reading."""
        names = self.names if is_prose else self.names | self.other_names
        inner = [] if is_prose else [name for name in self.names if len(name) >= TELLING_LETTERS]
        inner += [name for name in names if len(name) > 1 and name >= _UNSPACED]
        words, parts, done = list(_WORD.finditer(text)), list[str](), 0
        for index, first in enumerate(words):
            if first.start() < done or (is_prose and first[0].islower()):
                continue
            ends = [last.end() for last in words[index : index + LONGEST_NAME]]
            ends = [end for end in ends if plain(text[first.start() : end]) in names]
            if ends or any(name in plain(first[0]) for name in inner):
                parts += [text[done : first.start()], _GONE]
                done = max(ends, default=first.end())
        return _mended("".join(parts) + text[done:]) if parts else text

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
        title = self.scrub(album.title)
        return replace(
            album,
            events=events,
            place=place(album.place),
            title=title[:1].upper() + title[1:] or "Photos",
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
        # Hugo and sigal pass over a name that starts with a dot.
        shown = self.in_names.scrub(self.album.folder.resolve().name).lstrip(".")
        return out_name(self.album.folder, shown or "album")

    def earlier(self, out: Path, ending: str) -> list[Path]:
        """What this album was called under `out` when more, or less, of its name could be shown."""
        whole, ending = plain(self.album.folder.resolve().name), f"-{path_hash(self.album.folder)}{ending}"
        # The hash alone is too short to tell.
        return [
            path
            for path in sorted(out.glob(f"*{ending}"))
            if not path.name.startswith(self.out_name)
            and all(plain(word) in whole or word == "album" for word in _WORD.findall(path.name.removesuffix(ending)))
        ]


def _mended(text: str) -> str:
    """The sentence without the holes, and without the little words that led to them."""
    text = re.sub(f"{_GONE} and (?=[{_GONE}A-ZÀ-Þ])| and (?={_GONE})", "", text)
    text = re.sub(
        f"(?i)(?:, (?=\\w+ {_GONE},))?(?:\\b(?:in|near|at|to|from|of|around) )?{_GONE}(?:['\u2019]s)?", "", text
    )
    text = re.sub(r"(?:These photos were|This photo was) taken ?\.", "", text)
    return re.sub(r" (?=[,.:])|(?<=[,:]) ?[,:]", "", " ".join(text.split())).strip(" ,:-_")
