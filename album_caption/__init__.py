"""Titles, descriptions, tags and captions for folders of photos, on your own machine."""

from album_caption.album import Album, Caption, Event, KeyPhoto, Keyword, Person
from album_caption.api import people
from album_caption.api.albums import correct, describe, describe_all, describe_trips
from album_caption.api.crawl import crawl
from album_caption.api.interests import interests
from album_caption.api.photos import caption, find_events, inspect
from album_caption.api.recommend import learn_taste, recommend
from album_caption.api.search import search, similar
from album_caption.api.tags import learn_tags, suggest_tags
from album_caption.api.undo import undo
from album_caption.api.weights import build_weights
from album_caption.correction_records import EventCorrection, TripCorrection
from album_caption.corrections.approval import approve, unapprove
from album_caption.errors import AlbumCaptionError
from album_caption.options import Options
from album_caption.photo import Photo, Skipped
from album_caption.publishing import Writer
from album_caption.session import Session

__all__ = [
    "Album",
    "AlbumCaptionError",
    "Caption",
    "Event",
    "EventCorrection",
    "KeyPhoto",
    "Keyword",
    "Options",
    "Person",
    "Photo",
    "Session",
    "Skipped",
    "TripCorrection",
    "Writer",
    "approve",
    "build_weights",
    "caption",
    "correct",
    "crawl",
    "describe",
    "describe_all",
    "describe_trips",
    "find_events",
    "inspect",
    "interests",
    "learn_tags",
    "learn_taste",
    "people",
    "recommend",
    "search",
    "similar",
    "suggest_tags",
    "unapprove",
    "undo",
]
