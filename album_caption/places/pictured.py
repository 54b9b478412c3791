"""The landmarks that an album's photos show, as facts of the album and its events."""

from dataclasses import replace

from album_caption.album import Album
from album_caption.facts import Place
from album_caption.models.embeddings import Embeddings


def with_landmarks(album: Album, embeddings: Embeddings) -> tuple[Album, list[Place]]:
    return replace(album), []
