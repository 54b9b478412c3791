"""A tagger: the user's tags and the network that was fitted to them, learned from posts and kept in a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from album_caption.classes.weights import WIDTH, word_prompt
from album_caption.learn.attention.content import Content, content_of, texts_or_drafts, usual_centres
from album_caption.learn.attention.training import restore, tensors_of
from album_caption.learn.model_file import Format
from album_caption.learn.tags.names import find_names
from album_caption.learn.tags.network import SIDES, TagNetwork, fit_network
from album_caption.learn.tags.posts import Post
from album_caption.models.protocol import Models, by_photo, text_vectors
from album_caption.models.specs import ENCODER
from album_caption.photo import Skipped
from album_caption.progress import Progress

TAGGER = Format("tagger", "tags learn", 1, str(ENCODER))
MAX_PHOTOS, MAX_TAGS = 6000, 1000
"""The regression's time grows with the cube of the photos, so a larger source gives a sample of them."""


@dataclass(frozen=True, slots=True)
class Tagger:
    network: TagNetwork
    tags: tuple[str, ...]
    names: frozenset[str] = frozenset()
    """The tags that might name a person, a place or a date."""

    @classmethod
    def learn(
        cls,
        posts: Sequence[Post],
        content: Content,
        layers: int,
        seed: int,
        models: Models,
        progress: Progress,
        sides: Sequence[str] = SIDES,
    ) -> "Tagger":
        """`posts` are those of `choose_posts`."""
        tags = tuple(sorted({tag for post in posts for tag in post.tags}))
        labels = labels_of(posts, tags).to(models.training_device())
        network = fit_network(content, labels, meanings_of(tags, models), layers, seed, progress, sides)
        return cls(network, tags, find_names(tags, lambda texts: meanings_of(texts, models)))

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        with TAGGER.read(path) as (tensors, facts):
            tags = tuple(map(str, facts["tags"]))
            photos = len(tensors["memories.image.vectors"])
            network = TagNetwork(torch.zeros(len(tags), WIDTH), photos, facts["layers"], facts["sides"])
            restore(network, tensors)
            return cls(network, tags, frozenset(facts["names"]))

    def save(self, path: Path) -> None:
        shape = {"layers": self.network.attention.layers, "sides": list(self.network.memories)}
        TAGGER.write(path, tensors_of(self.network), {"tags": self.tags, "names": sorted(self.names), **shape})

    def read(self, posts: Sequence[Post], models: Models) -> tuple[list[Post], Content | None, list[Skipped]]:
        """As `read_content`, but only what this tagger uses."""
        return read_content(posts, models, list(self.network.memories), self.network.centres)

    def judge(self, content: Content, device: str) -> tuple[Tensor, Tensor]:
        """The network's probabilities and support, as (items, tags)."""
        probabilities, support = self.network.to(device)(content.to(device))
        return probabilities.cpu(), support.cpu()


def choose_posts(posts: Sequence[Post]) -> list[Post]:
    """The tagged posts, within the limits. A tag gets its commonest spelling, and a photo's copies count once."""
    spellings = Counter(tag for post in posts for tag in post.tags)
    usual = {tag.casefold(): tag for tag in sorted(spellings, key=lambda tag: (spellings[tag], tag))}
    merged: dict[tuple[str, str], Post] = {}
    for post in sorted(posts, key=lambda post: (post.photo.fingerprint, post.text)):
        first = merged.get(key := (post.photo.fingerprint, post.text), post)
        tags = {usual[tag.casefold()] for tag in (*first.tags, *post.tags)}
        merged[key] = Post(first.photo, post.text, tuple(sorted(tags)))
    by_tag: dict[str, list[Post]] = defaultdict(list)
    for post in merged.values():
        for tag in post.tags:
            by_tag[tag].append(post)
    kept = {tag: by_tag[tag] for tag in sorted(by_tag, key=lambda tag: -len(by_tag[tag]))[:MAX_TAGS]}
    # Each tag in turn brings a photo, so that a sample loses no rare tag.
    turns = chain.from_iterable(_turns(list(kept.values())))
    chosen = list(dict.fromkeys(turns))[:MAX_PHOTOS]
    return [Post(post.photo, post.text, tuple(tag for tag in post.tags if tag in kept)) for post in chosen]


def sides_for(posts: Sequence[Post], layers: int) -> Sequence[str]:
    """Unless attention needs them, drafts alone are left out: in validation they add time and nothing else."""
    return SIDES if layers or any(post.text for post in posts) else SIDES[:1]


def _turns(queues: list[list[Post]]) -> Iterator[list[Post]]:
    turn = 0
    while queues := [queue for queue in queues if len(queue) > turn]:
        yield [queue[turn] for queue in queues]
        turn += 1


def read_content(
    posts: Sequence[Post], models: Models, sides: Sequence[str] = SIDES, centres: Tensor | None = None
) -> tuple[list[Post], Content | None, list[Skipped]]:
    """The posts whose pixels can be read, their content if there are any, and the others."""
    photos = [post.photo for post in posts]
    regions, skipped = by_photo(photos, models.embed_regions(photos))
    if not (read := [post for post in posts if post.photo in regions]):
        return [], None, skipped
    texts = texts_or_drafts([(post.photo, post.text) for post in read], models) if "text" in sides else []
    return read, content_of([regions[post.photo] for post in read], texts, models, centres), skipped


def labels_of(posts: Sequence[Post], tags: Sequence[str]) -> Tensor:
    labels, columns = torch.zeros(len(posts), len(tags)), {tag: column for column, tag in enumerate(tags)}
    for row, post in enumerate(posts):
        labels[row, [columns[tag] for tag in post.tags]] = 1
    return labels


def meanings_of(tags: Sequence[str], models: Models) -> Tensor:
    vectors = torch.from_numpy(text_vectors([*tags, *map(word_prompt, tags)], models))
    return normalize(vectors.unflatten(0, (2, -1)).mean(0) - usual_centres()[1], dim=-1)
