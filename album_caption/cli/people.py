"""album-caption people"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from album_caption.album import Person
from album_caption.api import people
from album_caption.cli import flags
from album_caption.cli.terminal import count, print_json, print_line, printable, warn
from album_caption.errors import UsageError

app = Typer(help="Group faces into people, and name them. Face data stays on this machine.", no_args_is_help=True)

FILES_SHOWN = 2
Sheet = Annotated[Path | None, Option(metavar="FILE", help="Write a contact sheet of the faces, as .jpg or .png.")]


@app.command()
def scan(
    folders: Annotated[list[Path], Argument(metavar="FOLDER", help="Photos, or folders of them.", readable=False)],
    sheet: Sheet = None,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
) -> None:
    """Find the faces in these folders, and group them with those found before."""
    if sheet:
        from album_caption.identity.sheet import check_target

        check_target(sheet)
    found = people.scan(folders, exclude=exclude or (), session=flags.session())
    if not found:
        warn("found no faces")
        return
    _show(found, output, sheet, is_brief=True)
    if output == "text" and any(not person.name for person in found):
        advice = "Name one with: album-caption people name NUMBER NAME"
        if not sheet:
            advice += ". --sheet shows their faces."
        warn(advice)


@app.command("list")
def list_(
    who: Annotated[list[str] | None, Argument(metavar="PERSON", help="A number or name: list their photos.")] = None,
    sheet: Sheet = None,
    output: flags.Format = "text",
) -> None:
    """List the people found so far."""
    found = people.known(*who or ())
    _show(found, output, sheet, is_brief=not who)
    if who and output == "text":
        files = chain.from_iterable(person.files for person in found)
        for file in dict.fromkeys(files):
            print_line(printable(f"       {file}"))


@app.command()
def name(
    who: Annotated[str | None, Argument(metavar="PERSON", help="A number, or their present name.")] = None,
    words: Annotated[list[str] | None, Argument(metavar="NAME", help="Their name, as the text should give it.")] = None,
    folder: Annotated[
        Path | None,
        Option("--from", metavar="FOLDER", help="Reference photos: FOLDER/NAME/any.jpg or FOLDER/NAME.jpg."),
    ] = None,
    output: flags.Format = "text",
) -> None:
    """Name a person, or many from reference photos. A name given twice makes one person."""
    if folder and not who:
        _show(people.name_from(folder, session=flags.session()), output)
    elif who and words and not folder:
        _show([people.name(who, " ".join(words))], output)
    else:
        raise UsageError("give a person's number and a name, or else --from FOLDER")


@app.command()
def merge(
    who: Annotated[list[str], Argument(metavar="PERSON", help="Numbers or names.")], output: flags.Format = "text"
) -> None:
    """Make one person of several groups."""
    _show([people.merge(*who)], output)


@app.command()
def split(
    who: Annotated[str, Argument(metavar="PERSON", help="A number or name.")],
    faces: Annotated[
        list[str] | None, Argument(metavar="FACE", help="Photos, or the face numbers of a contact sheet.")
    ] = None,
    output: flags.Format = "text",
) -> None:
    """Make a new person of these faces. Without any, part the group where it differs most."""
    _show(people.split(who, faces or ()), output)


@app.command()
def forget(
    who: Annotated[list[str] | None, Argument(metavar="PERSON", help="Numbers or names.")] = None,
    everyone: Annotated[bool, Option("--all", help="Every name and face.")] = False,
) -> None:
    """Erase people's names and faces, cached encodings included."""
    if everyone == bool(who):
        raise UsageError("say whom to forget, or else --all")
    if who:
        people.forget(*who)
    else:
        people.forget_all()
    warn(f"forgot {', '.join(who or ['everyone'])}")


def _show(found: Sequence[Person], output: str, sheet: Path | None = None, *, is_brief: bool = False) -> None:
    """Print the people. `is_brief` leaves out of the text the passers-by, who have one photo and no name."""
    main = found
    if is_brief:
        main = [person for person in found if person.name or len(person.files) > 1] or found
    if output == "json":
        for person in found:
            print_json({"person": person.id, "name": person.name, "files": list(person.files)})
    else:
        width = max((len(person.name or "no name") for person in main), default=0)
        for person in main:
            files = ", ".join(person.files[:FILES_SHOWN])
            if len(person.files) > FILES_SHOWN:
                files += ", ..."
            photos = count(len(person.files), "photo")
            print_line(printable(f"{person.id:5}  {person.name or 'no name':{width}}  {photos:>11}  {files}"))
        if len(main) < len(found):
            print_line(f"and {len(found) - len(main)} seen once; --format json lists them")
    if not found:
        warn("no faces are known here; people scan FOLDER looks for them")
    elif sheet:
        people.write_sheet(main, sheet)
        warn(f"wrote {sheet}")
