"""Subjects as the captioner would name them, and the captions' words as subjects."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from album_caption.album import Album, Event, KeyPhoto
from album_caption.facts import Basis, Highlight, Source
from album_caption.language.english.lexicon import COLOURS, content_lemmas, lemma, split_words
from album_caption.photo import Photo
from album_caption.subjects.vocabulary import lineage, load_vocabulary

THINGS = ("animal", "food", "drink", "vehicle", "plant", "object", "setting")
"""The kinds of subject that a caption names by a noun."""
CONFUSABLE = ("animal", "food", "vehicle")
"""The kinds in which the captioner takes one subject for another."""
MOST_NOUNS = 2
DETAIL_SHARE, CAPTIONED = 0.2, 0.9
"""The share of the drafts that must name a detail, and the confidence in it then."""


def nouns_for(key: KeyPhoto) -> list[str]:
    """The keywords for a photo's own subjects and landmark: "gondola", and "bridge" for the Rialto Bridge."""
    tags = [tag for tag in key.subjects if load_vocabulary()[tag].kind in THINGS and tag.islower()]
    nouns = tags[:MOST_NOUNS]
    if key.landmark:
        nouns += [word for word in split_words(key.landmark.name) if _kind_of(word) == "setting"][-1:]
    return nouns


def confirmed_lemmas(key: KeyPhoto) -> frozenset[str]:
    texts = [f"{tag} {load_vocabulary()[tag].prompt}" for subject in key.subjects for tag in lineage(subject)[:1]]
    texts += [tag for subject in key.subjects for tag in lineage(subject)]
    return frozenset(content_lemmas(" ".join([*texts, *nouns_for(key)])))


def misnamed(draft: str, subjects: Sequence[str]) -> frozenset[str]:
    """The draft's wrong words for what the photo shows. The encoder tells a wombat from a ferret; a draft may not."""
    said, wrong = _subjects_in(draft), set()
    for subject in subjects:
        kind, family = _kind_of(subject), lineage(subject)
        named = [tag for tag in said if _kind_of(tag) == kind]
        if kind in CONFUSABLE and not any(tag in family or subject in lineage(tag) for tag in named):
            wrong |= {tag for tag in named if tag not in subjects and " " not in tag}
    return frozenset(wrong)


def subjects_in_drafts(drafts: Mapping[Photo, str]) -> dict[Photo, list[str]]:
    return {photo: _subjects_in(draft) for photo, draft in drafts.items()}


def with_caption_words(album: Album, drafts: Mapping[Photo, str]) -> Album:
    """Add to the highlights what only the captions tell: the number and colour of each, and the plain details."""
    texts = {photo.file: draft for photo, draft in drafts.items()}
    checked = {key.file: key.candidates[0] for key in album.key_photos if len(key.candidates) > 1}
    sound = {file: best.text for file, best in checked.items() if not best.fault and not best.doubts}

    def enriched(part: Album | Event) -> tuple[Highlight, ...]:
        highlights = [_as_captioned(h, [texts[f] for f in h.basis.photos if f in texts]) for h in part.highlights]
        own = {photo.file: texts[photo.file] for photo in part.photos if photo.file in texts}
        known = {highlight.tag for highlight in highlights}
        return (*highlights, *(detail for detail in _details(own, sound) if detail.tag not in known))

    events = tuple(replace(event, highlights=enriched(event)) for event in album.events)
    return replace(album, events=events, highlights=enriched(album))


def _details(drafts: Mapping[str, str], sound: Mapping[str, str]) -> list[Highlight]:
    """The details that several drafts name, commonest first. For where a pet is, one checked caption will do."""
    said = {file: set(content_lemmas(draft)) for file, draft in drafts.items()}
    details = []
    for subject in load_vocabulary().values():
        if subject.kind != "detail":
            continue
        files = tuple(file for file, words in said.items() if not words.isdisjoint(subject.words))
        is_checked = any(not set(content_lemmas(sound.get(file, ""))).isdisjoint(subject.words) for file in files)
        if len(files) >= max(2, DETAIL_SHARE * len(drafts)) or (subject.at and is_checked):
            details.append(Highlight(subject.tag, Basis(Source.PIXELS, CAPTIONED, files)))
    return sorted(details, key=lambda detail: -len(detail.basis.photos))


def _as_captioned(highlight: Highlight, captions: Sequence[str]) -> Highlight:
    """The highlight with the number and the colour that most of its photos' captions give it."""
    heads = {lemma(split_words(tag)[-1]) for tag in lineage(highlight.tag)}
    is_single, colours = [], Counter[str]()
    for words in map(split_words, captions):
        index = next((index for index, word in enumerate(words) if lemma(word) in heads), None)
        if index is not None:
            is_single.append(words[index] in heads and "of" not in words[max(0, index - 1) : index])
            before = list(takewhile(lambda word: word in (*COLOURS, "and"), reversed(words[:index])))
            colours[" ".join(reversed(before))] += 1
    if not is_single:
        return highlight
    colour, uses = colours.most_common(1)[0]
    is_agreed = uses >= max(2, 0.6 * len(is_single)) and not colour.startswith("and")
    return replace(highlight, modifier=colour if is_agreed else "", is_single=all(is_single))


def _subjects_in(caption: str) -> list[str]:
    """The tags that a caption names. A pair of words counts before either alone: a hot dog is no dog."""
    words, tags = split_words(caption), []
    while words:
        length = 2 if len(words) > 1 and f"{words[0]} {lemma(words[1])}" in _tags() else 1
        tag = " ".join([*words[: length - 1], lemma(words[length - 1])])
        if tag in _tags() and tag not in COLOURS:
            tags.append(tag)
        words = words[length:]
    return tags


def _kind_of(tag: str) -> str | None:
    subject = load_vocabulary().get(tag)
    return subject.kind if subject else None


@cache
def _tags() -> frozenset[str]:
    return frozenset(tag for tag, subject in load_vocabulary().items() if subject.kind not in ("plain", "detail"))
