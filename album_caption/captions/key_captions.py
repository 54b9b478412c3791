"""From key photos to their captions: draft, weigh the keywords, decode candidates, select."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from album_caption.album import Album, Event, KeyPhoto
from album_caption.captions.generation import DRAFT, generate
from album_caption.captions.keywords import Evidence, weigh_keywords
from album_caption.captions.neighbours import neighbours
from album_caption.captions.selection import rank, requests_for
from album_caption.captions.subject_words import confirmed_lemmas, misnamed, nouns_for
from album_caption.classes.things import thing_vectors
from album_caption.classes.vote import Ballots, share_for
from album_caption.classes.weights import Weights, word_prompt
from album_caption.errors import AlbumError, UnreadableError
from album_caption.language.english.lexicon import lemma, split_words, telling_lemmas
from album_caption.language.english.sentence import ALBUM_WORDS
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.models.protocol import Models, text_vectors
from album_caption.models.requests import CaptionJob, Request, Sentence
from album_caption.options import AlbumOptions
from album_caption.photo import Photo
from album_caption.subjects.seen import Seen

FITS = 0.3
"""The share of a photo's own vote, for the class or one that it includes, from which it fits the occasion."""
SHOWS = 0.6
"""The share, for the class alone, from which the photo shows it."""


def draft_captions(album: Album, embeddings: Embeddings, models: Models) -> dict[Photo, str]:
    """Of each key photo and its neighbours."""
    around = _neighbourhoods(album, embeddings)
    others = dict.fromkeys(photo for near in around.values() for photo in near if photo not in around)
    drafts = _generate(dict.fromkeys(around, (DRAFT,)), models)
    drafts |= _generate(dict.fromkeys(others, (DRAFT,)), models, is_rough=True)
    return {photo: sentences[0].text for photo, sentences in drafts.items()}


def _neighbourhoods(album: Album, embeddings: Embeddings) -> dict[Photo, dict[Photo, float]]:
    return {key.photo: neighbours(event, key.photo, embeddings) for event in album.events for key in event.key_photos}


def with_subjects(album: Album, seen: Seen) -> Album:
    """Give each key photo the subjects that it surely shows, and its landmark."""
    landmarks = {file: place for place in reversed(album.landmarks) for file in place.basis.photos}
    events = []
    for event in album.events:
        keys = [replace(k, subjects=seen.subjects(k.photo), landmark=landmarks.get(k.file)) for k in event.key_photos]
        events.append(replace(event, key_photos=tuple(keys)))
    return replace(album, events=tuple(events))


def gather_evidence(
    album: Album,
    drafts: Mapping[Photo, str],
    seen: Seen,
    embeddings: Embeddings,
    ballots: Ballots,
    weights: Weights,
    models: Models,
) -> dict[Photo, Evidence]:
    """What is known of each key photo when its words are chosen."""
    around = _neighbourhoods(album, embeddings)
    vectors = thing_vectors(weights) | dict(weights.vectors)
    unknown = [prompt for prompt in map(word_prompt, owners_words(album.options)) if prompt not in vectors]
    vectors |= dict(zip(unknown, text_vectors(unknown, models), strict=True))

    def evidence(key: KeyPhoto, class_name: str) -> Evidence:
        photo, ballot = key.photo, ballots[key.photo]
        return Evidence(
            draft=drafts[photo],
            neighbours=[(drafts[other], nearness) for other, nearness in around[photo].items()],
            album_class=weights.classes.get(class_name),
            fits_class=share_for(class_name, ballot, weights, or_included=True) >= FITS,
            name_words=_name_words(class_name) if share_for(class_name, ballot, weights) >= SHOWS else (),
            rival_words=_rival_words(class_name, weights) | misnamed(drafts[photo], key.subjects),
            subjects=nouns_for(key),
            confirmed=confirmed_lemmas(key),
            embedding=np.subtract(vectors_of([photo], embeddings)[0], weights.centre),
            vectors=vectors,
            ruled_out=seen.ruled_out(photo),
        )

    return {key.photo: evidence(key, event.vote.name) for event in album.events for key in event.key_photos}


def caption_key_photos(
    events: Sequence[Event], evidence: Mapping[Photo, Evidence], options: AlbumOptions, models: Models
) -> list[Event]:
    owners = owners_words(options)
    keywords = {photo: weigh_keywords(known, owners) for photo, known in evidence.items()}
    wanted = {photo: requests_for(known, keywords[photo], options.boost) for photo, known in evidence.items()}
    sentences = _generate(wanted, models)
    captioned = []
    for event in events:
        keys = list(event.key_photos)
        for index, key in enumerate(keys):
            known, words = evidence[key.photo], keywords[key.photo]
            ranked = rank(sentences[key.photo], known, words, [earlier.candidates[0].text for earlier in keys[:index]])
            keys[index] = replace(key, draft=known.draft, keywords=words, candidates=ranked)
        captioned.append(replace(event, key_photos=tuple(keys)))
    return captioned


def owners_words(options: AlbumOptions) -> list[str]:
    """The user's keywords, spelled as the captions' lemmas are."""
    phrases = filter(None, map(split_words, options.keywords))
    return list(dict.fromkeys(" ".join([*phrase[:-1], lemma(phrase[-1])]) for phrase in phrases))


def _name_words(class_name: str) -> list[str]:
    return [word for word in telling_lemmas(class_name) if word not in ALBUM_WORDS]


def _rival_words(class_name: str, weights: Weights) -> frozenset[str]:
    """The names of the occasions that this one could be mistaken for, such as "birthday" at Christmas."""
    if class_name not in weights.classes:
        return frozenset()
    kin = {class_name, *weights.classes[class_name].includes}
    rivals = (name for name, known in weights.classes.items() if "party" in known.includes and name not in kin)
    return frozenset(rivals if "party" in kin or "family_gathering" in kin else ())


def _generate(
    wanted: Mapping[Photo, Sequence[Request]], models: Models, *, is_rough: bool = False
) -> dict[Photo, list[Sentence]]:
    jobs = [CaptionJob(photo, request) for photo, requests in wanted.items() for request in requests]
    sentences: dict[Photo, list[Sentence]] = {photo: [] for photo in wanted}
    for job, sentence in zip(jobs, generate(jobs, models, is_rough=is_rough), strict=True):
        if isinstance(sentence, UnreadableError):
            raise VanishedError(job.photo, str(sentence))
        sentences[job.photo].append(sentence)
    return sentences


class VanishedError(AlbumError):
    """A photo that could be read a moment ago, or on an earlier run, no longer can."""

    def __init__(self, photo: Photo, reason: str) -> None:
        super().__init__(f"{photo.file}: {reason}")
        self.photo, self.reason = photo, reason
