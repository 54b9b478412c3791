"""The people whom photos' metadata names: by a face region, or by a tag such as People|Family|Ana."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from album_caption.bundled import RESOURCES
from album_caption.photo import Photo
from album_caption.story.mentions import is_ordinary, words_of

# A program that knows no tree of tags keeps the whole path as one keyword.
_SEPARATOR = re.compile(r"[|/\\>:]")


def names_in(photos: Iterable[Photo]) -> set[str]:
    names: set[str] = set()
    paths: set[tuple[str, ...]] = set()
    for photo in photos:
        names.update(region.name for region in photo.metadata.people)
        paths.update(photo.metadata.tag_paths)
    for path in paths:
        names.update(_names_in_path(_SEPARATOR.split("|".join(path))))
    return names


def _names_in_path(tags: list[str]) -> list[str]:
    below = _below_people([tag.strip() for tag in tags if tag.strip()])
    if not below:
        return []
    # A level in between is a family's name, as in People|Lima|Ana, or a mere heading, as in People|Work|Ana.
    names = [tag for tag in below[:-1] if not all(map(is_ordinary, words_of(tag)))]
    names.append(below[-1])
    headings = set().union(*_tag_words().values())
    return [name for name in names if _key(name) not in headings]


def _below_people(tags: list[str]) -> list[str]:
    """The tags after the one that says that they are people."""
    for depth, tag in enumerate(tags):
        if _key(tag) in _tag_words()["parents"] or (depth == 0 and _key(tag) in _tag_words()["groups"]):
            return tags[depth + 1 :]
    return []


def _key(tag: str) -> str:
    """People sort their headings by typing "1. People", "_People" or "[PEOPLE]"."""
    return "".join(words_of(tag))


@cache
def _tag_words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads((RESOURCES / "people_tags.toml").read_text(encoding="utf-8"))
    return {name: frozenset(map(_key, words)) for name, words in lists.items()}
