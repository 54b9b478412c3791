"""Learning the user's own tags, and suggesting them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError, UsageError
from album_caption.options import Options, check_top, combine
from album_caption.photo import Skipped
from album_caption.session import SHARED, Session
from album_caption.settings import album_options

LAYERS, MAX_LAYERS = 0, 3
"""Co-attention layers. On the validation split of benchmarks/tags.py, none does as well as any, and is quickest."""
MIN_PHOTOS = 2
PHOTOS_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class LearnedTags:
    photos: int
    tags: dict[str, int]
    """How many of the photos have each tag, commonest first."""
    names: tuple[str, ...]
    """The tags that might name a person, place or date. An album gets these only if its metadata agrees."""
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class ScoredTag:
    tag: str
    score: float
    """The probability that the user would give the photo this tag."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    file: str
    tags: tuple[ScoredTag, ...]


def learn_tags(
    source: str | PathLike[str],
    tagger: str | PathLike[str],
    options: Options | None = None,
    *,
    layers: int = LAYERS,
    seed: int = 0,
    names: Sequence[str] = (),
    not_names: Sequence[str] = (),
    session: Session = SHARED,
    **fields: Any,
) -> LearnedTags:
    """Learn from a folder of photos with keywords, or from a list of them, and write the file `tagger`.

    `names` and `not_names` overrule the guess at which tags name a person, place or date.
    """
    from album_caption.learn.tags.posts import clean_tags, read_posts
    from album_caption.photos.folder import no_photos

    if not 0 <= layers <= MAX_LAYERS:
        raise UsageError(f"layers must be from 0 to {MAX_LAYERS}, not {layers}")
    chosen = combine(options, fields)
    source, settings = Path(source), album_options(Path(source), chosen)
    posts, skipped = read_posts(source, settings.exclude, session.cache, session.progress)
    if not posts:
        raise no_photos(source, skipped)
    if not any(post.tags for post in posts):
        where = "keywords, embedded or in an XMP sidecar" if source.is_dir() else 'tags, like "tags": ["beach"]'
        raise AlbumError(f"none of the {len(posts)} photo(s) in {source} has {where}")
    named, plain = ({tag.casefold() for tag in clean_tags(tags)} for tags in (names, not_names))
    if unused := (named | plain) - {tag.casefold() for post in posts for tag in post.tags}:
        raise AlbumError(f"no photo in {source} has the tag {min(unused)!r}")

    from album_caption.learn.tags import tagger as tagging

    tagging.TAGGER.check_target(Path(tagger))
    sample, models = tagging.choose_posts(posts), session.models(chosen.machine)
    sides, most_photos, most_tags = tagging.sides_for(sample, layers), tagging.MAX_PHOTOS, tagging.MAX_TAGS
    if len(sample) == most_photos or len({tag for post in sample for tag in post.tags}) == most_tags:
        session.progress.note(f"learning at most {most_tags} tags, the commonest, from at most {most_photos} photos")
    read, content, unreadable = tagging.read_content(sample, models, sides)
    if content is None or len(read) < MIN_PHOTOS:
        raise AlbumError(f"{source} has {len(read)} readable photo(s) with tags; a few dozen are needed to learn well")
    learned = tagging.Tagger.learn(read, content, layers, seed, models, session.progress, sides)
    named |= {tag.casefold() for tag in learned.names} - plain
    learned = replace(learned, names=frozenset(tag for tag in learned.tags if tag.casefold() in named))
    learned.save(Path(tagger))
    uses = dict(Counter(tag for post in read for tag in post.tags).most_common())
    return LearnedTags(len(read), uses, tuple(tag for tag in uses if tag in learned.names), (*skipped, *unreadable))


def suggest_tags(
    source: str | PathLike[str],
    tagger: str | PathLike[str],
    options: Options | None = None,
    *,
    top: int = 5,
    session: Session = SHARED,
    **fields: Any,
) -> Iterator[Suggestion | Skipped]:
    """The `top` likeliest tags for a photo, or for each of a folder or list. Tags that it has are not looked at."""
    from album_caption.learn.tags.posts import read_posts
    from album_caption.learn.tags.tagger import Tagger
    from album_caption.photos.prefetch import chunks

    check_top(top)
    chosen = combine(options, fields)
    learned, settings = Tagger.load(Path(tagger)), album_options(Path(source), chosen)
    posts, skipped = read_posts(Path(source), settings.exclude, session.cache, session.progress)
    if not posts and not skipped:
        raise AlbumError(f"no photos in {source}")
    yield from skipped
    models = session.models(chosen.machine)
    for part in chunks(posts, PHOTOS_AT_ONCE):
        read, content, unreadable = learned.read(part, models)
        yield from unreadable
        if content is not None:
            best = learned.judge(content, models.training_device())[0].topk(min(top, len(learned.tags)))
            for post, scores, columns in zip(read, best.values.tolist(), best.indices.tolist(), strict=True):
                tags = (ScoredTag(learned.tags[c], round(s, 4)) for s, c in zip(scores, columns, strict=True))
                yield Suggestion(post.photo.file, tuple(tags))
