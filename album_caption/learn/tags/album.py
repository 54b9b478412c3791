"""Learned tags for a whole album."""

import torch

from album_caption.album import Album
from album_caption.facts import Tag, TagKind
from album_caption.learn.tags.names import is_supported
from album_caption.learn.tags.posts import Post
from album_caption.learn.tags.tagger import Tagger
from album_caption.models.protocol import Models

SURE, SUPPORTED = 0.6, 0.4
"""A key photo has a tag from this probability, if the tagged photos that look like it bear it out this far."""
SHARE = 0.25
"""An album has a tag if the key photos that have it stand for this share of its photos."""


def learned_tags(album: Album, tagger: Tagger, models: Models) -> tuple[Tag, ...]:
    """The tags that the tagger is sure of, the likeliest first."""
    keys = {key.photo: key for key in album.key_photos}
    posts, content, _ = tagger.read([Post(photo, key.draft) for photo, key in keys.items()], models)
    if content is None:
        return ()
    probabilities, support = tagger.judge(content, models.training_device())
    weights = torch.tensor([float(max(1, keys[post.photo].stands_for)) for post in posts])
    shares = weights @ ((probabilities >= SURE) & (support >= SUPPORTED)).float() / weights.sum()
    order = (weights @ probabilities).argsort(descending=True, stable=True).tolist()
    sure = [tagger.tags[index] for index in order if shares[index] >= SHARE]
    tags = []
    for tag in sure:
        if tag not in tagger.names:
            tags.append(Tag(tag))
        # What a photo looks like cannot tell who or where it is: another child would get the name of one's own.
        elif is_supported(tag, album):
            tags.append(Tag(tag, TagKind.POSSIBLE_NAME))
    return tuple(tags)
