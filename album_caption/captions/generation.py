"""Asking the captioner for sentences, under the language's rules."""

from collections.abc import Iterator, Sequence

from album_caption.errors import UnreadableError
from album_caption.language.english import lexicon, sentence
from album_caption.language.english.prompts import DRAFT_PROMPT
from album_caption.language.english.relations import without_relations
from album_caption.models.protocol import Models
from album_caption.models.requests import CaptionJob, DecodeSettings, Request, Rules, Sentence
from album_caption.photo import Photo

DRAFT = Request(DRAFT_PROMPT)
RULES = Rules(
    openers=sentence.OPENERS,
    capitalised=lexicon.CAPITALISED,
    before_names=sentence.ABOUT_WRITING,
    banned=sentence.HEDGES,
    banned_early=sentence.PREAMBLE_WORDS,
    cannot_end=sentence.CANNOT_END,
)


def generate(
    jobs: Sequence[CaptionJob], models: Models, *, is_rough: bool = False
) -> Iterator[Sentence | UnreadableError]:
    """Yield each job's finished sentence. The cache holds it unfinished, so no change of wording is stale."""
    for result in models.caption(jobs, DecodeSettings(RULES, is_rough)):
        if isinstance(result, UnreadableError):
            yield result
        else:
            yield Sentence(without_relations(sentence.finish_sentence(result.text)), result.likelihood)


def plain_captions(
    photos: Sequence[Photo], models: Models, *, is_rough: bool = False
) -> Iterator[str | UnreadableError]:
    """Yield each photo's caption, with no keyword boosted."""
    for result in generate([CaptionJob(photo, DRAFT) for photo in photos], models, is_rough=is_rough):
        yield result if isinstance(result, UnreadableError) else result.text
