"""The classes of album, and the weights file that holds what was learned about them."""

import json
import tomllib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import numpy as np

from album_caption import ownership
from album_caption.album import UNKNOWN
from album_caption.bundled import RESOURCES
from album_caption.errors import AlbumError, first_line
from album_caption.options import Voting

FORMAT = "album-caption weights"
VERSION = 2
DEFAULT_WEIGHTS = RESOURCES / "weights.json"
WIDTH = 768
MAX_BYTES = 200_000_000


@dataclass(frozen=True, slots=True)
class AlbumClass:
    """One class of album, such as a wedding. The fields' names are those in a weights file."""

    title: str
    occasion: str
    prompts: Sequence[str]
    words: Sequence[str]
    """What `crawl` searches for, and a folder's name may say."""
    includes: Sequence[str] = ()
    """The classes whose votes it can take, as a birthday takes those of a meal."""
    needs: float = 0.08
    """The share of the photos that must clearly show it, for it to take those votes."""
    kinds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A more exact title and occasion, by a word that most captions must have."""
    photos: int = 0
    table: Mapping[str, float] = field(default_factory=dict)
    """Each telling word's tf-idf weight, from 1 downwards."""
    shares: Mapping[str, float] = field(default_factory=dict)
    """The share of the class's captions that have each common word."""
    is_learned: bool = False
    """Whether the classifier alone votes for it, and its prompts do not."""


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    classes: Mapping[str, AlbumClass]
    no_class: Sequence[str]
    things: Mapping[str, str]
    """The group of each thing that a photo can be checked for."""
    vectors: Mapping[str, np.ndarray]
    """The embedding of each prompt, and of each word's `word_prompt`."""
    centre: np.ndarray
    """The mean embedding of a varied corpus: what all photos have in common."""
    encoder: str
    captioner: str
    credit: str
    prototypes: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Each class's mean embedding, less the centre."""
    classifier: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The fusion classifier's layers. Format version 1 has no prototypes, classifier or appeal."""
    appeal: np.ndarray = field(default_factory=lambda: np.zeros(WIDTH, np.float32))
    """The direction from dull photos to appealing ones."""
    vote: str = "zero-shot"

    def is_learned(self, name: str) -> bool:
        """Whether this is one of the classes, and one that was learned from the user's photos."""
        return name in self.classes and self.classes[name].is_learned

    def class_named(self, name: str) -> str | None:
        """The class that the user means, however they typed it. None if it is none of these."""
        return next((known for known in (*self.classes, UNKNOWN) if plain_name(known) == plain_name(name)), None)


def plain_name(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").replace("_", " ").split())


def word_prompt(word: str) -> str:
    return f"a photo of {word}"


def default_classes() -> tuple[dict[str, AlbumClass], list[str]]:
    """Read the classes in resources/, without tables, and the prompts that stand for no class."""
    data = tomllib.loads((RESOURCES / "classes.toml").read_text(encoding="utf-8"))
    return {name: AlbumClass(**fields) for name, fields in data["classes"].items()}, data["no_class"]


def appeal_prompts() -> tuple[list[str], list[str]]:
    prompts = tomllib.loads((RESOURCES / "classes.toml").read_text(encoding="utf-8"))["appeal"]
    return prompts["high"], prompts["low"]


def default_things() -> dict[str, str]:
    groups = tomllib.loads((RESOURCES / "things.toml").read_text(encoding="utf-8"))
    things = {}
    for group, text in groups.items():
        for thing in text.split(","):
            things[" ".join(thing.split())] = group
    return things


def weights_json(weights: Weights) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "credit": weights.credit,
        "encoder": weights.encoder,
        "captioner": weights.captioner,
        "classes": {name: asdict(album_class) for name, album_class in weights.classes.items()},
        "no_class": weights.no_class,
        "things": weights.things,
        "centre": _encode(weights.centre),
        "vote": weights.vote,
        "appeal": _encode(weights.appeal),
        "vectors": {text: _encode(vector) for text, vector in weights.vectors.items()},
        "prototypes": {name: _encode(vector) for name, vector in weights.prototypes.items()},
        "classifier": {name: _encode(layer) for name, layer in weights.classifier.items()},
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def load_weights(path: Path | None, encoder: str) -> Weights:
    """Read a weights file, or else the default one. A file that has not changed is read once."""
    path = path or DEFAULT_WEIGHTS
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise AlbumError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for weights")
        return _load(path, encoder, (path.resolve(), status.st_size, status.st_mtime_ns))
    except OSError as error:
        raise AlbumError(f"cannot read the weights {path}: {first_line(error)}") from error


@lru_cache(2)
def _load(path: Path, encoder: str, version: object) -> Weights:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}")
        if document["version"] > VERSION:
            raise AlbumError(f"{path} has format version {document['version']}; upgrade album-caption")
        if document["encoder"] != encoder:
            raise AlbumError(f"{path} was built with {document['encoder']}; run build-weights again")
        if document.get("vote", "zero-shot") not in get_args(Voting):
            raise ValueError(f"its vote is {document['vote']!r}")
        return _from_document(document)
    except KeyError as error:
        raise _not_weights(path, f"it has no {error}") from error
    except UnicodeError as error:
        raise _not_weights(path, "it is not JSON") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise _not_weights(path, first_line(error)) from error


def _not_weights(path: Path, reason: str) -> AlbumError:
    return AlbumError(f"{path} is not a file from build-weights: {reason}")


def _from_document(document: dict[str, Any]) -> Weights:
    classes = {name: AlbumClass(**fields) for name, fields in document["classes"].items()}
    vectors = {text: _decode(data) for text, data in document["vectors"].items()}
    prompts = list(document["no_class"])
    for known in classes.values():
        prompts += known.prompts
    prompts += map(word_prompt, document["things"])
    for prompt in prompts:
        if prompt not in vectors:
            raise ValueError(f"the prompt {prompt!r} has no vector")

    weights = Weights(
        classes=classes,
        no_class=document["no_class"],
        things=dict(document["things"]),
        vectors=vectors,
        centre=_decode(document["centre"]),
        encoder=document["encoder"],
        captioner=document["captioner"],
        credit=document["credit"],
        prototypes={name: _decode(data) for name, data in document.get("prototypes", {}).items()},
        vote=document.get("vote", "zero-shot"),
    )
    if document["version"] > 1:
        weights = replace(weights, classifier=_classifier(document["classifier"], len(classes)))
    if "appeal" in document:
        weights = replace(weights, appeal=_decode(document["appeal"]))
    return weights


def _classifier(layers: Mapping[str, str], classes: int) -> dict[str, np.ndarray]:
    image = _decode(layers["image"], (-1, WIDTH))
    shapes = {"image": image.shape, "text": image.shape, "head": (classes + 1, len(image)), "bias": (classes + 1,)}
    return {name: _decode(layers[name], shape) for name, shape in shapes.items()}


def _encode(vector: np.ndarray) -> str:
    return b64encode(vector.astype("<f2").tobytes()).decode()


def _decode(text: str, shape: tuple[int, ...] = (WIDTH,)) -> np.ndarray:
    return np.frombuffer(b64decode(text), "<f2").reshape(shape).astype(np.float32)


def check_target(path: Path) -> None:
    """Refuse to replace anything but a weights file."""
    ownership.check_target(path, ownership.marked(f'"format": "{FORMAT}"'.encode()), "weights file")
