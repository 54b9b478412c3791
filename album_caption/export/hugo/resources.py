"""The entries of `resources`, which say something of one photo each. The first to set a value wins."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from album_caption.export.gallery import Gallery
from album_caption.export.hugo.front_matter import Table, lowered
from album_caption.export.text import storable


def our_resources(gallery: Gallery, hidden: Sequence[str], theirs: Table) -> Iterator[Table]:
    """The photos to hide, and our cover and captions where the person's entries leave them open."""
    titled = [str(entry.get("src", "")).lower() for entry in _their_resources(theirs) if "title" in entry]
    titled_files = {source.replace("\\", "") for source in titled}
    titled_patterns = [re.sub("{.*}", "*", source) for source in titled if re.search(r"[*?[{]", source)]
    entries: dict[str, Table] = {}
    if gallery.cover and "featured_image" not in theirs and not their_covers(theirs):
        entries[gallery.cover] = {"params": {"cover": True}}
    for file, caption in gallery.captions.items():
        name = file.lower()
        if name not in titled_files and not any(fnmatchcase(name, pattern) for pattern in titled_patterns):
            entries[file] = {"title": caption} | entries.get(file, {})
    for file in hidden:
        entries[file] = {"params": {"hidden": True}}
    for file, entry in entries.items():
        if storable(file) == file:
            yield {"src": _pattern_for(file)} | entry


def their_covers(theirs: Table) -> list[str]:
    return [str(entry.get("src")) for entry in _their_resources(theirs) if lowered(entry.get("params")).get("cover")]


def _their_resources(theirs: Table) -> list[Table]:
    resources = theirs.get("resources")
    return list(map(lowered, resources)) if isinstance(resources, list) else []


def _pattern_for(file: str) -> str:
    return re.sub(r"[][*?{}\\]", r"\\\g<0>", file)
