"""Who will read the text, and so what it must not say."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from album_caption.facts import Place, PlaceKind, Source
from album_caption.story.mentions import PeopleFinder, TownFinder, without_plain_words

# The albums of a library have the same people, and one of two sets of towns.
_people_finder = lru_cache(maxsize=1)(PeopleFinder)
_library_town_finder = lru_cache(maxsize=2)(TownFinder)


@dataclass(frozen=True)
class Audience:
    """By default the owner, who may see everything."""

    withholds_people: bool = False
    people: frozenset[str] = frozenset()
    """The names that must not be said."""
    places: frozenset[Place] = frozenset()
    """The album's places that may be home."""
    towns: frozenset[str] = frozenset()
    """The names of all places that may be home."""
    other_town_names: frozenset[str] = frozenset()
    """What those are called in other languages, and the districts and villages at them."""
    library_towns: frozenset[str] = frozenset()
    """While no home is known, the towns of the call's other photos. A folder of several albums may be named for one."""
    public_places: frozenset[str] = frozenset()
    """The names of the album's other places."""
    homes: tuple[tuple[float, float], ...] = ()
    """The positions of the known homes. The villages around them are recognised in a text."""
    may_be_home: Callable[[Place], bool] | None = field(default=None, compare=False)
    """Judges any place, also one that only a text names. None if no place is withheld."""

    def may_know(self, place: Place) -> bool:
        """Whether a place may be told as where photos were taken."""
        if place.basis.source is Source.OWNER:
            # "Ana's farm", or the Sydney of "Sydney at 5".
            if self.names_a_person(place.name):
                return False
            # What was typed need not agree with the position that it was given.
            if place.kind is not PlaceKind.COUNTRY and self._names_a_town(place.name):
                return False
        return place not in self.places and not (self.may_be_home and self.may_be_home(place))

    def may_read_caption(self, caption: str) -> bool:
        """Whether a model's sentence is free of withheld names. It gives a name its capital, so "a rose" is no Rose."""
        # Telling plain words loads the lexicon, which is slow and seldom needed.
        return self.may_read(caption) or self.may_read(without_plain_words(caption))

    def may_read(self, typed: str) -> bool:
        """Whether something that a person typed, such as a folder's name, is free of all withheld names."""
        if self.names_a_person(typed):
            return False
        # The Tower of London and Mexico are no secret, even where London and Mexico City are.
        if typed in self.public_places:
            return True
        return not (self._names_a_town(typed) or self._names_a_possible_home(typed))

    def names_a_person(self, typed: str) -> bool:
        return bool(self.people) and _people_finder(self.people).is_in(typed)

    def _names_a_town(self, typed: str) -> bool:
        if self.towns and self._town_finder.is_in(typed):
            return True
        return bool(self.library_towns) and _library_town_finder(self.library_towns, ()).is_in(typed)

    def _names_a_possible_home(self, typed: str) -> bool:
        if self.may_be_home is None:
            return False
        from album_caption.places.lookup import find_places

        places = [place for place, _, _ in find_places(typed, self.homes) if place.name not in self.public_places]
        return any(map(self.may_be_home, places))

    @cached_property
    def _town_finder(self) -> TownFinder:
        return TownFinder(self.towns, self.other_town_names)


OWNER = Audience()
