"""The user's own Jinja templates for titles and descriptions."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from album_caption.album import Text
from album_caption.errors import AlbumError, first_line
from album_caption.files import read_text
from album_caption.language.english import dates
from album_caption.language.english.grammar import series
from album_caption.language.english.lexicon import spelled, upper_first
from album_caption.language.english.places import place_name, where
from album_caption.language.english.subjects import item_phrase
from album_caption.narrative import Passage, Story

NAMES = ("title", "description", "event", "opening", "scenes", "step", "themes")
MOST_STEPS = 8


class Templates:
    def __init__(self, path: Path) -> None:
        self._path = path
        # An album's own settings can name the file, and an album may come from anyone.
        jinja = SandboxedEnvironment(undefined=StrictUndefined)
        jinja.filters |= {"series": series, "uncapitalize": lambda text: spelled(text.lower())}
        try:
            sources = tomllib.loads(read_text(path))
            for name, source in sources.items():
                if name not in NAMES or not isinstance(source, str):
                    raise AlbumError(f"{path}: {name} is not a text for one of {', '.join(NAMES)}")
            self._templates = {name: jinja.from_string(source) for name, source in sources.items()}
        except (tomllib.TOMLDecodeError, TemplateError) as error:
            raise AlbumError(f"{path} is not a valid templates file: {first_line(error)}") from error

    def reword(self, text: Text, story: Story) -> Text:
        """Our text, with each part that the file has a template for worded by that."""
        events = {}
        for event in story.events:
            events[event.id] = self._render("event", text.event_descriptions[event.id], event, story)
        return replace(
            text,
            title=self._render("title", text.title, story.whole, story) or text.title,
            description=self._render("description", self._in_parts(text.description, story), story.whole, story),
            event_descriptions=events,
        )

    def _in_parts(self, ours: str, story: Story) -> str:
        """The opening, then the scenes of one event or a step for each of several, then what is left untold."""
        whole = story.whole
        opening = self._render("opening", "", whole, story)
        events = [event for event in story.events if _scenes(event)][:MOST_STEPS]
        if "step" in self._templates and len(events) > 1:
            middle = " ".join(self._step(index, events, story) for index in range(len(events)))
        elif _scenes(whole):
            middle = self._render("scenes", ours, whole, story, timed=False, opened=bool(opening))
        else:
            middle = ours
        untold = [scene for scene in _scenes(whole) if scene.casefold() not in middle.casefold()]
        themes = self._render("themes", "", whole, story, themes=untold) if untold else ""
        return " ".join(filter(None, [opening, middle, themes]))

    def _step(self, index: int, events: Sequence[Passage], story: Story) -> str:
        """An occasion or a place that the reader knows already is left out."""
        event, before = events[index], events[index - 1] if index else story.whole
        known = {"occasion": event.occasion == before.occasion, "where": event.places == before.places}
        blanks = {name: "" for name, is_known in known.items() if is_known}
        return self._render("step", "", event, story, step=index, last=index == len(events) - 1, **blanks)

    def _render(self, name: str, ours: str, passage: Passage, story: Story, **more: object) -> str:
        if name not in self._templates:
            return ours
        values = _values(passage, story, is_title=name == "title") | more
        try:
            text = self._templates[name].render(values, text=ours)
        except Exception as error:  # A user's template is a small program, and can fail as any can.
            raise AlbumError(f"{self._path}: the template {name} failed: {first_line(error)}") from error
        return upper_first(re.sub(r" (?=[,.:](?: |$))", "", " ".join(text.split())))


def _values(passage: Passage, story: Story, *, is_title: bool) -> dict[str, object]:
    """resources/templates.toml says what each is."""
    span, when = passage.span, ""
    if span and is_title:
        when = dates.title_span(span)
    elif span:
        when = dates.sentence_span(span)
    return {
        "name": story.name.text if story.name else "",
        "what": passage.occasion.title if passage.occasion else "",
        "occasion": passage.occasion.phrase if passage.occasion else "",
        "where": where(passage.places),
        "when": when,
        "who": list(story.main_people if is_title else story.people),
        "photos": passage.photos,
        "events": len(story.events),
        "scenes": _scenes(passage),
    }


def _scenes(passage: Passage) -> list[str]:
    return [*map(place_name, passage.landmarks), *map(item_phrase, passage.items)]
