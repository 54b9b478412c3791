"""The front matter of a Hugo page bundle, as hugo-theme-gallery reads it. Each value of ours is one line."""

import json
import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import yaml

from album_caption.errors import UnreadableError, first_line
from album_caption.export import lines, markdown
from album_caption.export.edits import Edit
from album_caption.export.job import Job, one_line, storable

_RESOURCES = re.compile(r"(resources:|resources *= *\[|\s*\[\[resources]])\s*(#.*)?", re.IGNORECASE)


def edits(job: Job, *, has_albums_below: bool = False) -> Iterator[Edit]:
    """An index.md would make the albums below it mere files of this one."""
    name = "_index.md" if has_albums_below or (job.album.folder / "_index.md").exists() else "index.md"
    if name != "index.md" and job.target("index.md").is_file():
        yield Edit(job.target("index.md"), lines.strip)
    yield Edit(job.target(name), lines.strip, partial(_add, job), job.seed(name), is_needed=True)


def _add(job: Job, theirs: bytes | None, present: bytes | None) -> bytes | None:
    text, frame = lines.Text.of(theirs), ["file"] * (theirs is None)
    old = text.lines
    start = next((index for index, line in enumerate(old) if line.strip()), 0)
    if old[start].lstrip().startswith("{") and not old[start].lstrip().startswith("{{"):
        raise UnreadableError("its front matter is JSON; only YAML and TOML can be merged")
    if old[start].strip() not in lines.FENCES:
        old, start, frame = ["---", "---", *old], 0, [*frame, "fences"]
    fence = old[start].strip()
    end = next((index for index in range(start + 1, len(old)) if old[index].rstrip() == fence), None)
    if end is None:
        raise UnreadableError(f"its front matter has no closing {fence}")
    matter, is_toml = old[start + 1 : end], fence == "+++"
    known = _parse(matter, is_toml)

    ours = [_pair(name, value, is_toml) for name, value in _fields(job).items() if value and name not in known]
    entries, at = _entries(list(_resources(job, known)), matter, is_toml, "resources" in known)
    if not ours and not entries:
        return theirs
    block = entries
    if entries and "resources" not in known:
        block, frame = ["resources = [", *entries, "]"] if is_toml else ["resources:", *entries], [*frame, "resources"]
    # TOML has its plain keys before any table.
    merged = [*ours, f"# {lines.mark(ours + entries, *frame)}", *matter[:at], *block, *matter[at:]]
    after = _parse(merged, is_toml)
    if any(after.get(name) != value for name, value in known.items() if name != "resources"):
        raise UnreadableError("its front matter is in a form that cannot be merged")
    return text.holding([*old[: start + 1], *merged, *old[end:]])


def _entries(entries: list[dict[str, Any]], matter: list[str], is_toml: bool, has_list: bool) -> tuple[list[str], int]:
    """The entries in the form of the person's own list, and the line at which they go into it."""
    at, indent = 0, "  "
    if has_list:
        start = next((index for index, line in enumerate(matter) if _RESOURCES.fullmatch(line)), None)
        if start is None:
            raise UnreadableError("its resources are on one line; put each on a line of its own")
        if matter[start].lstrip().startswith("[["):
            tables = (["[[resources]]", *(_pair(*pair, is_toml) for pair in entry.items())] for entry in entries)
            return ["\n".join(table) for table in tables], start
        at = start + 1
        indent = next((line.partition("-")[0] for line in matter[at:] if line.lstrip().startswith("-")), indent)
    return [f"  {_value(entry, True)}," if is_toml else f"{indent}- {_value(entry, False)}" for entry in entries], at


def _fields(job: Job) -> dict[str, Any]:
    album = job.album
    start = next((event.start for event in album.events if event.start), None)
    return {
        "title": one_line(album.title),
        "description": markdown.escape(one_line(album.description)),
        "date": start and start.date().isoformat(),
        "tags": list(map(one_line, album.tags)),
    }


def _resources(job: Job, known: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Only what their entries leave open, since in Hugo the first entry to set a value wins."""
    theirs = known.get("resources")
    entries = [_lowered(entry) for entry in theirs] if isinstance(theirs, list) else []
    titled = [str(entry.get("src", "")).lower() for entry in entries if "title" in entry]
    literal, patterns = (
        {src.replace("\\", "") for src in titled},
        [re.sub("{.*}", "*", src) for src in titled if re.search(r"[*?[{]", src)],
    )
    has_cover = "featured_image" in known or any(_lowered(entry.get("params")).get("cover") for entry in entries)
    captions, cover = job.gallery_captions, None if has_cover else job.gallery_cover
    for file in dict.fromkeys([*filter(None, [cover]), *captions]):
        # src is a pattern.
        entry: dict[str, Any] = {"src": re.sub(r"[][*?{}\\]", r"\\\g<0>", file)}
        if file in captions and file.lower() not in literal and not any(fnmatchcase(file.lower(), p) for p in patterns):
            entry["title"] = captions[file]
        if file == cover:
            entry["params"] = {"cover": True}
        if len(entry) > 1 and storable(file) == file:
            yield entry


def _parse(matter: list[str], is_toml: bool) -> dict[str, Any]:
    try:
        text = "\n".join(matter)
        found = tomllib.loads(text) if is_toml else yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise UnreadableError(f"its front matter cannot be parsed: {first_line(error)}") from error
    if not isinstance(found, dict | None):
        raise UnreadableError("its front matter is not a list of keys and values")
    return _lowered(found)


def _lowered(table: object) -> dict[str, Any]:
    """Hugo's keys count in any letter case."""
    return {str(name).lower(): value for name, value in table.items()} if isinstance(table, dict) else {}


def _pair(name: str, value: Any, is_toml: bool) -> str:
    return f"{name}{' =' if is_toml else ':'} {_value(value, is_toml)}"


def _value(value: Any, is_toml: bool) -> str:
    """JSON's strings, lists and booleans are valid in both languages."""
    if isinstance(value, dict):
        return "{" + ", ".join(_pair(name, inner, is_toml) for name, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
