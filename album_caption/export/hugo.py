"""A Hugo page bundle, with the front matter that hugo-theme-gallery reads.

Hugo publishes every file of a bundle. With that theme, front matter can keep back the originals and hide photos.
With any other, we write into the album only if all of its files are fit to publish.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export import exposure, lines, markdown, names
from album_caption.export.edits import Change, Edit, read
from album_caption.export.front_matter import Page, Table, lowered
from album_caption.export.gallery import WEB_KINDS, Gallery, bundle, gallery_of, in_place
from album_caption.export.hugo_site import HugoSite
from album_caption.export.job import Job
from album_caption.export.text import one_line, storable
from album_caption.export.writers import WRITERS
from album_caption.photos.kinds import MEDIA, STILL, extension

LEAF = "index.md"
BRANCH = "_index.md"
"""The file of a folder with albums below it, which a leaf would make mere files of its own."""
NO_ORIGINALS = {"build": {"publishResources": False}}


def changes(job: Job) -> Iterable[Change]:
    gallery, site = gallery_of(job), HugoSite.around(job.destination)
    if not job.options.out:
        return _in_album(job, gallery, site)
    fields = _text_fields(job) | _navigation(job, site, is_branch=False)
    seed = job.seed(BRANCH) or job.seed(LEAF)
    page = Edit(job.target(LEAF), lines.strip, partial(_add, fields, gallery, ()), seed, is_needed=True)
    return bundle(job, gallery, [page])


def _in_album(job: Job, gallery: Gallery, site: HugoSite | None) -> Iterable[Change]:
    album = job.album
    is_home = bool(site and site.content == album.folder.resolve())
    is_branch = is_home or job.has_albums_below() or job.target(BRANCH).exists()
    path = job.target(BRANCH if is_branch else LEAF)
    theirs = _their_values(path)
    files = [file for file in exposure.files_of(job) if not _is_ignored(file)]
    fields = _text_fields(job) | _navigation(job, site, is_branch=is_branch)
    edits = [Edit(job.target(LEAF), lines.strip)] if is_branch else []

    address = _address(job, site)
    if not is_branch and address and not job.audience.may_read(address[-1]):
        fields["slug"] = names.out_name(album.folder, job.audience)
        address.pop()
    exposed = exposure.name_in_path(job, address)
    hidden: list[str] = []
    if not gallery.photos and not is_branch and theirs.get("draft", True) is True:
        fields, exposed = {"draft": True}, None
    elif site and site.has_gallery_theme and _keeps_back_originals(theirs):
        fields |= NO_ORIGINALS
        hidden = [file for file in exposure.unwanted_photos(album, files) if extension(file) in STILL]
        edits += _guards_above(job)
        exposed = exposed or _exposed_by_theme(job, gallery, hidden, theirs)
    else:
        exposed = exposed or _exposed_by_any_theme(job, files)
    exposed = exposed or _markdown_page(job, is_branch)
    edits.append(Edit(path, lines.strip, partial(_add, fields, gallery, hidden), is_needed=True))
    return in_place(job, edits, "Hugo", exposed)


def _text_fields(job: Job) -> Table:
    album = job.album
    start = next((event.start for event in album.events if event.start), None)
    return {
        "title": one_line(album.title),
        "description": markdown.escape(one_line(album.description)),
        "date": start and start.date().isoformat(),
        "tags": list(map(one_line, album.tags)),
    }


def _navigation(job: Job, site: HugoSite | None, *, is_branch: bool) -> Table:
    """What the theme needs to show a branch's own photos, and to link an album that no list leads to.

    It lists a folder only if that has a picture, and shows a branch as either a list or a gallery.
    """
    if site and not site.has_gallery_theme:
        return {}
    folder = job.destination.resolve()
    top = _top(job, site)
    if not top or folder == top or not job.album.events:
        return {}
    fields: Table = {}
    if is_branch and not _is_list(folder) and _pictures_in(folder):
        fields["layout"] = "single"
    above = [parent for parent in folder.parents if top in parent.parents]
    is_private = any(_is_private(parent) for parent in (folder, *above))
    if not all(map(_is_list, above)) and not is_private:
        fields["featured"] = True
    return fields


def _top(job: Job, site: HugoSite | None) -> Path | None:
    """The folder of the site's home page, if it is known."""
    if site:
        return site.content
    if job.within and not job.options.out:
        return job.within.resolve()
    return None


def _address(job: Job, site: HugoSite | None) -> list[str]:
    """The names of the folders that make up the album's URL."""
    folder, top = job.album.folder.resolve(), _top(job, site)
    if top and folder.is_relative_to(top):
        return list(folder.relative_to(top).parts)
    return [folder.name]


def _is_list(folder: Path) -> bool:
    """Whether the folder's one picture is the cover of a list of albums, as the theme's manual has it."""
    return len(_pictures_in(folder)) == 1


def _pictures_in(folder: Path) -> list[str]:
    return [name for name in _names_in(folder) if extension(name) in WEB_KINDS]


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder) if not _is_ignored(name))  # noqa: PTH208
    return []


def _is_private(folder: Path) -> bool:
    """Whether its owner keeps the page out of the theme's lists, which featuring it would undo."""
    values = _their_values(folder / BRANCH) | _their_values(folder / LEAF)
    return bool(values.get("private") or lowered(values.get("params")).get("private"))


def _is_ignored(file: str) -> bool:
    return any(part.startswith((".", "#")) or part.endswith("~") for part in file.split("/"))


def _their_values(path: Path) -> Table:
    with suppress(UnreadableError, OSError):  # Its own edit will report it.
        return Page.of(lines.strip(read(path) or b"")).values
    return {}


def _keeps_back_originals(theirs: Table) -> bool:
    """Whether our `build` key can be added, or the person's own says the same."""
    return "build" not in theirs or lowered(theirs["build"]).get("publishresources") is False


def _folders_above(job: Job) -> list[Path]:
    """From the album's parent up to the folder that was split into albums."""
    if not job.within:
        return []
    return [job.within / way for way in job.album.folder.relative_to(job.within).parents]


def _guards_above(job: Job) -> Iterator[Edit]:
    """Keep back our settings in the folders above. One that has photos is an album, and sees to that itself."""
    for folder in _folders_above(job):
        files = _names_in(folder)
        if any(map(exposure.is_our_private_file, files)) and not any(extension(file) in MEDIA for file in files):
            add = partial(_add, NO_ORIGINALS, Gallery({}, {}, None), ())
            yield Edit(folder / BRANCH, lines.strip, add, is_needed=True)


def _exposed_by_theme(job: Job, gallery: Gallery, hidden: Sequence[str], theirs: Table) -> str | None:
    # The picture for feeds and previews is chosen among all photos, the hidden ones too.
    their_covers = " ".join([str(theirs.get("featured_image", "")), *_their_covers(theirs)]).lower()
    for file in hidden:
        if not gallery.cover or "feature" in file.lower() or file.lower() in their_covers or storable(file) != file:
            return f"{file}, which is hidden, rejected or left out"
    return exposure.name_in_path(job, [file for file in gallery.photos if extension(file) in STILL])


def _exposed_by_any_theme(job: Job, files: Sequence[str]) -> str | None:
    for folder in _folders_above(job):
        for name in filter(exposure.is_our_private_file, _names_in(folder)):
            return str(folder / name)
    for name in _private_formats(job):
        return f"what --write {name} puts beside the photos"
    album = job.album
    return (
        exposure.unwanted_photo(album, files)
        or exposure.private_file(album, files)
        or exposure.position(album, files)
        or exposure.name_in_metadata(job, files)
        or exposure.name_in_path(job, files)
    )


def _markdown_page(job: Job, is_branch: bool) -> str | None:
    """In a branch, our Markdown file with its names would be a page of the site."""
    name = f"{names.IN_ALBUM}.md"
    if is_branch and (job.target(name).exists() or "markdown" in job.options.formats):
        return name
    return None


def _private_formats(job: Job) -> list[str]:
    return [name for name in job.options.formats if not WRITERS[name].is_published]


def _add(
    fields: Table, gallery: Gallery, hidden: Sequence[str], theirs: bytes | None, present: bytes | None
) -> bytes | None:
    page = Page.of(theirs)
    resources = [{"src": _pattern_for(file), "params": {"hidden": True}} for file in hidden if storable(file) == file]
    return page.merged(fields, [*_resources(gallery, page.values), *resources]) or theirs


def _resources(gallery: Gallery, theirs: Table) -> Iterator[Table]:
    """Our cover and captions, where the person's entries leave them open. In Hugo the first to set a value wins."""
    titled = [str(entry.get("src", "")).lower() for entry in _their_resources(theirs) if "title" in entry]
    titled_files = {source.replace("\\", "") for source in titled}
    titled_patterns = [re.sub("{.*}", "*", source) for source in titled if re.search(r"[*?[{]", source)]
    entries: dict[str, Table] = {}
    if gallery.cover and "featured_image" not in theirs and not _their_covers(theirs):
        entries[gallery.cover] = {"params": {"cover": True}}
    for file, caption in gallery.captions.items():
        name = file.lower()
        if name not in titled_files and not any(fnmatchcase(name, pattern) for pattern in titled_patterns):
            entries[file] = {"title": caption} | entries.get(file, {})
    for file, entry in entries.items():
        if storable(file) == file:
            yield {"src": _pattern_for(file)} | entry


def _their_resources(theirs: Table) -> list[Table]:
    resources = theirs.get("resources")
    return list(map(lowered, resources)) if isinstance(resources, list) else []


def _their_covers(theirs: Table) -> list[str]:
    return [str(entry.get("src")) for entry in _their_resources(theirs) if lowered(entry.get("params")).get("cover")]


def _pattern_for(file: str) -> str:
    return re.sub(r"[][*?{}\\]", r"\\\g<0>", file)
