"""The subjects that photos can be seen to show, with their wording. The lists are in resources/subjects."""

from dataclasses import dataclass
from functools import cache

from album_caption.bundled import RESOURCES

FOLDER = RESOURCES / "subjects"
KINDS = (
    "occasion",
    "activity",
    "setting",
    "food",
    "drink",
    "animal",
    "plant",
    "vehicle",
    "object",
    "sky",
    "detail",
    "plain",
)
PROMPT_ENDINGS = {"food": ", a type of food", "drink": ", a drink", "plant": ", a type of plant"}
"""Without these, a bare word such as "holly" or "mochi" matches people and pets too."""
PETS = ("dog", "cat")
"""Several photos of these are more often of one animal than of many."""
INDENT = 2
"""Spaces by which an entry stands to the right of its broader term."""


@dataclass(frozen=True, slots=True)
class Subject:
    tag: str
    """The unique name, in the form that one would search for: "gondola"."""
    kind: str
    """One of `KINDS`. A "plain" subject absorbs dull photos, and is never told."""
    broader: str
    """The tag that is still true when this one is unsure, or ""."""
    prompt: str
    """What the encoder is asked about."""
    phrase: str
    """The noun phrase, as in "A day in Venice, with gondolas"."""
    one: str = ""
    """The phrase for a single animal or vehicle: "a cat"."""
    at: str = ""
    """The place adverbial: "on the beach"."""
    doing: str = ""
    """The gerund phrase: "decorating a gingerbread house"."""
    title: str = ""
    """The stem of a title, if a whole album can be about this: "Christmas baking"."""
    words: tuple[str, ...] = ()
    """Lower-case words and phrases by which an owner names this in a folder name."""
    decoys: tuple[str, ...] = ()
    """For a detail, the plain subjects that stand for it."""
    album_class: str = ""
    """The class of classes.toml that this is evidence for, or ""."""
    is_solemn: bool = False
    is_backdrop: bool = False
    """True for an everyday setting or thing that is seldom worth telling: a kitchen, a laptop."""
    is_named_only: bool = False
    """True if pictures cannot tell this from its broader term, so that only the owner's words can name it."""
    holiday: str = ""
    """The tag of the calendar festival that this is or belongs to. The photos' date must agree with it."""
    months: tuple[int, ...] = ()
    """The months, from 1, in which that festival can be celebrated."""

    @property
    def is_event(self) -> bool:
        """Whether this claims that something took place. A part of an occasion, such as "the newlyweds", does not."""
        is_part = bool(self.broader) and not self.title
        return self.kind == "activity" or (self.kind == "occasion" and not is_part)


@cache
def load_vocabulary() -> dict[str, Subject]:
    """Return every subject by its tag. A broader term comes before its narrower ones."""
    vocabulary: dict[str, Subject] = {}
    for kind in KINDS:
        for subject in parse_subjects((FOLDER / f"{kind}.txt").read_text(encoding="utf-8"), kind):
            if subject.tag in vocabulary:
                raise ValueError(f"{kind}.txt repeats the subject {subject.tag!r}")
            vocabulary[subject.tag] = subject
    return vocabulary


def lineage(tag: str) -> list[str]:
    """Return the tag and its broader terms, narrowest first."""
    vocabulary = load_vocabulary()
    tags = []
    while tag:
        tags.append(tag)
        tag = vocabulary[tag].broader
    return tags


def is_plain_detail(tag: str) -> bool:
    """Whether it only sets the text's tone or scene, as "company" and "sofa" do, and is no highlight to show."""
    subject = load_vocabulary()[tag]
    return subject.kind == "detail" and subject.is_backdrop


def is_room(tag: str) -> bool:
    subject = load_vocabulary()[tag]
    return subject.kind == "setting" and subject.is_backdrop and subject.at.endswith(f"the {tag}")


def parse_subjects(text: str, kind: str) -> list[Subject]:
    """Read one list, in the format that resources/subjects/README.md describes."""
    header, *lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    columns = [name.strip() for name in header.split("|")]
    subjects = []
    ancestors: list[Subject] = []
    for line in lines:
        depth = (len(line) - len(line.lstrip())) // INDENT
        tag = line.partition("|")[0].strip()
        cells = [cell.strip() for cell in line.replace("~", tag).split("|")]
        if len(cells) > len(columns) or depth > len(ancestors):
            raise ValueError(f"{kind}.txt has too many columns or too deep an indent at {tag!r}")
        del ancestors[depth:]
        broader = ancestors[-1] if ancestors else _NO_BROADER
        subject = _make_subject(dict(zip(columns, cells, strict=False)), kind, broader)
        ancestors.append(subject)
        subjects.append(subject)
    return subjects


_NO_BROADER = Subject(tag="", kind="", broader="", prompt="", phrase="")


def _make_subject(row: dict[str, str], kind: str, broader: Subject) -> Subject:
    tag = row["tag"]
    phrase = row.get("phrase") or tag
    prompt = row.get("prompt") or row.get("one") or phrase
    title = row.get("title", "")
    marks = row.get("marks", "").split()
    months = tuple(int(mark) for mark in marks if mark.isdigit())
    words = row.get("words", "")
    return Subject(
        tag=tag,
        kind=kind,
        broader=broader.tag,
        prompt=f"a photo of {prompt}{PROMPT_ENDINGS.get(kind, '')}.",
        phrase=phrase,
        one=row.get("one", ""),
        at=row.get("at", ""),
        doing=row.get("doing", ""),
        title=title[:1].upper() + title[1:],
        words=tuple(words.lower().split(", ")) if words else (),
        decoys=tuple(filter(None, row.get("decoys", "").split(", "))),
        album_class=row.get("class") or broader.album_class,
        is_solemn="solemn" in marks or broader.is_solemn,
        is_backdrop="backdrop" in marks,
        is_named_only="named" in marks,
        holiday=tag if months else broader.holiday,
        months=months or broader.months,
    )
