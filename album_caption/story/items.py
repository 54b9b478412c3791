"""Choosing which highlights a passage tells, and the part that each plays."""

from collections.abc import Mapping, Sequence

from album_caption.facts import Highlight, Occasion
from album_caption.narrative import Item, Mood, Role
from album_caption.subjects.vocabulary import PETS, lineage, load_vocabulary

NATURE = frozenset(
    "mountains, volcano, lava field, geothermal area, glacier, iceberg, hills, valley, moorland, tundra, canyon, "
    "gorge, cliffs, rock formation, desert, salt flats, savannah, prairie, forest, meadow, wetland, countryside, "
    "lake, river, stream, waterfall, pond, fjord, sea, beach, mudflats".split(", ")
)
"""The broadest terms of the settings that are scenery and not sights."""
ENDINGS = frozenset(("sunset", "fireworks", "campfire", "bonfire", "northern lights"))
SETTING_SHARE = 0.25
"""The share of a passage's photos that must show a setting for it to be told as happening there."""
SEEN_WITH_SHARE = 0.75
"""The share of a highlight's photos that must show a setting for the two to be told together."""
LAST_SHARE = 0.25
"""What is seen only in this last share of a day's photos is how it ended."""
OCCASION_PHOTOS, OCCASION_SHARE = 3, 0.15
"""A second occasion is told only on this many photos, and this share. Any lively crowd resembles a party."""
RIVAL_SHARE = 0.33
"""Within one occasion, a part of another needs this share: talks at a meeting, say."""
THING_SHARE = 0.08
"""An object that fewer than two photos or this share show, and that no caption names, is trivia."""
_ROLES = {
    "detail": Role.DETAIL,
    "sky": Role.SKY,
    "occasion": Role.DOING,
    "activity": Role.DOING,
    "animal": Role.ANIMAL,
    "food": Role.FOOD,
    "drink": Role.FOOD,
}


def role_of(tag: str) -> Role:
    subject = load_vocabulary()[tag]
    if subject.is_backdrop:
        return Role.ROOM
    if subject.kind != "setting":
        return _ROLES.get(subject.kind, Role.THING)
    return Role.SCENERY if lineage(tag)[-1] in NATURE else Role.SIGHT


def main_setting(highlights: Sequence[Highlight], photos: int) -> Highlight | None:
    settings = [each for each in highlights if _is_setting(each.tag)]
    widest = max(settings, key=lambda each: len(each.basis.photos), default=None)
    return widest if widest and len(widest.basis.photos) >= SETTING_SHARE * photos else None


def ending_of(highlights: Sequence[Highlight], files: Sequence[str]) -> Highlight | None:
    """The highlight with which a day ended. `files` are the day's, in order."""
    last = set(files[-max(1, round(LAST_SHARE * len(files))) :])
    return next((each for each in highlights if each.tag in ENDINGS and last.issuperset(each.basis.photos)), None)


def worth_telling(
    highlights: Sequence[Highlight], occasion: Occasion | None, mood: Mood, photos: int
) -> list[Highlight]:
    """The highlights without trivia, what the title says, other occasions, and what the tone cannot take."""
    vocabulary = load_vocabulary()
    own_tags = lineage(occasion.tag) if occasion and occasion.tag in vocabulary else []
    kept = []
    for highlight in highlights:
        subject, count = vocabulary[highlight.tag], len(highlight.basis.photos)
        if highlight.tag in own_tags:
            continue
        if subject.kind == "occasion" and lineage(highlight.tag)[-1] not in own_tags:
            is_meal = subject.album_class == "meal" and not subject.holiday
            is_rival = bool(own_tags) and vocabulary[own_tags[0]].kind == "occasion"
            if is_rival and not is_meal and (subject.is_event or count < RIVAL_SHARE * photos):
                continue
            if not is_meal and count < max(OCCASION_PHOTOS, OCCASION_SHARE * photos):
                continue
        if lineage(highlight.tag)[-1] in own_tags and lineage(highlight.tag)[-1] in (*PETS, "baby"):
            continue
        if highlight.tag == "child" and "baby" in own_tags:
            continue
        is_captioned = highlight.is_single is not None
        is_rare_thing = subject.kind in ("object", "vehicle", "plant") and count < max(2, THING_SHARE * photos)
        if is_rare_thing and not is_captioned and "museum" not in own_tags:
            continue
        if mood is Mood.SOLEMN and subject.kind not in ("occasion", "plant", "setting"):
            continue
        kept.append(highlight)
    return kept


def as_items(highlights: Sequence[Highlight], files: Sequence[str], day_of_file: Mapping[str, int]) -> list[Item]:
    """The highlights with their parts. The first that is always seen in one setting is told with that setting."""
    order = {file: index for index, file in enumerate(files)}
    items: list[Item] = []
    joined = None
    for highlight in highlights:
        shown = set(highlight.basis.photos)
        setting = None
        if not joined and load_vocabulary()[highlight.tag].kind in ("animal", "vehicle"):
            joined = setting = next((other.tag for other in highlights if _is_seen_in(shown, other)), None)
        days = {day_of_file.get(file) for file in shown}
        position = sum(order.get(file, 0) for file in shown) / max(1, len(shown) * len(files))
        items.append(Item(highlight, role_of(highlight.tag), setting, days.pop() if len(days) == 1 else None, position))
    return [item for item in items if item.highlight.tag != joined]


def _is_seen_in(files: set[str], setting: Highlight) -> bool:
    return _is_setting(setting.tag) and len(files.intersection(setting.basis.photos)) >= SEEN_WITH_SHARE * len(files)


def _is_setting(tag: str) -> bool:
    subject = load_vocabulary()[tag]
    return subject.kind == "setting" and bool(subject.at)
