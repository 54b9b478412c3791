"""Who will read the text, and so what it must not say."""

from dataclasses import dataclass
from functools import cached_property

from album_caption.facts import Place
from album_caption.story.mentions import NameFinder


@dataclass(frozen=True)
class Audience:
    """By default the owner, who may see everything."""

    withholds_people: bool = False
    people: frozenset[str] = frozenset()
    """The names that must not be said."""
    places: frozenset[Place] = frozenset()
    """The album's places that may be home."""
    towns: frozenset[str] = frozenset()
    """The names of all towns that may be home."""
    other_town_names: frozenset[str] = frozenset()
    """What those towns are called in other languages."""

    def may_read(self, typed: str) -> bool:
        """Whether something that a person typed, such as a folder's name, is free of all withheld names."""
        return not self._finder.is_in(typed)

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.people | self.towns, self.other_town_names)


OWNER = Audience()
