"""Titles, descriptions, tags and captions for folders of photos, on your own machine."""

from album_caption.album import Album, Caption, Event, KeyPhoto, Keyword, Person, Photo, Skipped
from album_caption.api import people
from album_caption.api.albums import describe, describe_trips
from album_caption.api.photos import caption, find_events, inspect
from album_caption.api.session import Session
from album_caption.errors import AlbumCaptionError
from album_caption.options import Options

__all__ = [
    "Album",
    "AlbumCaptionError",
    "Caption",
    "Event",
    "KeyPhoto",
    "Keyword",
    "Options",
    "Person",
    "Photo",
    "Session",
    "Skipped",
    "caption",
    "describe",
    "describe_trips",
    "find_events",
    "inspect",
    "people",
]
