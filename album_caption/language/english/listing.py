"""Dividing a passage's highlights between its first sentence and its second."""

from collections.abc import Sequence

from album_caption.language.english.leads import included_roles
from album_caption.language.english.subjects import is_action
from album_caption.narrative import Item, Mood, Passage, Role
from album_caption.subjects.vocabulary import load_vocabulary

LONGEST_LIST = 4
"""More things than this in one sentence read like tags."""
FULL_LIST = 3
"""Plain details, such as group photos, fill a list up to this length."""
COMMON = 3
"""An animal or a thing in this many photos of a journey is told beside its views."""
VIEWS = (Role.SIGHT, Role.SCENERY)
JOURNEYS = (Mood.SIGHTSEEING, Mood.OUTDOORS)
_HAPPENINGS = (Mood.GATHERING, Mood.PASTIME, Mood.SOLEMN)


def divide(items: Sequence[Item], passage: Passage, landmarks: int) -> tuple[list[Item], list[Item]]:
    """The main items, which follow this many landmarks, and the lesser ones."""
    telling = [item for item in items if item.role is not Role.DETAIL and not _is_glimpse(item, passage)]
    listable = [item for item in telling if not is_action(item)]
    room = LONGEST_LIST - landmarks if landmarks < FULL_LIST else 0
    examples = [item for item in listable if item.role in included_roles(passage)]
    main = (examples or _main_items(listable, passage, landmarks))[:room]
    if passage.mood is Mood.SOLEMN:
        return main, []

    rest = [item for item in telling if item not in main]
    if not (main or landmarks) or not (examples or passage.mood in JOURNEYS):
        main += _details(items)[: max(0, FULL_LIST - landmarks - len(main))]
    return main, rest


def _is_glimpse(item: Item, passage: Passage) -> bool:
    """Whether it is an animal or a thing that one photo caught by the way. Those are often toys, or mistakes."""
    is_expected = item.role in included_roles(passage) or load_vocabulary()[item.highlight.tag].album_class
    is_once = item.role in (Role.ANIMAL, Role.THING) and len(item.highlight.basis.photos) == 1
    return is_once and passage.mood in _HAPPENINGS and not is_expected


def _main_items(items: list[Item], passage: Passage, landmarks: int) -> list[Item]:
    """On a journey the views, and at a gathering what went on."""
    if passage.mood in _HAPPENINGS:
        return [item for item in items if item.role not in VIEWS]
    if passage.mood not in JOURNEYS:
        return items
    views = [item for item in items if item.role in VIEWS]
    views += [item for item in items if _is_part_of_the_view(item)]
    return views if views or landmarks else items


def _is_part_of_the_view(item: Item) -> bool:
    if item.role in (Role.THING, Role.ANIMAL):
        return bool(item.setting) or len(item.highlight.basis.photos) >= COMMON
    return item.role is Role.SKY


def _details(items: Sequence[Item]) -> list[Item]:
    """ "Good food" adds nothing to cupcakes."""
    has_food = any(item.role is Role.FOOD for item in items)
    details = [item for item in items if item.role is Role.DETAIL]
    return [item for item in details if not (has_food and item.highlight.tag == "plate of food")]
