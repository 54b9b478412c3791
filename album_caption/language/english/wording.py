"""The album's title, its description, and each event's line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from album_caption.album import UNKNOWN, Album, Event, Text
from album_caption.language.english import dates
from album_caption.language.english.folder_name import without_dates
from album_caption.language.english.lexicon import FILLER, content_lemmas, plural, spelled, upper_first
from album_caption.language.english.names import with_name
from album_caption.language.english.places import place_names, where
from album_caption.language.english.scenes import Scenes
from album_caption.language.english.tags import word_tags
from album_caption.language.english.templates import Templates
from album_caption.narrative import Story
from album_caption.options import Length
from album_caption.photo import Photo

SCENES = {"short": 2, "medium": 4, "long": 8}
THEMES = {"short": 0, "medium": 4, "long": 7}
EVENTS = {"short": 2, "medium": 5, "long": 9}
"""The most scenes of a single event, further themes and events that a description tells."""
MINOR_SHARE = 0.25
"""Of the mean event's photos."""
LINE_SCENES = 2
TITLE_NAMES = 2
MAIN_KINDS_SHARE = 0.6


def render(story: Story) -> Text:
    """Word a story in English."""
    album, templates = story.album, Templates(story.album.options.templates)
    plain = {key.file: key.candidates[0].text if key.candidates else "" for key in album.key_photos}
    album = album.with_text(replace(album.text, captions=plain))
    title = templates.render("title", **_title_parts(album, album.name, story)) or "Photos"
    sentences = _paragraph(album, album.options.length, story, templates)
    return Text(
        title,
        " ".join(filter(None, sentences)) or f"{title}.",
        word_tags(story),
        {event.id: upper_first(f"{event.vote.tag} {where(event.places)}".strip()) for event in album.events},
        {event.id: _line(event, story, templates) for event in album.events},
        {key.file: with_name(key) for key in album.key_photos},
    )


def _title_parts(album: Album, name: str | None, weights: Story) -> dict[str, object]:
    times = [photo.taken for photo in album.photos if photo.taken]
    what, place = _what(album, weights), where(album.places)
    if name and times:
        name = without_dates(name)
    if name and album.places and place_names(album.places).casefold() in name.casefold():
        name, place = (None, place) if name.casefold() == place_names(album.places).casefold() else (name, "")
    # A name that already says what kind of album this is needs no second opinion.
    if name and (weights.name_has_class or len(name.split()) > 2 or album.vote.name not in weights.classes):
        what = ""
    when = dates.title_span(min(times), max(times)) if times else ""
    who = [
        person
        for person in album.people[:TITLE_NAMES]
        if not name or person.split()[0].casefold() not in name.casefold()
    ]
    return {"name": name or "", "what": what, "where": place, "when": when, "who": who}


def _what(album: Album, weights: Story) -> str:
    if title := _kind(album, weights)[0]:
        return plural(title) if album.is_collection else title
    sizes: Counter[str] = Counter()
    for event in album.events:
        sizes[event.vote.name] += len(event.photos) * (event.vote.name in weights.classes)
    main = (+sizes).most_common(2)
    if len(main) == 2 and main[0][1] + main[1][1] >= MAIN_KINDS_SHARE * len(album.photos):
        first, second = (weights.classes[name].title for name, _ in main)
        return f"{first} and {spelled(second.lower())}"
    return ""


def _paragraph(album: Album, length: Length, weights: Story, templates: Templates) -> Iterator[str]:
    occasion, count = "" if album.is_collection else _occasion(album, weights), len(album.photos)
    shown = [event for event in _without_minor_events(album) if event.key_photos]
    # One snap of something else does not stretch the occasion's dates.
    main = [e for e in album.events if len(e.photos) > 1 or e.vote.name != UNKNOWN or e in shown or not occasion]
    opening = templates.render(
        "opening",
        occasion=occasion,
        where=where(album.places),
        when=_when([photo for event in main for photo in event.photos]),
        photos=count,
        events=len(album.events),
        who=album.people,
    )
    yield opening
    scenes = Scenes(occasion and f"{occasion} {album.vote.name}")
    if shown and _is_one_occasion(shown):
        phrases = scenes.tell([key for event in shown for key in event.key_photos], SCENES[length])
        timed = all(key.photo.taken for key in album.key_photos)
        yield templates.render("scenes", scenes=phrases, timed=timed, photos=count, opened=bool(opening))
    elif shown:
        yield from _steps(album, _main_events(shown, EVENTS[length]), SCENES[length], scenes, weights, templates)
    if themes := scenes.untold(_fitting_themes(album, weights), THEMES[length] if count > 1 else 0):
        yield templates.render("themes", themes=themes)


def _fitting_themes(album: Album, weights: Story) -> list[str]:
    """Without those that name an occasion which no event has: a banner is not "protest signs"."""
    others = weights.classes.keys() - {album.vote.name, *(event.vote.name for event in album.events)}
    return [theme for theme in album.themes if others.isdisjoint(theme.lower().split()[:-1])]


def _without_minor_events(album: Album) -> Sequence[Event]:
    """A few last snaps are no chapter of their own."""
    least, usual = MINOR_SHARE * len(album.photos) / len(album.events), (album.vote.name, UNKNOWN)
    main = [event for event in album.events if len(event.photos) >= least or event.vote.name not in usual]
    return main if any(event.key_photos for event in main) else album.events


def _steps(
    album: Album, told: list[Event], most: int, scenes: Scenes, weights: Story, templates: Templates
) -> Iterator[str]:
    # Each event gets one scene, and the spare ones go to the larger.
    spare = max(0, most + 1 - len(told)) / sum(len(event.photos) for event in told)
    # A trip inside a trip, such as a nature trip on a hike, would only confuse.
    included = weights.classes[album.vote.name].includes if album.vote.name in weights.classes else ()
    named = {album.vote.name, *(name for name in included if name.endswith("_trip"))}
    named = set() if album.is_collection else named
    place, before = album.places, None
    for step, event in enumerate(told):
        new = "" if event.vote.name in named else _occasion(event, weights)
        scenes.know(new)
        yield templates.render(
            "step",
            step=step,
            last=event is album.events[-1] or (event is told[-1] and not album.events[-1].start),
            occasion=new,
            where=where(event.places) if place_names(event.places) != place_names(place) else "",
            when=dates.after(before, event.start) if before and event.start else "",
            scenes=scenes.tell(event.key_photos, 1 + int(spare * len(event.photos) + 0.3)),
        )
        named.add(event.vote.name)
        place, before = event.places or place, event.start or before


def _is_one_occasion(events: Sequence[Event]) -> bool:
    """Whether pauses alone part the events, within one day, so that one run of scenes tells them better."""
    days = {event.start.date() for event in events if event.start}
    return len(days) <= 1 and len({(event.vote.name, event.places) for event in events}) == 1


def _main_events(events: Sequence[Event], most: int) -> list[Event]:
    """In order: the largest events that have something new, counting for less if their kind and place are told."""
    words = [{word for key in event.key_photos for word in content_lemmas(key.caption)} for event in events]
    kinds = [(event.vote.name, event.places) for event in events]
    left, chosen, told = list(range(len(events))), list[int](), set[str]()
    while left and len(chosen) < most:
        times_told = Counter(kinds[index] for index in chosen)
        chosen.append(max(left, key=lambda index: len(events[index].photos) / 3 ** times_told[kinds[index]]))
        told |= words[chosen[-1]]
        left = [index for index in left if words[index] - told - FILLER]
    return [events[index] for index in sorted(chosen)]


def _line(event: Event, weights: Story, templates: Templates) -> str:
    occasion = _occasion(event, weights)
    return templates.render(
        "event",
        occasion=occasion,
        where=where(event.places),
        when=_when(event.photos),
        photos=len(event.photos),
        scenes=Scenes(occasion).tell(event.key_photos, LINE_SCENES),
    )


def _occasion(of: Album | Event, weights: Story) -> str:
    return _kind(of, weights)[1]


def _kind(of: Album | Event, weights: Story) -> Sequence[str]:
    """The class's title and occasion, or more exact ones if the captions agree on them."""
    if not (known := weights.classes.get(of.vote.name)):
        return "", ""
    kinds = (
        kind
        for word, kind in known.kinds.items()
        if 2 * sum(word in key.caption.lower() for key in of.key_photos) >= max(2, len(of.key_photos))
    )
    return next(kinds, (known.title, known.occasion))


def _when(photos: Sequence[Photo]) -> str:
    times = [photo.taken for photo in photos if photo.taken]
    return dates.sentence_span(min(times), max(times)) if times else ""
