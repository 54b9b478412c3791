"""A Hugo page bundle, with the front matter that hugo-theme-gallery reads.

Hugo publishes every file of a bundle. With that theme, front matter can keep back the originals and hide photos.
With any other, we write into the album only if all of its files are fit to publish.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from album_caption.export import exposure, lines, markdown, names
from album_caption.export.edits import Change, Edit
from album_caption.export.gallery import Gallery, bundle, gallery_of, in_place
from album_caption.export.hugo.content import BRANCH, LEAF, folders_above, is_ignored, names_in, their_values
from album_caption.export.hugo.front_matter import Page, Table, lowered
from album_caption.export.hugo.leaks import exposed_by_any_theme, exposed_by_gallery_theme, markdown_page
from album_caption.export.hugo.navigation import address_of, navigation
from album_caption.export.hugo.resources import our_resources
from album_caption.export.hugo.site import HugoSite
from album_caption.export.job import Job
from album_caption.export.text import one_line
from album_caption.photos.kinds import MEDIA, STILL, extension

NO_ORIGINALS = {"build": {"publishResources": False}}


def changes(job: Job) -> Iterable[Change]:
    gallery, site = gallery_of(job), HugoSite.around(job.destination)
    if not job.options.out:
        return _in_album(job, gallery, site)
    fields = _text_fields(job) | navigation(job, site, is_branch=False)
    seed = job.seed(BRANCH) or job.seed(LEAF)
    page = Edit(job.target(LEAF), lines.strip, partial(_add, fields, gallery, ()), seed, is_needed=True)
    return bundle(job, gallery, [page])


def _in_album(job: Job, gallery: Gallery, site: HugoSite | None) -> Iterable[Change]:
    """Write into the album's own folder, with whatever Hugo and the theme offer to keep back what is private."""
    album = job.album
    is_home = bool(site and site.content == album.folder.resolve())
    is_branch = is_home or job.has_albums_below() or job.target(BRANCH).exists()
    path = job.target(BRANCH if is_branch else LEAF)
    theirs = their_values(path)
    files = [file for file in exposure.files_of(job) if not is_ignored(file)]
    fields = _text_fields(job) | navigation(job, site, is_branch=is_branch)
    edits = [Edit(job.target(LEAF), lines.strip)] if is_branch else []

    address = address_of(job, site)
    if not is_branch and address and not job.audience.may_read(address[-1]):
        fields["slug"] = names.out_name(album.folder, job.audience)
        address.pop()
    exposed = exposure.name_in_path(job, address)
    hidden: list[str] = []
    if not gallery.photos and not is_branch and theirs.get("draft", True) is True:
        # Hugo publishes no file of a draft. Without any page it would publish them all.
        fields, exposed = {"draft": True}, None
    elif site and site.has_gallery_theme and _can_keep_back_originals(theirs):
        fields |= NO_ORIGINALS
        hidden = [file for file in exposure.unwanted_photos(album, files) if extension(file) in STILL]
        edits += _guards_above(job)
        exposed = exposed or exposed_by_gallery_theme(job, gallery, hidden, theirs)
    else:
        exposed = exposed or exposed_by_any_theme(job, files)
    exposed = exposed or markdown_page(job, is_branch)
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


def _can_keep_back_originals(theirs: Table) -> bool:
    """Whether our `build` key can be added, or the person's own says the same."""
    return "build" not in theirs or lowered(theirs["build"]).get("publishresources") is False


def _guards_above(job: Job) -> Iterator[Edit]:
    """Keep back our settings in the folders above. One that has photos is an album, and sees to that itself."""
    for folder in folders_above(job):
        files = names_in(folder)
        is_album = any(extension(file) in MEDIA for file in files)
        if any(map(exposure.is_our_private_file, files)) and not is_album:
            add = partial(_add, NO_ORIGINALS, Gallery({}, {}, None), ())
            yield Edit(folder / BRANCH, lines.strip, add, is_needed=True)


def _add(
    fields: Table, gallery: Gallery, hidden: Sequence[str], theirs: bytes | None, present: bytes | None
) -> bytes | None:
    page = Page.of(theirs)
    return page.merged(fields, list(our_resources(gallery, hidden, page.values))) or theirs
