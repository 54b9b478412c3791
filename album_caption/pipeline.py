"""The method. An album is data until the last step:

1. Facts and choices, here. Each stage is a folder, and asks the `Models` of models/protocol.py.
   The pretrained models are the rows of models/specs.py.
2. The owner's corrections, in corrections/applying.py.
3. The plan of what to say, in story/plan.py.
4. Redaction, which drops the facts that an audience may not see, in story/redaction.py.
5. Wording, by a folder of language/.
6. Files, by the table of writers in export/writers.py.

The result of step 1 is cached. Step 2 is taken anew for each call, and `tell` in story/telling.py runs steps 3 to 5
for each audience.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from album_caption.album import Album
from album_caption.cache import Cache
from album_caption.captions.key_captions import (
    VanishedError,
    caption_key_photos,
    draft_captions,
    gather_evidence,
    with_subjects,
)
from album_caption.captions.subject_words import subjects_in_drafts, with_caption_words
from album_caption.classes.vote import cast_ballots
from album_caption.classes.weights import load_weights
from album_caption.events.library_check import library_warning
from album_caption.events.split import split_events
from album_caption.hiding.withholding import read_shown
from album_caption.identity.cast import Casting
from album_caption.identity.known import known_people
from album_caption.identity.main_people import with_people
from album_caption.key_photos.cover import choose_cover
from album_caption.key_photos.picker import Picker
from album_caption.language.english.templates import Templates
from album_caption.models.embeddings import Embeddings
from album_caption.models.protocol import Models, by_photo
from album_caption.models.specs import ENCODER
from album_caption.occasions.recognition import recognise
from album_caption.options import AlbumOptions
from album_caption.owner_words.folder_dates import dated_by_folders
from album_caption.owner_words.reading import OwnersWords, read_owners_words
from album_caption.photo import Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.scan import Found
from album_caption.places.locate import locate
from album_caption.places.pictured import with_landmarks
from album_caption.progress import Progress
from album_caption.story.tagged_names import names_in
from album_caption.subjects.seen import Seen


class Pipeline:
    def __init__(self, options: AlbumOptions, models: Models, cache: Cache, progress: Progress) -> None:
        self._options, self._models, self._cache, self._progress = options, models, cache, progress
        # Whatever the user may have got wrong is opened before any model is.
        if options.templates:
            Templates(options.templates)
        self._weights = load_weights(options.weights, str(ENCODER))
        self._tagger = None
        if options.tagger:
            from album_caption.learn.tags.tagger import Tagger

            self._tagger = Tagger.load(options.tagger)

    def run(self, folder: Path, found: Sequence[Found | Skipped], *, by_trip: bool) -> Iterator[Album]:
        """Yield the facts of the folder as one album, or of each of its trips."""
        options, progress = self._options, self._progress
        shown = read_shown(folder, found, options, self._cache, progress)
        photos = dated_by_folders(shown.photos, folder)
        known_names = sorted({*known_people().names.values(), *names_in(photos + shown.withheld)})
        casting = Casting(photos, options, self._models, progress)
        if not by_trip and (warning := library_warning(folder, photos, options.gap_seconds)):
            progress.note(warning)

        embeddings, unreadable = by_photo(photos, self._models.embed_photos(photos))
        skipped = sorted([*shown.skipped, *unreadable], key=lambda item: item.file)
        if not embeddings:
            raise no_photos(folder, unreadable + skipped)
        events = split_events(list(embeddings), options.gap_seconds, embeddings)
        whole = Album(
            folder, tuple(events), tuple(skipped), shown.hidden_files, options, known_names=tuple(known_names)
        )
        for album in _trips(whole) if by_trip else [whole]:
            words = read_owners_words(folder, album.photos, is_whole=not by_trip, people=known_names)
            yield self._gather_despite_losses(album, words, embeddings, casting)

    def _gather(self, album: Album, words: OwnersWords, embeddings: Embeddings, casting: Casting) -> Album:
        options, models, weights = self._options, self._models, self._weights

        # Where it is, what it shows, and what it is about.
        album = replace(album, name=words.name, context=words.context)
        album, pictured_places = with_landmarks(album, embeddings)
        album = locate(album, words.places, pictured_places)
        seen = Seen(album.photos, embeddings)
        album = seen.with_highlights(album)
        ballots = cast_ballots(album.photos, embeddings, weights)
        album = recognise(album, words, seen, ballots, weights)

        # Who is in it, and its key photos.
        picker = Picker(album, embeddings, ballots, weights, seen.upright)
        cast = casting.cast(album.photos, casting.photos_to_search(album.photos, picker.shortlist(options.key_photos)))
        album = replace(album, events=tuple(picker.pick(options.key_photos, cast)))
        album = with_people(album, cast)

        # Drafts are a second witness to the subjects and the class, and give the captions their keywords.
        drafts = draft_captions(album, embeddings, models)
        seen.confirm(subjects_in_drafts(drafts))
        album = with_subjects(seen.with_highlights(album), seen)
        ballots |= cast_ballots(list(drafts), embeddings, weights, drafts)
        album = recognise(album, words, seen, ballots, weights)
        evidence = gather_evidence(album, drafts, seen, embeddings, ballots, weights, models)
        album = replace(album, events=tuple(caption_key_photos(album.events, evidence, options, models)))
        album = replace(with_caption_words(album, drafts), cover=choose_cover(album))

        if self._tagger:
            from album_caption.learn.tags.album import learned_tags

            album = replace(album, learned_tags=learned_tags(album, self._tagger, models))
        return album

    def _gather_despite_losses(
        self, album: Album, words: OwnersWords, embeddings: Embeddings, casting: Casting
    ) -> Album:
        """Start again without any photo that can no longer be read when its turn to be captioned comes."""
        while album.events:
            try:
                return self._gather(album, words, embeddings, casting)
            except VanishedError as error:
                album = album.without(error.photo, error.reason)
        raise no_photos(album.folder, list(album.skipped))


def _trips(whole: Album) -> Iterator[Album]:
    """One album for each trip. The skipped files are listed with the first."""
    for trip, events in groupby(whole.events, key=lambda event: event.trip):
        yield replace(whole, events=tuple(events), skipped=whole.skipped if trip == 1 else ())
