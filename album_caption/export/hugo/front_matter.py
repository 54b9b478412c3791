"""Merging keys and resources into Hugo's front matter, in YAML or TOML. Each value of ours is one line."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from album_caption.errors import UnreadableError, first_line
from album_caption.export import lines

Table = dict[str, Any]

YAML_FENCE = "---"
TOML_FENCE = "+++"

_RESOURCES = re.compile(r"(resources:|resources *= *\[|\s*\[\[resources]])\s*(#.*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Page:
    """A person's Markdown file, cut at its front matter."""

    text: lines.Text
    before: list[str]
    matter: list[str]
    after: list[str]
    """The fences are the last line before and the first after."""
    frame: list[str]
    """What had to be added to give it front matter."""

    @classmethod
    def of(cls, data: bytes | None) -> "Page":
        text = lines.Text.of(data)
        frame = ["file"] if data is None else []
        start = next((index for index, line in enumerate(text.lines) if line.strip()), 0)
        fence = text.lines[start].strip()
        if fence.startswith("{") and not fence.startswith("{{"):
            raise UnreadableError("its front matter is JSON; only YAML and TOML can be merged")
        if fence not in (YAML_FENCE, TOML_FENCE):
            return cls(text, [YAML_FENCE], [], [YAML_FENCE, *text.lines], [*frame, "fences"])
        for end in range(start + 1, len(text.lines)):
            if text.lines[end].rstrip() == fence:
                return cls(text, text.lines[: start + 1], text.lines[start + 1 : end], text.lines[end:], frame)
        raise UnreadableError(f"its front matter has no closing {fence}")

    @property
    def is_toml(self) -> bool:
        return self.before[-1].strip() == TOML_FENCE

    @property
    def values(self) -> Table:
        """By their keys in lower case."""
        return _parse(self.matter, self.is_toml)

    def merged(self, fields: Mapping[str, Any], resources: Sequence[Table]) -> bytes | None:
        """The file with the fields that it lacks, and these resources before its own. None if that is nothing."""
        known = self.values
        ours = [_pair(name, value, self.is_toml) for name, value in fields.items() if value and name not in known]
        if not ours and not resources:
            return None
        entries: list[str] = []
        block, at, frame = entries, 0, self.frame
        if resources and "resources" in known:
            entries, at = self._entries_for_their_list(resources)
            block = entries
        elif resources:
            entries = self._list_items(resources, "  ")
            block = ["resources = [", *entries, "]"] if self.is_toml else ["resources:", *entries]
            frame = [*frame, "resources"]
        # TOML has its plain keys before any table.
        matter = [*ours, f"# {lines.mark(ours + entries, *frame)}", *self.matter[:at], *block, *self.matter[at:]]
        values = _parse(matter, self.is_toml)
        if any(values.get(name) != value for name, value in known.items() if name != "resources"):
            raise UnreadableError("its front matter is in a form that cannot be merged")
        return self.text.holding([*self.before, *matter, *self.after])

    def _entries_for_their_list(self, resources: Sequence[Table]) -> tuple[list[str], int]:
        """The resources in the form of the person's own list, and the line at which they go into it."""
        start = next((index for index, line in enumerate(self.matter) if _RESOURCES.fullmatch(line)), None)
        if start is None:
            raise UnreadableError("its resources are on one line; put each on a line of its own")
        if self.matter[start].lstrip().startswith("[["):
            tables = []
            for resource in resources:
                pairs = [_pair(name, value, is_toml=True) for name, value in resource.items()]
                tables.append("\n".join(["[[resources]]", *pairs]))
            return tables, start
        items = (line for line in self.matter[start + 1 :] if line.lstrip().startswith("-"))
        indent = next(items, "  -").partition("-")[0]
        return self._list_items(resources, indent), start + 1

    def _list_items(self, resources: Sequence[Table], indent: str) -> list[str]:
        if self.is_toml:
            return [f"  {_value(resource, is_toml=True)}," for resource in resources]
        return [f"{indent}- {_value(resource, is_toml=False)}" for resource in resources]


def lowered(table: object) -> Table:
    """The table with its keys in lower case, since Hugo's count in any. Anything else gives an empty one."""
    if not isinstance(table, dict):
        return {}
    return {str(name).lower(): value for name, value in table.items()}


def _parse(matter: list[str], is_toml: bool) -> Table:
    text = "\n".join(matter)
    try:
        found = tomllib.loads(text) if is_toml else yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise UnreadableError(f"its front matter cannot be parsed: {first_line(error)}") from error
    if not isinstance(found, dict | None):
        raise UnreadableError("its front matter is not a list of keys and values")
    return lowered(found)


def _pair(name: str, value: Any, is_toml: bool) -> str:
    separator = " = " if is_toml else ": "
    return name + separator + _value(value, is_toml)


def _value(value: Any, is_toml: bool) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_pair(name, inner, is_toml) for name, inner in value.items()) + "}"
    # JSON's strings, lists and booleans are valid in both languages.
    return json.dumps(value, ensure_ascii=False)
