"""An album as a person reads it in a terminal."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from album_caption.album import Album, Event, KeyPhoto, Vote, facts_of
from album_caption.cli.terminal import console, count, printable
from album_caption.language.english.places import place_names
from album_caption.photo import Precision
from album_caption.story.hashtags import as_hashtags

TWINS_LISTED = 5
FILES_LISTED = 3
_LAYOUTS = {Precision.TIME: "%Y-%m-%d %H:%M", Precision.DAY: "%Y-%m-%d", Precision.MONTH: "%Y-%m", Precision.YEAR: "%Y"}


def print_album(album: Album, *, explain: bool, hashtags: bool = False) -> None:
    for block in _album(album, explain, hashtags):
        console().print(block)


def print_events(album: Album) -> None:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("Trip", "When", "Photos", "Place", "First photo"):
        table.add_column(name, justify="right" if name in ("Trip", "Photos") else "left", overflow="fold")
    for event in album.events:
        cells = (
            event.trip,
            _when(event),
            len(event.photos),
            place_names(event.places),
            event.photos[0].file,
        )
        table.add_row(*map(_text, cells))
    trips = len({event.trip for event in album.events})
    counts = (count(len(album.photos), "photo"), count(len(album.events), "event"), count(trips, "trip"))
    for block in (_text(f"{album.folder}: {', '.join(counts)}", "bold"), table, *_skipped(album), ""):
        console().print(block)


def _album(album: Album, explain: bool, hashtags: bool) -> Iterator[RenderableType]:
    facts = (
        album.folder,
        count(len(album.photos), "photo"),
        count(len(album.events), "event"),
        *["approved"] * album.is_approved,
        *[f"{count(album.new_photos, 'photo')} new since"] * (album.new_photos > 0),
    )
    yield _text(album.title, "bold")
    yield _text(" · ".join(map(str, facts)), "dim")
    if explain:
        yield _text(_votes(album.vote), "dim")
        yield from (_text(line, "dim") for line in _facts(album))
    if album.description:
        yield from ("", _text(album.description))
    if album.tags and hashtags:
        yield from ("", _text(as_hashtags(album.tags), "cyan"))
    elif album.tags:
        yield from ("", Text.assemble(("Tags: ", "dim"), _text(", ".join(album.tags), "cyan")))
    for number, event in enumerate(album.events, 1):
        heading = [_when(event), count(len(event.photos), "photo")]
        if len(album.events) > 1:
            heading.insert(0, f"{number}. {event.title}")
        yield from ("", _text(" · ".join(heading), "bold"))
        if len(album.events) > 1 and event.description:
            yield _indented(_text(event.description))
        if explain:
            gap = f"pauses over {event.gap / 3600:.3g} h end an event here" if event.gap else "no times to cut at"
            yield _indented(_text(f"{gap}; {_votes(event.vote)}", "dim"))
        if explain and len(album.events) > 1:
            yield from (_indented(_text(line, "dim")) for line in _facts(event))
        table = Table.grid(padding=(0, 2))
        table.add_column(style="green", overflow="fold", max_width=36)
        for key in event.key_photos:
            unnamed = (key.faces or 0) - len(key.people)
            notes = [name for name in key.people if name not in key.caption]
            notes += [count(unnamed, "other face" if key.people else "face")] * (unnamed > 0)
            notes += ["cover"] * (key.file == album.cover)
            table.add_row(
                _text(key.file),
                Text.assemble(_text(key.caption), (printable(f" ({', '.join(notes)})") if notes else "", "dim")),
            )
            for line in _reasons(key) if explain else ():
                table.add_row("", _text(line, "dim"))
        yield _indented(table)
    yield from _skipped(album)
    yield ""


def _reasons(key: KeyPhoto) -> Iterator[str]:
    yield "picked: " + ", ".join(f"{part} {value:.2f}" for part, value in asdict(key.merit).items())
    yield "keywords: " + (", ".join(f"{k.word} {k.weight:.2f}" for k in key.keywords) or "none")
    for place, c in enumerate(key.candidates):
        why = c.fault or f"likelihood {c.likelihood:.2f}, keywords {c.keywords:.2f}, agreement {c.agreement:.2f}"
        why += f"; doubtful: {', '.join(c.doubts)}" if c.doubts else ""
        yield f"{'lost' if place else 'won '} {c.score:+.2f} {c.text}{' [draft]' * (c.text == key.draft)} ({why})"


def _skipped(album: Album) -> Iterator[RenderableType]:
    twins = sum(not item.is_unreadable for item in album.skipped)
    if listed := [item for item in album.skipped if item.is_unreadable or twins <= TWINS_LISTED]:
        yield from ("", _text(f"Skipped {count(len(listed), 'file')}", "yellow"))
        yield from (_indented(_text(f"{item.file}: {item.reason}")) for item in listed)
    if twins > TWINS_LISTED:
        yield from (
            "",
            _text(f"{twins} copies, paired files or hidden photos are left out; --format json lists them", "dim"),
        )


def _when(event: Event) -> str:
    if not (event.start and event.end):
        return "undated"
    start, end = (f"{time:{_LAYOUTS[event.precision or Precision.TIME]}}" for time in (event.start, event.end))
    return start if start == end else f"{start} to {end.removeprefix(start[:11])}"


def _facts(part: Album | Event) -> Iterator[str]:
    for kind, value, basis in facts_of(part):
        files = ", ".join(basis.photos[:FILES_LISTED])
        if len(basis.photos) > FILES_LISTED:
            files += f" and {len(basis.photos) - FILES_LISTED} more"
        yield f"{kind}: {value} ({basis.source}, {basis.confidence:.0%}{': ' if files else ''}{files})"


def _votes(vote: Vote) -> str:
    return "votes: " + ", ".join(f"{name} {share:.2f}" for name, share in vote.shares)


def _text(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def _indented(block: RenderableType) -> Padding:
    return Padding(block, (0, 0, 0, 3), expand=False)
