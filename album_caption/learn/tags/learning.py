"""Learning a tagger from tagged posts."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.learn.tags.network import SIDES
from album_caption.learn.tags.posts import Post, clean_tags, count_tags
from album_caption.learn.tags.results import LearnedTags
from album_caption.learn.tags.tagger import Tagger, read_content
from album_caption.models.protocol import Models
from album_caption.photo import Skipped
from album_caption.progress import Progress

MIN_PHOTOS = 2
MAX_PHOTOS = 6000
"""The size of the sample from a larger source. The regression's time grows with the cube of the photos."""
MAX_TAGS = 1000


def learn_tagger(
    source: Path, posts: Sequence[Post], layers: int, seed: int, models: Models, progress: Progress
) -> tuple[Tagger, list[Post], list[Skipped]]:
    """Learn a tagger. Also return the posts that it was learned from, and the photos that cannot be read."""
    sample = choose_posts(posts)
    if len(sample) == MAX_PHOTOS or len(count_tags(sample)) == MAX_TAGS:
        progress.note(f"learning at most {MAX_TAGS} tags, the commonest, from at most {MAX_PHOTOS} photos")
    sides = _sides_for(sample, layers)
    readable, content, unreadable = read_content(sample, models, sides)
    if content is None or len(readable) < MIN_PHOTOS:
        advice = "a few dozen are needed to learn well"
        raise AlbumError(f"{source} has {len(readable)} readable photo(s) with tags; {advice}")
    return Tagger.learn(readable, content, layers, seed, models, progress, sides), readable, unreadable


def correct_names(tagger: Tagger, names: Sequence[str], not_names: Sequence[str]) -> Tagger:
    """Let the user overrule the guess at which tags are names."""
    guessed = _folded(sorted(tagger.names))
    corrected = _folded(names) | (guessed - _folded(not_names))
    return replace(tagger, names=frozenset(tag for tag in tagger.tags if tag.casefold() in corrected))


def summarise(tagger: Tagger, posts: Sequence[Post], skipped: Sequence[Skipped]) -> LearnedTags:
    uses = dict(count_tags(posts).most_common())
    names = tuple(tag for tag in uses if tag in tagger.names)
    return LearnedTags(len(posts), uses, names, tuple(skipped))


def choose_posts(posts: Sequence[Post]) -> list[Post]:
    """Choose the tagged posts to learn from, within the limits."""
    by_tag = defaultdict(list)
    for post in _merge_copies(posts):
        for tag in post.tags:
            by_tag[tag].append(post)
    commonest = sorted(by_tag, key=lambda tag: -len(by_tag[tag]))[:MAX_TAGS]

    # Each tag in turn brings a photo, so that a sample loses no rare tag.
    turns = deque(iter(by_tag[tag]) for tag in commonest)
    chosen: dict[Post, None] = {}
    while turns and len(chosen) < MAX_PHOTOS:
        queue = turns.popleft()
        if following := next(queue, None):
            chosen[following] = None
            turns.append(queue)

    kept = set(commonest)
    sample = []
    for post in chosen:
        sample.append(replace(post, tags=tuple(tag for tag in post.tags if tag in kept)))
    return sample


def _merge_copies(posts: Sequence[Post]) -> list[Post]:
    """Make one post of a photo's copies, and give each tag its commonest spelling."""
    uses = count_tags(posts)
    spelling = {}
    for tag in sorted(uses, key=lambda tag: (uses[tag], tag)):
        spelling[tag.casefold()] = tag
    merged: dict[tuple[str, str], Post] = {}
    for post in sorted(posts, key=lambda post: (post.photo.fingerprint, post.text)):
        key = (post.photo.fingerprint, post.text)
        first = merged.get(key, post)
        tags = {spelling[tag.casefold()] for tag in first.tags + post.tags}
        merged[key] = replace(first, tags=tuple(sorted(tags)))
    return list(merged.values())


def _sides_for(posts: Sequence[Post], layers: int) -> Sequence[str]:
    """Use the text only if there is some, or for attention. In validation, drafts alone add time and nothing else."""
    if layers or any(post.text for post in posts):
        return SIDES
    return ["image"]


def _folded(tags: Sequence[str]) -> set[str]:
    return {tag.casefold() for tag in clean_tags(tags)}
