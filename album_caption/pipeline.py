"""The method: from an album's photos to its text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from album_caption.album import Album, Photo, Skipped
from album_caption.classes import load_weights
from album_caption.events.classify import classify
from album_caption.events.split import split_events
from album_caption.events.vote import cast_ballots
from album_caption.identity.cast import Casting
from album_caption.models.cached import Models
from album_caption.models.hub import ENCODER
from album_caption.models.looks import Looks
from album_caption.options import Options
from album_caption.photos.folder import no_photos
from album_caption.summary.cover import choose_cover
from album_caption.summary.key_photos import Picker
from album_caption.words.captions import VanishedError, caption_key_photos, draft_captions, gather_evidence
from album_caption.words.compose import compose
from album_caption.words.folder_name import hinted_classes
from album_caption.words.mentions import unless_named
from album_caption.words.names import with_names_in_captions, with_people
from album_caption.words.tags import derive_tags
from album_caption.words.templates import Templates
from album_caption.words.things import sight_things, themes_of


class Pipeline:
    def __init__(self, options: Options, models: Models) -> None:
        self._options, self._models = options, models
        # Whatever the user may have got wrong is opened before any model is.
        self._weights = load_weights(options.weights, str(ENCODER))
        self._templates = Templates(options.templates)
        self._class_name = options.class_name and self._weights.class_named(options.class_name)

    def describe(self, folder: Path, name: str | None, photos: Sequence[Photo], skipped: list[Skipped]) -> Album:
        """All the photos as one album. `name` is the folder's, if it means something."""
        casting = Casting(photos, self._options, self._models)
        album, looks = self._split(folder, photos, skipped)
        return self._write_despite_losses(album, name, looks, casting)

    def describe_trips(self, folder: Path, photos: Sequence[Photo], skipped: list[Skipped]) -> Iterator[Album]:
        casting = Casting(photos, self._options, self._models)
        whole, looks = self._split(folder, photos, skipped)
        for trip, events in groupby(whole.events, key=lambda event: event.trip):
            album = Album(folder, tuple(events), whole.skipped if trip == 1 else ())
            yield self._write_despite_losses(album, None, looks, casting)

    def _split(self, folder: Path, photos: Sequence[Photo], skipped: list[Skipped]) -> tuple[Album, Looks]:
        looks, unreadable = self._models.look(photos)
        if not looks:
            raise no_photos(folder, unreadable + skipped)
        events = split_events(list(looks), self._options.gap_seconds, looks)
        return Album(folder, tuple(events), tuple(sorted(skipped + unreadable, key=lambda item: item.file))), looks

    def _write(self, album: Album, name: str | None, looks: Looks, casting: Casting) -> Album:
        options, models, weights = self._options, self._models, self._weights
        hints, unsaid = hinted_classes(name, weights), None if options.names else casting.known_names

        # The album: its class, its people and its key photos.
        ballots = cast_ballots(album.photos, looks, weights)
        album = classify(album, ballots, weights, hints, self._class_name)
        picker = Picker(album.events, looks, ballots, weights)
        cast = casting.cast(album.photos, album.photos if options.viewer else picker.shortlist(options.key_photos))
        album = replace(album, events=tuple(picker.pick(options.key_photos, cast)))

        # The keywords: from drafts, which also get their say in the class.
        drafts = draft_captions(album, looks, models)
        ballots |= cast_ballots(list(drafts), looks, weights, drafts)
        album = classify(album, ballots, weights, hints, self._class_name)
        sightings = sight_things(album.photos, looks, weights)
        evidence = gather_evidence(album, drafts, looks, ballots, sightings, weights, options, models)

        # The text.
        album = replace(album, events=tuple(caption_key_photos(album.events, evidence, options, models)))
        album = replace(album, cover=choose_cover(album), themes=themes_of(album.photos, sightings))
        album = with_people(album, cast) if options.names else album
        album = compose(album, unless_named(name, unsaid), options.length, weights, self._templates)
        album = replace(album, tags=derive_tags(album, evidence, options.keywords, weights, options.tags, unsaid))
        return with_names_in_captions(album, cast) if options.names else album

    def _write_despite_losses(self, album: Album, name: str | None, looks: Looks, casting: Casting) -> Album:
        while album.events:
            try:
                return self._write(album, name, looks, casting)
            except VanishedError as error:
                album = album.without(error.photo, error.reason)
        raise no_photos(album.folder, list(album.skipped))
