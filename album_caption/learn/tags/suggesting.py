"""Suggesting learned tags for single photos."""

from collections.abc import Iterator, Sequence

from album_caption.learn.tags.posts import Post
from album_caption.learn.tags.results import ScoredTag, Suggestion
from album_caption.learn.tags.tagger import Tagger
from album_caption.models.protocol import Models
from album_caption.photo import Skipped
from album_caption.photos.prefetch import chunks

PHOTOS_AT_ONCE = 256


def suggest(posts: Sequence[Post], tagger: Tagger, top: int, models: Models) -> Iterator[Suggestion | Skipped]:
    """Yield each post's `top` likeliest tags, or why its photo cannot be read."""
    for batch in chunks(posts, PHOTOS_AT_ONCE):
        readable, content, unreadable = tagger.read(batch, models)
        yield from unreadable
        if content is None:
            continue
        probabilities, _ = tagger.predict(content, models.training_device())
        best = probabilities.topk(min(top, len(tagger.tags)))
        for post, scores, columns in zip(readable, best.values.tolist(), best.indices.tolist(), strict=True):
            tags = []
            for score, column in zip(scores, columns, strict=True):
                tags.append(ScoredTag(tagger.tags[column], round(score, 4)))
            yield Suggestion(post.photo.file, tuple(tags))
