"""A tagger: the user's tags and the network that was fitted to them, learned from posts and kept in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from album_caption.classes.weights import WIDTH, word_prompt
from album_caption.learn.attention.content import Content, content_of, texts_or_drafts, usual_centres
from album_caption.learn.attention.training import export_tensors, load_tensors
from album_caption.learn.model_file import Format
from album_caption.learn.tags.names import find_names
from album_caption.learn.tags.network import SIDES, TagNetwork, fit_network
from album_caption.learn.tags.posts import Post, count_tags
from album_caption.models.protocol import Models, by_photo, text_vectors
from album_caption.models.specs import ENCODER
from album_caption.photo import Skipped
from album_caption.progress import Progress

TAGGER = Format("tagger", "tags learn", 1, str(ENCODER))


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
        """Fit a tagger to the posts, whose content is given."""
        tags = tuple(sorted(count_tags(posts)))
        labels = labels_of(posts, tags).to(models.training_device())
        network = fit_network(content, labels, embed_tags(tags, models), layers, seed, progress, sides)
        return cls(network, tags, find_names(tags, lambda texts: embed_tags(texts, models)))

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        with TAGGER.read(path) as (tensors, facts):
            tags = tuple(map(str, facts["tags"]))
            photos = len(tensors["memories.image.vectors"])
            network = TagNetwork(torch.zeros(len(tags), WIDTH), photos, facts["layers"], facts["sides"])
            load_tensors(network, tensors)
            return cls(network, tags, frozenset(facts["names"]))

    def save(self, path: Path) -> None:
        facts = {
            "tags": self.tags,
            "names": sorted(self.names),
            "layers": self.network.attention.layers,
            "sides": list(self.network.memories),
        }
        TAGGER.write(path, export_tensors(self.network), facts)

    def read(self, posts: Sequence[Post], models: Models) -> tuple[list[Post], Content | None, list[Skipped]]:
        """Run `read_content` for the sides that this tagger uses."""
        return read_content(posts, models, list(self.network.memories), self.network.centres)

    def predict(self, content: Content, device: str) -> tuple[Tensor, Tensor]:
        """Compute the probabilities and the support, each as (items, tags)."""
        probabilities, support = self.network.to(device)(content.to(device))
        return probabilities.cpu(), support.cpu()


def read_content(
    posts: Sequence[Post], models: Models, sides: Sequence[str] = SIDES, centres: Tensor | None = None
) -> tuple[list[Post], Content | None, list[Skipped]]:
    """Embed the posts. Return the readable ones, their content if there are any, and the others."""
    photos = [post.photo for post in posts]
    regions, skipped = by_photo(photos, models.embed_regions(photos))
    readable = [post for post in posts if post.photo in regions]
    if not readable:
        return [], None, skipped
    texts = []
    if "text" in sides:
        texts = texts_or_drafts([(post.photo, post.text) for post in readable], models)
    content = content_of([regions[post.photo] for post in readable], texts, models, centres)
    return readable, content, skipped


def labels_of(posts: Sequence[Post], tags: Sequence[str]) -> Tensor:
    """Make the matrix (posts, tags) that is 1 where a post has a tag."""
    column_of = {tag: column for column, tag in enumerate(tags)}
    labels = torch.zeros(len(posts), len(tags))
    for row, post in enumerate(posts):
        for tag in post.tags:
            labels[row, column_of[tag]] = 1
    return labels


def embed_tags(tags: Sequence[str], models: Models) -> Tensor:
    """Embed each tag as the centred mean of the bare word and its prompt."""
    vectors = torch.from_numpy(text_vectors([*tags, *map(word_prompt, tags)], models))
    means = vectors.unflatten(0, (2, -1)).mean(0)
    _, text_centre = usual_centres()
    return normalize(means - text_centre, dim=-1)
