"""Approving an album, which then keeps its text, events and key photos.

An approval lapses when one of its photos is hidden or gone, since the text may tell of that photo, and when a fact
is corrected afterwards. It holds again once that is undone.
"""

import hashlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from album_caption.album import Album, Approved, Candidate, Event, KeyPhoto, Text
from album_caption.correction_records import Approval, ApprovedEvent, ApprovedPhoto, Corrections, EventCorrection
from album_caption.corrections.events import regrouped, with_events
from album_caption.corrections.facts import without_highlights, words_for
from album_caption.corrections.key_photos import plain_key_photo
from album_caption.corrections.layers import Resolved
from album_caption.corrections.store import change_corrections
from album_caption.facts import TagKind
from album_caption.hiding.sources import folders_below
from album_caption.options import Grouping
from album_caption.photo import Photo
from album_caption.progress import Progress
from album_caption.settings import read_settings
from album_caption.story.tags import album_tags

HALF = 8
"""A photo's id has this many digits from its content, and as many from its name and time. Either half tells it."""
_DROP = "drop-highlight"


def approve(album: Album) -> tuple[Corrections, Corrections]:
    """Keep the album as it is told now, in place of any earlier approval. Returns as `change_corrections` does."""

    def change(stored: Corrections) -> Corrections:
        return replace(stored, approved=(*_of_other_albums(stored, album), _snapshot(album, stored)))

    return change_corrections(album.folder, change)


def unapprove(album: Album) -> tuple[Corrections, Corrections]:
    """Take back the album's approval. Returns as `change_corrections` does."""
    return change_corrections(album.folder, lambda stored: replace(stored, approved=_of_other_albums(stored, album)))


def unapprove_all(root: Path, by: Grouping) -> bool:
    """Take back the approvals in the folder's file, and for `--by folder` in those below. Tells if there were any."""
    folders = folders_below(root) if by == "folder" else [root]
    approving = [folder for folder in folders if read_settings(folder).approved]
    for folder in approving:
        change_corrections(folder, lambda stored: replace(stored, approved=()))
    return bool(approving)


def as_approved(album: Album) -> Approved:
    """What later runs will find, once the album is approved."""
    approval = _snapshot(album, Corrections())
    return Approved(album.worded or album.text, 0, approval.people, approval.places, approval.keywords)


def with_approval(album: Album, resolved: Resolved, progress: Progress) -> Album:
    """The album with the events and key photos that were approved, and with their text for `tell` to use."""
    album = replace(album, corrected_facts=_facts(album, resolved))
    if not resolved.whole.approved:
        return album
    photos = _Photos(album.photos)
    approval = next((each for each in reversed(resolved.whole.approved) if _is_of(each, album, photos)), None)
    if approval is None:
        return album
    numbers = _event_numbers(approval, photos)
    spans = [EventCorrection(event.first, event.last) for event in resolved.whole.events]
    as_before = with_events(regrouped(album, _groups(album.events, numbers)), spans)
    if not all(map(photos.file_of, _ids_in(approval))):
        reason = "a photo that its text may tell of is hidden or gone"
    elif _has_other_facts(album, approval) or _has_other_events(as_before, numbers):
        reason = "a fact has been corrected since"
    else:
        return _restored(as_before, approval, numbers, photos)
    progress.note(f"{album.folder} is no longer approved, as {reason}; --approve keeps the new text")
    return album


class _Photos:
    """An album's photos by their ids. One may be renamed or edited, but not both."""

    def __init__(self, photos: Iterable[Photo]) -> None:
        self._by_content, self._by_name = {}, {}
        for photo in photos:
            known = _id_of(photo)
            self._by_content[known[:HALF]] = self._by_name[known[HALF:]] = photo.file

    def file_of(self, known: str) -> str | None:
        return self._by_content.get(known[:HALF]) or self._by_name.get(known[HALF:])


def _id_of(photo: Photo) -> str:
    stamp = photo.metadata.stamp
    name = f"{photo.file.rpartition('/')[2]} {stamp.time.isoformat() if stamp else ''}"
    return photo.fingerprint[:HALF] + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:HALF]


def _ids_in(approval: Approval) -> list[str]:
    return [known for event in approval.events for known in event.photos.split()]


def _is_of(approval: Approval, album: Album, photos: _Photos) -> bool:
    """Whether it was given to this album, and not to another that is cut from the same folder."""
    files = [photos.file_of(known) for known in _ids_in(approval)]
    if approval.by == album.by:
        return any(files)
    new = {photo.file for photo in album.photos}.difference(files)
    if "trip" in (approval.by, album.by):
        return all(files) and not new
    return all(files) and not any("/" in file for file in new)


def _of_other_albums(stored: Corrections, album: Album) -> tuple[Approval, ...]:
    photos = _Photos(album.photos)
    others = [each for each in stored.approved if not _is_of(each, album, photos)]
    return tuple(each for each in others if each.by == "trip" or each.by != album.by)


def _facts(album: Album, resolved: Resolved) -> tuple[str, ...]:
    """What the owner has said that changes our wording. Approvals store these, so their form must not change."""
    whole = resolved.whole
    facts = [("context", whole.context), ("class", album.options.class_name), ("place", whole.place)]
    facts += [("place", place) for place in resolved.places.values()]
    facts += [("date", date) for date in resolved.dates.values()]
    facts += [(_DROP, tag) for tag in whole.drop_highlights]
    facts += [("keyword", keyword) for keyword in album.options.keywords]
    for event in whole.events:
        facts += [("event class", event.class_name), ("event place", event.place)]
    return tuple(sorted({f"{kind}: {value}" for kind, value in facts if value}))


def _has_other_facts(album: Album, approval: Approval) -> bool:
    """A drop may be meant for a whole library, so it counts only if this album has that highlight."""
    told = [approval.title, approval.description, *approval.tags]
    for event in approval.events:
        told += [event.title, event.description, *(key.caption for key in event.key_photos)]
    for fact in set(album.corrected_facts) ^ set(approval.facts):
        kind, _, value = fact.partition(": ")
        if kind != _DROP:
            return True
        is_told = words_for([value]).search(" ".join(told)) or without_highlights(album, [value]) != album
        if is_told and fact not in approval.facts:
            return True
    return False


def _event_numbers(approval: Approval, photos: _Photos) -> dict[str, int]:
    """Which of the approved events each photo was in, by its file."""
    numbers = {}
    for number, event in enumerate(approval.events):
        for file in filter(None, map(photos.file_of, event.photos.split())):
            numbers[file] = number
    return numbers


def _has_other_events(album: Album, numbers: Mapping[str, int]) -> bool:
    """Whether approved events have been merged or split."""
    pairs = {
        (event.id, numbers[photo.file]) for event in album.events for photo in event.photos if photo.file in numbers
    }
    return len(pairs) > min(len({name for name, _ in pairs}), len(set(numbers.values())))


def _snapshot(album: Album, stored: Corrections) -> Approval:
    worded = album.worded or album.text
    owners = {stored.title, stored.description, *stored.captions.values()}
    owners.update(text for event in stored.events for text in (event.title, event.description))
    owners.update(text for trip in stored.trips for text in (trip.title, trip.description))
    owners.update(key.photo.own_caption for key in album.key_photos)

    def kept(shown: str, ours: str) -> str:
        # A sentence that is stored as a correction must go when the correction does.
        return ours if shown in owners else shown

    def key_photo(key: KeyPhoto) -> ApprovedPhoto:
        caption = kept(key.caption, worded.captions.get(key.file, ""))
        plain = key.candidates[0].text if key.candidates and (key.people or key.landmark) else ""
        return ApprovedPhoto(_id_of(key.photo), caption, plain)

    events = []
    for event in album.events:
        title = kept(event.title, worded.event_titles.get(event.id, ""))
        description = kept(event.description, worded.event_descriptions.get(event.id, ""))
        ids = " ".join(map(_id_of, event.photos))
        events.append(ApprovedEvent(ids, title, description, tuple(map(key_photo, event.key_photos))))

    earlier = album.approved or Approved()
    people = [*album.people, *(name for key in album.key_photos for name in key.people)]
    keywords = [tag.text for tag in (*album_tags(album), *album.learned_tags) if tag.kind is TagKind.POSSIBLE_NAME]
    return Approval(
        by=album.by,
        title=kept(album.title, worded.title),
        description=kept(album.description, worded.description),
        tags=tuple(album.tags),
        cover=next((_id_of(key.photo) for key in album.key_photos if key.file == album.cover), ""),
        events=tuple(events),
        facts=album.corrected_facts,
        people=tuple(sorted({*earlier.people, *people})),
        places=tuple(sorted({*earlier.places, *(place.name for place in album.all_places)})),
        keywords=tuple(sorted({*earlier.keywords, *keywords})),
    )


def _restored(album: Album, approval: Approval, numbers: Mapping[str, int], photos: _Photos) -> Album:
    titles, descriptions, events = {}, {}, []
    captions: dict[str, str] = {}
    for event in album.events:
        keys: dict[str | None, ApprovedPhoto] = {}
        for number in {numbers[photo.file] for photo in event.photos if photo.file in numbers}:
            approved = approval.events[number]
            titles[event.id], descriptions[event.id] = approved.title, approved.description
            keys = {photos.file_of(key.id): key for key in approved.key_photos}
        captions |= {file: key.caption for file, key in keys.items() if file}
        events.append(replace(event, key_photos=_key_photos(event, keys)))

    text = Text(approval.title, approval.description, approval.tags, titles, descriptions, captions)
    new = len(album.photos) - len(numbers)
    return replace(
        album,
        events=tuple(events),
        cover=photos.file_of(approval.cover),
        approved=Approved(text, new, approval.people, approval.places, approval.keywords),
    )


def _groups(events: Sequence[Event], numbers: Mapping[str, int]) -> dict[str, Hashable]:
    """Each photo's approved event. A new photo joins its neighbour, unless its whole event is new."""
    groups: dict[str, Hashable] = {}
    for event in events:
        group = next((numbers[photo.file] for photo in event.photos if photo.file in numbers), event.id)
        for photo in event.photos:
            group = groups[photo.file] = numbers.get(photo.file, group)
    return groups


def _key_photos(event: Event, approved: Mapping[str | None, ApprovedPhoto]) -> tuple[KeyPhoto, ...]:
    """The approved ones, and those that have been pinned since."""
    picked = {key.file: key for key in event.key_photos}
    keys = []
    for photo in event.photos:
        if photo.file in picked and (photo.file in approved or photo.metadata.pinned):
            keys.append(picked[photo.file])
        elif photo.file in approved:
            plain = approved[photo.file].plain
            candidates = (Candidate(plain, 0.0, 0.0, 0.0, 0.0),) if plain else ()
            keys.append(replace(plain_key_photo(photo, event), candidates=candidates))
    return tuple(keys)
