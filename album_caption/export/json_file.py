"""The JSON of `--format json`, as a file."""

from collections.abc import Iterator

from album_caption.export import json_format, whole_files
from album_caption.export.edits import Change
from album_caption.export.job import Job


def changes(job: Job) -> Iterator[Change]:
    yield whole_files.text_file(job.destination, json_format.render(job.album, explain=job.options.explain))
