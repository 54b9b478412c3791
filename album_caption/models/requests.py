"""What a captioner is asked and what it answers. Importing this loads no model library."""

from dataclasses import dataclass

from album_caption.photo import Photo

KEYWORD_SLOTS, FORM_SLOTS, FORM_TOKENS = 8, 6, 5
"""The most boosts of a request, forms of a boost and tokens of a form; a GPU's graph needs fixed shapes."""


@dataclass(frozen=True, slots=True)
class Rules:
    """What a caption may say, and how long it is. The language gives the words."""

    openers: tuple[str, ...]
    """The words that a caption may start with; this alone rules out most preambles."""
    capitalised: tuple[str, ...] = ()
    """The only other words that may have a capital."""
    before_names: tuple[str, ...] = ()
    """Words that lead to a name or a quotation, and so count as one."""
    banned: tuple[str, ...] = ()
    banned_early: tuple[str, ...] = ()
    """Words that are banned among the first few."""
    cannot_end: tuple[str, ...] = ()
    end_bias: float = 1.5
    """Logits added to the full stop."""
    end_slope: float = 0.5
    """Logits more for each token past `usual_tokens`."""
    min_tokens: int = 4
    usual_tokens: int = 14
    max_tokens: int = 28


@dataclass(frozen=True, slots=True)
class DecodeSettings:
    rules: Rules
    is_rough: bool = False
    """A smaller input will do."""


@dataclass(frozen=True, slots=True)
class Boost:
    """A keyword to favour: its inflections, and the logits to add to their tokens. Negative ones avoid it."""

    forms: tuple[str, ...]
    strength: float


@dataclass(frozen=True, slots=True)
class Request:
    """One caption to generate for a photo."""

    prompt: str
    boosts: tuple[Boost, ...] = ()


@dataclass(frozen=True, slots=True)
class CaptionJob:
    photo: Photo
    request: Request


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    likelihood: float
    """Mean log-probability per token, before any steering."""
