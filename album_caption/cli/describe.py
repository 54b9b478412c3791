"""album-caption describe"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from album_caption.album import Album
from album_caption.cli import flags, writing
from album_caption.cli.stdin import STDIN, folders_named
from album_caption.cli.terminal import print_json, warn
from album_caption.describing import Task, describe_tasks, tasks_in
from album_caption.errors import AlbumError
from album_caption.export.json_format import album_json
from album_caption.hiding.remembering import remember
from album_caption.options import Length
from album_caption.publishing import Writer
from album_caption.story.hashtags import as_hashtags

TEXT, PEOPLE, OUTPUT = "Text", "Key photos and people", "Output"


def describe(
    folders: Annotated[
        list[Path],
        Argument(metavar="FOLDER", help="Each is one album; - reads their names from stdin.", parser=flags.folder),
    ],
    key_photos: Annotated[
        int | None,
        Option(metavar="N", help="How many key photos. By default 4 of 12, 7 of 60.", rich_help_panel=TEXT),
    ] = None,
    length: Annotated[
        Length | None, Option(help="Of the description. By default medium.", rich_help_panel=TEXT)
    ] = None,
    tags: Annotated[int | None, Option(metavar="N", help="The most tags. By default 10.", rich_help_panel=TEXT)] = None,
    class_name: Annotated[
        str | None,
        Option("--class", metavar="NAME", help="Say what kind of album it is.", rich_help_panel=TEXT),
    ] = None,
    keywords: Annotated[
        list[str] | None,
        Option(
            "--keyword",
            metavar="WORD",
            help="A tag, and a word for photos that show it.",
            rich_help_panel=TEXT,
        ),
    ] = None,
    boost: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Pull toward keywords. By default 2.5; 0 gives plain captions.",
            rich_help_panel=TEXT,
        ),
    ] = None,
    templates: Annotated[
        Path | None, Option(metavar="FILE", help="Your own wording for the text.", rich_help_panel=TEXT)
    ] = None,
    weights: flags.Weights = None,
    tagger: Annotated[
        Path | None, Option(metavar="FILE", help="Add your own tags, from tags learn.", rich_help_panel=TEXT)
    ] = None,
    hashtags: Annotated[
        bool, Option("--hashtags", help="Print the tags ready to paste.", rich_help_panel=TEXT)
    ] = False,
    viewer: Annotated[
        str | None,
        Option(metavar="NAME|PHOTO", help="Favour this person, and those often with them.", rich_help_panel=PEOPLE),
    ] = None,
    pin: Annotated[
        list[str] | None, Option(metavar="FILE", help="Make this a key photo. Repeatable.", rich_help_panel=PEOPLE)
    ] = None,
    hide: Annotated[
        list[str] | None, Option(metavar="FILE", help="Never show or tell of it. Repeatable.", rich_help_panel=PEOPLE)
    ] = None,
    names: Annotated[bool | None, Option(help="Name the people who are known.", rich_help_panel=PEOPLE)] = None,
    faces: Annotated[
        bool | None, Option(help="Embedding for faces, if the extra is installed.", rich_help_panel=PEOPLE)
    ] = None,
    by: Annotated[
        Literal["album", "trip", "folder"],
        Option(help="Make an album of each trip, or of each folder with photos.", rich_help_panel=flags.READING),
    ] = "album",
    null: Annotated[
        bool,
        Option("--null", "-0", help="Names on stdin end in NUL, as from find -print0.", rich_help_panel=flags.READING),
    ] = False,
    gap: flags.Gap = None,
    shift: flags.Shift = None,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    explain: Annotated[
        bool, Option("--explain", help="Show why each choice was made.", rich_help_panel=OUTPUT)
    ] = False,
    write: writing.Write = None,
    out: writing.Out = None,
    dry_run: writing.DryRun = False,
    all_captions: writing.AllCaptions = False,
    lightroom: writing.Lightroom = False,
    publish: writing.Publish = None,
    home: writing.Home = None,
    keep: Annotated[
        bool,
        Option("--remember", help="Keep these options in the album's album-caption.toml.", rich_help_panel=OUTPUT),
    ] = False,
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
    cluster: flags.Cluster = None,
    keep_warm: flags.KeepWarm = 0,
) -> None:
    """Write each album's title, description and tags, and caption its key photos."""
    options = flags.chosen_options(
        key_photos=key_photos, length=length, tags=tags, class_name=class_name, keywords=keywords, boost=boost,
        templates=templates, weights=weights, faces=faces, gap=gap, shift=shift, exclude=exclude,
        viewer=viewer, pin=pin, hide=hide, names=names, device=device, model=model, fast=fast, precise=precise,
        cluster=cluster, tagger=tagger,
    )  # fmt: skip
    session = flags.session()
    writer = Writer(
        write or (), out, dry_run=dry_run, all_captions=all_captions, explain=explain, lightroom=lightroom,
        publish=publish or (), home=home or (), library=[] if STDIN in folders else folders, by=by,
        session=session,
    )  # fmt: skip

    named = folders_named(folders, null)
    tasks = (task for root in named for task in tasks_in(root, by, options, session))
    results = describe_tasks(tasks if STDIN in folders else list(tasks), options, session)
    remembered = set()

    def finish(result: tuple[Task, Album | AlbumError]) -> None:
        task, album = result
        if isinstance(album, AlbumError):
            raise album
        if output == "json":
            print_json(album_json(album, explain=explain) | ({"hashtags": as_hashtags(album.tags)} if hashtags else {}))
        else:
            from album_caption.cli.report import print_album

            print_album(album, explain=explain, hashtags=hashtags)
        if keep and not dry_run and (argument := task.within or task.folder) not in remembered:
            remembered.add(argument)
            path = remember(argument, options)
            warn(f"remembered in {path}" if path else "nothing to remember: no option of the album was given")
        writing.report(writer.attempt(album, task.within), dry_run=dry_run, is_json=output == "json")

    with writing.index_after(writer, is_json=output == "json"):
        flags.each(results, finish)
