"""Which candidate captions to decode for a key photo, and which of them wins."""

from collections.abc import Sequence

from album_caption.album import Candidate, Keyword
from album_caption.captions.generation import DRAFT
from album_caption.captions.keywords import Evidence
from album_caption.captions.witnesses import Witnesses
from album_caption.language.english.lexicon import PEOPLE, content_lemmas, inflections, telling_lemmas
from album_caption.language.english.prompts import PROMPTS
from album_caption.language.english.sentence import ALBUM_WORDS, VAGUE_WORDS, before_words, repeats_itself
from album_caption.models.requests import FORM_SLOTS, Boost, Request, Sentence
from album_caption.photos.prefetch import chunks

# What each part counts for in a candidate's score, chosen on the tuning half of the albums.
LIKELIHOOD, KEYWORDS, AGREEMENT = 0.4, 0.9, 0.3
SAID_BEFORE, VAGUE = 0.5, 0.3
SHORTENED = 0.5
"""What a caption loses in likelihood when its ending is cut off."""
DOUBT = 0.45
"""A word with more trust than this adds to a caption, and one with less takes away."""
PUSHED = 0.3
"""The weight from which a keyword outside the class's table is boosted."""
AVOID = -8.0
"""The logits added to the names of rival occasions."""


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
    """The distinct captions, the winner first. `earlier` are the winners of the event's previous key photos.

    A sentence with a doubtful ending also competes without it.
    """
    witnesses = Witnesses([sentence.text for sentence in sentences], evidence)
    worth = _worth(evidence, keywords, witnesses)

    def candidate(text: str, likelihood: float) -> Candidate:
        said = set(content_lemmas(text))
        gained = sum(weight for word, weight in worth.items() if said.issuperset(content_lemmas(word)))
        trusts = [witnesses.trust(word) for word in telling_lemmas(text) if word not in evidence.occasion_words]
        agreement = sum(trusts) / len(trusts) if trusts else DOUBT
        score = (
            LIKELIHOOD * likelihood
            + KEYWORDS * gained**0.7
            + AGREEMENT * sum(value - DOUBT for value in trusts)
            - SAID_BEFORE * max((overlap(text, other) for other in earlier), default=0) ** 2
            - VAGUE * bool(VAGUE_WORDS.search(text))
        )
        return Candidate(
            text,
            likelihood=round(likelihood, 3),
            keywords=round(gained, 3),
            agreement=round(agreement, 3),
            score=round(score, 3),
            fault=_fault(text, evidence),
            doubts=witnesses.doubts(text),
        )

    candidates: dict[str, Candidate] = {}
    for sentence in sentences:
        whole = candidates.setdefault(sentence.text, candidate(sentence.text, sentence.likelihood))
        if whole.doubts and (start := before_words(sentence.text, whole.doubts)):
            candidates.setdefault(start, candidate(start, sentence.likelihood - SHORTENED))
    return tuple(sorted(candidates.values(), key=lambda each: (bool(each.fault), len(each.doubts), -each.score)))


def overlap(one: str, other: str) -> float:
    """The share of two texts' words that both have."""
    first, second = set(content_lemmas(one)), set(content_lemmas(other))
    return len(first & second) / max(1, len(first | second))


def _worth(evidence: Evidence, keywords: Sequence[Keyword], witnesses: Witnesses) -> dict[str, float]:
    """The keywords, and the class's words that candidates found unboosted and that the photo supports."""
    worth = {}
    for word, weight in evidence.table.items():
        if witnesses.mentions[word] and evidence.is_plausible_guess(word):
            worth[word] = weight
    return worth | {keyword.word: keyword.weight for keyword in keywords}


def _fault(text: str, evidence: Evidence) -> str | None:
    """What rules a caption out, whatever the photo shows."""
    said = set(content_lemmas(text))
    if repeats_itself(text):
        return "repeats itself"
    if text == evidence.draft:
        return None
    if set(telling_lemmas(text)) <= set(evidence.occasion_words) and telling_lemmas(evidence.draft):
        return "names only the occasion"
    if said & PEOPLE and PEOPLE.isdisjoint(content_lemmas(evidence.draft)):
        return "adds people that the draft did not see"
    if said & ALBUM_WORDS:
        return "describes the album and not the photo"
    return None
