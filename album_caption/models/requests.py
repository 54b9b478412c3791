"""What a captioner is asked and what it answers. Importing this loads no model library."""

from dataclasses import dataclass

KEYWORD_SLOTS, FORM_SLOTS, FORM_TOKENS = 8, 6, 5
"""The most boosts of a request, forms of a boost and tokens of a form; a GPU's graph needs fixed shapes."""


@dataclass(frozen=True, slots=True)
class Style:
    """The shape of a caption."""

    openers: tuple[str, ...] = ("A", "An", "Two", "Three", "Four", "Several", "People", "Some")
    """The words that a caption may start with; this alone rules out most preambles."""
    end_bias: float = 1.5
    """Logits added to the full stop."""
    end_slope: float = 0.5
    """Logits more for each token past `usual_tokens`."""
    min_tokens: int = 4
    usual_tokens: int = 14
    max_tokens: int = 28


@dataclass(frozen=True, slots=True)
class Boost:
    """A keyword to favour: its inflections, and the logits to add to their tokens. Negative ones avoid it."""

    forms: tuple[str, ...]
    strength: float


@dataclass(frozen=True, slots=True)
class Request:
    """One caption to write for a photo. The default is its draft."""

    prompt: str = "A short image caption:"
    boosts: tuple[Boost, ...] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    likelihood: float
    """Mean log-probability per token, before any steering."""
