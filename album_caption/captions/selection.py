"""Which candidate captions to decode for a key photo, and which of them wins."""

import re
from collections import Counter
from collections.abc import Sequence

from album_caption.album import Candidate, Keyword
from album_caption.captions.generation import DRAFT
from album_caption.captions.keywords import PLAUSIBLE, SUPPORTED, WEAK, Evidence
from album_caption.language.english.lexicon import PEOPLE, content_lemmas, inflections, lemma, telling_lemmas
from album_caption.language.english.phrases import noun_phrases, repeats_itself
from album_caption.language.english.prompts import PROMPTS
from album_caption.models.requests import FORM_SLOTS, Boost, Request, Sentence
from album_caption.photos.prefetch import chunks

# What each part counts for in a candidate's score, chosen on the tuning half of the albums.
LIKELIHOOD, KEYWORDS, AGREEMENT = 0.4, 0.9, 0.3
SAID_BEFORE, RIVAL, VAGUE = 0.5, 0.8, 0.3
DOUBT = 0.45
"""A word with more trust than this adds to a caption, and one with less takes away."""
PUSHED = 0.3
"""The weight from which a keyword outside the class's table is boosted."""
AVOID = -8.0
"""The logits added to the names of rival occasions."""

ALBUM_WORDS = frozenset(("trip", "visit", "tour", "nature"))
"""These say what an album is, and make a poor caption of any one photo."""

_VAGUE = re.compile(
    r"\b(takes?|taking|took) place\b|\b(was|is) taken\b|\b(four|five|six|seven|eight|nine|ten)\b"
    r"|, (one|the|a) [\w ]+ (is|are) |\bbody of water\b",
    re.IGNORECASE,
)
"""Empty words, run-on sentences, and counts past three, which the model mostly gets wrong."""


def requests_for(evidence: Evidence, keywords: Sequence[Keyword], boost: float) -> list[Request]:
    """The draft, and then the boosted candidates."""
    # Pushing a word that means nothing to the class would only make the candidates echo a draft, right or wrong.
    pushed = (k for k in keywords if k.word in evidence.table or k.weight > PUSHED)
    boosts = tuple(Boost(inflections(k.word), round(boost * k.weight**0.5, 1)) for k in pushed)
    avoided = [form for word in sorted(evidence.rival_words) for form in inflections(word)[:2]]
    boosts += tuple(Boost(tuple(forms), AVOID) for forms in chunks(avoided, FORM_SLOTS))
    occasion = evidence.album_class.occasion if evidence.album_class and evidence.fits_class else None
    prompts = (told.format(occasion=occasion) if occasion else plain for told, plain in PROMPTS)
    return [DRAFT, *(Request(prompt, boosts) for prompt in prompts if boost)]


def rank(
    sentences: Sequence[Sentence], evidence: Evidence, keywords: Sequence[Keyword], earlier: Sequence[str]
) -> tuple[Candidate, ...]:
    """The distinct sentences, winner first. `earlier` are the captions of the event's previous key photos."""
    own = Counter(word for sentence in sentences for word in telling_lemmas(sentence.text))
    nearby = {word for draft, _ in evidence.neighbours for word in telling_lemmas(draft)}
    seconded = {word for word, count in own.items() if count > 1} | nearby
    worth = _worth(evidence, keywords, own)

    def trust(word: str) -> float:
        """How far a candidate's word is borne out by the other candidates, the neighbours and the photo."""
        is_supported = (evidence.support(word) or 0) >= SUPPORTED
        return min(1.0, (own[word] - 1) / max(1, len(sentences) - 1) + 0.3 * (word in nearby) + 0.3 * is_supported)

    def is_doubted(word: str) -> bool:
        support, share = evidence.support(word), (own[word] + (word in nearby)) / len(sentences)
        is_weak = support is not None and support < WEAK and share < 1
        is_given = word in evidence.occasion_words or word in content_lemmas(evidence.sighted or "")
        return not is_given and (is_weak or (share <= 0.5 and (support or 0) < SUPPORTED))

    candidates: dict[str, Candidate] = {}
    for sentence in sentences:
        text, said = sentence.text, set(content_lemmas(sentence.text))
        gained = sum(weight for word, weight in worth.items() if said.issuperset(content_lemmas(word)))
        trusts = [trust(word) for word in telling_lemmas(text) if word not in evidence.occasion_words]
        agreement = sum(trusts) / len(trusts) if trusts else DOUBT
        score = (
            LIKELIHOOD * sentence.likelihood
            + KEYWORDS * gained**0.7
            + AGREEMENT * sum(value - DOUBT for value in trusts)
            - SAID_BEFORE * max((overlap(text, other) for other in earlier), default=0) ** 2
            - RIVAL * len(said & evidence.rival_words)
            - VAGUE * bool(_VAGUE.search(text))
        )
        fault = _fault(text, evidence, keywords, seconded)
        things = (telling_lemmas(" ".join(phrase)) for phrase in noun_phrases(text) if len(sentences) > 1)
        doubts = tuple(words[-1] for words in things if words and all(map(is_doubted, words)))
        numbers = [round(number, 3) for number in (sentence.likelihood, gained, agreement, score)]
        candidates.setdefault(text, Candidate(text, numbers[0], numbers[1], numbers[2], numbers[3], fault, doubts))
    return tuple(
        sorted(candidates.values(), key=lambda c: (bool(c.fault), c.text != evidence.draft and bool(c.fault), -c.score))
    )


def overlap(one: str, other: str) -> float:
    """The share of two texts' words that both have."""
    first, second = set(content_lemmas(one)), set(content_lemmas(other))
    return len(first & second) / max(1, len(first | second))


def _worth(evidence: Evidence, keywords: Sequence[Keyword], mentions: Counter[str]) -> dict[str, float]:
    """The keywords, and the class's words that candidates found unboosted and that the photo bears out."""
    found = {
        w: weight for w, weight in evidence.table.items() if w in mentions and (evidence.support(w) or 0) >= SUPPORTED
    }
    return found | {keyword.word: keyword.weight for keyword in keywords}


def _nouns(text: str) -> list[str]:
    nouns = {lemma(word) for phrase in noun_phrases(text) for word in phrase}
    return [word for word in telling_lemmas(text) if word in nouns]


def _fault(text: str, evidence: Evidence, keywords: Sequence[Keyword], seconded: set[str]) -> str | None:
    if repeats_itself(text):
        return "repeats itself"
    if text == evidence.draft:
        return None
    if set(telling_lemmas(text)) <= set(evidence.occasion_words) and telling_lemmas(evidence.draft):
        return "names only the occasion"
    if PEOPLE.intersection(content_lemmas(text)) and PEOPLE.isdisjoint(content_lemmas(evidence.draft)):
        return "adds people that the draft did not see"
    if ALBUM_WORDS.intersection(content_lemmas(text)):
        return "describes the album and not the photo"
    backed = {*content_lemmas(evidence.draft), *evidence.occasion_words}
    backed.update(word for keyword in keywords for word in content_lemmas(keyword.word))
    for noun in (noun for noun in _nouns(text) if noun not in backed):
        # The occasion in the prompt suggests the class's own words, so they need more support than others.
        support, is_suggested = evidence.support(noun), noun in evidence.table
        if support is not None and support < (SUPPORTED if is_suggested else PLAUSIBLE):
            return f"the photo does not support '{noun}'"
        if not is_suggested and noun not in seconded:
            return f"no other caption has '{noun}'"
    return None
