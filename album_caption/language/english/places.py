"""Places in English."""

from collections.abc import Sequence

from album_caption.facts import Place


def place_names(places: Sequence[Place]) -> str:
    """The places as one phrase: "Lisbon and Porto", "the Netherlands"."""
    return " and ".join(f"the {place.name}" if place.has_article else place.name for place in places)


def where(places: Sequence[Place]) -> str:
    """The places with their preposition: "in Lisbon", "near Porto". Empty for none."""
    if not places:
        return ""
    return f"{'near' if places[0].is_near else 'in'} {place_names(places)}"
