"""Which candidate captions to decode for a key photo, and which of them wins."""

from collections.abc import Sequence

from album_caption.album import Candidate, Keyword
from album_caption.english.lexicon import content_lemmas, inflections, lemma, telling_lemmas
from album_caption.english.phrases import noun_phrases, repeats_itself
from album_caption.models.requests import Boost, Request, Sentence
from album_caption.words.keywords import PLAUSIBLE, SUPPORTED, Evidence

CONTEXT = "This photo is from {occasion}."
STRONGER = 1.6
"""The boost of the boldest candidate, as a multiple of the usual."""
# What each part counts for, against the mean log-probability per token.
KEYWORDS, AGREEMENT, SAID_BEFORE, RIVAL, UNCHECKED = 0.7, 0.6, 0.6, 1.0, 0.1


def requests_for(evidence: Evidence, keywords: Sequence[Keyword], boost: float) -> list[Request]:
    """The draft, then boosted candidates without and with the occasion in the prompt."""

    def boosts(strength: float) -> tuple[Boost, ...]:
        return tuple(Boost(inflections(k.word), round(strength * k.weight**0.5, 1)) for k in keywords)

    if not boost:
        return [Request()]
    has_context = evidence.album_class and evidence.fits_class
    context = (
        CONTEXT.format(occasion=evidence.album_class.occasion) if evidence.album_class and has_context else ""
    )
    boosted = [
        Request("", boosts(boost)),
        Request(context, boosts(boost)),
        Request(context, boosts(STRONGER * boost)),
    ]
    return list(dict.fromkeys([Request(), *boosted]))


def rank(
    sentences: Sequence[Sentence], evidence: Evidence, keywords: Sequence[Keyword], earlier: Sequence[str]
) -> tuple[Candidate, ...]:
    """The distinct sentences, winner first. The first given is the draft; `earlier` are other photos' captions."""
    texts = [sentence.text for sentence in sentences]
    witnesses = texts + [draft for draft, _ in evidence.neighbours]
    candidates: dict[str, Candidate] = {}
    for index, sentence in enumerate(sentences):
        said = set(content_lemmas(sentence.text))
        gained = sum(k.weight for k in keywords if said.issuperset(content_lemmas(k.word)))
        others = witnesses[:index] + witnesses[index + 1 :]
        agreement = sum(overlap(sentence.text, other) for other in others) / max(1, len(others))
        new_nouns = _new_nouns(sentence.text, evidence, keywords)
        score = (
            sentence.likelihood
            + KEYWORDS * gained**0.7
            + AGREEMENT * agreement
            - SAID_BEFORE * max((overlap(sentence.text, text) for text in earlier), default=0) ** 2
            - RIVAL * len(said & evidence.rival_words)
            - UNCHECKED * sum(evidence.support(noun) is None for noun in new_nouns)
        )
        numbers = (round(number, 3) for number in (sentence.likelihood, gained, agreement, score))
        candidate = Candidate(sentence.text, *numbers, fault=_fault(sentence.text, new_nouns, evidence))
        candidates.setdefault(sentence.text, candidate)
    return tuple(sorted(candidates.values(), key=lambda candidate: (bool(candidate.fault), -candidate.score)))


def overlap(one: str, other: str) -> float:
    """The share of two texts' words that both have."""
    first, second = set(content_lemmas(one)), set(content_lemmas(other))
    return len(first & second) / max(1, len(first | second))


def _new_nouns(text: str, evidence: Evidence, keywords: Sequence[Keyword]) -> list[str]:
    """The things that only the steering put into this caption, without a keyword's backing."""
    backed = {*content_lemmas(evidence.draft), *evidence.occasion_words}
    backed.update(word for keyword in keywords for word in content_lemmas(keyword.word))
    nouns = {lemma(word) for phrase in noun_phrases(text) for word in phrase}
    return [word for word in telling_lemmas(text) if word in nouns and word not in backed]


def _fault(text: str, new_nouns: Sequence[str], evidence: Evidence) -> str | None:
    if repeats_itself(text):
        return "repeats itself"
    for noun in new_nouns:
        # The prompt's occasion suggests the class's own words, so they need more than others do.
        support = evidence.support(noun)
        if support is not None and support < (SUPPORTED if noun in evidence.table else PLAUSIBLE):
            return f"the photo does not support '{noun}'"
    return None
