"""The titles of an album and of its events."""

import re

from album_caption.language.english import dates
from album_caption.language.english.grammar import series, without_article
from album_caption.language.english.places import place_name, place_names, where
from album_caption.language.english.subjects import noun_phrase
from album_caption.narrative import Mood, PartOfDay, Passage, Story
from album_caption.subjects.vocabulary import load_vocabulary

_SETTING_STARTS = ("In the ", "By the ", "On the ", "Among the ")
"""A title such as "In the mountains" says less than the name of the place, and cannot be followed by it."""
_PLAIN_STEMS = {
    Mood.SIGHTSEEING: "Sightseeing",
    Mood.OUTDOORS: "Out in nature",
    Mood.GATHERING: "Time together",
    Mood.HOUSE: "Around the house",
    Mood.MIXED: "Snapshots",
}


def album_title(story: Story) -> str:
    whole, name = story.whole, story.name
    if name and name.is_typed:
        return name.text
    if name:
        unsaid = [place for place in whole.places if not (name.places or _overlap(place.name, name.text))]
        stem = (
            f"{name.text} {where(unsaid)}"
            if name.has_occasion
            else ", ".join(filter(None, [name.text, place_names(unsaid)]))
        )
    else:
        stem = _stem(whole) or _plain_stem(whole, story.is_collection)
    said = set(re.findall(r"\w+", stem.casefold()))
    if story.main_people and said.isdisjoint(person.split()[0].casefold() for person in story.main_people):
        stem = f"{stem.strip()} with {series(story.main_people)}"
    when = dates.title_span(whole.span) if whole.span else ""
    month, _, year = when.partition(" ")
    if whole.occasion and month in whole.occasion.title.split() and month in stem and year.isdigit():
        when = year
    return _capital(", ".join(filter(None, [stem.strip(), when])))


def event_title(event: Passage, whole: Passage) -> str:
    """What sets the event apart within its album: its own occasion, place or sight, or else its time."""
    places = [place for place in event.places if place not in whole.places]
    is_own_occasion = event.occasion and (event.occasion != whole.occasion or event.photos == whole.photos)
    if event.occasion and is_own_occasion:
        return _capital(f"{event.occasion.title} {where(places)}".strip())
    if places or event.landmarks:
        return _capital(place_names(places or event.landmarks[:2]))
    if any(not item.is_filler for item in event.items):
        return _capital(_things(event))
    if event.span and event.span.days == 1 and event.span.first_day:
        part = "" if event.span.part is PartOfDay.DAY else event.span.part
        return f"{dates.WEEKDAYS[event.span.first_day.weekday()]} {part}".strip()
    return dates.title_span(event.span) if event.span else "More photos"


def _overlap(one: str, other: str) -> bool:
    """Whether either has all the words of the other, as "Rainier" and "Mount Rainier National Park" do."""
    first, second = set(re.findall(r"\w+", one)), set(re.findall(r"\w+", other))
    return first <= second or second <= first


def _stem(whole: Passage) -> str:
    occasion = whole.occasion
    if whole.main_landmark and whole.mood in (Mood.SIGHTSEEING, Mood.VISIT, Mood.OUTDOORS, Mood.MIXED):
        towns = [place for place in whole.places if place.name not in whole.main_landmark.name]
        return ", ".join(filter(None, [place_name(whole.main_landmark), place_names(towns)]))
    is_weak = occasion and (occasion.title.startswith(_SETTING_STARTS) or whole.mood is Mood.SIGHTSEEING)
    if occasion and not (is_weak and whole.places):
        return f"{occasion.title} {where(whole.places)}"
    if len(whole.places) == 1 and whole.places[0].is_near:
        return f"around {place_name(whole.places[0])}"
    return place_names(whole.places)


def _plain_stem(whole: Passage, is_collection: bool) -> str:
    """For photos with no known occasion and no known place."""
    if is_collection:
        return _PLAIN_STEMS[Mood.MIXED]
    if whole.star:
        return without_article(load_vocabulary()[whole.star.tag].phrase)
    if whole.setting and load_vocabulary()[whole.setting].title:
        return load_vocabulary()[whole.setting].title
    return _PLAIN_STEMS.get(whole.mood, _PLAIN_STEMS[Mood.MIXED])


def _things(passage: Passage) -> str:
    items = [item for item in passage.items if not item.is_filler]
    phrases = [noun_phrase(item.highlight) for item in items[:2]]
    phrases = phrases[:1] if any(" and " in phrase for phrase in phrases) else phrases
    return series(phrases)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
