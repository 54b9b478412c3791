"""Learned tags for a whole album."""

from dataclasses import replace

import torch

from album_caption.album import Album
from album_caption.library.tags.names import is_borne_out
from album_caption.library.tags.posts import Post
from album_caption.library.tags.tagger import Tagger
from album_caption.models.cached import Models
from album_caption.photos.gazetteer import plain

SURE, SUPPORTED = 0.6, 0.4
"""A key photo has a tag from this probability, if the tagged photos that look like it bear it out this far."""
SHARE = 0.25
"""An album has a tag if the key photos that have it stand for this share of its photos."""
MOST_LEARNED = 5


def add_learned_tags(album: Album, tagger: Tagger, models: Models, most: int, *, names: bool = True) -> Album:
    """The album with the tags that the tagger is sure of after its own.

    To keep within `most` tags in all, its own last ones make room, but never more than half of them.
    """
    keys = {key.photo: key for key in album.key_photos}
    posts, content, _ = tagger.read([Post(photo, key.draft) for photo, key in keys.items()], models)
    if content is None:
        return album
    probabilities, support = tagger.judge(content, models.loader.hardware.device)
    weights = torch.tensor([float(max(1, keys[post.photo].stands_for)) for post in posts])
    shares = weights @ ((probabilities >= SURE) & (support >= SUPPORTED)).float() / weights.sum()
    order = (weights @ probabilities).argsort(descending=True, stable=True).tolist()
    sure = [tagger.tags[index] for index in order if shares[index] >= SHARE]
    # What a photo looks like cannot tell who or where it is: another child would get the name of one's own.
    safe = [tag for tag in sure if tag not in tagger.names or (names and is_borne_out(tag, album))]
    present = set(map(plain, album.tags))
    learned = [tag for tag in safe if plain(tag) not in present][:MOST_LEARNED]
    own = album.tags[: max(most - len(learned), (most + 1) // 2)]
    return replace(album, tags=(*own, *learned)[:most])
