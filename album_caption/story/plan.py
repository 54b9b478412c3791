"""Planning what to say about an album."""

from album_caption.album import Album
from album_caption.classes.hints import hinted_classes
from album_caption.classes.weights import load_weights
from album_caption.models.specs import ENCODER
from album_caption.narrative import Corrections, Story
from album_caption.story.tags import album_tags


def plan_story(album: Album, corrections: Corrections) -> Story:
    weights = load_weights(album.options.weights, str(ENCODER))
    name_has_class = bool(hinted_classes(album.name, weights))
    return Story(album, weights.classes, name_has_class, album_tags(album), album.learned_tags, corrections)
