"""The classes that a folder's name suggests."""

from album_caption.classes.weights import Weights
from album_caption.language.english.lexicon import lemma, split_words


def hinted_classes(name: str | None, weights: Weights) -> list[str]:
    """The classes that have one of their search words in the name, in any inflection."""
    if not name:
        return []
    said = _lemmas(name)
    return [key for key, known in weights.classes.items() if any(_lemmas(word) in said for word in known.words)]


def _lemmas(text: str) -> str:
    return f" {' '.join(map(lemma, split_words(text)))} "
