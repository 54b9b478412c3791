"""Records as the JSON that users' scripts rely on."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from album_caption.album import Album, Event, KeyPhoto, Vote, facts_of
from album_caption.language.english.places import place_names
from album_caption.ownership import BLANK
from album_caption.photo import Photo, Precision, Stamp
from album_caption.subjects.vocabulary import is_plain_detail

Json = dict[str, Any]


def album_json(album: Album, *, explain: bool = False) -> Json:
    return {
        "folder": str(album.folder),
        "title": album.title,
        "description": album.description,
        "tags": list(album.tags),
        "class": _vote(album.vote, explain),
        "place": place_names(album.places) or None,
        **_facts(album, explain),
        "cover": album.cover,
        "people": list(album.people),
        "approved": album.is_approved,
        "new_photos": album.new_photos,
        "events": [
            _event(event)
            | {
                "class": _vote(event.vote, explain),
                "title": event.title,
                "description": event.description,
                **_facts(event, explain),
                "key_photos": [_key_photo(key, explain) for key in event.key_photos],
            }
            | ({"gap_seconds": event.gap} if explain else {})
            for event in album.events
        ],
        "skipped": _skipped(album),
    }


def events_json(album: Album) -> Json:
    return {
        "folder": str(album.folder),
        "events": list(map(_event, album.events)),
        "skipped": _skipped(album),
    }


def photo_json(photo: Photo) -> Json:
    metadata, stamp = photo.metadata, photo.metadata.stamp
    (lat, lon), (width, height) = metadata.position or (None, None), metadata.size or (None, None)
    return {
        "file": photo.file,
        "taken": stamp and stamp.time.isoformat(),
        "taken_from": stamp and _source(stamp),
        "utc_offset": stamp and ("Z" if stamp.is_utc else _offset(stamp.offset)),
        "lat": lat and round(lat, 6),
        "lon": lon and round(lon, 6),
        "width": width,
        "height": height,
        "camera": metadata.camera,
        "rating": metadata.rating,
        "favourite": metadata.favourite,
        "rejected": metadata.rejected,
        "keywords": list(metadata.keywords),
        "people": [region.name for region in metadata.people],
        "sidecars": list(photo.sidecars),
    }


def render(album: Album, *, explain: bool = False) -> str:
    return json.dumps(album_json(album, explain=explain) | {"checksum": BLANK}, indent=2, ensure_ascii=False) + "\n"


def _event(event: Event) -> Json:
    return {
        "id": event.id,
        "trip": event.trip,
        "start": _time(event.start, event),
        "end": _time(event.end, event),
        "place": place_names(event.places) or None,
        "country": _country(event),
        "precision": event.precision,
        "photos": [photo.file for photo in event.photos],
    }


def _facts(part: Album | Event, explain: bool) -> Json:
    named: Json = {
        "country": _country(part),
        "occasion": part.occasion.tag if part.occasion else None,
        "landmarks": [place.name for place in part.landmarks],
        "highlights": [highlight.tag for highlight in part.highlights if not is_plain_detail(highlight.tag)],
    }
    if explain:
        named["facts"] = [{"kind": kind, "value": value, **asdict(basis)} for kind, value, basis in facts_of(part)]
    return named


def _country(part: Album | Event) -> str | None:
    return part.countries[0].country if len(part.countries) == 1 else None


def _key_photo(key: KeyPhoto, explain: bool) -> Json:
    reasons = {"merit": asdict(key.merit), "candidates": [asdict(candidate) for candidate in key.candidates]}
    return {
        "file": key.file,
        "caption": key.caption,
        "draft": key.draft,
        "keywords": [asdict(keyword) for keyword in key.keywords],
        "people": list(key.people),
        "faces": key.faces,
    } | (reasons if explain else {})


def _source(stamp: Stamp) -> str:
    return stamp.source if stamp.precision is Precision.TIME else f"{stamp.source} ({stamp.precision} only)"


def _vote(vote: Vote, explain: bool) -> Json:
    return {"name": vote.name, "confidence": vote.confidence} | ({"votes": dict(vote.shares)} if explain else {})


def _skipped(album: Album) -> list[Json]:
    return [{"file": item.file, "reason": item.reason} for item in album.skipped]


def _time(time: datetime | None, event: Event) -> str | None:
    if time is None:
        return None
    return time.date().isoformat() if event.has_days_only else time.isoformat(timespec="seconds")


def _offset(seconds: int | None) -> str | None:
    if seconds is None:
        return None
    return f"{'-' if seconds < 0 else '+'}{abs(seconds) // 3600:02}:{abs(seconds) % 3600 // 60:02}"
