"""What Hugo would give away by building from the album's own folder, in words for a message."""

from collections.abc import Sequence

from album_caption.export import exposure, names
from album_caption.export.gallery import Gallery
from album_caption.export.hugo.content import folders_above, names_in
from album_caption.export.hugo.front_matter import Table
from album_caption.export.hugo.resources import their_covers
from album_caption.export.job import Job
from album_caption.export.text import storable
from album_caption.export.writers import WRITERS
from album_caption.photos.kinds import STILL, extension


def exposed_by_gallery_theme(job: Job, gallery: Gallery, hidden: Sequence[str], theirs: Table) -> str | None:
    # The picture for feeds and previews is chosen among all photos, the hidden ones too.
    covers = " ".join([str(theirs.get("featured_image", "")), *their_covers(theirs)]).lower()
    for file in hidden:
        if not gallery.cover or "feature" in file.lower() or file.lower() in covers or storable(file) != file:
            return f"{file}, which is hidden, rejected or left out"
    return exposure.name_in_path(job, [file for file in gallery.photos if extension(file) in STILL])


def exposed_by_any_theme(job: Job, files: Sequence[str]) -> str | None:
    for folder in folders_above(job):
        for name in filter(exposure.is_our_private_file, names_in(folder)):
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


def markdown_page(job: Job, is_branch: bool) -> str | None:
    """In a branch, our Markdown file with its names would be a page of the site."""
    name = f"{names.IN_ALBUM}.md"
    if is_branch and (job.target(name).exists() or "markdown" in job.options.formats):
        return name
    return None


def _private_formats(job: Job) -> list[str]:
    return [name for name in job.options.formats if not WRITERS[name].is_published]
