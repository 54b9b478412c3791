"""Where an album is in the site, and how hugo-theme-gallery's visitors get there."""

from pathlib import Path

from album_caption.export.gallery import WEB_KINDS
from album_caption.export.hugo.content import BRANCH, LEAF, names_in, their_values
from album_caption.export.hugo.front_matter import Table, lowered
from album_caption.export.hugo.site import HugoSite
from album_caption.export.job import Job
from album_caption.photos.kinds import extension


def navigation(job: Job, site: HugoSite | None, *, is_branch: bool) -> Table:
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


def address_of(job: Job, site: HugoSite | None) -> list[str]:
    """The names of the folders that make up the album's URL."""
    folder, top = job.album.folder.resolve(), _top(job, site)
    if top and folder.is_relative_to(top):
        return list(folder.relative_to(top).parts)
    return [folder.name]


def _top(job: Job, site: HugoSite | None) -> Path | None:
    """The folder of the site's home page, if it is known."""
    if site:
        return site.content
    if job.within and not job.options.out:
        return job.within.resolve()
    return None


def _is_list(folder: Path) -> bool:
    """Whether the folder's one picture is the cover of a list of albums, as the theme's manual has it."""
    return len(_pictures_in(folder)) == 1


def _pictures_in(folder: Path) -> list[str]:
    return [name for name in names_in(folder) if extension(name) in WEB_KINDS]


def _is_private(folder: Path) -> bool:
    """Whether its owner keeps the page out of the theme's lists, which featuring it would undo."""
    values = their_values(folder / BRANCH) | their_values(folder / LEAF)
    return bool(values.get("private") or lowered(values.get("params")).get("private"))
