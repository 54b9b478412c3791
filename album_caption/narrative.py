"""The record of what to say about an album, before it is worded in any language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from album_caption.album import Album
from album_caption.facts import Tag


@dataclass(frozen=True, slots=True)
class Corrections:
    """Text of the owner's own. It is used exactly as typed, or not at all."""

    title: str | None = None
    description: str | None = None
    tags: tuple[str, ...] | None = None
    event_titles: Mapping[str, str] = field(default_factory=dict)
    event_descriptions: Mapping[str, str] = field(default_factory=dict)
    captions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Story:
    album: Album
    classes: Mapping[str, Any]
    name_has_class: bool
    tags: tuple[Tag, ...]
    learned_tags: tuple[Tag, ...]
    corrections: Corrections
