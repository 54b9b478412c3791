"""album-caption describe"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from album_caption.album import Album
from album_caption.cli import correcting, flags, writing
from album_caption.cli.stdin import STDIN, folders_named
from album_caption.cli.terminal import outliving_reader, print_json, report_error, warn
from album_caption.corrections.approval import approve, as_approved, unapprove_all
from album_caption.corrections.store import remember_all
from album_caption.describing import Task, describe_tasks, tasks_in
from album_caption.errors import AlbumError, AllHiddenError
from album_caption.export.json_format import album_json
from album_caption.options import Grouping, Length, Options
from album_caption.publishing import Writer
from album_caption.settings import remember_home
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
    title: correcting.Title = None,
    description: correcting.Description = None,
    context: correcting.Context = None,
    place: correcting.Place = None,
    date: correcting.Date = None,
    cover: correcting.Cover = None,
    captions: correcting.Captions = None,
    events: correcting.Events = None,
    drop_tags: correcting.DropTags = None,
    drop_highlights: correcting.DropHighlights = None,
    approves: correcting.Approve = None,
    length: HowLong = None,
    key_photos: KeyPhotos = None,
    tags: Tags = None,
    hashtags: Hashtags = False,
    class_name: ClassName = None,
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
        cluster=cluster, tagger=tagger, context=context, title=title, description=description, place=place, date=date,
        cover=cover, captions=correcting.captions_in(captions), events=correcting.events_in(events),
        drop_tags=drop_tags, drop_highlights=drop_highlights,
    )  # fmt: skip
    # What is approved must be what later runs see.
    keep = keep or bool(approves)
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
    delivery = _Delivery(writer, options, output == "json", explain, hashtags)
    if not dry_run:
        delivery.remembers, delivery.approves = keep, approves
        delivery.has_more_to_do = bool(home or approves)
    if home and delivery.remembers:
        writer.check_home()
        warn(f"remembered your home in {remember_home(home)}")

    roots = folders_named(folders, null)
    if delivery.approves is False:
        roots = _unapproved(roots, by)
    tasks = (task for root in roots for task in tasks_in(root, by, options, session))
    results = describe_tasks(tasks if STDIN in folders else list(tasks), options, session)
    with (
        outliving_reader(bool(write or keep or approves is False) and not dry_run),
        writing.finishing(writer, is_json=delivery.is_json),
    ):
        flags.each(results, delivery.deliver)
    if delivery.lacks_own_text:
        warn("--title and --description are for one album, and none is the whole folder; see [[trips]] in the manual")


def _unapproved(roots: Iterable[Path], by: Grouping) -> Iterator[Path]:
    """Yield each folder once its albums' approvals are taken back."""
    for root in roots:
        if not unapprove_all(root, by):
            warn(f"{root} has no approval to take back")
        yield root


@dataclass
class _Delivery:
    """What is done with each album: remember its options, print it and write it."""

    writer: Writer
    options: Options
    is_json: bool
    explain: bool
    hashtags: bool
    remembers: bool = False
    approves: bool | None = None
    has_more_to_do: bool = False
    """The call keeps something besides the album's options."""
    remembered: set[Path] = field(default_factory=set)
    told: set[str] = field(default_factory=set)
    """The titles and descriptions so far."""

    @property
    def lacks_own_text(self) -> bool:
        """Whether the call's title or description has gone to no album."""
        typed = set(filter(None, (self.options.title, self.options.description)))
        return self.writer.by != "album" and not typed <= self.told

    def deliver(self, result: tuple[Task, Album | AlbumError]) -> None:
        task, album = result
        if not isinstance(album, Album | AllHiddenError):
            raise album
        self._remember(task.within or task.folder)
        if isinstance(album, Album):
            if self.approves:
                approve(album)
                album = replace(album, approved=as_approved(album))
            self.told |= {album.title, album.description}
            self._print(album)
        else:
            report_error(album)
        writing.report(self.writer.attempt(album, task.within), dry_run=self.writer.dry_run, is_json=self.is_json)
        if isinstance(album, AllHiddenError):
            raise Exit(1)

    def _remember(self, folder: Path) -> None:
        if not self.remembers or folder in self.remembered:
            return
        self.remembered.add(folder)
        if path := remember_all(folder, self.options):
            warn(f"remembered in {path}")
        elif not self.has_more_to_do:
            warn("nothing to remember: no option of the album was given")

    def _print(self, album: Album) -> None:
        if not self.is_json:
            from album_caption.cli.report import print_album

            print_album(album, explain=self.explain, hashtags=self.hashtags)
            return
        record = album_json(album, explain=self.explain)
        if self.hashtags:
            record["hashtags"] = as_hashtags(album.tags)
        print_json(record)
