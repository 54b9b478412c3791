"""Descriptions. Every frame takes any noun phrases, singular or plural, so each sentence is grammatical."""

from collections.abc import Sequence
from dataclasses import replace

from album_caption.language.english import dates
from album_caption.language.english.grammar import from_to, pick, sentence, series
from album_caption.language.english.leads import included_roles, lead
from album_caption.language.english.listing import FULL_LIST, JOURNEYS, LONGEST_LIST, VIEWS, divide
from album_caption.language.english.places import place_name, place_names, where
from album_caption.language.english.subjects import is_action, is_plural, item_phrase, new_items, noun_phrase
from album_caption.narrative import Item, Mood, Passage, Role, Story
from album_caption.subjects.vocabulary import is_room, load_vocabulary


def album_description(story: Story) -> str:
    whole = story.whole
    if story.days:
        sentences = [sentence(lead(whole), _route(whole)), *(_day(day, whole) for day in story.days)]
    elif story.is_collection and not whole.occasion:
        sentences = _collection(story)
    else:
        sentences = passage_sentences(whole)
    return " ".join(filter(None, [_as_sentence(story.context), *sentences, _company(story)]))


def passage_sentences(passage: Passage) -> list[str]:
    """One sentence on what matters most, and at most two short ones on the rest."""
    opening = lead(passage)
    if passage.mood is Mood.PORTRAIT:
        return [_portrait(opening, passage)]
    if passage.mood is Mood.HOUSE:
        rooms = [f"the {item.highlight.tag}" for item in passage.items if is_room(item.highlight.tag)]
        return [sentence(f"{opening},", "including", series(rooms[: LONGEST_LIST + 1]))]
    in_title = [place.name for place in (passage.main_landmark, *passage.places) if place]
    landmarks = [place_name(place) for place in passage.landmarks if place.name not in in_title]
    told_setting = passage.setting if passage.setting and load_vocabulary()[passage.setting].at in opening else None
    items = [item for item in passage.items if item.role is not Role.ROOM and item.highlight.tag != told_setting]
    items = new_items(items, " ".join([opening, *(place.name for place in passage.landmarks)]))
    if not landmarks and (day_by_day := _two_days(opening, items, passage)):
        return [day_by_day]
    main, rest = divide(items, passage, len(landmarks))
    ending = sentence("it ended with", noun_phrase(passage.ending)) if passage.ending else ""
    if route := _route(passage):
        phrases = [*landmarks, *(item_phrase(item) for item in [*main, *rest][: LONGEST_LIST + 1 - len(landmarks)])]
        return [sentence(opening, route), sentence("highlights included", series(phrases)) if phrases else ""]
    return [_first_sentence(opening, landmarks, main, passage), _afterthought(rest, passage), ending]


def _first_sentence(opening: str, landmarks: list[str], items: Sequence[Item], passage: Passage) -> str:
    if passage.mood is Mood.GATHERING:
        stages = sorted((item for item in items if _is_stage(item)), key=lambda item: item.position)
        items = [*stages, *(item for item in items if item not in stages)]
    phrases = [*landmarks, *map(item_phrase, items)]
    if not phrases:
        return sentence(opening)
    is_views = all(item.role in VIEWS for item in items)
    if items and all(item.role in included_roles(passage) for item in items):
        joined = [f"including {series(phrases)}"]
    elif is_views and (passage.mood is Mood.SIGHTSEEING or landmarks):
        joined = [f"taking in {series(phrases)}"]
    elif not landmarks and all(item.role is Role.SCENERY for item in items) and " with " not in opening:
        joined = [f"with views of {series(phrases)}"]
    else:
        joined = [f"{'including' if ' with ' in opening else 'with'} {series(phrases)}"]
    if len(phrases) > 2 and " from " not in opening and is_views and passage.mood is Mood.SIGHTSEEING:
        joined.append(from_to(phrases))
    return sentence(f"{opening},", pick(passage.seed, joined))


def _is_stage(item: Item) -> bool:
    return load_vocabulary()[item.highlight.tag].kind == "occasion"


def _afterthought(items: Sequence[Item], passage: Passage) -> str:
    """The lesser highlights."""
    if not items:
        return ""
    # "Cooking outdoors" cannot stand in a list of things.
    items = [item for item in items if is_action(item)] or items
    roles, phrases = {item.role for item in items}, [item_phrase(item) for item in items[:FULL_LIST]]
    if roles == {Role.DOING} and all(load_vocabulary()[item.highlight.tag].doing or is_action(item) for item in items):
        frames = ["there was also time for {}"]
    elif roles == {Role.FOOD} and passage.mood in JOURNEYS:
        frames = ["there was a stop for {}, too", "there was time for {}, too"]
    elif roles == {Role.ANIMAL} and passage.mood in JOURNEYS:
        frames = ["{} turned up along the way", "{} made an appearance, too"]
    elif roles == {Role.SCENERY}:
        frames = ["there were also views of {}"]
    elif len(phrases) == FULL_LIST:
        frames = ["other highlights were {}"]
    else:
        phrases.sort(key=is_plural, reverse=True)
        verb = "were" if is_plural(phrases[0]) else "was"
        frames = [f"there {verb} also {{}}", f"there {verb} {{}}, too"]
    return sentence(pick(passage.seed, frames).format(series(phrases)))


def _portrait(opening: str, passage: Passage) -> str:
    subjects = [load_vocabulary()[item.highlight.tag] for item in passage.items]
    spots = [subject.at for subject in subjects if subject.kind in ("setting", "detail") and subject.tag != "table"]
    spots = list(dict.fromkeys(filter(None, spots)))[: LONGEST_LIST - 1]
    others = [item_phrase(item) for item in passage.items if item.role is Role.ANIMAL][:FULL_LIST]
    comma = "," if len(spots) > 1 else ""
    return sentence(series([opening, *others]), comma, series(spots))


def _two_days(opening: str, items: Sequence[Item], passage: Passage) -> str:
    """ "Two evenings, with buns on the first and a gingerbread house on the second", where the days differ so."""
    span = passage.span
    if not span or span.days != 2 or span.is_weekend or passage.mood not in (Mood.GATHERING, Mood.PASTIME):
        return ""
    days = [[item_phrase(item) for item in items[:LONGEST_LIST] if item.day == day][:2] for day in (0, 1)]
    if not all(days) or items[0].day is None:
        return ""
    joint = ", and" if any(len(phrases) > 1 for phrases in days) else " and"
    return sentence(f"{opening}, with {series(days[0])} on the first{joint} {series(days[1])} on the second")


def _route(passage: Passage) -> str:
    return f", with stops {where(passage.stops)}" if len(passage.stops) > 1 else ""


def _collection(story: Story) -> list[str]:
    """Several occasions, weeks apart."""
    phrases = []
    for event in sorted(story.events, key=lambda event: -event.photos):
        subject = load_vocabulary().get(event.occasion.tag) if event.occasion else None
        if event.occasion and (not subject or subject.kind in ("occasion", "activity")):
            phrases.append(event.occasion.phrase)
    phrases += map(place_name, story.whole.landmarks)
    phrases += [item_phrase(item) for item in story.whole.items if not item.is_filler]
    phrases = phrases or [item_phrase(item) for item in story.whole.items if item.role is Role.DETAIL]
    listed = series(list(dict.fromkeys(filter(None, phrases)))[: LONGEST_LIST + 1])
    stops = story.whole.stops
    whole = replace(story.whole, stops=(), span=None)
    return [
        sentence(lead(whole), f", including {listed}" if listed else ""),
        sentence("there were stops", where(stops)) if stops else "",
    ]


def _day(day: Passage, whole: Passage) -> str:
    """One day of a long description: "Saturday 15 June: Lisbon, with trams and a castle"."""
    assert day.span
    places = [place for place in day.places if place not in whole.places]
    phrases = [
        *map(place_name, day.landmarks),
        *(item_phrase(item) for item in day.items if not item.is_filler),
    ]
    if day.occasion and day.occasion != whole.occasion:
        phrases.insert(0, day.occasion.phrase)
    told = ", with ".join(filter(None, [place_names(places), series(list(dict.fromkeys(filter(None, phrases))))]))
    start = day.span.first_day or day.span.start
    return told and sentence(f"{dates.WEEKDAYS[start.weekday()]} {dates.day(start, year=False)}: {told}")


def _company(story: Story) -> str:
    """The named people whom the title leaves out."""
    others = [name for name in story.people if name not in story.main_people]
    if not others:
        return ""
    verb = "was" if len(others) == 1 else "were"
    return sentence(series(others), verb, "also there" if story.main_people else "there")


def _as_sentence(typed: str | None) -> str:
    """The owner's own words, as they are but for a closing full stop."""
    text = " ".join((typed or "").split())
    return f"{text}." if text[-1:].isalnum() else text
