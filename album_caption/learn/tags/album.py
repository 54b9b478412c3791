"""Learned tags for a whole album."""

import torch

from album_caption.album import Album
from album_caption.facts import Tag, TagKind
from album_caption.learn.tags.names import is_supported
from album_caption.learn.tags.posts import Post
from album_caption.learn.tags.tagger import Tagger
from album_caption.models.protocol import Models

MIN_PROBABILITY = 0.6
"""The probability from which a key photo has a tag."""
MIN_SUPPORT = 0.4
"""How far the tagged photos that look like the key photo must also bear the tag out."""
MIN_SHARE = 0.25
"""The share of an album's photos that the key photos with a tag must stand for."""


def learned_tags(album: Album, tagger: Tagger, models: Models) -> tuple[Tag, ...]:
    """Find the tags that the tagger is sure of, the likeliest first."""
    keys = {key.photo: key for key in album.key_photos}
    posts, content, _ = tagger.read([Post(photo, key.draft) for photo, key in keys.items()], models)
    if content is None:
        return ()
    probabilities, support = tagger.predict(content, models.training_device())
    weights = torch.tensor([float(max(1, keys[post.photo].stands_for)) for post in posts])
    has_tag = (probabilities >= MIN_PROBABILITY) & (support >= MIN_SUPPORT)
    shares = weights @ has_tag.float() / weights.sum()
    tags = []
    for column in (weights @ probabilities).argsort(descending=True, stable=True).tolist():
        if shares[column] < MIN_SHARE:
            continue
        tag = tagger.tags[column]
        if tag not in tagger.names:
            tags.append(Tag(tag))
        # What a photo looks like cannot tell who or where it is: another child would get the name of one's own.
        elif is_supported(tag, album):
            tags.append(Tag(tag, TagKind.POSSIBLE_NAME))
    return tuple(tags)
