"""Learning classes from a corpus."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.files import write_text
from album_caption.learn.corpus.results import Learned
from album_caption.options import Options, Voting, check_choice
from album_caption.photo import Skipped
from album_caption.session import SHARED, Session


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
    from album_caption.classes.weights import check_target, weights_json
    from album_caption.learn.corpus.build import learn_weights, report_classes
    from album_caption.models.specs import DEFAULT_CAPTIONER

    check_choice("vote", vote, Voting)
    check_target(Path(target))
    machine = Options(**fields).machine
    models = session.models(machine)
    weights, names, skipped = learn_weights(Path(corpus), extend, credit, models, session.cache, session.progress)
    weights = replace(weights, captioner=machine.model or str(DEFAULT_CAPTIONER.checkpoint), vote=vote)
    write_text(Path(target), weights_json(weights))
    return [*skipped, *report_classes(weights, names, session.progress)]
