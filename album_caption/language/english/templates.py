"""The Jinja templates that word titles and descriptions."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from album_caption.bundled import RESOURCES
from album_caption.errors import AlbumError, first_line
from album_caption.files import read_text
from album_caption.language.english.lexicon import spelled, upper_first


class Templates:
    """The bundled templates, with those in the user's file in their place."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        # An album's own settings can name the file, and an album may come from anyone.
        jinja = SandboxedEnvironment(undefined=StrictUndefined)
        jinja.filters |= {"series": series, "uncapitalize": lambda text: spelled(text.lower())}
        sources = tomllib.loads((RESOURCES / "templates.toml").read_text(encoding="utf-8"))
        try:
            own = tomllib.loads(read_text(path)) if path else {}
            if wrong := [name for name, text in own.items() if name not in sources or not isinstance(text, str)]:
                raise AlbumError(f"{path}: {wrong[0]} is not a text for one of {', '.join(sources)}")
            self._templates = {name: jinja.from_string(text) for name, text in (sources | own).items()}
        except (tomllib.TOMLDecodeError, TemplateError) as error:
            raise AlbumError(f"{path} is not a valid templates file: {first_line(error)}") from error

    def render(self, template: str, **values: object) -> str:
        try:
            text = self._templates[template].render(values)
        except Exception as error:  # A user's template is a small program, and can fail as any can.
            raise AlbumError(f"{self._path}: the template {template} failed: {first_line(error)}") from error
        return upper_first(re.sub(r" (?=[,.:](?: |$))", "", " ".join(text.split())))


def series(phrases: Sequence[str]) -> str:
    """A list in a sentence. Phrases that hold "and" or commas themselves need clearer joints."""
    if len(phrases) < 2:
        return "".join(phrases)
    is_tangled = any(" and " in phrase or "," in phrase for phrase in phrases)
    if len(phrases) == 2:
        return (", as well as " if is_tangled else " and ").join(phrases)
    joint = "; " if any("," in phrase for phrase in phrases) else ", "
    return f"{joint.join(phrases[:-1])}{joint}and {phrases[-1]}"
