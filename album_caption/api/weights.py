"""Learning classes from a corpus."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError
from album_caption.files import write_text
from album_caption.options import Options, Voting, check_choice
from album_caption.photo import Skipped
from album_caption.session import SHARED, Session


@dataclass(frozen=True, slots=True)
class Learned:
    name: str
    title: str
    photos: int
    words: tuple[str, ...]
    """The most telling first."""


def build_weights(
    corpus: str | PathLike[str],
    target: str | PathLike[str],
    *,
    extend: bool = False,
    vote: Voting = "zero-shot",
    credit: str = "",
    session: Session = SHARED,
    **fields: Any,
) -> list[Learned | Skipped]:
    """Write the weights of the corpus's classes to `target`. With `extend`, the default classes stay too."""
    from album_caption.classes.corpus.build import doubts, learn
    from album_caption.classes.corpus.class_list import CLASSES_FILE, read_classes
    from album_caption.classes.corpus.gather import gather
    from album_caption.classes.weights import is_weights_file, load_weights, weights_json
    from album_caption.models.specs import DEFAULT_CAPTIONER, ENCODER

    check_choice("vote", vote, Voting)
    corpus, target = Path(corpus), Path(target)
    if target.exists() and not is_weights_file(target):
        raise AlbumError(f"{target} exists and is not a weights file, so it is kept; choose another name")
    listed = read_classes(corpus / CLASSES_FILE) if (corpus / CLASSES_FILE).is_file() else {}
    machine = Options(**fields).machine
    defaults, models = load_weights(None, str(ENCODER)), session.models(machine)
    captioner = machine.model or str(DEFAULT_CAPTIONER.checkpoint)
    samples, skipped = gather(corpus, 1 if extend else 2, defaults, models, session.cache, session.progress)
    weights = learn(samples, listed, defaults, extend, models, session.progress)
    credit = f"{credit} The default classes: {defaults.credit}".strip() if extend else credit
    write_text(target, weights_json(replace(weights, captioner=captioner, credit=credit, vote=vote)))
    for doubt in doubts(weights, list(samples)):
        session.progress.note(doubt)
    classes = ((name, weights.classes[name]) for name in samples)
    return [*skipped, *(Learned(name, known.title, known.photos, tuple(known.table)) for name, known in classes)]
