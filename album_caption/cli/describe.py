"""album-caption describe"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from album_caption.album import Album
from album_caption.cli import flags, writing
from album_caption.cli.stdin import STDIN, folders_named
from album_caption.cli.terminal import outliving_reader, print_json, report_error, warn
from album_caption.describing import Task, describe_tasks, tasks_in
from album_caption.errors import AlbumError, AllHiddenError
from album_caption.export.json_format import album_json
from album_caption.hiding.remembering import remember
from album_caption.options import Length, Options
from album_caption.publishing import Writer
from album_caption.story.hashtags import as_hashtags

TEXT = "Text"
PEOPLE = "People"

Folders = Annotated[
    list[Path],
    Argument(metavar="FOLDER", help="Each is one album; - reads their names from stdin.", parser=flags.folder),
]

# What most people use has no panel of its own, and so comes first.
By = Annotated[
    Literal["album", "trip", "folder"], Option(help="Make an album of each trip, or of each folder with photos.")
]
Hide = Annotated[list[str] | None, Option(metavar="FILE", help="Never show or tell of this photo. Repeatable.")]
Pin = Annotated[list[str] | None, Option(metavar="FILE", help="Make this a key photo. Repeatable.")]
Remember = Annotated[bool, Option("--remember", help="Keep these options in the album's album-caption.toml.")]

HowLong = Annotated[Length | None, Option(help="Of the description. By default medium.", rich_help_panel=TEXT)]
KeyPhotos = Annotated[
    int | None, Option(metavar="N", help="How many key photos. By default 4 of 12, 7 of 60.", rich_help_panel=TEXT)
]
Tags = Annotated[int | None, Option(metavar="N", help="The most tags. By default 10.", rich_help_panel=TEXT)]
Hashtags = Annotated[bool, Option("--hashtags", help="Print the tags ready to paste.", rich_help_panel=TEXT)]
ClassName = Annotated[
    str | None, Option("--class", metavar="WORD", help="Say what the occasion is, in any word.", rich_help_panel=TEXT)
]
Context = Annotated[
    str | None, Option(metavar="TEXT", help="What you know of the album, for the text to use.", rich_help_panel=TEXT)
]
Keywords = Annotated[
    list[str] | None,
    Option("--keyword", metavar="WORD", help="A tag, and a word for photos that show it.", rich_help_panel=TEXT),
]
Boost = Annotated[
    float | None,
    Option(metavar="X", help="Pull toward keywords. By default 2.5; 0 gives plain captions.", rich_help_panel=TEXT),
]
Templates = Annotated[Path | None, Option(metavar="FILE", help="Your own wording for the text.", rich_help_panel=TEXT)]
Weights = Annotated[
    Path | None, Option(metavar="FILE", help="Your own classes, from build-weights.", rich_help_panel=TEXT)
]
Tagger = Annotated[
    Path | None, Option(metavar="FILE", help="Add your own tags, from tags learn.", rich_help_panel=TEXT)
]
Explain = Annotated[bool, Option("--explain", help="Show why each choice was made.", rich_help_panel=TEXT)]

Names = Annotated[bool | None, Option(help="Name the people who are known.", rich_help_panel=PEOPLE)]
Faces = Annotated[bool | None, Option(help="Look for faces, if the extra is installed.", rich_help_panel=PEOPLE)]
Viewer = Annotated[
    str | None,
    Option(metavar="NAME|PHOTO", help="Favour this person, and those often with them.", rich_help_panel=PEOPLE),
]
Null = Annotated[
    bool,
    Option("--null", "-0", help="Names on stdin end in NUL, as from find -print0.", rich_help_panel=flags.READING),
]


def describe(
    folders: Folders,
    write: writing.Write = None,
    out: writing.Out = None,
    by: By = "album",
    hide: Hide = None,
    pin: Pin = None,
    keep: Remember = False,
    home: writing.Home = None,
    output: flags.Format = "text",
    length: HowLong = None,
    key_photos: KeyPhotos = None,
    tags: Tags = None,
    hashtags: Hashtags = False,
    class_name: ClassName = None,
    context: Context = None,
    keywords: Keywords = None,
    boost: Boost = None,
    templates: Templates = None,
    weights: Weights = None,
    tagger: Tagger = None,
    explain: Explain = False,
    dry_run: writing.DryRun = False,
    publish: writing.Publish = None,
    all_captions: writing.AllCaptions = False,
    lightroom: writing.Lightroom = False,
    names: Names = None,
    faces: Faces = None,
    viewer: Viewer = None,
    exclude: flags.Exclude = None,
    gap: flags.Gap = None,
    shift: flags.Shift = None,
    null: Null = False,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
    cluster: flags.Cluster = None,
    keep_warm: flags.KeepWarm = 0,
) -> None:
    """Write each album's title, description and tags, and caption its key photos."""
    options = flags.chosen_options(
        key_photos=key_photos, length=length, tags=tags, class_name=class_name, keywords=keywords, boost=boost,
        templates=templates, weights=weights, faces=faces, gap=gap, shift=shift, exclude=exclude,
        viewer=viewer, pin=pin, hide=hide, names=names, device=device, model=model, fast=fast, precise=precise,
        cluster=cluster, tagger=tagger, context=context,
    )  # fmt: skip
    session = flags.session()
    writer = Writer(
        write or (),
        out,
        dry_run=dry_run,
        all_captions=all_captions,
        explain=explain,
        lightroom=lightroom,
        publish=publish or (),
        home=home or (),
        library=[] if STDIN in folders else folders,
        by=by,
        session=session,
    )
    # A hide for this call alone must not take down what other calls published.
    writer.hides_are_kept = keep if hide else writer.publishes
    delivery = _Delivery(writer, options if keep and not dry_run else None, output == "json", explain, hashtags)

    tasks = (task for root in folders_named(folders, null) for task in tasks_in(root, by, options, session))
    results = describe_tasks(tasks if STDIN in folders else list(tasks), options, session)
    with outliving_reader(bool(write or keep) and not dry_run), writing.finishing(writer, is_json=delivery.is_json):
        flags.each(results, delivery.deliver)


@dataclass
class _Delivery:
    """What is done with each album: remember its options, print it and write it."""

    writer: Writer
    to_remember: Options | None
    is_json: bool
    explain: bool
    hashtags: bool
    remembered: set[Path] = field(default_factory=set)

    def deliver(self, result: tuple[Task, Album | AlbumError]) -> None:
        task, album = result
        if not isinstance(album, Album | AllHiddenError):
            raise album
        self._remember(task.within or task.folder)
        if isinstance(album, Album):
            self._print(album)
        else:
            report_error(album)
        writing.report(self.writer.attempt(album, task.within), dry_run=self.writer.dry_run, is_json=self.is_json)
        if isinstance(album, AllHiddenError):
            raise Exit(1)

    def _remember(self, folder: Path) -> None:
        if self.to_remember is None or folder in self.remembered:
            return
        self.remembered.add(folder)
        path = remember(folder, self.to_remember)
        warn(f"remembered in {path}" if path else "nothing to remember: no option of the album was given")

    def _print(self, album: Album) -> None:
        if not self.is_json:
            from album_caption.cli.report import print_album

            print_album(album, explain=self.explain, hashtags=self.hashtags)
            return
        record = album_json(album, explain=self.explain)
        if self.hashtags:
            record["hashtags"] = as_hashtags(album.tags)
        print_json(record)
